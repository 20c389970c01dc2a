"""Folding a word's inflections and variant spellings under one headword."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from neolex.english.inflection import uninflect
from neolex.english.interjections import is_interjection
from neolex.meanings.meaning import Meaning
from neolex.metrics.matching import relaxed
from neolex.spelling.similarity import overlap
from neolex.spelling.stretching import is_stretched, squeeze

_ALIKE_IN_USE = 0.45  # cosine; look-alikes such as *dp* and *dps* fall below it
_SHORT_ALIKE_IN_USE = 0.65  # words of up to three letters collide far more often
_SURE = 0.6


def bases(word: str) -> list[str]:
    """The forms that a word may be an inflection or a hashtag of."""
    if word.startswith("#"):
        return [word[1:]]
    return [base for base, _ in uninflect(word)]


def headwords(
    counts: Mapping[str, int],
    meanings: Mapping[str, Sequence[Meaning]],
    similarity: Callable[[str, str], float | None],
) -> dict[str, str]:
    """A headword for each of these words, which is always one of them."""
    ranked = sorted(counts, key=lambda word: (-counts[word], len(word), word))
    sense = {w: relaxed(found[0].text) for w in ranked if (found := meanings.get(w)) and found[0].confidence >= _SURE}
    parent: dict[str, str] = {}

    def root(word: str) -> str:
        while word in parent:
            word = parent[word]
        return word

    def alike(word: str, other: str) -> bool:
        if word in sense and sense[word] == sense.get(other):
            return True
        cosine, short = similarity(word, other), min(len(word), len(other)) <= 3
        return not short if cosine is None else cosine >= (_SHORT_ALIKE_IN_USE if short else _ALIKE_IN_USE)

    for word in ranked:
        if base := next((base for base in bases(word) if base in counts and alike(word, base)), None):
            parent[word] = base

    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for word in ranked:
        keys = [("letters", squeeze(word)), *(("base", base) for base in bases(word)[:1] if base not in counts)]
        if word in sense and meanings[word][0].kind == "respelling":
            keys.append(("sense", sense[word]))
        for key in keys:
            head = next((other for other in groups[key] if _same(key[0], word, other, alike)), None)
            if head is None:
                groups[key].append(word)
            elif word not in parent and root(head) != word:
                parent[word] = head
    return {word: root(word) for word in ranked}


def _same(shared: str, word: str, other: str, alike: Callable[[str, str], bool]) -> bool:
    if shared == "sense":
        return overlap(squeeze(word), squeeze(other)) >= 0.6
    if shared == "letters" and (is_stretched(word) and is_stretched(other) or is_interjection(word)):
        return True
    return alike(word, other) and (shared == "base" or word.startswith(other) or is_stretched(word))
