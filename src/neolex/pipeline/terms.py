"""The build stage that stores a user's own terms."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from neolex.corpus.posts import Posts
from neolex.errors import InputError
from neolex.meanings.user_terms import TERMS, read_term_table, save_terms
from neolex.meanings.wiktextract import is_dump, read_dump
from neolex.model import Model
from neolex.settings import FilePath

StoreTerms = Callable[[Posts, Path], None]


def prepare_terms(path: FilePath | None, earlier: Model | None) -> StoreTerms | None:
    """What will fill the stage's folder. A table is read now, so that a fault in it doesn't wait for the build.

    An update without a file keeps the terms of the `earlier` model.
    """
    if path is None:
        kept = earlier.folder / TERMS if earlier else None
        return partial(_copy, kept) if kept and kept.exists() else None
    if not isinstance(path, str | os.PathLike) or str(path) == "-":
        raise InputError("terms is the path of a table or of a Wiktextract dump")
    if is_dump(path):
        return lambda posts, folder: save_terms(read_dump(path, partial(_is_used, posts)), folder, is_dump=True)
    senses = read_term_table(path)
    return lambda _, folder: save_terms(senses, folder, is_dump=False)


def _is_used(posts: Posts, term: str) -> bool:
    """Looking up the words first spares most of a dictionary's phrases a search."""
    return all(posts.words.id_of(word) is not None for word in term.split()) and posts.count(term) > 0


def _copy(kept: Path, _: Posts, folder: Path) -> None:
    shutil.copytree(kept, folder, dirs_exist_ok=True)
