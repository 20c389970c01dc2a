"""HTML for notebooks. Text is escaped and its slurs are masked; colours suit a light theme and a dark one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

from neolex.english.offensive import mask

SHOWN = 25
"""The rows of a long table that are shown."""

_MARK = "background:rgba(255,190,40,.35);color:inherit;border-radius:3px;padding:0 2px"


class Html(str):
    """Markup, which `safe` leaves as it is."""


def safe(value: object) -> Html:
    if isinstance(value, Html):
        return value
    text = f"{value:.2f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else value or ""
    return Html(escape(mask(str(text))).encode("utf-8", "replace").decode())


def tag(name: str, *content: object, style: str = "", title: str = "") -> Html:
    given = {"style": style, "title": safe(title)}
    attributes = "".join(f' {attribute}="{value}"' for attribute, value in given.items() if value)
    return Html(f"<{name}{attributes}>{''.join(map(safe, content))}</{name}>")


def block(*content: object) -> str:
    """The classes stop a notebook from typesetting what lies between two dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(safe, content))}</div>'


def aside(text: object) -> Html:
    return tag("p", text, style="opacity:.7;margin:.3em 0")


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], total: int = 0) -> Html:
    """`total` is how many rows there are, if these are only the first."""

    def line(name: str, cells: Sequence[object]) -> Html:
        sides = ("right" if isinstance(cell, int | float) else "left" for cell in cells)
        return tag("tr", *(tag(name, c, style=f"text-align:{side}") for c, side in zip(cells, sides, strict=True)))

    body = [line("td", row) for row in rows]
    whole = tag("table", tag("thead", line("th", columns)), tag("tbody", *body))
    return Html(whole + aside(f"The first {len(body):,} of {total:,}.") * (total > len(body)))


def marked(text: str, spans: Iterable[tuple[int, int, str | None, str]]) -> Html:
    """The text with each (start, end, replacement or None, tooltip) highlighted."""
    text, at = mask(text), 0
    pieces: list[object] = []
    for start, end, replacement, tooltip in spans:
        shown = tag("mark", text[start:end] if replacement is None else replacement, style=_MARK, title=tooltip)
        struck = [] if replacement is None else [tag("del", text[start:end], style="opacity:.6"), " "]
        pieces += [text[at:start], *struck, shown]
        at = end
    return tag("p", *pieces, text[at:], style="white-space:pre-wrap;margin:.3em 0")
