"""Growing a list of seeds into the terms of these posts that disguise them or are used like them.

docs/methods.md explains the method.
"""

from __future__ import annotations

import datetime
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from typing_extensions import TypedDict

from neolex.corpus.periods import date_of
from neolex.corpus.posts import NONE, Posts
from neolex.corpus.search import Use, Uses, use_in
from neolex.corpus.store import NO_DATE
from neolex.english.inflection import inflect, uninflect
from neolex.english.wordlists import wordlists
from neolex.english.wordnet import wordnet
from neolex.errors import InputError
from neolex.lexicon.frames import column_types, frame
from neolex.lexicon.lexicon import Lexicon
from neolex.research.expand_flags import Flag, Watchlist
from neolex.research.expand_related import LEAST_SCORE, Field
from neolex.research.expand_senses import CodedSense, coded_senses
from neolex.research.expand_spellings import Spelling, spellings
from neolex.spelling.disguises import Finder, unmask
from neolex.text import display
from neolex.text.tokens import key_of

CITATIONS = 3

_MOST_TERMS = 1000
_LONGEST_TERM = 100  # characters
_RARER = 0.6  # Zipf points by which a doer is rarer than its verb, as scammer is and better, butter and corner aren't
_SURE = 0.8
_ENOUGH_FOR_A_TREND = 5  # uses


class Citation(TypedDict):
    """A whole post, in which the term is text[start:end]."""

    text: str
    start: int
    end: int
    date: datetime.date | None
    community: str | None
    id: str | None


class Suggestion(TypedDict):
    """A disguised spelling of a seed, or a term that is used like the seeds.

    Attributes:
        word: The term as it is written, in lower case.
        seed: The seed or accepted term that it disguises, or is most like.
        relation: `spelling` or `related`.
        score: For a spelling, the seed's share among the words that it could hide. For a related term, its similarity
            to the seeds. Neither is a calibrated probability.
        count: Its uses, in any sense.
        posts: The posts that use it.
        authors: The different writers of those posts. None if the source doesn't say who wrote what.
        first_seen: The day of its first use.
        trend: `emerging`, `established`, `fading` or `too little data`. None if it wasn't tested.
        sparkline: Its rate over time as a line of bars.
        reason: Why it is listed.
        citations: Up to three posts that use it, each with `text`, `start`, `end`, `date`, `community` and `id`.
    """

    word: str
    seed: str
    relation: str
    score: float
    count: int
    posts: int
    authors: int | None
    first_seen: datetime.date | None
    trend: str | None
    sparkline: str
    reason: str
    citations: list[Citation]


class Expansion(list[Suggestion]):
    """A list of `Suggestion`: the spellings, commonest first, and then the related terms, best first.

    Attributes:
        seeds (list[str]): The seeds and the accepted terms.
        rejected (list[str]): The rejected terms.
        unknown (list[str]): The seeds that have no vector, so that no term is related to them.
    """

    def __init__(self, rows: Iterable[Suggestion], seeds: list[str], rejected: list[str], unknown: list[str]) -> None:
        super().__init__(rows)
        self.seeds, self.rejected = seeds, rejected
        self.unknown = unknown

    def flag(self, texts: Iterable[str]) -> Iterator[list[Flag]]:
        """For each text, its uses of the seeds and of these rows, and any disguise of them, seen before or not."""
        if isinstance(texts, str):
            raise InputError("flag takes many texts; for one, give a list that holds it")
        listed = {form: (seed, "seed", 1.0) for form, seed in _forms(self.seeds, self.rejected).items()}
        for row in self:
            listed.setdefault(row["word"], (row["seed"], row["relation"], row["score"]))
        return map(Watchlist(listed, self.rejected).flags, texts)

    def to_pandas(self) -> Any:
        """The rows as a pandas frame, without their citations."""
        return frame(self._flat(), _COLUMNS | {"authors": float}, "pandas")

    def to_polars(self) -> Any:
        """The same frame in Polars."""
        return frame(self._flat(), _COLUMNS, "polars")

    def _flat(self) -> list[dict[str, Any]]:
        return [{name: value for name, value in row.items() if name in _COLUMNS} for row in self]

    def _repr_html_(self) -> str:
        columns = ("word", "seed", "relation", "score", "count", "reason")
        rows = [[row[column] for column in columns] for row in self._flat()[: display.SHOWN]]
        return display.block(display.table(columns, rows, len(self)))


