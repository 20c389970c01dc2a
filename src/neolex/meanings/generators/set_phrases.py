"""Candidates from WordNet's set phrases, for initialisms whose writers never spell them out."""

from collections import defaultdict
from functools import cache

import numpy as np

from neolex.english.function_words import function_words
from neolex.english.wordnet import wordnet
from neolex.meanings.clues import Clue, Clues
from neolex.vectors.space import Space

_KEPT = 4


def add_set_phrases(word: str, found: dict[str, Clues], space: Space) -> None:
    """Add the phrases with the word's initials that are nearest to its topic, and mark those already found."""
    forms = (word, word.removesuffix("s")) if len(word) > 2 else (word,)
    texts = sorted({text for form in forms for text in _by_initials().get(form, ())})
    if not texts or len(word) < 2 or word not in space.index:
        return
    ends = space.ids(text.replace("-", " ").split()[end] for end in (0, -1) for text in texts).reshape(2, -1)
    fit = np.where(ends >= 0, space.topical(ends.clip(0)) @ space.topical([space.index[word]])[0], 0).sum(axis=0)
    for rank, place in enumerate(np.argsort(-fit, kind="stable").tolist(), 1):
        if rank <= _KEPT or texts[place] in found:
            found.setdefault(texts[place], {})[Clue.COLLOCATION] = rank


@cache
def _by_initials() -> dict[str, list[str]]:
    found, optional = defaultdict(list), function_words("optional_in_phrase")
    for lemma in wordnet().all_lemmas():
        if len(parts := lemma.replace("-", " ").split()) > 1:
            found["".join([part[0] for part in parts])].append(lemma)
            found["".join([part[0] for part in parts if part not in optional])].append(lemma)
    return found
