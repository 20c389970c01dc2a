"""Which of a corpus's tokens are standard English, and so may teach the language model."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from neolex.corpus.store import LOWER, UPPER, Shard
from neolex.corpus.vocabulary import Vocabulary
from neolex.english.wordlists import NAME_LEVEL, ZIPF, wordlists
from neolex.parallel.workers import spread
from neolex.text.tokens import CODE, HYPHENATED, PUNCT, WORD

_LEAST_USES = 3  # of a name or hyphenated word, which could otherwise single out one post
_CAPITALIZED = 0.5  # the share of mid-sentence uses that makes a name
_OFTEN_CAPITALIZED = 0.25  # enough for a word too long to be chat spelling, or a listed name (reddit, facebook)
_ALL_CAPITALS = 0.7  # NBA and PC, but not IMO
_COMMON = 3.8  # Zipf: an unlisted word this common is chat spelling, not jargon
_CASUAL_SHARE = 0.04  # of a post's tokens
_SUSPECT_ODDS = 2.5
_PRIOR_USES = 30  # so that chance makes no rare word suspect
_SHORT = 5  # letters: cant, wit, dis, bout, cause


def standard_words(vocabulary: Vocabulary) -> np.ndarray:
    """Dictionary words, punctuation, and what is written as a name or a technical abbreviation."""
    lists, words, types, cases = wordlists(), vocabulary.words, vocabulary.types, vocabulary.cases
    chosen = (vocabulary.standard & (types == WORD) | (types == PUNCT)) & (vocabulary.english > 0)
    others = np.flatnonzero(~chosen & (vocabulary.english >= _LEAST_USES) & np.isin(types, (WORD, HYPHENATED, CODE)))
    keys = [words[number] for number in others.tolist()]
    uses = cases[others].sum(axis=1) + 1
    capitals = cases[others, UPPER] / uses
    capitalized = (uses - 1 - cases[others, LOWER]) / uses - capitals
    lengths = np.fromiter(map(len, keys), int, len(keys))
    likely = (lengths > _SHORT) | (lengths > 2) & (lists.facts(keys)[:, NAME_LEVEL] > 0)
    names = (capitalized >= np.where(likely, _OFTEN_CAPITALIZED, _CAPITALIZED)) | (capitals >= _ALL_CAPITALS)
    bare = {word.replace("'", "") for word in lists.by_frequency if "'" in word}
    names &= np.array([len(key) > 1 and key not in bare for key in keys], bool)
    joined = np.array(["-" in key and all(map(lists.is_standard, key.split("-"))) for key in keys], bool)
    chosen[others[names | joined]] = True
    return chosen


class Suspects:
    """Short dictionary words that casual posts use far more than careful ones: *cant*, *wit*, *dis*.

    In casual posts they are mostly spellings of other words, so only their uses in careful posts are standard.
    """

    def __init__(self, vocabulary: Vocabulary, standard: np.ndarray, shards: Sequence[Shard], workers: int) -> None:
        is_word = vocabulary.types == WORD
        others = np.flatnonzero(is_word & ~standard & (vocabulary.english >= _LEAST_USES))
        self._chat = np.zeros(len(vocabulary), bool)
        self._chat[others] = wordlists().facts([vocabulary.words[i] for i in others.tolist()])[:, ZIPF] >= _COMMON
        self._pronoun = vocabulary.index.get("i", -1)
        counts = sum(spread(self._count, shards, workers), np.zeros((len(vocabulary), 2)))
        usual = (counts[standard, 1].sum() + 1) / (counts[standard, 0].sum() + 1)
        short = np.fromiter(map(len, vocabulary.words), int, len(vocabulary)) <= _SHORT
        casual = counts[:, 1] > _SUSPECT_ODDS * usual * (counts[:, 0] + _PRIOR_USES)
        self.words = standard & vocabulary.standard & short & casual

    def _count(self, shard: Shard) -> np.ndarray:
        """Each word's uses in careful posts and in casual ones."""
        cells = (shard.ids * 2 + self._casual(shard))[np.repeat(~shard.foreign, np.diff(shard.starts))]
        return np.bincount(cells, minlength=2 * len(self._chat)).reshape(-1, 2)

    def _casual(self, shard: Shard) -> np.ndarray:
        """For each token, whether its post has chat spellings or a lower-case *i*."""
        ids, starts = shard.ids, shard.starts
        signs = np.append(0, np.cumsum(self._chat[ids] | (ids == self._pronoun) & (shard.case == LOWER)))
        lengths = np.diff(starts)
        return np.repeat(np.diff(signs[starts]) >= _CASUAL_SHARE * lengths, lengths)

    def uses(self, shard: Shard) -> np.ndarray:
        """For each token, whether it is a suspect word in a casual post."""
        return self.words[shard.ids] & self._casual(shard)
