"""Matrices whose rows are vectors: their lengths, their storage, and linear maps between them."""

import numpy as np


def unit(rows: np.ndarray) -> np.ndarray:
    """Float32 rows of length 1. A zero row stays zero."""
    rows = np.asarray(rows, np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", rows, rows))
    return rows / np.where(lengths > 0, lengths, 1)[..., None]


def quantized(rows: np.ndarray) -> np.ndarray:
    """Each row's direction in a byte per dimension, which moves a cosine by about 0.001."""
    largest = np.abs(rows).max(axis=1, keepdims=True)
    return np.rint(rows * (127 / np.where(largest > 0, largest, 1))).astype(np.int8)


def ridge(features: np.ndarray, targets: np.ndarray, weights: np.ndarray, penalty: float) -> np.ndarray:
    """The matrix that takes features to targets with the least weighted squared error, plus a penalty on its size."""
    weighted = features * weights.astype(np.float32)[:, None]
    gram = (weighted.T @ features).astype(np.float64) + penalty * np.eye(features.shape[1])
    return np.linalg.solve(gram, weighted.T @ targets).astype(np.float32)
