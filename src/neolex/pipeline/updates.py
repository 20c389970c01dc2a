"""Adding posts to a model: what the new build takes over from the earlier one."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict
from pathlib import Path

from msgspec.structs import replace

from neolex.corpus.archive import Archive
from neolex.corpus.store import Corpus
from neolex.errors import InputError, ModelError
from neolex.model import Model, load
from neolex.posts.report import LISTED_INPUTS, LISTED_ROWS
from neolex.settings import Options, Settings
from neolex.storage.manifest import Manifest
from neolex.storage.staging import Work

ARCHIVE = "archive"


def may_archive(corpus: Corpus, settings: Settings) -> bool:
    """Token ids can be read back as text, so private posts are kept in that form only on request."""
    return settings.examples and (settings.keep_corpus or not corpus.hidden_posts)


def open_for_update(path: Path) -> Model:
    model = load(path)
    if not model.settings.examples:
        cause = "it was built with --no-examples, so it holds nothing of its posts to add to"
        raise ModelError(f"{path}: can't be updated: {cause}; build it again from the old and new files together")
    if not (model.folder / ARCHIVE).is_dir():
        cause = "it doesn't hold its posts' tokens, as when some posts are private"
        raise ModelError(f"{path}: can't be updated: {cause}; build it again from all the files with --keep-corpus")
    return model


def archive_of(earlier: Model) -> Archive:
    """Call it with the folder locked, since another build may have finished after the model was opened."""
    if load(earlier.path).manifest != earlier.manifest:
        raise ModelError(f"{earlier.path}: another build has just changed this model; run the update again")
    return Archive(earlier.folder / ARCHIVE)


def settings_for(earlier: Model, given: Options) -> Settings:
    """The model's settings, but for those given."""
    changed = {name: value for name, value in given.items() if value is not None}
    if changed.get("preset", earlier.settings.preset) != earlier.settings.preset:
        raise InputError(f"an update keeps the model's preset, {earlier.settings.preset}; build it again to change it")
    return Settings.of(**asdict(earlier.settings) | changed)


def check_privacy(corpus: Corpus, settings: Settings) -> None:
    if settings.examples and not may_archive(corpus, settings):
        cause = (
            f"{corpus.hidden_posts:,} of the posts are private, and a model that is updated holds every post's words"
        )
        raise InputError(f"{cause}; add --keep-corpus to allow that")


def take_over(earlier: Model, work: Work, manifest: Manifest) -> Manifest:
    """Make the manifest account for the old and new posts together."""
    before = earlier.manifest
    return replace(
        manifest,
        inputs=[*before.inputs, *manifest.inputs][-LISTED_INPUTS - 1 :],
        private_posts=before.private_posts + manifest.private_posts,
        left_out=dict(Counter(before.left_out) + Counter(manifest.left_out)),
        skipped=[*manifest.skipped, *before.skipped][:LISTED_ROWS],
        skipped_count=before.skipped_count + manifest.skipped_count,
        last_update=work.read,
    )
