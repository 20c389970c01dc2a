"""Candidates that the word blends: the start of one word with the end (showmance) or start (norcal) of another."""

import numpy as np

from neolex.english.inflection import inflect
from neolex.meanings.candidates import Candidate, Search
from neolex.meanings.clues import Clue, Clues
from neolex.meanings.targets import ZIPF
from neolex.ngrams.model import UNKNOWN

_KEPT = 24
_KEPT_WITHOUT_POSTS = 5
_LONGEST = 18
_PAIRS_KEPT = 5
_PAIRS_TRIED = 900
_SECONDS_TRIED = 12

Option = tuple[float, str, float]
"""A source word's promise, the word, and the share of it that shows."""


def blends(search: Search) -> None:
    word = search.form
    if not 3 <= len(word) <= _LONGEST or search.word != word:
        return
    plural = word.endswith("s") and not word.endswith("ss")
    pairs = []
    spoken: dict[tuple[str, str], tuple[float, str, str]] = {}
    for place in range(1, len(word) - 1):
        head, tail = word[:place], word[place:]
        if not (firsts := _options(search, head, search.targets.starting(head), 4)):
            break
        if search.similarity is not None:
            _phrases(search, head, tail, plural)
            spoken |= _word_pairs(search, head, tail, plural)
        ends = _options(search, tail, search.targets.ending(tail), 3)
        stem = tail[:-1] if plural else tail
        starts = _options(search, stem, search.targets.starting(stem), 2)
        for seconds, shape in ((ends, 1), (starts, 2)):
            pairs += [
                (one + two - 0.1 * shape, first, second, shape, head, tail, shown, shown_too)
                for one, first, shown in firsts
                for two, second, shown_too in seconds
                if (shown < 1 or shown_too < 1) and first != second and (place > 1 or shown_too > 0.6)
                if first[: len(word) - 1] != word[:-1] and not second.endswith(word)
            ]
    for rank, (first, second) in enumerate(sorted(spoken, key=spoken.__getitem__, reverse=True)[:_PAIRS_KEPT], 1):
        _, head, tail = spoken[first, second]
        shares: Clues = {Clue.FIRST_SHOWN: len(head) / len(first), Clue.LAST_SHOWN: len(tail) / len(second)}
        search.add(f"{first} {second}", Clue.BLENDED_PAIR, rank, Candidate(shares, halves=(head, tail)))
    pairs.sort(reverse=True)
    kept: set[tuple[str, str]] = set()
    for _, first, second, shape, head, tail, shown, shown_too in pairs:
        if len(kept) == (_KEPT if search.similarity is not None else _KEPT_WITHOUT_POSTS):
            break
        kept.add((first, second))
        many = inflect(second, "s") if plural and shape == 2 else second
        if first[-1] == "s" and first[:-1].startswith(head) and first[:-1] in search.targets.index:
            first = first[:-1]  # *plots* may have the better vector, but a first element is singular
        text = f"{first} {many if many in search.targets.index else second}"
        clues = {Clue.BLEND_SHAPE: shape, Clue.FIRST_SHOWN: shown, Clue.LAST_SHOWN: shown_too}
        search.add(text, Clue.BLENDED, len(kept), Candidate(clues, (first, second), (head, tail)))


def _options(search: Search, fragment: str, among: slice | np.ndarray, most: int) -> list[Option]:
    texts, ids = search.targets.texts, search.best(among, most + 1)
    ids = [i for i in ids if search.form not in texts[i] and "'" not in texts[i] and len(texts[i]) > 2][:most]
    if len(fragment) > 2 and len(ids) == most:  # the commonest, which may be too general to seem like the word
        among = np.arange(among.start, among.stop) if isinstance(among, slice) else among
        if (common := int(among[search.targets.facts[among, ZIPF].argmax()])) not in ids:
            ids.append(common)
    if len(fragment) > 2 and (whole := search.targets.index.get(fragment)) is not None and whole not in ids:
        ids.append(whole)
    options = []
    for target, appeal in zip(ids, search.appeal[ids].tolist(), strict=True):
        shown = len(fragment) / len(texts[target])
        options.append((appeal + 0.3 * shown + 0.04 * min(len(fragment), 5), texts[target], shown))
    return options


def _word_pairs(search: Search, head: str, tail: str, plural: bool) -> dict[tuple[str, str], tuple[float, str, str]]:
    """Words that the language model has seen side by side (item level, bunny hop), each pair with its promise."""
    targets, model = search.targets, search.model
    seconds = search.best(targets.starting(tail[:-1] if plural and len(tail) > 2 else tail), _SECONDS_TRIED)
    if len(tail) > 2:
        seconds += search.best(targets.ending(tail), _SECONDS_TRIED // 2)
    if not seconds:
        return {}
    firsts = search.best(targets.starting(head), min(_PAIRS_TRIED // len(seconds), 200 if len(head) == 1 else 30))
    left, right = (model.ids(targets.texts[target] for target in side) for side in (firsts, seconds))
    rows = model.bigrams.find((left[:, None].astype(np.int64) * len(model.words) + right).ravel())
    found = {}
    for at in np.flatnonzero(rows >= 0).tolist():
        one, two = divmod(at, len(seconds))
        first, second = targets.texts[firsts[one]], targets.texts[seconds[two]]
        if UNKNOWN not in (left[one], right[two]) and first + second != search.form and search.form not in first:
            gain = model.bigrams.logprobs[rows[at]] - model.frequencies[right[two]]
            promise = search.appeal[firsts[one]] + search.appeal[seconds[two]] + 0.12 * gain
            found[first, second] = (float(promise) + 0.4 * len(search.form) / len(first + second), head, tail)
    return found


def _phrases(search: Search, head: str, tail: str, plural: bool) -> None:
    """Phrases of the corpus that the word blends (washington post, foreign exchange)."""
    stem = tail[:-1] if plural and len(tail) > 2 else tail
    for phrase in search.best_texts(search.targets.starting(head, phrases=True), 40):
        first, _, second = phrase.partition(" ")
        if first + second != search.form and (second.startswith(stem) or second.endswith((tail, stem))):
            clues = {Clue.FIRST_SHOWN: len(head) / len(first), Clue.LAST_SHOWN: len(stem) / len(second)}
            search.add(phrase, Clue.BLENDED_PHRASE, details=Candidate(clues, halves=(head, tail)))
