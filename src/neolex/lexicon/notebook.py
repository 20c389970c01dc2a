"""Entries as a notebook shows them."""

from __future__ import annotations

from typing import Any

from neolex.lexicon.entry import Entry, rows
from neolex.lexicon.table import COLUMNS, frame, typed
from neolex.text.display import SHOWN, aside, block, marked, table, tag

_MEANINGS, _EXAMPLES = 5, 3


class Entries(list[Entry]):
    """A list of entries that shows as a table, and converts to a data frame."""

    def __getitem__(self, at: Any) -> Any:
        found = super().__getitem__(at)
        return Entries(found) if isinstance(at, slice) else found

    def to_pandas(self) -> Any:
        return frame(list(map(typed, rows(self, 1))), COLUMNS, "pandas")

    def to_polars(self) -> Any:
        return frame(list(map(typed, rows(self, 1))), COLUMNS, "polars")

    def _repr_html_(self) -> str:
        columns = ("word", "uses", "category", "meaning", "confidence", "kind", "source")
        return block(table(columns, map(_row, self[:SHOWN]), len(self)))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython saves this beside the HTML, and would otherwise spell out a thousand entries."""
        printer.text(f"<{len(self):,} entries: {', '.join(e.word for e in self[:SHOWN])}{', …' * (len(self) > SHOWN)}>")


def _row(entry: Entry) -> tuple[object, ...]:
    best = entry.meaning
    meant = (best.text, best.confidence, best.kind, best.source) if best else ("unsure" * entry.listed, "", "", "")
    return tag("b", entry.word), entry.count, entry.category, *meant


def entry_html(entry: Entry) -> str:
    parts = [tag("p", tag("b", entry.word, style="font-size:1.3em"), f" {entry.category}, uses: {entry.count:,}")]
    parts += [aside(text) for text in (entry.reason, entry.caution) if text]
    if entry.meanings:
        least = entry.parts.settings.min_confidence
        meanings = (
            (m.text + " (unsure)" * (m.confidence < least), m.confidence, m.kind, m.source, "; ".join(m.evidence))
            for m in entry.meanings[:_MEANINGS]
        )
        parts.append(table(("meaning", "confidence", "kind", "source", "evidence"), meanings))
    facts = {
        "Variants": ", ".join(entry.variants),
        "Related": ", ".join(entry.related),
        "Trend": entry.trend and f"{entry.trend.sparkline} {entry.trend.summary}",
        "Communities": entry.communities and entry.communities.summary,
    }
    parts += [tag("p", tag("b", f"{name}: "), text, style="margin:.3em 0") for name, text in facts.items() if text]
    parts += [tag("blockquote", marked(use, [(use.start, use.end, None, "")])) for use in entry.uses(_EXAMPLES)]
    return block(*parts)
