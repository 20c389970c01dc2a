"""All that a model says about one word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec

from neolex.english.offensive import is_slur
from neolex.labels import LISTED
from neolex.meanings.meaning import Meaning

if TYPE_CHECKING:
    from neolex.change.findings import Sense, Shift, Spread, Trend
    from neolex.clusters.cluster import Cluster
    from neolex.corpus.examples import Example
    from neolex.lexicon.parts import Parts

RELATED = 10
THIN = 5
"""With fewer uses than this, contexts say little about a word."""


@dataclass(frozen=True)
class Entry:
    """The fields are at hand. The properties are looked up in the model when first read."""

    word: str
    category: str
    count: int
    headword: str
    reason: str
    meanings: tuple[Meaning, ...]  # best first, doubtful ones too
    probability: float  # that it is a coinage, variant or initialism
    keyness: float  # how particular it is to this corpus
    reviewed: bool
    parts: Parts = field(repr=False, compare=False)
    context: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @property
    def listed(self) -> bool:
        return self.category in LISTED

    @property
    def meaning(self) -> Meaning | None:
        """The best meaning, or None if even that is unsure."""
        best = self.meanings[0] if self.meanings else None
        return best if best and best.confidence >= self.parts.settings.min_confidence else None

    @property
    def caution(self) -> str | None:
        """Says so when the evidence is thin."""
        if self.count >= THIN or self.reviewed or self.category == "standard":
            return None
        uses = {0: "It isn't in this model's posts", 1: "It is used only once"}.get(self.count)
        return f"{uses or f'It is used only {self.count} times'}, so the evidence from them is thin."

    @cached_property
    def variants(self) -> tuple[str, ...]:
        """The other forms of its headword."""
        return tuple(form for form in self.parts.store.forms(self.headword) if form != self.word)

    @cached_property
    def related(self) -> tuple[str, ...]:
        """The words used most like it."""
        return related_words([self])[0]

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        return self.uses()

    def uses(self, limit: int | None = None) -> tuple[Example, ...]:
        return tuple(self.parts.examples.of(self.word, limit)) if self.parts.examples else ()

    @cached_property
    def cluster(self) -> Cluster | None:
        return self.parts.clusters.of(self.word)

    @cached_property
    def trend(self) -> Trend | None:
        return self.parts.change.trend(self.word) if self.parts.change else None

    @cached_property
    def communities(self) -> Spread | None:
        return self.parts.change.communities(self.word) if self.parts.change else None

    @cached_property
    def senses(self) -> tuple[Sense, ...]:
        return self.parts.change.senses(self.word) if self.parts.change else ()

    @cached_property
    def shifts(self) -> tuple[Shift, ...]:
        """Ways in which its use differs over time, between communities, or from general use."""
        return self.parts.change.shifts(self.word) if self.parts.change else ()

    def _repr_html_(self) -> str:
        from neolex.lexicon.notebook import entry_html

        return entry_html(self)

    def as_dict(self) -> dict[str, Any]:
        """Everything, ready for JSON."""
        more = {
            name: getattr(self, name) for name in ("variants", "caution", "trend", "communities", "senses", "shifts")
        }
        row = _row(self, self.related, self.examples) | msgspec.to_builtins(more)
        return row | {"cluster": self.cluster and self.cluster.as_dict()}


def rows(entries: Sequence[Entry], examples: int = 3) -> list[dict[str, Any]]:
    """A row for each entry of one model, ready for JSON: `as_dict` in brief, and fast for a whole lexicon."""
    change = entries[0].parts.change if entries else None
    trends = change.trends([entry.word for entry in entries]) if change else [None] * len(entries)
    return [
        _row(entry, related, entry.uses(examples)) | {"trend": msgspec.to_builtins(trend)}
        for entry, related, trend in zip(entries, related_words(entries), trends, strict=True)
    ]


def flat(row: dict[str, Any]) -> dict[str, Any]:
    """One of `rows`, with a plain value in each cell, for spreadsheets and frames."""
    best, trend = row["meanings"][0] if row["meanings"] else {}, row["trend"] or {}
    return {
        **{name: row[name] for name in ("word", "headword", "category", "count")},
        "meaning": best.get("text"),
        **{name: best.get(name) for name in ("confidence", "kind", "source")},
        **{name: row[name] for name in ("sure", "reviewed", "reason")},
        "evidence": "; ".join(best.get("evidence", ())),
        "other_meanings": "; ".join(meaning["text"] for meaning in row["meanings"][1:]),
        "related": ", ".join(row["related"]),
        **{name: trend.get(name) for name in ("first_seen", "takeoff", "status")},
        "example": row["examples"][0]["text"] if row["examples"] else None,
    }


def _row(entry: Entry, related: Sequence[str], examples: Sequence[Example]) -> dict[str, Any]:
    names = ("word", "category", "count", "headword", "reason", "meanings", "probability", "keyness", "reviewed")
    return msgspec.to_builtins({name: getattr(entry, name) for name in names}) | {
        "sure": entry.meaning is not None,
        "related": list(related),
        "examples": [example.as_dict() for example in examples],
    }


def related_words(entries: Sequence[Entry]) -> list[tuple[str, ...]]:
    """A word with neither a vector nor a context has none: its spelling alone would only suggest look-alikes."""
    import numpy as np

    found: list[tuple[str, ...]] = [()] * len(entries)
    vectors = {}
    for number, entry in enumerate(entries):
        space = entry.parts.space
        vector = space.embed(entry.word, [list(entry.context)]) if entry.context else space.vector(entry.word)
        if vector is not None:
            vectors[number] = vector
    if vectors:
        nearest, _ = space.nearest(np.array(list(vectors.values())), min(2 * RELATED, len(space)))
        for number, ids in zip(vectors, nearest.tolist(), strict=True):
            keys = (space.keys[i] for i in ids)
            word = entries[number].word
            found[number] = tuple(key for key in keys if word not in key.split(" ") and not is_slur(key))[:RELATED]
    return found
