"""Writing a model where one already is: what may be discarded, and what is kept."""

from __future__ import annotations

from pathlib import Path

import msgspec

from neolex.errors import ModelError
from neolex.storage.folder import read_manifest
from neolex.storage.manifest import Manifest


def earlier_manifest(folder: Path) -> Manifest | None:
    """That of the model in the folder, even if its parts are damaged. None if there is none to read."""
    try:
        return msgspec.convert(read_manifest(folder), Manifest, strict=False)
    except msgspec.ValidationError:
        return None


def check_tuning_over(out: Path, source: Path | None, manifest: Manifest) -> None:
    """A tuned model may replace the model at `source`, which it copies, or an earlier tuned copy of that model."""
    earlier = earlier_manifest(out)
    if earlier is None or (source and source.samefile(out)):
        return
    if earlier.tuning and earlier.inputs == manifest.inputs[: len(earlier.inputs)]:
        return
    copied = source or "the built-in model"
    raise ModelError(
        f"{out}: this would replace a model of {earlier.posts:,} posts with a tuned copy of {copied};"
        f" to tune that model add -m {out}, or else choose another -o or add --replace"
    )
