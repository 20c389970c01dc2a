"""Skip-gram with negative sampling, on threads that never touch the same row.

Rows are dealt into as many parts as there are workers. In each turn a worker takes the examples whose centre is in its
own part and whose contexts are in a part that no other worker has, as Gemulla et al. (2011) do for matrix
factorization. Nothing is locked, copied or merged, so the result is repeatable.
"""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from neolex.vectors.kernels import NOISE_MARGIN, WIDEST_WINDOW, learn, mix, pair
from neolex.vectors.simd import aligned_zeros
from neolex.vectors.units import NONE, Units

BLOCK = 16_384
"""Tokens read at a stretch. Blocks are shuffled, so that the last years of a corpus don't have the last word."""
BLOCKS_PER_WORKER = 8
FEWEST_DRAWS = 8
"""In an epoch. A small corpus gets shorter blocks, so that the rate still falls smoothly."""
NOISE_POWER = 0.75
"""Negatives are drawn by their counts to this power, as in word2vec."""
ROWS_PER_PART = 500
"""Negatives come from one part, so a part must be a fair sample of the vocabulary."""
MOST_WORKERS = 32


@dataclass(frozen=True)
class Recipe:
    """The defaults are word2vec's, with the even mix of Zalmout et al."""

    dimensions: int = 128
    window: int = 5
    epochs: int = 5
    rate: float = 0.025  # at the start; it falls to zero with the square of the progress
    sample: float = 1e-3  # rows with a larger share of the text are thinned out
    phrase_share: float = 1 / 3
    piece_share: float = 1 / 3
    beside: int = 0  # this many places on each side also count as contexts of their own (Ling et al. 2015)
    beside_tokens: int = 20_000  # only the commonest tokens are seen often enough in each place
    refine: bool = False  # whether what skip-gram does badly for rare words is mended afterwards


