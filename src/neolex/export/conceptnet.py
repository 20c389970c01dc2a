"""Edges in the layout of ConceptNet's assertions file: five tab-separated fields, unquoted."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import IO

from neolex.export.links import Link, lost_without_punctuation
from neolex.labels import PARAPHRASES

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


def node(text: str) -> str:
    """
    >>> node("What’s up?"), node("#tbt")
    ("/c/en/what's_up", '/c/en/tbt')
    """
    return "/c/en/" + "_".join(_WORD.findall(text.lower().replace("’", "'")))


def unfit(link: Link) -> str | None:
    same = node(link.entry.word) == node(link.meaning.text)
    return lost_without_punctuation(link) or ("it and its meaning are the same node" if same else None)


def write_conceptnet(links: Sequence[Link], file: IO[str], private: bool = False) -> None:
    """Where two words make one edge, as "tbt" and "#tbt" do, the surer is written."""
    lines: dict[str, str] = {}
    for link in sorted(links, key=lambda link: -link.meaning.confidence):
        for relation, text in _relations(link):
            start, end = node(link.entry.word), node(text)
            facts = {
                "dataset": "/d/neolex",
                "kind": link.meaning.kind,
                "license": "unspecified",
                "sources": [{"process": f"/s/process/neolex/{link.meaning.source}"}],
                "status": link.status,
                "surfaceEnd": text,
                "surfaceStart": link.entry.word,
                "weight": round(link.meaning.confidence, 3),
            }
            if private:
                facts["private"] = True
            edge = f"/a/[{relation}/,{start}/,{end}/]"
            lines.setdefault(edge, "\t".join([edge, relation, start, end, json.dumps(facts)]) + "\n")
    file.writelines(sorted(lines.values()))


def _relations(link: Link) -> Iterator[tuple[str, str]]:
    text, kind = link.meaning.text, link.meaning.kind
    yield "/r/DefinedAs" if kind in PARAPHRASES else "/r/Synonym", text
    parts = _WORD.findall(text.lower())
    if kind == "compound" and len(parts) > 1 and "".join(parts) == link.entry.word.removeprefix("#"):
        yield from (("/r/DerivedFrom", part) for part in parts)
