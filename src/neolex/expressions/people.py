"""The people whom a corpus talks about, as nicknames' referents."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neolex.corpus.sampling import REACH, sample_uses
from neolex.corpus.store import END, LOWER, TITLE, Corpus
from neolex.english.function_words import function_words
from neolex.english.wordlists import wordlists
from neolex.text.tokens import WORD

_MOST_NAMES = 400
_FEWEST_USES = 20
_SAMPLE = 400
_PLACE_WORDS = ("in", "the", "at", "a", "from")
_AS_PLACE = 0.1  # of its uses follow one of those: it is a place, a team or a product
_FULL_NAME = 0.03  # of its uses are beside the other half of the name
_ONE_BEARER = 0.5  # of the names beside it on that side; with less, many people share it


@dataclass(frozen=True)
class Person:
    id: int  # in the vocabulary
    word: str
    given: str  # what stands before the word in the full name, if anything
    family: str  # and what after it
    share: float  # of the full names with this word that are this person's

    @cached_property
    def name(self) -> str:
        return " ".join(filter(None, (self.given, self.word, self.family))).title()


def is_capitalized(corpus: Corpus) -> np.ndarray:
    """Which words are mostly written as names are, in mid-sentence."""
    cases = corpus.vocabulary.cases
    return (corpus.vocabulary.types == WORD) & (cases[:, TITLE] > cases[:, LOWER])


def find_people(corpus: Corpus, seed: int) -> list[Person]:
    """The commonest names that are half of a person's full name, commonest first."""
    vocabulary, capitalized = corpus.vocabulary, is_capitalized(corpus)
    common = np.flatnonzero(capitalized & (vocabulary.english >= _FEWEST_USES)).tolist()
    names = [i for i in common if len(vocabulary.words[i]) > 2 and vocabulary.words[i].isalpha()][:_MOST_NAMES]
    uses = sample_uses(corpus, names, _SAMPLE, seed)
    places = [vocabulary.index.get(word, -1) for word in _PLACE_WORDS]

    def other_half(beside: np.ndarray) -> tuple[int, str, float]:
        """The commonest name that stands here, after its count and before its share."""
        words = (vocabulary.words[i] for i in beside[capitalized[beside]].tolist())
        halves = Counter(filter(_is_name, words))
        [(half, count)] = halves.most_common(1) or [("", 0)]
        return count, half, count / (halves.total() + 1)

    people = []
    for name in names:
        windows = uses.windows[uses.of(name)]
        before, after = windows[:, REACH - 1], windows[:, REACH + 1]
        word = vocabulary.words[name]
        is_plural = word.endswith("s") and capitalized[vocabulary.index.get(word[:-1], END)]  # Americans
        if is_plural or not wordlists().name_level(word) or np.isin(before, places).mean() >= _AS_PLACE:
            continue
        given, family = other_half(before), other_half(after)
        count, half, share = max(given, family)
        if count >= _FULL_NAME * len(windows) and share >= _ONE_BEARER and half != word:
            people.append(
                Person(name, word, half, "", share) if given > family else Person(name, word, "", half, share)
            )
    return people


def _is_name(word: str) -> bool:
    if not word.isalpha() or len(word) < 2 or word in function_words("title"):
        return False
    return wordlists().name_level(word) > 0 or word not in wordlists().standard
