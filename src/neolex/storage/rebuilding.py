"""Writing a model where one already is: what may be discarded, and what is kept."""

from __future__ import annotations

import shutil
from pathlib import Path

import msgspec

from neolex.errors import ModelError
from neolex.settings import Settings
from neolex.storage.folder import PARTS, fault_in, generations, read_manifest
from neolex.storage.manifest import Manifest

TUNING = "tuning"

UNREADABLE = Manifest(version="", settings=Settings())
"""Stands for a manifest that is lost or corrupt, in a folder that still has a model's parts."""


def earlier_manifest(folder: Path) -> Manifest | None:
    """That of the model in the folder, even if its parts are damaged. None if there is no model."""
    try:
        return msgspec.convert(read_manifest(folder), Manifest, strict=False)
    except msgspec.ValidationError:
        return UNREADABLE if folder.is_dir() and generations(folder) else None


def keep_tuning(out: Path, earlier: Manifest, parts: Path) -> bool:
    """Copy the earlier model's tuning into the new parts. False if it has none, or that is damaged."""
    if not earlier.tuning or not PARTS.fullmatch(earlier.parts):
        return False
    folder, prefix = out / earlier.parts / TUNING, f"{TUNING}/"
    files = {name.removeprefix(prefix): found for name, found in earlier.files.items() if name.startswith(prefix)}
    if not files or fault_in(folder, files):
        return False
    shutil.copytree(folder, parts / TUNING, dirs_exist_ok=True)
    return True


def check_tuning_over(out: Path, source: Path | None, manifest: Manifest) -> None:
    """A tuned model may replace the model at `source`, which it copies, or an earlier tuned copy of that model."""
    earlier = earlier_manifest(out)
    if earlier is None or (source and source.samefile(out)):
        return
    if earlier is UNREADABLE:
        raise ModelError(
            f"{out}: this would replace a model whose manifest is damaged; choose another -o or add --replace"
        )
    if earlier.tuning and earlier.inputs == manifest.inputs[: len(earlier.inputs)]:
        return
    copied = source or "the built-in model"
    raise ModelError(
        f"{out}: this would replace a model of {earlier.posts:,} posts with a tuned copy of {copied};"
        f" to tune that model add -m {out}, or else choose another -o or add --replace"
    )