_COLUMNS = {name: kind for name, kind in column_types(Suggestion).items() if name != "citations"}


class _Finding(NamedTuple):
    word: str
    seed: str
    relation: str
    score: float
    reason: str
    posts: np.ndarray  # of each use, in order
    citations: list[Use]


def expand(
    lexicon: Lexicon,
    store: Posts,
    seeds: str | Iterable[str],
    accept: str | Iterable[str],
    reject: str | Iterable[str],
    limit: int,
) -> Expansion:
    given, accepted, rejected = _terms(seeds, "seeds"), _terms(accept, "accept"), _terms(reject, "reject")
    wanted = list(dict.fromkeys(given + accepted))
    if not given:
        raise InputError("there are no seeds; give at least one word or phrase")
    if both := [term for term in wanted if term in rejected]:
        raise InputError(f"{both[0]!r} is both wanted and rejected; take it out of one of the lists")
    if not isinstance(limit, Integral) or limit < 0:
        raise InputError(f"limit is {limit!r}; give 0 or more")

    forms = _forms(wanted, rejected)
    disguised = spellings(store, Finder(forms))
    found = [
        _disguise(store, word, forms[spelling.disguise.word], spelling)
        for word, spelling in disguised.items()
        if word not in wanted and word not in rejected
    ]
    found.sort(key=lambda finding: (-len(finding.posts) * finding.score, finding.word))

    plain = {_undisguised(term): term for term in reversed(wanted)}
    unwanted = [term for term in rejected if term not in disguised]  # a wrong spelling says nothing of the field
    field = Field(lexicon.parts.space, store, sorted(plain), unwanted)
    passed_over = {*wanted, *rejected, *disguised, *_forms(unwanted, ()).keys() - forms.keys()}
    related = (finding for finding in _related(lexicon, store, field, passed_over) if len(finding.posts))
    found += (finding._replace(seed=plain[finding.seed]) for finding in islice(related, limit))
    unknown = [term for term in wanted if _undisguised(term) not in field.seeds]
    return Expansion([_row(lexicon, store, finding) for finding in found], wanted, rejected, unknown)


def _terms(given: str | Iterable[str], name: str) -> list[str]:
    if not isinstance(given, Iterable):
        raise InputError(f"{name} takes words or phrases, not {type(given).__name__}")
    terms = [given] if isinstance(given, str) else list(given)
    if len(terms) > _MOST_TERMS:
        raise InputError(f"{name} has {len(terms):,} terms; give at most {_MOST_TERMS:,}")
    for term in terms:
        if not isinstance(term, str):
            raise InputError(f"{name} takes words or phrases, not {type(term).__name__} ({term!r:.40})")
        if len(term) > _LONGEST_TERM:
            raise InputError(f"{term[:30]!r}… has {len(term):,} characters; give terms of at most {_LONGEST_TERM}")
    keys = (" ".join(key_of(term.encode("utf-8", "replace").decode()).split()) for term in terms)
    return list(dict.fromkeys(filter(None, keys)))


def _undisguised(term: str) -> str:
    """A seed may itself be a disguise, as when a suggested spelling is accepted."""
    best = unmask(term)[:1]
    return best[0].word if best and best[0].chance >= _SURE and term not in wordlists().standard else term


