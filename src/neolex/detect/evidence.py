"""What a corpus shows about each word outside the dictionary, kept in a form that two corpora can pool."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

import numpy as np

BEFORE = ("article", "the", "determiner", "preposition", "subject", "auxiliary", "to", "intensifier")
AFTER = ("verb", "object", "bracket", "pause")
REGIONS = ("coinage", "variant", "initialism", "typo", "name", "standard")
GROUPS = {
    "uses": (
        "foreign_post",
        "opens",
        "closes",
        *(f"after_{name}" for name in (*BEFORE, "number", "capital")),
        *(f"before_{name}" for name in (*AFTER, "number", "capital")),
        *(f"among_{name}" for name in ("dictionary", "foreign", "unlisted", "symbols", "pronoun", "lower_case")),
    ),
    "cased": ("title", "upper", "mixed"),  # mid-sentence, in text that isn't all capitalized
    "careful": ("careful_title", "careful_upper"),  # the same, where the writer capitalizes something else too
    "repeated": ("same_before", "same_after", "same_post"),  # of two uses drawn at random
    "placed": ("same_community",),
    "embedded": (
        *(f"neighbours_{name}" for name in ("dictionary", "title", "upper", "foreign", "excess", "rarity", "cosine")),
        *(f"neighbours_{name}" for name in ("listed", "standard", "name")),
        *(f"region_{category}" for category in REGIONS),
        "lookalike_cosine",
    ),
}
"""Each signal is a share between 0 and 1. Those of one group are shares of the same uses, which are its weight."""

SIGNALS = tuple(signal for signals in GROUPS.values() for signal in signals)
GROUP_OF = np.array([number for number, signals in enumerate(GROUPS.values()) for _ in signals])
FULL = 255
"""A share of 1, as stored."""

BASE_WEIGHT = 8
"""The most uses that the built-in model's evidence counts for, so that a corpus with twice as many overrules it."""

_ARRAYS = ("keys", "counts", "weights", "shares")


def keys_of(words: Sequence[str]) -> np.ndarray:
    """64-bit digests, which unlike strings can be searched without being read in."""
    digests = b"".join(blake2b(word.encode("utf-8", "replace"), digest_size=8).digest() for word in words)
    return np.frombuffer(digests, "<u8")


def find(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Each wanted key's place among rising keys, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = keys.searchsorted(wanted)
    return np.where(keys.take(places, mode="clip") == wanted, places, -1)


@dataclass(frozen=True, eq=False)
class Evidence:
    """A row for each word. A stored table is in the order of its keys."""

    keys: np.ndarray
    counts: np.ndarray  # (words, 2): uses in this corpus, and in the built-in model's
    weights: np.ndarray  # (words, groups) uint8
    shares: np.ndarray  # (words, signals) uint8
    tokens: int  # the size of the text that the counts come from

    @classmethod
    def blank(cls, keys: np.ndarray, tokens: int = 0) -> Evidence:
        weights, shares = (np.zeros((len(keys), len(columns)), np.uint8) for columns in (GROUPS, SIGNALS))
        return cls(keys, np.zeros((len(keys), 2), np.int32), weights, shares, tokens)

    def take(self, rows: np.ndarray) -> Evidence:
        return Evidence(self.keys[rows], self.counts[rows], self.weights[rows], self.shares[rows], self.tokens)

    def of(self, keys: np.ndarray) -> Evidence:
        """The rows for these keys, blank where there is none."""
        rows, found = find(self.keys, keys), Evidence.blank(keys, self.tokens)
        for name in _ARRAYS[1:]:
            getattr(found, name)[rows >= 0] = getattr(self, name)[rows[rows >= 0]]
        return found

    def commonest(self, keys: np.ndarray, size: int) -> Evidence:
        """Of these keys' rows, the `size` with most uses in English posts."""
        rows = np.flatnonzero(np.isin(self.keys, keys))
        english = self.counts[rows].sum(axis=1) * (1 - self.shares[rows, SIGNALS.index("foreign_post")] / FULL)
        return self.take(np.sort(rows[np.argsort(-english, kind="stable")[:size]]))

    def record(self, group: str, rows: np.ndarray, weights: np.ndarray, shares: dict[str, np.ndarray]) -> None:
        """Fill in one group of signals for some rows."""
        self.weights[rows, list(GROUPS).index(group)] = np.minimum(weights, FULL)
        for signal in GROUPS[group]:
            self.shares[rows, SIGNALS.index(signal)] = np.rint(np.clip(shares[signal], 0, 1) * FULL)

    def columns(self) -> dict[str, np.ndarray]:
        """Each group's weight and each signal's share, which is NaN where no use shows it."""
        shares = np.where(self.weights[:, GROUP_OF] > 0, self.shares / np.float32(FULL), np.nan)
        return dict(zip((*GROUPS, *SIGNALS), (*self.weights.T.astype(np.float32), *shares.T), strict=True))

    def pooled(self, base: Evidence) -> Evidence:
        """This corpus's evidence with the built-in model's as a prior. Words that only one has keep theirs whole."""
        keys = np.union1d(self.keys, base.keys)
        own, prior = self.of(keys), base.of(keys)
        prior.weights[_is_homograph(own, prior)] = 0
        mine = own.weights[:, GROUP_OF].astype(np.float32)
        theirs = np.minimum(prior.weights, BASE_WEIGHT)[:, GROUP_OF].astype(np.float32)
        shares = (own.shares * mine + prior.shares * theirs) / np.maximum(mine + theirs, 1)
        weights = np.minimum(own.weights.astype(np.int32) + prior.weights, FULL)
        counts = np.column_stack([own.counts[:, 0], prior.counts.sum(axis=1, dtype=np.int32)])
        return Evidence(
            keys, counts, weights.astype(np.uint8), np.rint(shares).astype(np.uint8), own.tokens + base.tokens
        )

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in _ARRAYS:
            np.save(folder / f"{name}.npy", getattr(self, name))
        (folder / "evidence.json").write_text(json.dumps({"tokens": self.tokens}))

    @classmethod
    def load(cls, folder: Path) -> Evidence:
        keys, counts, weights, shares = (np.asarray(np.load(folder / f"{n}.npy", mmap_mode="r")) for n in _ARRAYS)
        return cls(keys, counts, weights, shares, json.loads((folder / "evidence.json").read_text())["tokens"])


def _is_homograph(own: Evidence, prior: Evidence) -> np.ndarray:
    """Mostly foreign in the built-in model's posts but English in these: Dutch *dat* says nothing of English *dat*."""
    foreign = SIGNALS.index("foreign_post")
    return (own.counts[:, 0] > 1) & (own.shares[:, foreign] < FULL / 4) & (prior.shares[:, foreign] > FULL / 2)
