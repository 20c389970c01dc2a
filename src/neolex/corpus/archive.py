"""What a model keeps of its corpus, compressed, so that more posts can be added without the old files."""

from __future__ import annotations

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import zstandard

from neolex.corpus.store import Corpus, Shard
from neolex.errors import ModelError
from neolex.parallel.workers import in_order
from neolex.settings import Settings
from neolex.storage.database import ReadOnly

NUMBERING = "numbering"
"""The corpus's subfolder for what only an update needs."""

_ARRAYS = ("ids", "case", "starts", "foreign", "days", "communities", "show", "digests")


@dataclass(frozen=True)
class Archive:
    """A stage's folder. Beside it are the model's examples, which hold the only texts that it has."""

    folder: Path

    @cached_property
    def summary(self) -> dict[str, Any]:
        """That of the corpus."""
        with self._reading():
            return json.loads(self._bytes("corpus.json"))

    def keys(self) -> list[str]:
        """By provisional id, after END."""
        return self._bytes("keys").decode().split("\n")[:-1]

    def array(self, name: str) -> np.ndarray:
        with self._reading():
            return np.load(io.BytesIO(self._bytes(name)))

    def restore(self, folder: Path) -> Iterator[Shard]:
        """Write the shards again, under provisional ids. A post whose text wasn't kept can't be shown."""
        order = self.array("order")
        for number, first in enumerate(self.summary["first_posts"]):
            shard = Shard(folder / f"{number:05}", first)
            arrays = {name: self.array(f"{shard.folder.name}.{name}") for name in _ARRAYS}
            arrays["ids"] = order.take(np.ascontiguousarray(arrays["ids"].T).view(np.int32).ravel())
            texts = self._texts(shard, len(arrays["show"]))
            arrays["show"] &= texts.is_valid().to_numpy(zero_copy_only=False)
            shard.save_texts(texts)
            shard.save(**arrays)
            yield shard

    def _texts(self, shard: Shard, posts: int) -> pa.Array:
        parts = self.folder.parent
        if (whole := parts / "corpus" / shard.folder.name).exists():
            return Shard(whole, shard.first_post).texts()
        numbers = range(shard.first_post, shard.first_post + posts)
        query = "SELECT id, text FROM posts WHERE id >= ? AND id < ?"
        kept = dict(ReadOnly(parts / "examples" / "examples.sqlite").rows(query, numbers.start, numbers.stop))
        return pa.array(list(map(kept.get, numbers)), pa.string())

    def _bytes(self, name: str) -> bytes:
        with self._reading():
            return zstandard.decompress((self.folder / f"{name}.zst").read_bytes())

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (zstandard.ZstdError, ValueError, FileNotFoundError) as error:
            cause = "the model's archive is damaged; build it again from all its posts, which keeps its reviews"
            raise ModelError(f"{self.folder.parent.parent}: {cause}") from error


def save_numbering(folder: Path, keys: list[str], **arrays: np.ndarray) -> None:
    """Keep, in a corpus's folder, the state that counting ended in."""
    (folder / NUMBERING).mkdir()
    (folder / NUMBERING / "keys").write_bytes("".join(f"{key}\n" for key in keys).encode())
    for name, array in arrays.items():
        np.save(folder / NUMBERING / f"{name}.npy", array)


def write_archive(corpus: Corpus, settings: Settings, folder: Path) -> Archive:
    def write(name: str, data: bytes) -> None:
        (folder / f"{name}.zst").write_bytes(zstandard.ZstdCompressor(1, write_checksum=True).compress(data))

    def write_shard(shard: Shard) -> None:
        for name in _ARRAYS:
            array, file = getattr(shard, name), io.BytesIO()
            # The ids' first bytes together, then their second, and so on: the high ones are nearly all zero.
            np.save(file, np.ascontiguousarray(array.view(np.uint8).reshape(-1, 4).T) if name == "ids" else array)
            write(f"{shard.folder.name}.{name}", file.getvalue())

    list(in_order(write_shard, corpus.shards, settings.workers))
    write("corpus.json", (corpus.folder / "corpus.json").read_bytes())
    for file in (corpus.folder / NUMBERING).iterdir():
        write(file.stem, file.read_bytes())
    return Archive(folder)
