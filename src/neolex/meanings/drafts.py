"""The senses that a language model drafted, kept beside the parts that a rebuild replaces.

The file is JSON Lines, and is only ever added to. A term's latest draft stands.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from threading import Lock
from types import MappingProxyType

import msgspec
from filelock import FileLock
from msgspec import Struct

from neolex.errors import ModelError
from neolex.meanings.meaning import Meaning
from neolex.storage.atomic import explaining_disk_faults


class Draft(Struct, frozen=True):
    """What one language model made of one term.

    Attributes:
        word: The term.
        llm: The language model's name.
        time: When it was asked.
        meaning: The drafted meaning, with the confidence that the checks gave it. None if the reply couldn't be used.
        fault: Why it couldn't.
        refused: Whether the server turned the request down. The term is then asked again, after all others.
    """

    word: str
    llm: str
    time: str
    meaning: Meaning | None
    fault: str = ""
    refused: bool = False


_DECODER = msgspec.json.Decoder(Draft)


class Drafts:
    def __init__(self, path: Path | None) -> None:
        """None stands for the built-in model's, of which there are none."""
        self.path, self._lock = path, Lock()
        self._stamp: tuple[int, ...] | None = None
        self._current: Mapping[str, Meaning] = MappingProxyType({})

    def all(self) -> list[Draft]:
        """Every draft, oldest first, with the replaced and the unusable ones."""
        if self.path is None or not self.path.exists():
            return []
        drafts = []
        *lines, unfinished = self.path.read_bytes().removeprefix(b"\xef\xbb\xbf").split(b"\n")
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    drafts.append(_DECODER.decode(line))
            except ValueError as error:
                cause = f"this draft is damaged ({error}); delete the line, or move the file aside"
                raise ModelError(f"{self.path}, line {number}: {cause}") from None
        return drafts + _if_whole(unfinished)

    def current(self) -> Mapping[str, Meaning]:
        """Each term's drafted meaning. It is the same object until the file changes, in any process."""
        with self._lock:
            found = self.path.stat() if self.path and self.path.exists() else None
            stamp = (found.st_ino, found.st_size, found.st_mtime_ns) if found else None
            if stamp != self._stamp:
                self._current = MappingProxyType({draft.word: draft.meaning for draft in self.all() if draft.meaning})
                self._stamp = stamp
            return self._current

    def add(self, drafts: Iterable[Draft]) -> None:
        """They are on the disk when this returns. With none, it only checks that they could be saved."""
        assert self.path is not None
        with (
            explaining_disk_faults(self.path, ModelError),
            FileLock(f"{self.path}.lock"),
            open(self.path, "a+b") as file,
        ):
            file.seek(0)
            finished, newline, unfinished = file.read().rpartition(b"\n")
            file.truncate(len(finished) + len(newline))
            file.write(msgspec.json.Encoder().encode_lines([*_if_whole(unfinished), *drafts]))
            file.flush()
            os.fsync(file.fileno())

    def adopt(self, other: Drafts) -> None:
        """Add the other's drafts that this lacks."""
        known = set(self.all())
        if missing := [draft for draft in other.all() if draft not in known]:
            self.add(missing)


def _if_whole(last_line: bytes) -> list[Draft]:
    """A last line without its line break was cut short by a kill, or else saved so by an editor."""
    try:
        return [_DECODER.decode(last_line)]
    except ValueError:
        return []
