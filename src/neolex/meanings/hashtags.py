"""Splitting a hashtag into words, by the language model, general frequencies, names and the writer's capitals."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from neolex.english.wordlists import wordlists
from neolex.labels import Kind
from neolex.learning.forests import softmax
from neolex.meanings.meaning import Meaning
from neolex.ngrams.model import NOTHING, LanguageModel
from neolex.ngrams.walker import Walker
from neolex.spelling.speller import speller
from neolex.spelling.splitting import best_splits

# In nats. scripts/measure_hashtags.py scores them.
_UNKNOWN_WORD = -9.0
_UNKNOWN_LETTER = -2.6
_CODE = -7.0  # letters and digits in one word
_LONG_RUN = 12  # letters; a writer who types this many without a capital isn't marking every word
_NUMBER = -8.0
_UNLISTED = -1.0  # general English has it, but no list of words or names does
_SCRAP = -3.0  # a word of up to three letters that isn't among the commonest turns up inside anything
_AT_A_CAPITAL = 13.0  # more than a second unknown word costs
_AGAINST_THE_CAPITALS = -5.0
_TEMPERATURE = 2.0  # makes a split's share the chance that it is right

_COMMON = {1: 7.0, 2: 5.5, 3: 4.0}  # the Zipf frequency, for each length, below which a word is a scrap
_CEILING = 0.96  # the right split may be none of those found
_NUMERAL = re.compile(r"\d+(?:st|nd|rd|th|s)?")
_SHORT_CODE = re.compile(r"[a-z]{1,2}\d{1,4}")  # g20, n97
_BEAM = 5
_LONGEST = 80  # letters
_WORTH_SHOWING = 0.03
_CAPITAL_CUT = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class HashtagSplitter:
    def __init__(self, model: LanguageModel) -> None:
        self._model, self._walker = model, Walker(model)

    def meanings(self, tag: str, spellings: Iterable[str] = ()) -> list[Meaning]:
        """The likeliest splits, among which the whole tag may be. `spellings` are the tag as writers typed it."""
        written = _as_written(tag.removeprefix("#"), spellings)
        body, cuts = written.lower().replace("_", ""), _marked_cuts(written)
        if not 0 < len(body) <= _LONGEST:
            return []
        alone, cut_scores = cache(self._alone), _cut_scores(body, cuts)

        def read_part(start: int, end: int, before: str) -> tuple[str, float] | None:
            if body[end - 1].isdigit() and body[end : end + 1].isdigit():
                return None
            word, score = alone(body[start:end])
            if _SHORT_CODE.fullmatch(word) and (start == 0 or start in cuts):
                score = _NUMBER + _CODE
            return word, score + self._gain(before, word) + cut_scores[start]

        splits = best_splits(len(body), read_part, _BEAM)
        if not splits:
            return []
        shares = softmax(np.array([score for score, _ in splits]) / _TEMPERATURE).tolist()
        return [
            Meaning(" ".join(words), round(share * _CEILING, 3), Kind.COMPOUND.value, _evidence(words, cuts))
            for (_, words), share in zip(splits, shares, strict=True)
            if share >= _WORTH_SHOWING
        ]

    def _alone(self, part: str) -> tuple[str, float]:
        """The word that these letters spell, and its log probability."""
        lists = wordlists()
        if _NUMERAL.fullmatch(part):
            return part, _NUMBER
        word = part if part in lists.standard else speller().contraction(part) or part
        zipf = lists.zipf(word)
        if (number := self._model.index.get(word)) is not None:
            zipf = max(zipf, 9 + float(self._model.frequencies[number]) / math.log(10))
        score = _UNKNOWN_WORD + _UNKNOWN_LETTER * len(part)
        if not part.isalpha():
            score += _CODE
        elif zipf:
            known = (zipf - 9) * math.log(10)
            if word not in lists.standard and not lists.name_level(word):
                known += _UNLISTED
            if zipf < _COMMON.get(len(part), 0):
                known += _SCRAP
            score = max(score, known)
        return word, score

    def _gain(self, before: str, word: str) -> float:
        """How much likelier the word is after this one than anywhere."""
        first, second = self._model.index.get(before), self._model.index.get(word)
        if first is None or second is None:
            return 0.0
        return self._walker.walk((first, NOTHING), [second])[0] - self._walker.alone([second])


def _as_written(body: str, spellings: Iterable[str]) -> str:
    """The commonest spelling that has a capital inside it, or else the key."""
    bodies = (spelling.strip().removeprefix("#") for spelling in spellings)
    marked = Counter(written for written in bodies if written.lower() == body and _CAPITAL_CUT.search(written))
    return next((written for written, _ in marked.most_common() if len(written) == len(body)), body)


def _marked_cuts(written: str) -> frozenset[int]:
    """The places, not counting underscores, where a capital or an underscore starts a word."""
    pieces = [piece for run in written.split("_") for piece in _CAPITAL_CUT.split(run) if piece]
    return frozenset(accumulate(map(len, pieces[:-1])))


def _cut_scores(body: str, cuts: frozenset[int]) -> list[float]:
    """What starting a word at each place gains or loses by the writer's marks."""
    scores = [0.0] * len(body)
    for start, end in pairwise([0, *sorted(cuts), len(body)]) if cuts else ():
        for place in range(start + 1, end):
            if end - start < _LONG_RUN and body[place - 1 : place + 1].isalpha():
                scores[place] = _AGAINST_THE_CAPITALS
        scores[start] = _AT_A_CAPITAL
    return scores


def _evidence(words: tuple[str, ...], cuts: frozenset[int]) -> tuple[str, ...]:
    if len(words) == 1:
        return ("one word, without its #",)
    starts = np.cumsum([len(word.replace("'", "")) for word in words]).tolist()
    split = f"splits into {' + '.join(words)}"
    return (split, "the writer marks where the words start") if cuts and cuts.issubset(starts) else (split,)
