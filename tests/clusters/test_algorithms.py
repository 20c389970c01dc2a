"""Each fast algorithm against a slow, obvious twin or a peer."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from neolex.clusters import search
from neolex.clusters.agglomerative import LINKAGES, agglomerate
from neolex.clusters.brown import brown_classes, mutual_information
from neolex.clusters.geometry import squared_error
from neolex.clusters.kmeans import kmeans, largest_size
from neolex.clusters.layout import flat_map


def blobs(count, groups, spread=0.3, dimensions=16, seed=0):
    random = np.random.default_rng(seed)
    labels = np.arange(count) % groups
    points = random.normal(size=(groups, dimensions))[labels] + spread * random.normal(size=(count, dimensions))
    return (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32), labels


def test_exact_search_agrees_with_sorting_all_distances():
    points = np.random.default_rng(0).normal(size=(300, 8)).astype(np.float32)
    distances = np.linalg.norm(points[:40, None] - points, axis=2)
    assert np.array_equal(search.nearest(points[:40], points, 5, 0, 2), distances.argsort(axis=1)[:, :5])


def test_search_through_cells_finds_most_true_neighbours():
    points, _ = blobs(search.EXACT_ROWS + 1000, 300, spread=0.6)
    truth = (-points[:200] @ points.T).argsort(axis=1)[:, :5]
    found = search.nearest(points[:200], points, 5, 0, 2)
    assert np.mean([np.isin(a, b).mean() for a, b in zip(truth, found, strict=True)]) > 0.9


def test_kmeans_finds_planted_groups():
    points, planted = blobs(600, 40, spread=0.15)
    assert adjusted_rand_score(planted, kmeans(points, 40)) == 1


@pytest.mark.parametrize("k", [5, 150])
def test_kmeans_objective_is_as_low_as_lloyds(k):
    points, _ = blobs(1500, 60, spread=0.8, dimensions=32)
    peer = KMeans(k, n_init=1, random_state=0).fit(points)
    assert squared_error(points, peer.labels_) == pytest.approx(peer.inertia_, rel=1e-3)
    assert squared_error(points, kmeans(points, k)) < 1.02 * peer.inertia_


def test_kmeans_is_the_same_with_any_number_of_workers():
    points, _ = blobs(search.EXACT_ROWS + 500, 300, spread=0.6)
    assert np.array_equal(kmeans(points, 800, workers=1), kmeans(points, 800, workers=3))


def test_a_heap_of_equal_vectors_makes_no_huge_cluster():
    points, _ = blobs(2000, 2000)
    points[:1000] = points[0]
    assert np.bincount(kmeans(points, 200)).max() <= largest_size(2000, 200) == 120


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 60), st.integers(1, 60), st.floats(0, 1), st.sampled_from(["kmeans", *LINKAGES]))
def test_there_are_exactly_k_clusters_however_many_vectors_are_equal(count, distinct, share, method):
    points, k = blobs(count, distinct, spread=0)[0], max(1, round(share * count))
    labels = kmeans(points, k) if method == "kmeans" else agglomerate(points, method).cut(k)
    assert len(labels) == count and set(labels) == set(range(k))


@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_tree_is_scipys(linkage):
    points, _ = blobs(700, 30, spread=0.7)
    points[:10] = points[10]
    peer = hierarchy.linkage(points, linkage, "euclidean" if linkage == "ward" else "cosine")
    tree = agglomerate(points, linkage, workers=2)
    assert tree.heights == pytest.approx(peer[:, 2], abs=1e-4)
    for k in (2, 30, 400):
        assert adjusted_rand_score(tree.cut(k), hierarchy.fcluster(peer, k, "maxclust")) == 1


def greedy_brown(counts, k):
    """Try every pair at every step. The words that are still to come are the last class."""
    labels = np.full(counts.shape[0], counts.shape[0])
    for word in np.argsort(-counts.sum(axis=1), kind="stable"):
        labels[word] = word
        classes = np.unique(labels[labels < len(labels)])
        if len(classes) > k:
            merged = (np.where(labels == a, b, labels) for a, b in combinations(classes, 2))
            labels = max(merged, key=lambda tried: mutual_information(counts, tried))
    return labels


@pytest.mark.parametrize(("seed", "scale"), [(0, 30), (1, 30), (2, 10_000_000)])
def test_brown_makes_the_merges_that_trying_every_pair_does(seed, scale):
    random = np.random.default_rng(seed)
    counts = sparse.csr_array(random.integers(1, scale, (24, 24)) * (random.random((24, 24)) < 0.4))
    labels, tree = brown_classes(counts, np.arange(24), 5)
    assert adjusted_rand_score(labels, greedy_brown(counts, 5)) == 1
    information = [mutual_information(counts, tree.cut(k)[labels]) for k in range(5, 0, -1)]
    assert tree.heights == pytest.approx(-np.diff(information), abs=1e-9)


def test_the_map_keeps_groups_together():
    points, planted = blobs(300, 10)
    places = flat_map(points, 0, 1)
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
    assert places.min() == 0 and places.max() == 1
    assert np.mean(planted[nearest] == planted) > 0.9
