"""The glossary of slang, chat and African American English, a sense a row.

It is model-written, and takes nothing from the data that neolex is scored on.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

GLOSSARY = Path(__file__).parent / "data" / "glossary"

USAGES = ("rarely", "sometimes", "often", "always")
"""How often a string has this sense in English posts at large, by the glossary's estimate."""


class GlossarySense(NamedTuple):
    """A sense whose category is name, standard or foreign is a rival: the term is then right as written."""

    term: str
    text: str  # what can stand in the sentence; may be empty
    kind: str
    category: str
    pos: str
    labels: tuple[str, ...]
    usage: str  # one of USAGES
    case: str  # lower, upper, title or any
    cues: tuple[str, ...]  # words that tend to share a post with this sense
    definition: str
    source: str = "glossary"  # or "terms", if a user gave it


class Glossary(Mapping[str, tuple[GlossarySense, ...]]):
    """Each term's senses, commonest first. A row is parsed when asked for, so that commands start at once."""

    def __init__(self, rows: Iterable[str], source: str = "glossary") -> None:
        self._source = source
        self._rows: dict[str, list[str]] = {}
        for row in rows:
            self._rows.setdefault(row.partition("\t")[0], []).append(row)

    def __getitem__(self, term: str) -> tuple[GlossarySense, ...]:
        senses = (_parsed(row, self._source) for row in self._rows[term])
        return tuple(sorted(senses, key=lambda sense: -USAGES.index(sense.usage)))

    def __contains__(self, term: object) -> bool:
        return term in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


def _parsed(row: str, source: str) -> GlossarySense:
    term, text, kind, category, pos, labels, usage, case, cues, definition = row.split("\t")
    label_list = tuple(labels.split(",")) if labels else ()
    cue_list = tuple(cues.split())
    return GlossarySense(term, text, kind, category, pos, label_list, usage, case, cue_list, definition, source)


@cache
def glossary() -> Glossary:
    files = sorted(GLOSSARY.glob("*.tsv"))
    return Glossary(row for file in files for row in file.read_text("utf-8").splitlines()[1:])
