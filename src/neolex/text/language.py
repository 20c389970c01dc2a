"""Telling the posts that are clearly not English, by a vote of their words.

Character-model detectors reject short posts and dialect. Dialect spellings are often words of some other language
(*dat*, *ien*, *dere*), but of a different one each time. So a post is foreign only if its words agree on a language
family, and some of them are all but unknown in English.
"""

import re
from collections.abc import Sequence

import numpy as np

from neolex.english.wordlists import FAMILY, FOREIGN_ZIPF, ZIPF, wordlists

NO_VOTE, ENGLISH = 0, 1
"""Any other vote is twice a family's number, plus one if it is emphatic."""

_OTHER_SCRIPT_FAMILY = 10
_VOTES = 2 * _OTHER_SCRIPT_FAMILY + 2
_LEAD = 1.3  # Zipf points: twenty times as common in another language
_RARE_IN_ENGLISH = 2.8
_LEAST_WEIGHT = 5  # three words; two can agree by chance (sleep tite pupper)
_COMMON_ABROAD = 3.5
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1cff\u3040-\ud7af]{2}")


def votes(words: Sequence[str], facts: np.ndarray | None = None) -> np.ndarray:
    """Each word's vote. `facts` are the word lists', if the caller has looked them up."""
    lists = wordlists()
    facts = lists.facts(words) if facts is None else facts
    english, foreign = facts[:, ZIPF], facts[:, FOREIGN_ZIPF]
    standard = np.fromiter(map(lists.standard.__contains__, words), bool, len(words))
    script = np.fromiter((not w.isascii() and bool(_OTHER_SCRIPT.match(w)) for w in words), bool, len(words))
    emphatic = ~standard & (english < _RARE_IN_ENGLISH) & (foreign >= _COMMON_ABROAD)
    cast = np.where(standard & (english >= foreign - 0.3), ENGLISH, NO_VOTE)
    cast = np.where(foreign - english >= _LEAD, 2 * facts[:, FAMILY] + emphatic, cast)
    return np.where(script, 2 * _OTHER_SCRIPT_FAMILY + 1, cast).astype(np.uint8)


def are_foreign(cast: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The verdict on each post, where post p cast the votes cast[starts[p] : starts[p + 1]]."""
    posts = len(starts) - 1
    cells = np.repeat(np.arange(posts) * _VOTES, np.diff(starts)) + cast
    tally = np.bincount(cells, minlength=posts * _VOTES).reshape(posts, _VOTES)
    mild, emphatic = tally[:, 2::2], tally[:, 3::2]
    weight = mild + 2 * emphatic
    agreed = (emphatic > 0) & (weight >= _LEAST_WEIGHT) & (weight > 1.5 * tally[:, ENGLISH, None] + 1)
    return agreed.sum(axis=1) > 0
