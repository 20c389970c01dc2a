"""Entries as a notebook shows them."""

from __future__ import annotations

from collections.abc import Sequence

from neolex.labels import LEAST_SHOWN, LISTED
from neolex.lexicon.rows import EntryRow, FullEntryRow
from neolex.text.display import aside, block, marked, table, tag

_MEANINGS, _EXAMPLES = 5, 3


def entries_html(first: Sequence[EntryRow], total: int) -> str:
    columns = ("word", "uses", "category", "meaning", "confidence", "kind", "source")
    return block(table(columns, map(_cells, first), total))


def _cells(entry: EntryRow) -> tuple[object, ...]:
    start = (tag("b", entry.word), entry.count, entry.category)
    if best := entry.meaning:
        return (*start, best.text, best.confidence, best.kind, best.source)
    return (*start, "unsure" if entry.category in LISTED else "", "", "", "")


def entry_html(entry: FullEntryRow, min_confidence: float) -> str:
    uses = "uses not counted" if entry.count is None else f"uses: {entry.count:,}"
    parts = [tag("p", tag("b", entry.word, style="font-size:1.3em"), f" {entry.category}, {uses}")]
    if (definition := entry.definition).text:
        tags = ", ".join(filter(None, (definition.pos, *definition.labels)))
        parts.append(tag("p", tag("i", tags), f" {definition.text} ({definition.origin})"))
    parts += [aside(text) for text in (entry.reason, entry.caution) if text]
    if meanings := [meaning for meaning in entry.meanings if meaning.confidence >= min(LEAST_SHOWN, min_confidence)]:
        rows = []
        for meaning in meanings[:_MEANINGS]:
            text = meaning.text or meaning.definition
            text += "" if meaning.confidence >= min_confidence else " (unsure)"
            rows.append((text, meaning.confidence, meaning.kind, meaning.source, "; ".join(meaning.evidence)))
        parts.append(table(("meaning", "confidence", "kind", "source", "evidence"), rows))
    facts = {
        "Variants": ", ".join(entry.variants),
        "Related": ", ".join(entry.related),
        "Trend": entry.trend and f"{entry.trend.sparkline} {entry.trend.summary}",
        "Communities": entry.communities and entry.communities.summary,
    }
    parts += [tag("p", tag("b", f"{name}: "), text, style="margin:.3em 0") for name, text in facts.items() if text]
    for use in entry.examples[:_EXAMPLES]:
        parts.append(tag("blockquote", marked(use.text, [(use.start, use.end, None, "")])))
    return block(*parts)
