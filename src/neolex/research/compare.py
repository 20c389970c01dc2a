"""The words, phrases and hashtags that tell two sets of posts apart. docs/methods.md explains the method."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from neolex.corpus.posts import NONE, Posts
from neolex.lexicon.frames import column_types, frame
from neolex.research.compare_odds import Z_95, Odds, Tally, odds, tally
from neolex.research.compare_rows import Difference, by_side
from neolex.research.compare_senses import SenseDifference, different_senses
from neolex.research.compare_sides import Side, Text, texts_of
from neolex.research.compare_terms import FRAGMENT, TermFinder, Terms, common_terms, unpasted
from neolex.settings import FilePath
from neolex.text import display
from neolex.text.tokens import EMOJI, HASHTAG, PUNCT
from neolex.vectors.space import Space

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FALSE_DISCOVERY_RATE = 0.05

_OVERLAP = 0.5  # a phrase with more of its uses touching stronger phrases says nothing new
_KINDS = {HASHTAG: "hashtag", EMOJI: "emoji"}


class Comparison(list[Difference]):
    """A list of `Difference`, from the highest `z` to the lowest, so that A's terms come first and B's last.

    Attributes:
        a (Side): Side A, with its `name` and its numbers of `posts`, `words` and `authors`.
        b (Side): Side B.
        tested (int): How many terms were tested.
    """

    def __init__(
        self, rows: Iterable[Difference], a: Side, b: Side, tested: int, senses: Callable[[], list[SenseDifference]]
    ) -> None:
        super().__init__(rows)
        self.a, self.b, self.tested, self._senses = a, b, tested, senses

    @cached_property
    def senses(self) -> list[SenseDifference]:
        """The words that both sides use, but in different senses."""
        return self._senses()

    def plot(self, path: FilePath | None = None, labels: int = 20, replace: bool = False) -> Figure:
        """The scatter plot, with up to so many labels for each side. `path` ends in .svg, .pdf or .png."""
        from neolex.research.compare_chart import scatter_plot
        from neolex.research.figures import save

        figure = scatter_plot(self, (self.a.name, self.b.name), labels)
        if path is not None:
            save(figure, Path(path), replace)
        return figure

    def top(self, limit: int | None = None) -> tuple[list[Difference], list[Difference]]:
        """A's terms and B's, each with the strongest first. As in the table, a phrase stands for its parts."""
        of_a, of_b = by_side([row for row in self if not row["part_of"]])
        return of_a[:limit], of_b[:limit]

    def to_pandas(self) -> Any:
        """The rows as a pandas frame."""
        return frame(self, column_types(Difference) | {"authors_a": float, "authors_b": float}, "pandas")

    def to_polars(self) -> Any:
        """The rows as a Polars frame."""
        return frame(self, column_types(Difference), "polars")

    def _repr_html_(self) -> str:
        of_a, of_b = self.top(display.SHOWN // 2)
        rows = [(row["word"], row["count_a"], row["count_b"], row["log_odds"], row["z"]) for row in of_a + of_b[::-1]]
        return display.block(display.table(("word", self.a.name, self.b.name, "log-odds", "z"), rows, len(self)))


def compare(
    store: Posts, space: Space, a: Side, b: Side, only: Collection[str] | None, all: bool, seed: int
) -> Comparison:
    """`only` names the terms to test. `all` keeps those that don't tell the sides apart too."""
    sampled = a.sample(seed) | b.sample(seed)
    read = Text.joined(list(texts_of(store, sampled)))
    texts = [read[side.mask[read.posts]] for side in (a, b)]
    texts = [text[unpasted(store.words, text.ids)] for text in texts]
    both = Text.joined(texts)
    terms = common_terms(store.words, both.ids, only)

    tested = np.flatnonzero(terms.whole)
    found, at = TermFinder(terms, tested).find(both.ids)
    in_a = at < len(texts[0].ids)
    result = odds(
        _tally(store, a, texts[0], found[in_a], both.posts[at[in_a]], len(terms)),
        _tally(store, b, texts[1], found[~in_a], both.posts[at[~in_a]], len(terms)),
        tested,
    )
    distinctive = (result.q <= FALSE_DISCOVERY_RATE) & (abs(result.log_odds) >= Z_95 * result.error)
    shown = terms.whole.copy() if all else distinctive.copy()
    if only is None:
        shown[_echoes(terms, distinctive, result, found, at, len(both.ids))] = False

    order = np.flatnonzero(shown)
    order = order[np.argsort(-result.z[order], kind="stable")]
    is_whole = sampled.sum() == a.posts + b.posts
    counts = _true_counts(store, terms, order, (a, b), [read] if is_whole else texts_of(store, a.mask | b.mask))
    # Where repeats make up most of a term's uses, its plain rates can say the opposite of the test.
    distinctive &= (counts[:, 0, 0] / a.words > counts[:, 1, 0] / b.words) == (result.z > 0)
    order = order[distinctive[order] | all]
    rows = [_row(terms, term, (a, b), counts[term].tolist(), result, distinctive[term]) for term in order.tolist()]
    _mark_parts([row for row in rows if row["distinctive"]])

    def senses() -> list[SenseDifference]:
        return [
            row for row in different_senses(store, space, (a, b), texts, seed) if only is None or row["word"] in only
        ]

    return Comparison(rows, a, b, len(tested), senses)


