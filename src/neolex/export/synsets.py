"""Finding a meaning in WordNet."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from neolex.english.function_words import function_words
from neolex.english.wordnet import wordnet
from neolex.lexicon.entry import Entry
from neolex.meanings.meaning import Meaning

_RANK_PENALTY = 0.02  # in cosine, for each place down WordNet's order, which puts common senses first


def candidates(meaning: Meaning) -> list[int]:
    """The synsets that have this meaning as a lemma.

    There are none where WordNet's lemma is likely another word: for a nickname (*trump*), a function word (*are*, the
    unit of area), or an inflection (*going*, a departure).
    """
    text, lexicon = meaning.text.lower(), wordnet()
    if meaning.kind == "nickname" or text in function_words("outside_wordnet"):
        return []
    for spelling in dict.fromkeys([text, text.replace(" ", "-")]):
        if lexicon.base_forms(spelling) == [spelling]:
            found = lexicon.synsets(spelling)
            return [synset for synset in found if spelling in lexicon.lemmas(synset)] or found
    return []


def closest(entry: Entry, lemma: str, synsets: Sequence[int]) -> int:
    """The synset whose other lemmas, hypernyms and definition are used most like the word."""
    space, lexicon = entry.parts.space, wordnet()
    if (vector := space.vector(entry.word)) is None:
        return synsets[0]

    def fit(rank: int, synset: int) -> float:
        lemmas = [text for other in (synset, *lexicon.hypernyms(synset)) for text in lexicon.lemmas(other)]
        words = set(re.findall("[a-z]+", " ".join([*lemmas, lexicon.definition(synset)]).lower()))
        ids = space.ids(sorted(words - function_words("outside_wordnet") - set(lemma.lower().split())))
        cosines = np.sort(space.rows(ids[ids >= 0]) @ vector)
        return (float(cosines[-3:].mean()) if len(cosines) else 0.0) - _RANK_PENALTY * rank

    return max(enumerate(synsets), key=lambda pair: fit(*pair))[1]
