"""A backoff trigram model, queried in batches from memory-mapped arrays."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from neolex.text.tokens import NUMBER, type_of

SPECIAL = ("</s>", "<s>", "<unk>", "<num>")
END, START, UNKNOWN, NUMERAL = range(4)
NOTHING = -1
"""As context, no word is known; as the word to score, there is none, and its log probability is 0."""

NEVER = -99 * np.log(10)
"""The log probability of <s>, as ARPA files write it."""

_SORT_FROM = 2_000  # queries; beyond this, sorting them first saves more in cache misses than it costs

_LARGE = 1_000_000
"""N-grams of one order. So many take megabytes, and 16 bits keep a probability to within 1%."""


@dataclass(frozen=True)
class Level:
    """The n-grams of one length. A key is `context * len(words) + word`; a context is a row of the level below."""

    keys: np.ndarray  # rising
    logprobs: np.ndarray
    backoffs: np.ndarray  # empty for trigrams

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each key's row, or -1."""
        if not len(self.keys):
            return np.full(len(keys), -1)
        if len(keys) < _SORT_FROM:
            rows = self.keys.searchsorted(keys)
        else:
            order = keys.argsort()
            rows = np.empty_like(order)
            rows[order] = self.keys.searchsorted(keys[order])
        rows[self.keys.take(rows, mode="clip") != keys] = -1
        return rows


@dataclass(frozen=True, eq=False)
class LanguageModel:
    """All probabilities are natural logs. Words are the tokenizer's keys, and every number is <num>."""

    words: list[str]  # SPECIAL first
    frequencies: np.ndarray  # the log of a word's share of running text, which Kneser-Ney's unigram level is not
    unigrams: Level
    bigrams: Level
    trigrams: Level

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def id(self, word: str) -> int:
        return self.index.get(word) or _class_of(word)

    def ids(self, words: Iterable[str]) -> np.ndarray:
        """UNKNOWN stands for every word outside the model."""
        known = self.index.get
        return np.array([known(word) or _class_of(word) for word in words], np.int32)

    def commonest(self, count: int) -> list[str]:
        """The commonest words, without punctuation: with a reference corpus, the paper's canonical list."""
        ranked = (self.words[i] for i in np.argsort(-self.frequencies, kind="stable").tolist())
        return [word for word in ranked if word[0].isalpha()][:count]

    def logprob(self, u: np.ndarray | int, v: np.ndarray | int, w: np.ndarray | int) -> np.ndarray:
        """log P(w | u v), for arrays of ids that broadcast together. A sentence opens with v = START."""
        shape = np.broadcast(u, v, w).shape
        u, v, w = ids = _stacked(u, v, w, shape)
        size = len(self.words)
        scores = self.unigrams.logprobs[w].astype(np.float32)
        _, has_v, has_w = known = ids >= 0

        at = np.flatnonzero(has_v & has_w)
        scores[at] += self.unigrams.backoffs[v[at]]
        rows = self.bigrams.find(v[at] * size + w[at])
        found = rows >= 0
        scores[at[found]] = self.bigrams.logprobs[rows[found]]

        at = at[known[0][at]]
        contexts = self.bigrams.find(u[at] * size + v[at])
        found = contexts >= 0
        at, contexts = at[found], contexts[found]
        scores[at] += self.bigrams.backoffs[contexts]
        rows = self.trigrams.find(contexts * size + w[at])
        found = rows >= 0
        scores[at[found]] = self.trigrams.logprobs[rows[found]]

        scores[~has_w] = 0
        return scores.reshape(shape)

    def score(self, sentence: Sequence[str]) -> float:
        """The log probability of a whole sentence, with its end."""
        ids = np.concatenate([[NOTHING, START], self.ids(sentence), [END]])
        return float(self.logprob(ids[:-2], ids[1:-1], ids[2:]).sum(dtype=np.float64))

    def bigram_ids(self) -> tuple[np.ndarray, np.ndarray]:
        return np.divmod(self.bigrams.keys, len(self.words))

    def trigram_ids(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        contexts, w = np.divmod(self.trigrams.keys, len(self.words))
        return *np.divmod(self.bigrams.keys[contexts], len(self.words)), w

    def save(self, folder: Path, packed: bool = False) -> None:
        """`packed` takes a third of the room, for up to 65,535 words; its keys are rebuilt on loading, not mapped."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "words.txt").write_bytes("\n".join(self.words).encode())
        arrays = {"frequencies": self.frequencies, "1.logprobs": self.unigrams.logprobs}
        arrays["1.backoffs"] = self.unigrams.backoffs
        for order, below, level in (2, self.unigrams, self.bigrams), (3, self.bigrams, self.trigrams):
            is_large = len(level.keys) > _LARGE
            precision = np.float16 if packed or is_large else np.float32
            arrays[f"{order}.logprobs"] = level.logprobs.astype(precision)
            arrays[f"{order}.backoffs"] = level.backoffs.astype(precision)
            if packed or (is_large and order == 2):  # bigrams have few contexts, so this halves their keys
                contexts, words = np.divmod(level.keys, len(self.words))
                narrow = np.min_scalar_type(max(len(self.words), 0xFFFF))
                arrays[f"{order}.words"] = words.astype(narrow)
                arrays[f"{order}.sizes"] = np.bincount(contexts, minlength=len(below.keys)).astype(narrow)
            else:
                arrays[f"{order}.keys"] = level.keys
        for stale in folder.glob("*.npy"):
            stale.unlink()
        for name, array in arrays.items():
            np.save(folder / f"{name}.npy", array)

    @classmethod
    def load(cls, folder: Path) -> LanguageModel:
        folder = Path(folder)
        words = (folder / "words.txt").read_bytes().decode().split("\n")

        def array(name: str) -> np.ndarray:
            return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

        def keys(order: int) -> np.ndarray:
            if order == 1:
                return np.arange(len(words))
            if (folder / f"{order}.keys.npy").exists():
                return array(f"{order}.keys")
            sizes = array(f"{order}.sizes")
            unpacked = np.repeat(np.arange(len(sizes), dtype=np.int64) * len(words), sizes)
            unpacked += array(f"{order}.words")
            return unpacked

        levels = (Level(keys(n), array(f"{n}.logprobs"), array(f"{n}.backoffs")) for n in (1, 2, 3))
        return cls(words, array("frequencies"), *levels)


def _stacked(u: np.ndarray | int, v: np.ndarray | int, w: np.ndarray | int, shape: tuple[int, ...]) -> np.ndarray:
    ids = np.empty((3, *shape), np.int64)
    ids[0], ids[1], ids[2] = u, v, w
    return ids.reshape(3, -1)


def _class_of(word: str) -> int:
    if word == SPECIAL[END]:
        return END
    if word[:1].isdigit() or word[1:2].isdigit():
        return NUMERAL if type_of(word) == NUMBER else UNKNOWN
    return UNKNOWN
