"""The model folder: its files, and opening one. docs/reference/models.md describes the format."""

from __future__ import annotations

import json
import os
import re
import zlib
from pathlib import Path
from typing import Any

import msgspec

from neolex.errors import ModelError
from neolex.storage.manifest import FORMAT_VERSION, Manifest, Signatures
from neolex.storage.migrations import migrate_manifest

MANIFEST, REPORT, REVIEWS, JUDGMENTS = "manifest.json", "report.html", "reviews.sqlite", "splits.jsonl"
DRAFTS = "drafts.jsonl"
PEOPLES_WORK = (REVIEWS, f"{REVIEWS}-journal", JUDGMENTS, f"{JUDGMENTS}.lock", DRAFTS, f"{DRAFTS}.lock")
PARTS = re.compile(r"parts-(\d{1,9})")
MARKER = "neolex-parts"  # only a folder that holds this file is ever deleted

_CHECKED_BYTES = 1 << 14  # at each end of a file; checking all of it would slow every command


def open_model(path: str | os.PathLike[str]) -> tuple[Manifest, Path]:
    """A model's manifest, and the folder of its parts, checked against what the build recorded."""
    folder = Path(path).expanduser()
    if not os.path.exists(folder):
        raise ModelError(f"{folder}: there is no such model; make one with `neolex build POSTS -o {folder}`")
    stored = read_manifest(folder)
    if stored is None and not is_model_folder(folder):
        raise ModelError(f"{folder}: this isn't a neolex model; give a folder that `neolex build` made")
    if stored is None:
        raise _damaged(folder, f"{MANIFEST} is missing or unreadable")
    try:
        manifest = msgspec.convert(stored, Manifest, strict=False)  # older builds stored phrases=0 as given
    except msgspec.ValidationError as error:
        raise _damaged(folder, f"{MANIFEST}: {error}") from None
    if not PARTS.fullmatch(manifest.parts):
        raise _damaged(folder, f"{MANIFEST} doesn't list the parts")
    if fault := fault_in(folder / manifest.parts, manifest.files):
        if read_manifest(folder) != stored:  # a rebuild finished meanwhile
            return open_model(folder)
        raise _damaged(folder, fault)
    return manifest, (folder / manifest.parts).absolute()


def is_model_folder(folder: Path) -> bool:
    """True of a damaged or newer model too."""
    try:
        return bool(generations(folder)) or read_manifest(folder) is not None
    except OSError:
        return False
    except ModelError:
        return True


def belongs_to_a_model(path: Path) -> bool:
    """Whether this real path is, or lies under, one of a model's own files, even one that isn't there yet."""
    for place in (path, *path.parents):
        name = place.name.lower()  # many disks ignore case
        is_own_name = name in (MANIFEST, REPORT, *PEOPLES_WORK) or name.startswith(f"{REVIEWS}-")
        if os.path.isfile(place / MARKER) or (is_own_name and is_model_folder(place.parent)):
            return True
    return False


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """The JSON in the newest format, or None if there is no readable one. A newer neolex's is an error."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes()) if (folder / MANIFEST).is_file() else None
    except (OSError, ValueError, RecursionError):
        return None
    if not isinstance(manifest, dict) or manifest.get("format") != "neolex":
        return None
    version = manifest.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        cause = f"a newer neolex made this model (format {version}; this one reads {FORMAT_VERSION})"
        raise ModelError(f"{folder}: {cause}; upgrade neolex")
    return migrate_manifest(manifest) if version in range(1, FORMAT_VERSION + 1) else None


def _damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(
        f"{folder}: the model is damaged ({cause}); copy it again, or rebuild it, which keeps its reviews"
    )


def generations(folder: Path) -> list[Path]:
    """The folders of parts that builds have left here."""
    return [path for path in folder.iterdir() if PARTS.fullmatch(path.name) and (path / MARKER).is_file()]


def signatures(folder: Path) -> Signatures:
    """Each file's size and the checksum of its ends. None for a link or a device, which could lead anywhere."""
    found: Signatures = {}
    for path in [folder] if folder.is_symlink() else sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            found[name] = None
        elif path.is_file() and not name.endswith(("-wal", "-shm", "-journal")):
            with open(path, "rb") as file:
                start, size = file.read(_CHECKED_BYTES), file.seek(0, os.SEEK_END)
                file.seek(max(0, size - _CHECKED_BYTES))
                found[name] = size, zlib.crc32(start + file.read())
    return found


def fault_in(folder: Path, recorded: Signatures) -> str | None:
    """Recorded names are only compared with what is there, never opened, so they can't lead out of the folder."""
    try:
        found = signatures(folder)
    except OSError as error:
        return f"{error.filename} can't be read: {error.strerror}"
    for name, signature in found.items():
        if signature is None:
            return f"{_quoted(folder, name)} isn't a plain file"
    for name, signature in recorded.items():
        if name not in found:
            return f"{_quoted(folder, name)} is missing"
        if found[name] != signature:
            return f"{_quoted(folder, name)} has changed"
    return None


def _quoted(folder: Path, name: str) -> str:
    return repr(f"{folder.name}/{name[:200]}")
