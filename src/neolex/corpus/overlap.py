"""Telling which of an update's posts a model has read already."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from neolex.corpus.chunks import utf8
from neolex.corpus.store import NO_DATE
from neolex.parallel.compiling import njit
from neolex.posts.report import ReadReport

KNOWN = "already in the model"

_BEYOND_CHANCE = 60
"""Bytes. A lone "lol" may match an earlier post by chance; a run of matching posts this long is the same posts."""


def digests(batch: pa.RecordBatch) -> np.ndarray:
    """A 64-bit hash of each post's text and day."""
    found = batch["day"].cast(pa.int32()).fill_null(NO_DATE).to_numpy().astype(np.uint64)
    _digest(*utf8(batch["text"]), found)
    return found


def unseen(batches: Iterable[pa.RecordBatch], known: np.ndarray, report: ReadReport) -> Iterator[pa.RecordBatch]:
    """The batches without the posts whose digests are among the sorted `known`."""
    for batch in batches:
        found = digests(batch)
        old = known.take(known.searchsorted(found), mode="clip") == found
        if not old.all():
            runs = np.cumsum(~old)
            old &= np.bincount(runs, old * np.diff(utf8(batch["text"])[1]))[runs] >= _BEYOND_CHANCE
        report.left_out[KNOWN] += int(old.sum())
        if not old.all():
            yield batch.filter(pa.array(~old))


@njit(cache=True, nogil=True)
def _digest(data: np.ndarray, offsets: np.ndarray, keys: np.ndarray) -> None:
    for post in range(len(keys)):
        key = keys[post] * np.uint64(0xD6E8FEB86659FD93) + np.uint64(1)
        for at in range(np.uint64(offsets[post]), np.uint64(offsets[post + 1])):
            key = ((key << np.uint64(23) | key >> np.uint64(41)) ^ np.uint64(data[at])) * np.uint64(0x9E3779B97F4A7C15)
        keys[post] = key
