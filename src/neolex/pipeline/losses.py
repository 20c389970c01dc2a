"""Stopping a build that would discard most of a model's posts for others, as a forgotten --update does."""

from __future__ import annotations

from pathlib import Path, PurePath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neolex.corpus.posts import POSTS, Posts
from neolex.corpus.store import Corpus
from neolex.errors import ModelError
from neolex.posts.report import GIVEN_NAME, HIDDEN_NAME
from neolex.settings import Settings
from neolex.storage.folder import generations, open_model
from neolex.storage.manifest import Input, Manifest, PostsRead
from neolex.storage.migrations import KeptPosts
from neolex.storage.rebuilding import UNREADABLE
from neolex.tables.files import STANDARD_INPUT
from neolex.text.scrubbing import scrub

_SAMPLE = 200  # of the earlier posts, which is enough to tell most from few


def check_losses(out: Path, earlier: Manifest, read: PostsRead, corpus: Corpus, settings: Settings) -> None:
    """Posts are compared by their text if the model holds them, and otherwise by the names of their files."""
    if earlier is UNREADABLE:
        _check_without_manifest(out, corpus)
        return
    if not earlier.inputs:  # a tuned copy of the built-in model
        return
    keeps_most = _has_most_files(earlier, read)
    if keeps_most and _reads_other_text(earlier, read, settings):
        return
    # A file of the same name may be another month's, so even with new filters the posts that pass them must be there.
    if (sample := _sample_of_texts(out, settings if keeps_most else None)) is not None:
        keeps_most = bool(sample) and _has_most_texts(corpus, sample)
    if not keeps_most:
        raise ModelError(
            f"{out}: this build would discard most of the model's {earlier.posts:,} posts;"
            " add --update to keep them, or --replace to start again (in Python, update=True or replace=True)"
        )


def _check_without_manifest(out: Path, corpus: Corpus) -> None:
    """The parts may hold the only copy of the posts. Those that can't be read are lost already."""
    for parts in generations(out):
        try:
            sample = _sample_in(parts, None)
        except (ModelError, OSError, ValueError):
            continue
        if sample and not _has_most_texts(corpus, sample):
            raise ModelError(
                f"{out}: the model's manifest is damaged, and this build would discard most of its posts;"
                " build it from the same posts, or add --replace to start again (in Python, replace=True)"
            )


def _has_most_files(earlier: Manifest, read: PostsRead) -> bool:
    files = set(map(_identity, read.inputs))
    kept = sum(entry.posts for entry in earlier.inputs if _identity(entry) in files)
    return 2 * kept >= sum(entry.posts for entry in earlier.inputs)


def _identity(entry: Input) -> str:
    """A file's name. Inputs that share a stand-in for one can be told apart only by their size."""
    if entry.name in (HIDDEN_NAME, GIVEN_NAME, STANDARD_INPUT):
        return f"{entry.name}: {entry.posts}"
    return PurePath(entry.name).name


def _reads_other_text(earlier: Manifest, read: PostsRead, settings: Settings) -> bool:
    """Whether the user chose another part of the files on purpose, so that the texts can't be compared."""
    if settings.plain != earlier.settings.plain:
        return True
    before, now = ({entry.fields.get("text") for entry in inputs} for inputs in (earlier.inputs, read.inputs))
    return settings.text_field != earlier.settings.text_field and before != now


def _sample_of_texts(model: Path, filters: Settings | None) -> list[str] | None:
    """Some of the model's posts that pass the filters. None if it holds no posts, or is damaged."""
    try:
        return _sample_in(open_model(model)[1], filters)
    except ModelError:
        return None


def _sample_in(parts: Path, filters: Settings | None) -> list[str] | None:
    if (parts / POSTS).is_dir():
        posts = Posts(parts / POSTS)
        numbers = np.flatnonzero(_passing(posts, filters)) if filters else np.arange(len(posts))
        return posts.texts(numbers[:: len(numbers) // _SAMPLE + 1])
    kept = KeptPosts.open(parts)
    if kept is None or (filters and (filters.communities or filters.since or filters.until)):
        return None
    return [scrub(post.text).strip() for post in kept.random()[:_SAMPLE]] or None


def _passing(posts: Posts, filters: Settings) -> np.ndarray:
    known = [name for name in filters.communities if name in posts.named]
    is_undated = (filters.since or filters.until) and not len(posts.calendar)
    if is_undated or (filters.communities and not known):
        return np.zeros(len(posts), bool)
    return posts.within(known, filters.since, filters.until)


def _has_most_texts(corpus: Corpus, sample: list[str]) -> bool:
    wanted, found = pa.array(sample), set()
    for shard in corpus.shards:
        texts = shard.texts()
        found.update(texts.filter(pc.is_in(texts, wanted)).to_pylist())
    return 2 * sum(text in found for text in sample) >= len(sample)
