"""Writing files that appear whole or not at all."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from neolex.arguments import path_of
from neolex.errors import InputError
from neolex.settings import FilePath

_SCHEME = re.compile(r"[a-zA-Z][\w+.-]+:[/\\]")  # as a Path spells it, with one slash; a drive has one letter


@contextmanager
def replacing(path: FilePath, mode: str = "w") -> Iterator[IO[Any]]:
    """An open file that takes the place of `path` only when all is written. Text is UTF-8, line ends as given."""
    text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "errors": "replace", "newline": ""}
    refuse_url(path)
    with explaining_disk_faults(path, InputError):
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device can't be replaced
            with open(path, mode, **text) as file:
                yield file
            return
        target = real_path(path)
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError("this file is read-only; choose another", path)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.part")
        try:
            with open(draft, mode, **text) as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            sync(draft)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def real_path(path: FilePath) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path_of(path, "the output"))))


def refuse_url(path: FilePath) -> None:
    """Or s3://bucket/model would become a local folder named "s3:"."""
    if _SCHEME.match(str(path)):
        raise InputError("this output can't go to a URL; write it to a disk, then copy it")


@contextmanager
def explaining_disk_faults(path: object, kind: Callable[[str], Exception]) -> Iterator[None]:
    """Turn a full disk or an unwritable place into one line."""
    try:
        yield
    except BrokenPipeError:
        raise
    except Exception as error:
        is_disk = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
        if isinstance(error, FileNotFoundError) or not (is_disk or isinstance(error, OSError)):
            raise
        number = getattr(error, "errno", None)
        cause = os.strerror(number) if number else "the disk is full or failing"
        raise kind(f"{path}: can't be written ({cause}); free some space or choose another place") from error


def sync(*paths: Path) -> None:
    for path in paths:
        with suppress(PermissionError):  # Windows opens no folder
            descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