def _tally(store: Posts, side: Side, text: Text, terms: np.ndarray, posts: np.ndarray, size: int) -> Tally:
    is_word = (text.ids != 0) & (store.words.types[text.ids] != PUNCT)
    voice_words = np.bincount(side.voices(store, text.posts), is_word)
    return tally(terms, side.voices(store, posts), voice_words, size)


def _echoes(
    terms: Terms, distinctive: np.ndarray, result: Odds, found: np.ndarray, at: np.ndarray, tokens: int
) -> list[int]:
    """The phrases that mostly overlap stronger ones, as "here pogchamp" does "i was here"."""
    lengths = terms.lengths
    is_phrase = distinctive & (lengths > 1)
    uses = np.sort(found[is_phrase[found]] << 32 | at[is_phrase[found]])
    bounds, starts = uses.searchsorted(np.arange(len(terms) + 1) << 32), uses & 0xFFFFFFFF
    phrases = np.flatnonzero(is_phrase)
    covered, echoes = np.zeros(tokens, bool), []
    for phrase in phrases[np.argsort(-abs(result.z[phrases]), kind="stable")].tolist():
        spans = starts[bounds[phrase] : bounds[phrase + 1], None] + np.arange(lengths[phrase])
        if covered[spans].any(axis=1).mean() > _OVERLAP:
            echoes.append(phrase)
        else:
            covered[spans] = True
    return echoes


def _mark_parts(rows: list[Difference]) -> None:
    by_word = {row["word"]: row for row in rows}
    for phrase in (row for row in rows if row["kind"] == "phrase"):
        count: Literal["count_a", "count_b"] = "count_a" if phrase["z"] > 0 else "count_b"
        for part in filter(None, map(by_word.get, phrase["word"].split())):
            if part["z"] * phrase["z"] > 0 and phrase[count] >= FRAGMENT * part[count]:
                part["part_of"] = phrase["word"]


def _true_counts(
    store: Posts, terms: Terms, wanted: np.ndarray, sides: Sequence[Side], texts: Iterable[Text]
) -> np.ndarray:
    """(terms, sides, 3): the uses, posts and authors that a search would count."""
    counts = np.zeros((2 * len(terms), 3), np.int64)
    finder, writers = TermFinder(terms, wanted), np.zeros(0, np.int64)
    for text in texts:
        found, at = finder.find(text.ids)
        posts = text.posts[at]
        cells = 2 * found + sides[1].mask[posts]
        counts[:, 0] += np.bincount(cells, minlength=len(counts))
        pairs = _distinct(cells << 32 | posts)
        counts[:, 1] += np.bincount(pairs >> 32, minlength=len(counts))
        if store.has_authors:
            authors = store.authors[pairs & 0xFFFFFFFF]
            writers = _distinct(np.append(writers, (pairs >> 32 << 32 | authors)[authors != NONE]))
    counts[:, 2] = np.bincount(writers >> 32, minlength=len(counts))
    return counts.reshape(-1, 2, 3)


def _distinct(numbers: np.ndarray) -> np.ndarray:
    """Several times as fast as np.unique, which hashes."""
    numbers = np.sort(numbers)
    return numbers[np.diff(numbers, prepend=-1) != 0]


def _row(
    terms: Terms, term: int, sides: Sequence[Side], counts: list[list[int]], result: Odds, distinctive: bool
) -> Difference:
    (count_a, posts_a, authors_a), (count_b, posts_b, authors_b) = counts
    a, b = sides
    word, log_odds, error = terms.text(term), float(result.log_odds[term]), float(result.error[term])
    return Difference(
        word=word,
        kind="phrase" if " " in word else _KINDS.get(terms.words.types[terms.tokens[term, 0]], "word"),
        count_a=count_a,
        count_b=count_b,
        rate_a=float(f"{1e6 * count_a / a.words:.4g}"),
        rate_b=float(f"{1e6 * count_b / b.words:.4g}"),
        posts_a=posts_a,
        posts_b=posts_b,
        authors_a=authors_a if a.authors and (authors_a or not count_a) else None,
        authors_b=authors_b if b.authors and (authors_b or not count_b) else None,
        log_odds=round(log_odds, 3),
        low=round(log_odds - Z_95 * error, 3),
        high=round(log_odds + Z_95 * error, 3),
        z=round(float(result.z[term]), 3),
        q=float(f"{result.q[term]:.3g}"),
        distinctive=bool(distinctive),
        part_of=None,
    )