def train_skipgram(units: Units, recipe: Recipe, seed: int, workers: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's input vector, and its output vector as a context in the window."""
    trainer = _Trainer(units, recipe, seed, workers)
    with ThreadPoolExecutor(trainer.workers) as pool:
        for epoch in range(recipe.epochs if units.length else 0):
            trainer.run_epoch(epoch, pool)
    return trainer.inputs[:, : recipe.dimensions], trainer.outputs[: len(trainer.inputs), : recipe.dimensions]


def expected_uses(units: Units, recipe: Recipe) -> np.ndarray:
    """How often each row turns up in one pass over the mixed text."""
    uses = np.append(units.counts, np.zeros(len(units.pieces)))
    joined = units.counts[units.tokens :] * recipe.phrase_share
    uses[units.tokens : len(units.counts)] = joined
    lengths = np.diff(units.piece_starts)
    split = units.counts[: units.tokens] * recipe.piece_share * (lengths > 0)
    uses[: units.tokens] -= split + np.bincount(units.phrase_words.ravel(), np.repeat(joined, 2), units.tokens)
    return uses.clip(0) + np.bincount(units.piece_rows, np.repeat(split, lengths), len(uses))


class _Trainer:
    def __init__(self, units: Units, recipe: Recipe, seed: int, workers: int) -> None:
        self.units, self.recipe, self.random = units, recipe, np.random.default_rng(seed)
        uses = expected_uses(units, recipe)
        self.workers = max(1, min(workers, int(np.count_nonzero(uses)) // ROWS_PER_PART, MOST_WORKERS))
        self.window = min(recipe.window, WIDEST_WINDOW)
        uses[: len(units.marks)] = 0  # marks count only as the tokens beside a word
        # The chance of keeping a use is that of word2vec's code, which thins less than its paper's formula.
        excess = np.maximum(uses, 1e-9) / (recipe.sample * max(uses.sum(), 1))
        self.keep = np.where(uses > 0, (np.sqrt(excess) + 1) / excess, 0).clip(max=1).astype(np.float32)

        common = np.argsort(-units.counts[: units.tokens], kind="stable")[: recipe.beside_tokens]
        places = 2 * recipe.beside
        self.beside = np.full((places, units.tokens + 1), NONE, np.int32)  # the last column answers for NONE
        self.beside[:, common] = len(uses) + np.arange(places * len(common)).reshape(places, len(common))
        kinds = [(uses, self.window + 1.0), *[(units.counts[common], 1.0)] * places]
        weights = np.concatenate([share * _unit_sum(counts**NOISE_POWER) for counts, share in kinds])
        draws = min(20 * len(weights), 1 << 23)
        self.noise = np.searchsorted(np.cumsum(_unit_sum(weights)), (np.arange(draws) + 0.5) / draws)
        self.noise = self.random.permutation(self.noise.clip(max=len(weights) - 1).astype(np.int32))

        self.inputs = aligned_zeros(len(uses), recipe.dimensions)
        self.outputs = aligned_zeros(len(weights), recipe.dimensions)
        start = self.random.random((len(uses), recipe.dimensions), np.float32)
        self.inputs[:, : recipe.dimensions] = (2 * start - 1) / recipe.dimensions
        self.block = int(np.clip(units.length // (FEWEST_DRAWS * BLOCKS_PER_WORKER * self.workers), 64, BLOCK))

    def run_epoch(self, epoch: int, pool: ThreadPoolExecutor) -> None:
        workers = self.workers
        # Rows of like frequency are dealt one to each part, so the parts take equally long.
        turns = self.random.integers(workers, size=len(self.outputs) // workers + 1)
        self.parts = ((turns[:, None] + np.arange(workers)) % workers).astype(np.uint8).ravel()
        noise = [self.noise[self.parts[self.noise] == part] for part in range(workers)]
        self.negatives = [np.resize(rows, len(rows) + 2 * NOISE_MARGIN) for rows in noise]

        blocks = self.random.permutation(np.arange(0, self.units.length, self.block))
        step = BLOCKS_PER_WORKER * workers
        for done in range(0, len(blocks), step):
            shares = np.array_split(blocks[done : done + step], min(workers, len(blocks) - done))
            drawn = list(pool.map(self._draw, shares, self.random.spawn(len(shares))))
            rate = self.recipe.rate * (1 - ((epoch + done / len(blocks)) / self.recipe.epochs) ** 2)
            for turn in self.random.permutation(workers).tolist():
                list(pool.map(partial(self._learn, drawn, turn, rate), range(workers), self.random.spawn(workers)))

    def _draw(self, blocks: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        units, recipe, workers = self.units, self.recipe, self.workers
        stream = np.concatenate([units.read(start, self.block) for start in blocks.tolist()])
        chances = random.random(stream.shape, np.float32)
        mixed = np.empty((4 * len(stream) + 128, 4), np.int32)
        shares = recipe.phrase_share, recipe.piece_share
        count = mix(stream, chances, *shares, units.piece_starts, units.piece_rows, self.keep, mixed)
        reaches = random.integers(1, self.window + 1, count, np.int32)
        most = count * (self.window + 1 + len(self.beside))
        examples = np.empty((workers, workers, 2 * most // workers**2 + 64, 3), np.int32)
        sizes = np.zeros((workers, workers), np.int32)
        pair(stream, mixed[:count], reaches, self.beside, self.parts, examples, sizes)
        return examples, sizes

    def _learn(
        self, drawn: list[tuple[np.ndarray, np.ndarray]], turn: int, rate: float, mine: int, random: np.random.Generator
    ) -> None:
        theirs = (mine + turn) % self.workers
        noise = self.negatives[theirs]
        for examples, sizes in drawn:
            place = int(random.integers(len(noise) - NOISE_MARGIN))
            chosen = examples[mine, theirs, : sizes[mine, theirs]]
            learn(chosen, noise, place, rate, self.inputs, self.outputs)


def _unit_sum(weights: np.ndarray) -> np.ndarray:
    return weights / (weights.sum() or 1)
