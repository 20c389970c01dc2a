"""Sums, centres and spreads of labelled vectors."""

from __future__ import annotations

import numpy as np
from scipy import sparse


def sums_by_label(vectors: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    membership = sparse.csc_array(
        (np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)), (k, len(labels))
    )
    return membership @ vectors


def centres_of(vectors: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    sums = sums_by_label(vectors, labels, k)
    sums /= np.maximum(np.bincount(labels, minlength=k), 1).astype(np.float32)[:, None]
    return sums


def cohesions(vectors: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """The mean cosine between two words of each cluster, for unit vectors; zero vectors are left out.

    A cluster of one word scores 1, and a larger one with fewer than two vectors scores NaN.
    """
    sums = sums_by_label(vectors, labels, k)
    sizes = np.bincount(labels, vectors.any(axis=1), k)
    pairs = np.where(sizes > 1, sizes * (sizes - 1), np.nan)
    means = (np.einsum("ij,ij->i", sums, sums) - sizes) / pairs
    return np.where(np.bincount(labels, minlength=k) == 1, 1.0, means.clip(-1, 1))


def squared_error(vectors: np.ndarray, labels: np.ndarray) -> float:
    """The k-means objective: the sum of squared distances from each vector to the mean of its cluster."""
    sizes = np.bincount(labels)
    centres = centres_of(vectors, labels, len(sizes))
    total = np.einsum("ij,ij->i", vectors, vectors).sum(dtype=np.float64)
    return float(total - sizes @ np.einsum("ij,ij->i", centres, centres))
