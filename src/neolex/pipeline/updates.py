"""Adding posts to a model: what the new build takes over from the earlier one."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict
from pathlib import Path

from msgspec.structs import replace

from neolex.corpus.build import earlier_posts
from neolex.corpus.intake import Earlier
from neolex.corpus.overlap import KNOWN
from neolex.errors import InputError, ModelError
from neolex.model import Model, load
from neolex.posts.report import LISTED_INPUTS, LISTED_ROWS
from neolex.settings import Settings
from neolex.storage.manifest import Manifest
from neolex.storage.staging import Work


def open_for_update(path: Path) -> Model:
    model = load(path)
    if not model.settings.examples:
        cause = "it was built with --no-examples, so it holds nothing of its posts to add to"
        raise ModelError(f"{path}: can't be updated: {cause}; build it again from the old and new files together")
    return model


def posts_of(earlier: Model) -> Earlier:
    """Call it with the folder locked, since another build may have finished after the model was opened."""
    if load(earlier.path).manifest != earlier.manifest:
        raise ModelError(f"{earlier.path}: another build has just changed this model; run the update again")
    if (posts := earlier_posts(earlier.folder)) is None:
        cause = "neolex 0.1 kept no tokens of its posts, because some were private"
        raise ModelError(f"{earlier.path}: can't be updated: {cause}; build it again from all the files")
    return posts


def settings_for(earlier: Model, given: dict[str, object]) -> Settings:
    """The model's settings, but for those given. `plain` described the earlier files, and would misread a table."""
    changed = {name: value for name, value in given.items() if value is not None}
    if changed.get("preset", earlier.settings.preset) != earlier.settings.preset:
        raise InputError(f"an update keeps the model's preset, {earlier.settings.preset}; build it again to change it")
    return Settings.of(**asdict(earlier.settings) | {"plain": False} | changed)


def take_over(earlier: Model, work: Work, manifest: Manifest) -> Manifest:
    """Make the manifest account for the old and new posts together.

    Rows that were left out aren't stored, so they can't be recognized. But if the new input has all the model's posts,
    or no others, then one input holds the other, and the larger count covers both.
    """
    before = earlier.manifest
    known = work.read.left_out.get(KNOWN, 0)
    is_nested = known >= min(before.posts, work.read.posts)

    def total(old: int, new: int) -> int:
        return max(old, new) if is_nested else old + new

    old, new = Counter(before.left_out), Counter(manifest.left_out)
    left_out = {why: old[why] + new[why] if why == KNOWN else total(old[why], new[why]) for why in old + new}
    skipped = [*manifest.skipped, *(row for row in before.skipped if not is_nested or row not in manifest.skipped)]
    skipped_count = total(before.skipped_count, manifest.skipped_count)
    return replace(
        manifest,
        inputs=[*before.inputs, *manifest.inputs][-LISTED_INPUTS - 1 :],
        private_posts=total(before.private_posts, manifest.private_posts),
        left_out=left_out,
        skipped=skipped[: min(skipped_count, LISTED_ROWS)],
        skipped_count=skipped_count,
        last_update=work.read,
    )
