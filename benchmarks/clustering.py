"""Our three clustering algorithms beside faiss, scikit-learn and percyliang/brown-cluster, and their peak memory.

Peers run with their default settings and the same number of threads.
"""

import resource
import subprocess
from collections import Counter

import faiss
import numpy as np
from scipy import sparse
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

import neolex
from benchmarks.bench import Race, in_new_process, timed
from benchmarks.publishing import duration, markdown, table_of
from neolex.clusters.agglomerative import agglomerate
from neolex.clusters.brown import brown_classes, mutual_information
from neolex.clusters.geometry import squared_error
from neolex.clusters.kmeans import kmeans
from neolex.clusters.methods import cluster_vectors
from neolex.clusters.paths import read_paths
from neolex.vectors.rows import unit

BROWN_CLASSES = 200
BROWN_MIN_COUNT = 3
NOISE = 0.05  # in each dimension of a repeated vector; it leaves a cosine of about 0.87 to the original


def table(bench):
    model = bench.large.model
    races = [_kmeans(model, bench.workers), _average_linkage(model, bench.workers)]
    races += [_brown(bench)] if bench.given.wcluster else []
    rows = [in_new_process(_whole_run, model, *size) for size in (("kmeans", 550_000), ("agglomerative", 100_000))]
    return f"{table_of(races)}\n\n{markdown(['Method', 'Vectors:', 'Clusters:', 'Time:', 'Peak memory:'], rows)}"


def _vectors(model, count):
    """The model's words, phrases and pieces; if those are too few, noisy repeats of them."""
    space = neolex.load(model).space
    real = unit(np.concatenate([space.stored[:count], space.piece_rows])[:count])
    vectors = real.take(np.arange(count), axis=0, mode="wrap")
    random = np.random.default_rng(0)
    for part in np.array_split(vectors[len(real) :], 20):
        part[:] = unit(part + NOISE * random.standard_normal(part.shape, np.float32))
    return vectors


def _kmeans(model, workers, count=150_000):
    vectors, k = _vectors(model, count), count // 10

    def by_faiss():
        peer = faiss.Kmeans(vectors.shape[1], k, min_points_per_centroid=1)
        peer.train(vectors)
        return peer.assign(vectors)[1]

    kmeans(vectors[:100], 10)  # loads the kernels
    ours, labels = timed(kmeans, vectors, k, 0, workers)
    with threadpool_limits(workers):
        theirs, its_labels = timed(by_faiss)
    errors = f"Squared error {squared_error(vectors, labels):,.0f} and {squared_error(vectors, its_labels):,.0f}"
    return Race(f"k-means, {count:,} vectors, k = {k:,}", "faiss", ours, theirs, errors)


def _average_linkage(model, workers, count=20_000):
    vectors, k = _vectors(model, count), count // 10
    agglomerate(vectors[:100], "average", workers)
    ours, labels = timed(lambda: agglomerate(vectors, "average", workers).cut(k))
    with threadpool_limits(workers):
        theirs, its_labels = timed(AgglomerativeClustering(k, metric="cosine", linkage="average").fit_predict, vectors)
    agreement = f"Adjusted Rand index between them {adjusted_rand_score(its_labels, labels):.4f}"
    return Race(f"Average linkage, {count:,} vectors", "scikit-learn", ours, theirs, agreement)


def _bigrams(text):
    tokens = text.read_text().split()
    index = {word: row for row, (word, _) in enumerate(Counter(tokens).most_common())}
    ids = np.fromiter(map(index.__getitem__, tokens), np.int32)
    return index, sparse.csr_array((np.ones(len(ids) - 1, np.int64), (ids[:-1], ids[1:])), (len(index),) * 2)


def _brown(bench):
    """Both read the same text file, in which each word is its number and all rare words are one."""
    ids, text, out = bench.corpus.shards[0].ids, bench.scratch / "brown.txt", bench.scratch / "brown"
    text.write_text(" ".join(map(str, np.where(np.bincount(ids)[ids] >= BROWN_MIN_COUNT, ids, -1).tolist())) + "\n")
    index, counts = _bigrams(text)
    brown_classes(counts, np.arange(10), 2)
    ours, (labels, *_) = timed(lambda: brown_classes(_bigrams(text)[1], np.arange(len(index)), BROWN_CLASSES))

    options = {"text": text, "c": BROWN_CLASSES, "threads": bench.workers, "output_dir": out, "ncollocs": 1}
    command = [bench.given.wcluster, *(str(part) for name, value in options.items() for part in (f"--{name}", value))]
    theirs, _ = timed(subprocess.run, command, cwd=bench.scratch, check=True, capture_output=True)
    paths = {leaf.word: leaf.path for leaf in read_paths(out / "paths")}
    its_labels = np.unique([paths[word] for word in index], return_inverse=True)[1]
    bits = " and ".join(f"{mutual_information(counts, found):.4f}" for found in (labels, its_labels))
    job = f"Brown clustering, {len(ids) / 1e6:.1f} million tokens, {BROWN_CLASSES} classes"
    return Race(job, "percyliang/brown-cluster", ours, theirs, f"Mutual information {bits} bits")


def _whole_run(model, method, count):
    """Everything that `neolex cluster --vectors` does after reading the file."""
    seconds, found = timed(cluster_vectors, list(map(str, range(count))), _vectors(model, count), None, method)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024  # Linux counts kibibytes
    return method, f"{count:,}", f"{len(found):,}", duration(seconds), f"{peak / 1e9:.1f} GB"
