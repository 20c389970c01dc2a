"""Liang's `paths` files of Brown clusters: bits, word and count, parted by tabs, with no header and no quoting."""

from __future__ import annotations

import re
from pathlib import Path
from typing import IO, NamedTuple

from neolex.clusters.cluster import Clusters
from neolex.errors import InputError
from neolex.tables.files import open_input

ROW = re.compile(r"([01]*)\t([^\t]+)\t(\d{1,18})\s*")


class Leaf(NamedTuple):
    path: str
    word: str
    uses: int


def read_paths(path: Path, bits: int | None = None) -> list[Leaf]:
    """With `bits`, paths are cut to that length, which merges the clusters below."""
    leaves: dict[str, Leaf] = {}
    with open_input(path) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            if not (row := ROW.fullmatch(line)):
                raise InputError("expected bits, a word and a count, with tabs between them", path, number)
            if row[2] in leaves:
                raise InputError(f"{row[2]!r} is listed twice", path, number)
            leaves[row[2]] = Leaf(row[1][:bits], row[2], int(row[3]))
    if not leaves:
        raise InputError("there are no clusters in this file", path)
    return list(leaves.values())


def write_paths(clusters: Clusters, file: IO[str]) -> None:
    for cluster in clusters:
        if cluster.path is None:
            raise InputError("only Brown clusters have paths; use the method brown")
        file.writelines(f"{cluster.path}\t{word}\t{clusters.uses[word]}\n" for word in cluster.words)
