"""Phrases and catchphrases, found without dates.

A topical collocation ("minimum wage") is only ever part of a sentence. A catchphrase is also said on its own, or run
together as a hashtag. Of those, the built-in model tells the everyday ones ("thank you") from this corpus's own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from neolex.corpus.posts import REPEATS, Posts
from neolex.corpus.search import Uses
from neolex.corpus.store import END, TITLE, Corpus, Shard
from neolex.english.function_words import function_words
from neolex.english.wordlists import wordlists
from neolex.english.wordnet import wordnet
from neolex.expressions.finding import Finding, sample, writers
from neolex.ngrams.model import NOTHING, LanguageModel
from neolex.spelling.stretching import is_stretched
from neolex.text.case import case_of
from neolex.text.tokens import HYPHENATED, NUMBER, WORD

_LONGEST = 5  # words
_FEWEST_WRITERS = 10
_FEWEST_ALONE = 5
_ALONE = 0.3  # of its posts say it on its own
_FIXED = 0.33  # below it, the words fill a free pattern: "nice video", "great video", "great job"
_FEWEST_TAGS = 10
_TEMPLATE_WORDS = 3  # other words that most of its posts share, as a bot's do
_RATIO = 100.0  # times as common as in posts at large
_TAGGED_RATIO = 15.0  # a hashtag is evidence too
_UNSEEN_RATE = 1.5e-7  # per word; the built-in model has forgotten the runs that are rarer
_TOPICAL = 10.0  # times as common as in general English
_BOUND = 0.5  # of a topical word's uses must be in the phrase, or the phrase is just a remark on that topic
_AS_NAME = 0.6  # of its uses are in title case
_BOILERPLATE = 0.6  # of its posts have a link, a colon after it, or repeated text
_JOINERS = ("&", "/", "'", "-", "$", "%")
_CHANCE = 0.7


class _Run(NamedTuple):
    words: tuple[str, ...]
    alone: int  # the times that it is a whole clause
    tags: int  # the uses of its hashtag
    fixed: float  # its share of the clauses that differ from it in one place only, for the freest place


def find_catchphrases(corpus: Corpus, store: Posts, general: LanguageModel, emotes: Collection[str]) -> list[Finding]:
    """Of a phrase and a longer one that holds it, only the one that is said more often on its own is kept."""
    found: list[Finding] = []
    for run in sorted(_runs(corpus, emotes), key=lambda run: (-run.alone - run.tags, run.words)):
        text = f" {' '.join(run.words)} "
        overlaps = any(f" {other.term} " in text or text in f" {other.term} " for other in found)
        if not overlaps and _is_wording(run) and (finding := _as_catchphrase(run, corpus, store, general)):
            found.append(finding)
    return found


def _runs(corpus: Corpus, emotes: Collection[str]) -> Iterator[_Run]:
    """The short runs of words that are often a whole clause, or that are one and a hashtag too."""
    vocabulary = corpus.vocabulary
    is_word = np.isin(vocabulary.types, (WORD, HYPHENATED))
    is_word[[END, *(vocabulary.index[emote] for emote in emotes)]] = False
    is_edge = ~is_word & (vocabulary.types != NUMBER)
    is_edge[[vocabulary.index[mark] for mark in _JOINERS if mark in vocabulary.index]] = False
    clauses = np.concatenate([_clauses(shard, is_word, is_edge) for shard in corpus.shards])
    mix = np.random.default_rng(0).integers(2**63, size=_LONGEST)
    _, firsts, counts = np.unique(clauses @ mix, return_index=True, return_counts=True)
    clauses, counts = clauses[firsts[counts > 1]], counts[counts > 1]
    alike = counts.copy()
    for place in range(_LONGEST):
        _, frame = np.unique(clauses @ mix - clauses[:, place] * mix[place], return_inverse=True)
        alike = np.maximum(alike, np.bincount(frame, counts)[frame] * (clauses[:, place] != END))
    for ids, alone, fixed in zip(clauses.tolist(), counts.tolist(), (counts / alike).tolist(), strict=True):
        words = tuple(vocabulary.words[i] for i in ids if i != END)
        tags = vocabulary.count("#" + "".join(words).replace("'", ""))
        if alone >= _FEWEST_ALONE or tags >= _FEWEST_TAGS:
            yield _Run(words, alone, tags, fixed)


def _clauses(shard: Shard, is_word: np.ndarray, is_edge: np.ndarray) -> np.ndarray:
    """A row of word ids, filled up with END, for each short run of words between two edges."""
    ids = np.pad(shard.ids, (1, _LONGEST + 1), constant_values=END)
    breaks = np.flatnonzero(~is_word[ids])
    lengths = np.diff(breaks) - 1
    chosen = np.flatnonzero((lengths >= 2) & (lengths <= _LONGEST))
    chosen = chosen[is_edge[ids[breaks[chosen]]] & is_edge[ids[breaks[chosen + 1]]]]
    offsets = np.arange(_LONGEST)
    return ids[breaks[chosen, None] + 1 + offsets] * (offsets < lengths[chosen, None])


def _is_wording(run: _Run) -> bool:
    """Whether it is more than a repeated or stretched word, or a clause that a link or a name would finish."""
    words = run.words
    if len(set(words)) < len(words) or any(map(is_stretched, words)):
        return False
    if any(len(word) == 1 and word not in function_words("empty") for word in words):
        return False
    ends_well = words[-1] not in function_words("empty") or any(
        words[-1] in function_words(name) for name in ("closes_expression", "closes_slogan")
    )
    return ends_well and (run.tags >= _FEWEST_TAGS or all(map(wordlists().is_standard, words)))


def _usual_rate(words: Sequence[str], general: LanguageModel) -> float:
    """At most this many uses per word of posts at large: the rate of its rarest three words in a row.

    The chance of the whole run would be far too low, since the model remembers only three words.
    """
    ids = general.ids(words)
    rates = general.frequencies[ids[:-1]] + general.logprob(NOTHING, ids[:-1], ids[1:])
    if len(ids) > 2:
        rates = rates[:-1] + general.logprob(ids[:-2], ids[1:-1], ids[2:])
    return max(float(np.exp(rates.min())), _UNSEEN_RATE)


def _as_catchphrase(run: _Run, corpus: Corpus, store: Posts, general: LanguageModel) -> Finding | None:
    phrase, expected = " ".join(run.words), _usual_rate(run.words, general) * corpus.tokens
    is_tagged = run.tags >= _FEWEST_TAGS
    if not is_tagged and (run.fixed < _FIXED or run.alone < _ALONE * _RATIO * expected):
        return None
    uses = Uses.of(store, phrase)
    posts = len(uses.firsts)
    if is_tagged and run.tags >= posts:
        is_marked = posts + run.tags >= _TAGGED_RATIO * expected
        how = f"is also a hashtag, with {run.tags:,} uses"
    else:
        is_marked = posts >= _RATIO * expected and run.alone >= _ALONE * posts and not _is_topical(run, uses, corpus)
        how = "is often said on its own"
    if (
        not is_marked
        or writers(uses) < _FEWEST_WRITERS
        or _is_name_or_boilerplate(uses, is_tagged)
        or wordnet().synsets(phrase)
    ):
        return None
    return Finding(phrase, _CHANCE, f"A catchphrase: it {how}, and is far commoner here than in posts at large.")


def _is_topical(run: _Run, uses: Uses, corpus: Corpus) -> bool:
    """Whether one of its words is much talked of here, and mostly outside the phrase ("go dragons")."""
    for word in set(run.words) - function_words("empty"):
        count = uses.store.count(word)
        if count > _TOPICAL * corpus.tokens * 10 ** (wordlists().zipf(word) - 9) and len(uses) < _BOUND * count:
            return True
    return False


def _is_name_or_boilerplate(uses: Uses, is_tagged: bool) -> bool:
    some = sample(uses)
    titled = np.mean([case_of(use.text[use.start : use.end].split()[-1]) == TITLE for use in some])
    linked = 0 if is_tagged else np.mean(["://" in use.text for use in some])
    as_label = np.mean([use.text[use.end :].lstrip("*_ ").startswith(":") for use in some])
    repeated = np.mean(uses.store.flaws[uses.posts[uses.firsts]] & REPEATS > 0)
    others = Counter(word for use in some for word in set(f"{use.text[: use.start]} {use.text[use.end :]}".split()))
    shared = [word for word, posts in others.items() if posts > _BOILERPLATE * len(some) and len(word) > 3]
    return bool(titled > _AS_NAME or max(linked, as_label, repeated) > _BOILERPLATE or len(shared) >= _TEMPLATE_WORDS)
