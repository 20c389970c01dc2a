"""Emotes: words that a chat shows as pictures, such as *Kappa* and *PepeHands*.

A chat only draws the picture for the exact spelling, so an emote has one fixed mix of capitals, where *LOL* and a
player's name are typed any old way. And being a picture, it stands alone or is repeated more than a word would be.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np

from neolex.corpus.posts import Posts
from neolex.corpus.search import Uses
from neolex.corpus.store import END, LOWER, MIXED, Corpus
from neolex.english.interjections import is_interjection
from neolex.english.wordlists import wordlists
from neolex.expressions.finding import Finding, sample, writers
from neolex.labels import Kind
from neolex.meanings.meaning import Meaning
from neolex.spelling.stretching import is_stretched
from neolex.text.case import TITLE, case_of
from neolex.text.tokens import ALNUM, WORD

_FEWEST_WRITERS = 3
_FIXED = 0.85  # of its posts have the one spelling
_APART = 0.25  # of its uses are a whole line, or follow another use
_CHAT = 0.005  # of all words are such uses of words with inner capitals, where a chat has emotes
_PLAIN_WRITERS = 10  # for a spelling that a name or a shout could have too
_SHOUTING_WRITERS = 20
_COMMON = 3.5  # Zipf frequency from which a word that opens a post is just capitalized
_CHANCE = 0.9


def find_emotes(corpus: Corpus, store: Posts) -> list[Finding]:
    vocabulary = corpus.vocabulary
    counts = corpus.whole.counts[: len(vocabulary)]
    usable = np.isin(vocabulary.types, (WORD, ALNUM)) & (counts >= _FEWEST_WRITERS)
    usable[END] = False
    has_inner_capitals = usable & (vocabulary.cases[:, MIXED] > vocabulary.cases[:, LOWER])
    if counts[has_inner_capitals].sum() < _CHAT * corpus.tokens:  # spares other corpora the pass over their tokens
        return []
    apart, closing = _uses_apart(corpus)[:, : len(vocabulary)]
    if apart[has_inner_capitals].sum() < _CHAT * corpus.tokens:
        return []
    likely = usable & (apart >= _APART * counts) | has_inner_capitals & (apart + closing >= _APART * counts)
    found = (_as_emote(store, vocabulary.words[i]) for i in np.flatnonzero(likely).tolist())
    return [finding for finding in found if finding]


def _uses_apart(corpus: Corpus) -> np.ndarray:
    """For each word, its uses that are a line or repeat one of the last two tokens; then those that end a line."""
    apart, closing = both = np.zeros((2, len(corpus.whole.counts)), np.int64)
    for shard in corpus.shards:
        ids = np.pad(shard.whole.ids, (2, 1), constant_values=END)
        second_last, last, own, following = ids[:-3], ids[1:-2], ids[2:-1], ids[3:]
        chosen = (own == last) | (own == second_last) & (last != END) | (last == END) & (following == END)
        apart += np.bincount(own[chosen], minlength=len(apart))
        closing += np.bincount(own[following == END], minlength=len(apart))
    return both


def _as_emote(store: Posts, word: str) -> Finding | None:
    uses = Uses.of(store, word)
    if len(word) < 3 or (people := writers(uses)) < _FEWEST_WRITERS:
        return None
    spelling, share = _commonest(use.text[use.start : use.end] for use in sample(uses))
    if share < _FIXED or not _is_marked(spelling, people):
        return None
    evidence = (
        f'is spelt "{spelling}" in {share:.0%} of its posts',
        "often stands alone, is repeated or ends a message",
    )
    meaning = Meaning("emote", _CHANCE, Kind.NOVEL.value, evidence, pos="interjection", labels=("emote", "noise"))
    return Finding(word, _CHANCE, f"An emote: it {' and '.join(evidence)}.", meaning)


def _commonest(spellings: Iterable[str]) -> tuple[str, float]:
    counts = Counter(spellings)
    [(spelling, count)] = counts.most_common(1)
    return spelling, count / counts.total()


def _is_marked(spelling: str, people: int) -> bool:
    """Whether so many people would hardly agree on this spelling unless they had to."""
    word, case = spelling.lower(), case_of(spelling)
    if case == MIXED or not word.isalpha() and sum(map(str.isalpha, word)) >= 3:
        return True
    if case == LOWER or people < _PLAIN_WRITERS or wordlists().zipf(word) >= _COMMON or is_stretched(word):
        return False
    return not is_interjection(word) if case == TITLE else people >= _SHOUTING_WRITERS