def _forms(seeds: Sequence[str], rejected: Sequence[str]) -> dict[str, str]:
    """The seeds and their inflections (scams, scammed, scammer), each with its seed."""
    standard = wordlists().standard
    forms: dict[str, str] = {}
    for seed in reversed(seeds):
        word = _undisguised(seed)
        bases = [base for base, ending in uninflect(word) if ending == "s" and inflect(base, "s") == word]
        if bases and word in wordnet().base_forms(word):  # news and odds are words of their own
            bases = []
        endings = [inflect(word, ending) for ending in ("ed", "ing")]
        if wordlists().zipf(inflect(word, "er")) <= wordlists().zipf(word) - _RARER:
            endings += [inflect(word, "er"), inflect(word, "ers")]
        plural = [inflect(word, "s")] if word[-1].isalpha() else []
        forms |= dict.fromkeys([*plural, *(form for form in bases + endings if form in standard), word], seed)
    for seed in seeds:
        if _undisguised(seed) == seed:
            forms[seed] = seed
    return {form: seed for form, seed in forms.items() if form not in rejected}


def _disguise(store: Posts, word: str, seed: str, spelling: Spelling) -> _Finding:
    posts = np.array([post for post, _, _ in spelling.uses])
    spans = {post: (start, end) for post, start, end in reversed(spelling.uses)}
    cited = sorted(spans, key=lambda post: (store.flaws[post], post))[:CITATIONS]
    citations = [
        use_in(store, post, text, id, spans[post])
        for post, text, id in zip(cited, store.texts(cited), store.ids(cited), strict=True)
    ]
    disguise = spelling.disguise
    return _Finding(word, seed, "spelling", disguise.chance, f"“{disguise.word}” with {disguise.how}", posts, citations)


def _related(lexicon: Lexicon, store: Posts, field: Field, passed_over: Collection[str]) -> Iterator[_Finding]:
    """Best first. A term that is found both as a whole and by one of its senses keeps the better score."""
    best: dict[str, CodedSense] = {sense.word: sense for sense in coded_senses(lexicon, store, field)}
    for word, seed, score in field.related():
        if word not in best or score > best[word].score:
            best[word] = CodedSense(word, seed, score, f"used like “{seed}”", [])
    for word, seed, score, reason, cited in sorted(best.values(), key=lambda sense: (-sense.score, sense.word)):
        if word not in passed_over and score >= LEAST_SCORE:
            uses = Uses.of(store, word)
            citations = cited[:CITATIONS] or uses.take(uses.best(CITATIONS))
            yield _Finding(word, seed, "related", score, reason, uses.posts, citations)


def _row(lexicon: Lexicon, store: Posts, finding: _Finding) -> Suggestion:
    posts, calendar = finding.posts, store.calendar
    dated = posts[store.days[posts] != NO_DATE]
    days, authors = store.days[dated], np.unique(store.authors[posts])
    by_period = np.bincount(store.periods(dated), minlength=len(calendar)) if len(dated) else None
    return Suggestion(
        word=finding.word,
        seed=finding.seed,
        relation=finding.relation,
        score=round(finding.score, 3),
        count=len(posts),
        posts=len(np.unique(posts)),
        authors=int((authors != NONE).sum()) or None,
        first_seen=date_of(int(days.min())) if len(days) else None,
        trend=_trend(lexicon, store, finding) if len(days) else None,
        sparkline="" if by_period is None else calendar.sparklines(by_period[None])[0],
        reason=finding.reason,
        citations=[
            Citation(text=use.text, start=use.start, end=use.end, date=use.date, community=use.community, id=use.id)
            for use in finding.citations
        ],
    )


def _trend(lexicon: Lexicon, store: Posts, finding: _Finding) -> str | None:
    """Trends are tested on tokens, so a form has none if its tokens also stand for other things, as in f***."""
    if len(finding.posts) < _ENOUGH_FOR_A_TREND:
        return "too little data"
    change = lexicon.parts.change
    if change is None or store.count(finding.word) != len(finding.posts):
        return None
    [trend] = change.trends([finding.word])
    return trend.status if trend else None
