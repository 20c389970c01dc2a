"""The posts that have a sense, packed small."""

from __future__ import annotations

import zlib

import numpy as np


def pack_posts(posts: np.ndarray) -> bytes:
    """
    >>> unpack_posts(pack_posts(np.array([7, 3, 3, 900]))).tolist()
    [3, 7, 900]
    """
    return zlib.compress(np.diff(np.unique(posts), prepend=0).astype("<u4").tobytes())


def unpack_posts(packed: bytes) -> np.ndarray:
    return np.frombuffer(zlib.decompress(packed), "<u4").cumsum(dtype=np.int64)
