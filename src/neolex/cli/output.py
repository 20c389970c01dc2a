"""Printing: results to standard output, messages to standard error, and users' text only ever as text."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"


FormatOption = Annotated[
    Format, typer.Option("--format", help="A table shows the top rows; jsonl and csv give every row and field.")
]
ModelOption = Annotated[Path | None, typer.Option("--model", "-m", help="A model folder. Default: the built-in model.")]
ModelArgument = Annotated[Path | None, typer.Argument(help="A model folder. Default: the built-in model.")]
Replace = Annotated[
    bool, typer.Option("--replace", help="Write over a file that neolex didn't write, or that you changed.")
]
NoGlossary = Annotated[
    bool, typer.Option("--no-glossary", help="Leave the glossary out, and use what was inferred from posts.")
]

Row = Mapping[str, object]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDTH_IN_A_PIPE = 200


def printable(value: object) -> str:
    """One line, without the characters that would steer a terminal."""
    if isinstance(value, list | tuple):
        return ", ".join(map(printable, value))
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) < 100 else f"{value:,.0f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else _CONTROL.sub(" ", str(value))


def counted(count: int | None, noun: str) -> str:
    if count is None:
        return f"{noun}s not counted"
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def some(words: Sequence[str], most: int) -> str:
    return ", ".join([*words[:most], "…"] if len(words) > most else words)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def show(rows: Iterable[Row], format: Format, columns: Sequence[str] = (), title: str | None = None) -> None:
    """A table shows `columns`; JSON Lines and CSV give every field."""
    if format == Format.jsonl:
        import msgspec

        for row in rows:
            sys.stdout.write(msgspec.json.encode(row, enc_hook=_builtin).decode() + "\n")
    elif format == Format.csv:
        from neolex.tables import write_csv

        rows = iter(rows)
        first = next(rows, None)
        if first is None:
            write_csv([], sys.stdout, columns)
        else:
            write_csv(chain([first], rows), sys.stdout)
    else:
        _table(list(rows), columns, title)


def _builtin(value: object) -> object:
    return value.item() if hasattr(value, "item") else str(value)


def _table(rows: list[Row], columns: Sequence[str], title: str | None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    if rows and not columns:
        columns = list(rows[0])
    for column in columns:
        numeric = any(isinstance(row.get(column), int | float) for row in rows)
        table.add_column(Text(column.replace("_", " ")), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(row.get(column))) for column in columns))
    console = Console(width=None if sys.stdout.isatty() else _WIDTH_IN_A_PIPE)
    with console.capture() as captured:
        if title:
            console.print(Text(printable(title), style="bold"))
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))
