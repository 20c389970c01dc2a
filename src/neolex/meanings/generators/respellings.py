"""Candidates that the word respells: stretched, dialect and text-speak spellings, and typos."""

import numpy as np

from neolex.meanings.candidates import Search
from neolex.meanings.clues import Clue
from neolex.spelling.habits import rewritten, with_apostrophe
from neolex.spelling.similarity import sound
from neolex.spelling.stretching import is_stretched, squeeze, unstretched

_LONGEST_REWRITTEN = 16
_EVERYDAY = 4.7  # Zipf: only such words are run together in speech (getcha)
_WORDS_KEPT, _PHRASES_KEPT = {1: 5, 2: 4, 3: 2}, {1: 2, 2: 2, 3: 1, 4: 1}  # for each number of edits


def respellings(search: Search) -> None:
    word, index = search.form, search.targets.index
    shortened = unstretched(word)[::-1]
    for form in shortened:
        if form in index:
            search.add(form, Clue.UNSTRETCHED, len(word) - len(form))
    # From here on, a stretched word is taken at the length that it would have had.
    plain = squeeze(word) if is_stretched(word) else word
    for form in dict.fromkeys([plain, word]):
        for text in with_apostrophe(form):
            if text in index:
                search.add(text, Clue.APOSTROPHE)
    if len(plain) <= _LONGEST_REWRITTEN:
        _rewrite(search, [plain, *shortened[:2]] if plain != word else [word])
    _near(search, plain)
    if code := sound(plain):
        for rank, text in enumerate(search.best_texts(search.targets.sounding(code), 4), 1):
            search.add(text, Clue.SOUND, rank)


def _rewrite(search: Search, forms: list[str]) -> None:
    """Undo one spelling habit, or two in a short word or one with digits."""
    index = search.targets.index
    for steps in (1, 2):
        forms = [new for form in forms for new in rewritten(form)]
        for form in forms:
            if form in index or " " in form and _is_everyday(form, search):
                search.add(form, Clue.REWRITTEN, steps)
        if search.form.isalpha() and (not 3 <= len(search.form) <= 5 or search.observed.count < 2):
            break
        forms = [form for form in forms if " " not in form]


def _is_everyday(phrase: str, search: Search) -> bool:
    ids = [search.targets.index.get(word) for word in phrase.split(" ")]
    return all(target is not None and search.targets.zipfs[target] >= _EVERYDAY for target in ids)


def _near(search: Search, word: str) -> None:
    """Few edits away, or with all of the word's letters in order (tmrw). The first letter is rarely wrong."""
    targets = search.targets
    for phrases in (False, True) if search.similarity is not None else (False,):
        spellings = targets.phrase_spellings if phrases else targets.word_spellings
        most = 1 if len(word) <= 3 else 2 if len(word) <= 6 else 3
        if phrases:
            most += 1
        near = spellings.near(word, most)
        for distance in range(1, most + 1):
            ids = targets.ids(text for text, edits in near.items() if edits == distance)
            kept = (_PHRASES_KEPT if phrases else _WORDS_KEPT)[distance]
            for rank, text in enumerate(search.best_texts(ids, kept), 1):
                search.add(text, Clue.EDITED, rank)
        if len(word) <= 8:
            ids = targets.ids(spellings.holding(word))
            for rank, text in enumerate(search.best_texts(ids, 3 if phrases else 6), 1):
                search.add(text, Clue.CONTRACTED, rank)
    if len(word) > 3:
        others = targets.ending(word[1:])
        close = np.array([i for i in search.best(others, 12) if len(targets.texts[i]) <= len(word) + 1], np.int64)
        for rank, text in enumerate(search.best_texts(close, 3), 1):
            search.add(text, Clue.EDITED, rank)
        if (swapped := word[1] + word[0] + word[2:]) in targets.index:
            search.add(swapped, Clue.EDITED)
