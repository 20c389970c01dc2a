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
from neolex.storage.folder import open_model
from neolex.storage.manifest import Input, Manifest, PostsRead
from neolex.tables.files import STANDARD_INPUT

_SAMPLE = 200  # of the earlier posts, which is enough to tell most from few
_CHOOSING_POSTS = ("text_field", "plain", "private", "communities", "since", "until")


def check_losses(out: Path, earlier: Manifest, read: PostsRead, corpus: Corpus, settings: Settings) -> None:
    """Posts are compared by their text if the model holds them, and otherwise by the names of their files."""
    if not earlier.inputs:  # a tuned copy of the built-in model
        return
    keeps_most = _has_most_files(earlier, read)
    if keeps_most and any(getattr(settings, name) != getattr(earlier.settings, name) for name in _CHOOSING_POSTS):
        return  # the same files, read another way on purpose
    if sample := _sample_of_texts(out):
        keeps_most = _has_most_texts(corpus, sample)
    if not keeps_most:
        raise ModelError(
            f"{out}: this build would discard most of the model's {earlier.posts:,} posts;"
            " add --update to keep them, or --replace to start again (in Python, update=True or replace=True)"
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


def _sample_of_texts(model: Path) -> list[str]:
    """Empty if the model holds no posts, or is damaged."""
    try:
        folder = open_model(model)[1] / POSTS
        if not folder.is_dir():
            return []
        posts = Posts(folder)
        return posts.texts(np.unique(np.linspace(0, len(posts) - 1, _SAMPLE).astype(int)))
    except ModelError:
        return []


def _has_most_texts(corpus: Corpus, sample: list[str]) -> bool:
    wanted, found = pa.array(sample), set()
    for shard in corpus.shards:
        texts = shard.texts()
        found.update(texts.filter(pc.is_in(texts, wanted)).to_pylist())
    return 2 * sum(text in found for text in sample) >= len(sample)
