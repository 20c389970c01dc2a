"""What a build stores, on made-up posts whose words fall into plain classes."""

import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest

from neolex.clusters.bigrams import OTHER, SHAREABLE_COUNT, Bigrams
from neolex.clusters.build import cluster_vocabulary
from neolex.clusters.cluster import Cluster
from neolex.clusters.methods import cluster_words
from neolex.clusters.store import Clustering
from neolex.corpus.build import corpus_of
from neolex.corpus.phrases import find_phrases
from neolex.corpus.pieces import learn_pieces
from neolex.errors import InputError
from neolex.settings import Settings
from neolex.vectors.build import train_space

CLASSES = [
    ["we", "they", "you", "people", "folks", "friends"],
    ["ate", "cooked", "bought", "sold", "wanted", "found"],
    ["red", "green", "fresh", "cheap", "huge", "tiny"],
    ["apples", "pears", "plums", "beans", "carrots", "onions"],
    ["today", "yesterday", "twice", "again", "there", "outside"],
]
SETTINGS = Settings(workers=1, dimensions=16, phrases=False, pieces=False)


def posts(count, classes=CLASSES):
    chance = random.Random(0)
    return [" ".join(map(chance.choice, classes)) for _ in range(count)]


def stage(texts, folder, settings=SETTINGS, base=None):
    corpus = corpus_of(texts, folder / "corpus", settings)
    phrases, pieces = find_phrases(corpus, settings, folder / "p"), learn_pieces(corpus, settings, folder / "q")
    space = train_space(corpus, phrases, pieces, settings, folder / "vectors", base and base.space)
    clusters = cluster_vocabulary(corpus, space, settings, folder / "clusters", base and base.clusters)
    return SimpleNamespace(corpus=corpus, space=space, clusters=clusters)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return stage(posts(3000), tmp_path_factory.mktemp("stage"))


def test_every_word_is_in_one_cluster_with_its_cohesion(built):
    assert sorted(word for cluster in built.clusters for word in cluster.words) == sorted(built.space.words)
    cluster = max(built.clusters, key=lambda cluster: len(cluster.words))
    rows = built.space.rows(built.space.ids(cluster.words))
    assert cluster.cohesion == pytest.approx((rows @ rows.T)[np.triu_indices(len(rows), 1)].mean(), abs=2e-3)
    assert built.clusters.of(cluster.words[-1]) == cluster and built.clusters.of("zzq") is None
    assert built.clusters.positions.shape == (len(built.clusters), 2)


def test_bigram_counts_are_the_texts(built):
    tokens = [built.corpus.vocabulary.words[i] for i in built.corpus.shards[0].ids]
    bigrams = Bigrams.load(built.clusters.folder)
    stored = {(bigrams.words[a], bigrams.words[b]): n for (a, b), n in bigrams.counts.todok().items()}
    assert stored == Counter(pairwise(["</s>", *tokens]))


@pytest.mark.parametrize("wanted", [CLASSES, CLASSES[1:4:2]])
def test_brown_finds_the_classes_and_cuts_at_prefixes(built, wanted):
    words = [word for members in wanted for word in members]
    found = cluster_words(built.space, built.clusters, SETTINGS, [*words, "zzq"], "brown", len(wanted))
    assert sorted(sorted(cluster.words) for cluster in found) == sorted(map(sorted, wanted))
    assert found.missing == ("zzq",)
    assert not any(b.path.startswith(a.path) for a, b in pairwise(found))
    assert all(found.cut(2).of(word).path == found.of(word).path[0] for word in words)


def test_without_examples_no_post_can_be_chained_back(tmp_path):
    made = stage([*posts(300), "onions found outside people", "a secret"], tmp_path, replace(SETTINGS, examples=False))
    bigrams = Bigrams.load(made.clusters.folder)
    named = {(bigrams.words[a], bigrams.words[b]): n for (a, b), n in bigrams.counts.todok().items()}
    assert min(n for pair, n in named.items() if OTHER not in pair) >= SHAREABLE_COUNT
    assert ("onions", "found") not in named and "secret" not in bigrams.words
    assert bigrams.uses[bigrams.words.index("onions")] == made.corpus.vocabulary.count("onions")


def test_a_small_corpus_inherits_clusters_but_lists_only_its_own_words(built, tmp_path):
    small = stage(posts(40, [*CLASSES[:3], ["glorps", "apples"]]), tmp_path, base=built)
    assert all(set(old.words) <= set(small.clusters.of(old.words[0]).words) for old in built.clusters)
    assert small.clusters.of("glorps").id in small.clusters.used
    listed = {word for cluster in cluster_words(small.space, small.clusters, SETTINGS) for word in cluster.words}
    assert "glorps" in listed and "onions" not in listed


def test_words_that_only_foreign_posts_use_are_reported(tmp_path):
    spanish = [f"porque {word} cuando nosotros tenemos mucho trabajo pero ellos" for word in ("hoy", "ayer", "siempre")]
    made = stage([*posts(100), *spanish], tmp_path)
    for k in (None, 3):
        assert "porque" in cluster_words(made.space, made.clusters, SETTINGS, k=k).missing


def test_a_compact_copy_keeps_only_the_given_words(built, tmp_path):
    built.clusters.save_compact(tmp_path, {"apples", "we", "zzq"})
    compact = Clustering.load(tmp_path)
    assert sorted(compact.words) == ["apples", "we"] and len(compact.positions) == len(compact) <= 2
    with pytest.raises(InputError, match="no bigram counts"):
        cluster_words(built.space, compact, SETTINGS, method="brown")


@pytest.mark.parametrize("texts", [["!!!"], ["hello"], ["we move", "we chill"]])
@pytest.mark.parametrize("method", ["kmeans", "agglomerative", "brown"])
def test_tiny_corpora(texts, method, tmp_path):
    made = stage(texts, tmp_path)
    found = cluster_words(made.space, made.clusters, SETTINGS, method=method)
    assert sorted(word for cluster in found for word in cluster.words) == sorted(made.space.words)


def test_reading_clusters_imports_nothing_heavy(built):
    code = (
        "import sys; from neolex.clusters.store import Clustering; import neolex.clusters.judgments;"
        "Clustering.load(sys.argv[1]).of('we').as_dict(); print({'numba', 'scipy', 'pyarrow'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code, built.clusters.folder], text=True).strip() == "set()"


def test_labels():
    laughs = ("lol", "laugh", "laughing", "giggle", "lmao", "rofl", "lel", "teapot")
    assert Cluster(0, laughs, ("laugh", "laughing", "giggle", "teapot"), 0.5).label == "laugh, giggle"
    assert Cluster(0, ("jeb", "nader", "keir", "blathers"), ("blathers",), 0.5).label == "jeb, nader, keir"
