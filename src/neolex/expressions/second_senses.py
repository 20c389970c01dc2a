"""The new senses that a build found for ordinary words and phrases, as a model stores them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import msgspec

from neolex.meanings.meaning import Meaning

SECOND_SENSES = "second_senses"
"""Their folder among a model's parts."""

_FILE = "senses.json"


class SecondSense(msgspec.Struct, frozen=True):
    """A reason to list a term that has no entry of its own. Its meaning is inferred, or from a dictionary."""

    term: str
    category: str
    chance: float  # that the posts have this sense
    keyness: float
    reason: str
    meaning: Meaning
    posts: tuple[int, ...]  # that show it, the surest first


def write_second_senses(folder: Path, senses: Iterable[SecondSense]) -> list[SecondSense]:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _FILE).write_bytes(msgspec.json.encode(list(senses)))
    return load_second_senses(folder)


def load_second_senses(folder: Path) -> list[SecondSense]:
    return msgspec.json.decode((folder / _FILE).read_bytes(), type=list[SecondSense])
