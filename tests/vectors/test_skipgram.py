import random
from dataclasses import replace

import numpy as np
import pytest

from neolex.corpus.build import corpus_of
from neolex.corpus.phrases import find_phrases
from neolex.corpus.pieces import learn_pieces
from neolex.settings import Settings
from neolex.vectors import skipgram
from neolex.vectors.kernels import NEGATIVES, NOISE_MARGIN, learn, mix, pair
from neolex.vectors.rows import unit
from neolex.vectors.simd import aligned_zeros
from neolex.vectors.skipgram import Recipe, expected_uses, train_skipgram
from neolex.vectors.units import NONE, POST_END, write_units


def units_of(texts, folder):
    settings = Settings(phrase_threshold=1.0)
    corpus = corpus_of(texts, folder / "corpus")
    phrases, pieces = find_phrases(corpus, settings, folder), learn_pieces(corpus, settings, folder)
    return write_units(corpus, phrases, pieces, 1, folder / "units", 1)


@pytest.mark.parametrize("dimensions", [2, 16, 128, 250])
@pytest.mark.parametrize("second", [1, NONE])
def test_a_step_is_the_gradient_of_negative_sampling(dimensions, second):
    draw = np.random.default_rng(0)
    inputs, outputs = aligned_zeros(3, dimensions), aligned_zeros(8, dimensions)
    for matrix in (inputs, outputs):
        matrix[:, :dimensions] = draw.normal(size=(len(matrix), dimensions)) / dimensions**0.25
    word, contexts, positives = inputs[2].copy(), outputs.copy(), 1 + (second != NONE)
    rates = 0.1 * np.array([1, positives - 1] + [positives * NEGATIVES / 6] * 6)
    errors = rates * (np.array([1, 1, 0, 0, 0, 0, 0, 0]) - 1 / (1 + np.exp(-contexts @ word)))
    noise = np.resize(np.arange(2, 8, dtype=np.int32), 2 * NOISE_MARGIN)
    learn(np.array([[2, 0, second]], np.int32), noise, 0, 0.1, inputs, outputs)
    assert inputs[2] == pytest.approx(word + errors @ contexts, abs=1e-3)
    assert outputs == pytest.approx(contexts + np.outer(errors, word), abs=1e-3)


@pytest.mark.parametrize("dot", [-1e6, -1000, -40, 40, 1000, 1e6])
def test_the_sigmoid_saturates(dot):
    inputs, outputs = aligned_zeros(1, 16), aligned_zeros(8, 16)
    inputs[0, 0], outputs[0, 0] = 1, dot
    inputs[0, 1] = 1  # this column of the context is 0, so its step is the error times the rate
    learn(np.array([[0, 0, NONE]], np.int32), np.full(2 * NOISE_MARGIN, 2, np.int32), 0, 0.1, inputs, outputs)
    assert outputs[0, 1] == pytest.approx(0 if dot > 0 else 0.1, abs=1e-4)


def test_the_mix_gives_each_form_a_third(tmp_path, posts):
    units = units_of(posts(3000), tmp_path)
    stream, uses = units.read(0, units.length), expected_uses(units, Recipe())
    chances = np.random.default_rng(0).random(stream.shape, np.float32)
    mixed, keep = np.empty((8 * len(stream), 4), np.int32), np.ones(len(uses), np.float32)
    count = mix(stream, chances, 1 / 3, 1 / 3, units.piece_starts, units.piece_rows, keep, mixed)
    seen = np.bincount(mixed[:count, 0], minlength=len(uses))
    phrase, word = units.keys.index("ice cream"), units.keys.index("hamster")
    assert seen[phrase] == pytest.approx(units.counts[phrase] / 3, rel=0.3)
    assert seen[word] == pytest.approx(units.counts[word] * 2 / 3, rel=0.2)
    assert seen[len(units.keys) :].sum() == pytest.approx(uses[len(units.keys) :].sum(), rel=0.05)


def test_contexts_stay_inside_the_post_and_the_part():
    stream = np.array([[1, NONE], [2, NONE], [3, NONE], [0, POST_END], [4, NONE], [0, POST_END]], np.int32)
    units = np.array([[1, 0, 0, 0], [2, 1, 1, 0], [3, 2, 2, 0], [4, 4, 4, 1]], np.int32)
    beside = np.array([[10, 11, 12, 13, 14, NONE], [20, 21, 22, 23, 24, NONE]], np.int32)
    parts = np.arange(30, dtype=np.uint8) % 2
    examples, sizes = np.empty((2, 2, 20, 3), np.int32), np.zeros((2, 2), np.int32)
    pair(stream, units, np.array([1, 5, 5, 5], np.int32), beside, parts, examples, sizes)
    found = {centre: [] for centre in range(1, 5)}
    for mine, theirs in np.ndindex(2, 2):
        for centre, *contexts in examples[mine, theirs, : sizes[mine, theirs]].tolist():
            contexts = [row for row in contexts if row != NONE]
            assert {(centre % 2, row % 2) for row in contexts} == {(mine, theirs)}
            found[centre] = sorted(found[centre] + contexts)
    assert found == {1: [2, 22], 2: [1, 3, 11, 23], 3: [1, 2, 12, 20], 4: [10, 20]}


@pytest.mark.parametrize("workers", [1, 2, 8])
def test_any_number_of_workers_is_repeatable_and_learns(tmp_path, monkeypatch, workers):
    monkeypatch.setattr(skipgram, "ROWS_PER_PART", 10)
    draw = random.Random(0)
    units = units_of([" ".join(f"t{n % 10}w{draw.randrange(20)}" for _ in range(10)) for n in range(2000)], tmp_path)
    recipe = Recipe(dimensions=16, epochs=3, sample=1.0)
    first, again = (train_skipgram(units, recipe, 0, workers)[0] for _ in range(2))
    assert np.array_equal(first, again)
    assert not np.array_equal(*(train_skipgram(units, replace(recipe, epochs=1), seed, 1)[0] for seed in (0, 1)))
    vectors = unit(first[len(units.marks) : units.tokens])
    topics = np.array([word[:2] for word in units.words])
    assert np.mean(topics[np.argsort(vectors @ vectors.T)[:, -2]] == topics) > 0.95
