"""`neolex expand`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import neolex
from neolex.cli.output import Format, FormatOption, Row, counted, say, show, some

if TYPE_CHECKING:
    from neolex.research.expand import Expansion, Suggestion

_REACH = 28  # characters on each side of a cited use
_TABLE_FLAGS = 50
_CITED = ("text", "start", "end", "date", "community", "id")
_FIELDS = (
    *("word", "seed", "relation", "score", "count", "posts", "authors", "first_seen", "trend", "sparkline", "reason"),
    *(f"citation_{name}" for name in _CITED),
)
_FLAG_FIELDS = ("post", "id", "start", "end", "written", "word", "seed", "relation", "score", "text")


def expand(
    model: Annotated[Path, Argument(help="A model folder.")],
    seed: Annotated[list[str] | None, Argument(help="Words or phrases of the kind that you are looking for.")] = None,
    seeds: Annotated[Path | None, Option(metavar="FILE", help="More seeds: one a line, or a table of words.")] = None,
    accept: Annotated[
        list[str] | None, Option(metavar="TERMS", help="Terms that belong, with commas between them. Repeatable.")
    ] = None,
    reject: Annotated[
        list[str] | None, Option(metavar="TERMS", help="Terms that don't belong, with commas between them. Repeatable.")
    ] = None,
    rejects: Annotated[Path | None, Option(metavar="FILE", help="More terms that don't belong.")] = None,
    limit: Annotated[int, Option(min=0, help="The most related terms. Every spelling is always given.")] = 50,
    against: Annotated[
        str | None, Option(metavar="FILE", help="Flag the resulting list in these new posts; - for standard input.")
    ] = None,
    text_field: Annotated[str | None, Option(metavar="NAME", help="The field that holds the new posts' text.")] = None,
    private: Annotated[bool, Option("--private", help="Read private ones among the new posts too.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Find how the seeds are disguised in a model's posts, and which other terms are used like them."""
    from neolex.tables import read_word_list

    wanted = [*(seed or ()), *(read_word_list(seeds) if seeds else ())]
    rejected = [*_split(reject), *(read_word_list(rejects) if rejects else ())]
    expansion = neolex.load(model).expand(wanted, _split(accept), rejected, limit)
    if against is not None:
        _show_flags(_flags(expansion, against, text_field, private), format)
    elif format == Format.table:
        _show_tables(expansion)
    else:
        show(expansion if format == Format.jsonl else map(_flat, expansion), format, _FIELDS)
    if expansion.unknown:
        say(f"The model knows nothing of {some(expansion.unknown, 10)}, so only disguises were looked for.")


def _split(options: list[str] | None) -> list[str]:
    return [term for option in options or () for term in option.split(",")]


def _flat(row: Suggestion) -> Row:
    cited: Row = row["citations"][0]
    cells = {name: value for name, value in row.items() if name != "citations"}
    return cells | {f"citation_{name}": cited[name] for name in _CITED}


def _show_tables(expansion: Expansion) -> None:
    for relation, title in (("spelling", "Disguised spellings"), ("related", "Related terms")):
        rows = []
        for row in expansion:
            if row["relation"] == relation:
                cited = row["citations"][0]
                example = _around(cited["text"], cited["start"], cited["end"])
                trend = row["trend"] if row["trend"] in ("emerging", "fading") else None
                rows.append({**row, "word": _visible(row["word"]), "trend": trend, "example": example})
        columns = ["word", "score", "count", "first_seen", "trend", "reason", "example"]
        if rows:
            show(rows, Format.table, [name for name in columns if any(row[name] for row in rows)], title)
        else:
            say(f"{title}: none in these posts.")


def _visible(word: str) -> str:
    """Characters that don't show are named, or the disguise would work on the reader too."""
    return "".join(character if character.isprintable() else f"<U+{ord(character):04X}>" for character in word)


def _around(text: str, start: int, end: int) -> str:
    before = "…" if start > _REACH else ""
    after = "…" if end + _REACH < len(text) else ""
    return before + text[max(start - _REACH, 0) : end + _REACH] + after


def _flags(expansion: Expansion, source: str, text_field: str | None, private: bool) -> Iterator[dict[str, object]]:
    from neolex.posts.read import read_posts
    from neolex.posts.report import ReadReport, describe
    from neolex.settings import Settings

    report, number, flagged = ReadReport(), 0, 0
    for batch in read_posts(source, Settings(text_field=text_field, private=private), report):
        texts = batch["text"].to_pylist()
        for text, id, flags in zip(texts, batch["id"].to_pylist(), expansion.flag(texts), strict=True):
            number, flagged = number + 1, flagged + bool(flags)
            yield from ({"post": number, "id": id, **flag, "text": text} for flag in flags)
    for line in describe(report.account(), where=""):
        say(line)
    say(f"Flagged {flagged:,} of {counted(number, 'post')}.")


def _show_flags(flags: Iterator[dict], format: Format) -> None:
    if format != Format.table:
        show(flags, format, _FLAG_FIELDS)
        return
    rows = [
        flag | {"written": _visible(flag["written"]), "text": _around(flag["text"], flag["start"], flag["end"])}
        for flag in islice(flags, _TABLE_FLAGS)
    ]
    rest = sum(1 for _ in flags)
    if rows:
        show(rows, format, ["post", "start", "end", "written", "seed", "relation", "score", "text"])
    if rest:
        say(f"These are the first {len(rows):,} of {len(rows) + rest:,} flags; --format csv gives them all.")
