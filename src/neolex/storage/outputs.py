"""The guard on every file that a command or function writes for the user.

Most outputs can't be told by their content from a user's own file: normalized text is only text, and our ARPA file
looks like KenLM's. So each output leaves a receipt, with its kind and digest, in the user's cache folder.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from platformdirs import user_cache_path

from neolex.errors import InputError
from neolex.settings import FilePath
from neolex.storage.atomic import real_path, refuse_url, replacing
from neolex.storage.folder import belongs_to_a_model

Recognizer = Callable[[Path], bool]


@contextmanager
def writing(
    path: FilePath, kind: str, replace: bool = False, mode: str = "w", recognize: Recognizer | None = None
) -> Iterator[IO[Any]]:
    """An open file that appears whole or not at all, in a place that `check_output` allows."""
    check_output(path, kind, replace, recognize)
    with replacing(path, mode) as file:
        yield file
    target = real_path(path)
    if target.is_file():
        with suppress(OSError, InputError), replacing(_receipt_path(target)) as receipt:  # the cache may be read-only
            receipt.write(_receipt(target, kind))


def check_output(path: FilePath, kind: str, replace: bool = False, recognize: Recognizer | None = None) -> None:
    """Refuse a model's own files and, without `replace`, any file that isn't an unchanged output of this kind.

    `kind` is a noun, such as "export". `recognize` judges a file that has no receipt, as one from another machine.
    Call this before slow work, so that a refusal comes at once.
    """
    target = checked_place(path)
    if target.is_dir():
        raise InputError("this is a folder; give a file's name", path)
    if replace or not target.is_file() or target.stat().st_size == 0:
        return
    try:
        receipt = _receipt_path(target).read_text("utf-8")
    except OSError:
        receipt = ""
    if not receipt and recognize and recognize(target):
        return
    if not receipt.startswith(f"{kind}\n"):
        raise refusal(f"this file exists, and isn't an earlier {kind}", path)
    if receipt != _receipt(target, kind):
        raise refusal("this file has changed since neolex wrote it", path)


def check_folder(path: FilePath, own_names: re.Pattern[str], replace: bool = False) -> list[Path]:
    """The guard for an output that is a folder of files. Returns those that an earlier run left in it."""
    folder = checked_place(path)
    if not folder.exists():
        return []
    if not folder.is_dir():
        raise InputError("this is a file; give a folder's name", path)
    files = list(folder.iterdir())
    earlier = [file for file in files if own_names.fullmatch(file.name)]
    if len(earlier) < len(files) and not replace:
        raise refusal("this folder holds other files", path)
    return earlier


def checked_place(path: FilePath) -> Path:
    """Where the path leads, provided that it is on a disk and is no part of any model."""
    refuse_url(path)
    target = real_path(path)
    if belongs_to_a_model(target):
        raise InputError("this file belongs to the model; choose another", path)
    return target


def refusal(cause: str, path: object) -> InputError:
    return InputError(f"{cause}; choose another name, or add --replace (in Python, replace=True)", path)


def opens_with(pattern: bytes) -> Recognizer:
    """Recognizes the files whose first kilobyte matches."""

    def recognize(path: Path) -> bool:
        with open(path, "rb") as file:
            return re.match(pattern, file.read(1024), re.DOTALL) is not None

    return recognize


def _receipt_path(target: Path) -> Path:
    return user_cache_path("neolex") / "outputs" / hashlib.sha256(os.fsencode(target)).hexdigest()[:32]


def _receipt(target: Path, kind: str) -> str:
    with open(target, "rb") as file:
        return f"{kind}\n{hashlib.file_digest(file, 'sha256').hexdigest()}\n"
