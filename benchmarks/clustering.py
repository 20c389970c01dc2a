"""Our three clustering algorithms beside faiss, scikit-learn and percyliang/brown-cluster, and their peak memory.

python benchmarks/clustering.py kmeans agglomerative memory --vectors VECTORS_FOLDER
python benchmarks/clustering.py brown --corpus CORPUS_FOLDER --wcluster BINARY

The folders are parts of a model; `neolex build --keep-corpus` keeps the second. Peers run with their default settings
and the same number of threads. Compiling is left out.
"""

import argparse
import os
import resource
import subprocess
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from neolex.clusters.agglomerative import agglomerate
from neolex.clusters.brown import brown_classes, mutual_information
from neolex.clusters.geometry import squared_error
from neolex.clusters.kmeans import kmeans
from neolex.clusters.methods import cluster_vectors
from neolex.clusters.paths import read_paths
from neolex.corpus.store import Corpus
from neolex.vectors.rows import unit
from neolex.vectors.space import Space

BROWN_CLASSES = 200
BROWN_MIN_COUNT = 3
NOISE = 0.05  # in each dimension of a repeated vector; it leaves a cosine of about 0.87 to the original


def timed(function, *arguments):
    """Seconds, CPU seconds (a child process's too), and the result."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    result = function(*arguments)
    return time.perf_counter() - wall, sum(os.times()[:4]) - cpu, result


def report(title, measure, quality, runs):
    """`runs` are by name, ours first."""
    print(
        f"\n| {title} | Seconds | CPU seconds | Times ours | CPU, times ours | {measure} |\n|---|--:|--:|--:|--:|--:|"
    )
    ours = next(iter(runs.values()))
    for name, (wall, cpu, labels) in runs.items():
        ratios = f"{wall / ours[0]:.1f} | {cpu / ours[1]:.1f}"
        print(f"| {name} | {wall:.1f} | {cpu:.1f} | {ratios} | {quality(labels)} |", flush=True)


def some_vectors(folder, count):
    """The model's words, phrases and pieces; if those are too few, noisy repeats of them."""
    space = Space.load(folder)
    real = unit(np.concatenate([space.stored[:count], space.piece_rows])[:count])
    vectors = real.take(np.arange(count), axis=0, mode="wrap")
    random = np.random.default_rng(0)
    for part in np.array_split(vectors[len(real) :], 20):
        part[:] = unit(part + NOISE * random.standard_normal(part.shape, np.float32))
    return vectors, f"{count:,} vectors" + (f" ({count - len(real):,} noisy repeats)" if count > len(real) else "")


def compare_kmeans(given):
    import faiss

    vectors, name = some_vectors(given.vectors, round(150_000 * given.scale))
    k = len(vectors) // 10

    def by_faiss(kind):
        peer = kind(vectors.shape[1], k, min_points_per_centroid=1)
        peer.train(vectors)
        return peer.assign(vectors)[1]

    kmeans(vectors[:100], 10)
    runs = {"neolex": timed(kmeans, vectors, k, 0, given.workers)}
    with threadpool_limits(given.workers):
        for kind in given.faiss:
            runs[f"faiss {faiss.__version__} {kind}"] = timed(by_faiss, getattr(faiss, kind))
    report(f"k-means: {name}, k = {k:,}", "Squared error", lambda found: f"{squared_error(vectors, found):,.0f}", runs)


def compare_agglomerative(given):
    from sklearn.cluster import AgglomerativeClustering
    from sklearn.metrics import adjusted_rand_score

    vectors, name = some_vectors(given.vectors, round(20_000 * given.scale))
    k = len(vectors) // 10
    runs = {"neolex": timed(lambda: agglomerate(vectors, "average", given.workers).cut(k))}
    with threadpool_limits(given.workers):
        peer = AgglomerativeClustering(k, metric="cosine", linkage="average")
        runs["scikit-learn"] = timed(peer.fit_predict, vectors)
    title, measure = f"Average linkage: {name}, k = {k:,}", "Adjusted Rand index with scikit-learn"
    report(title, measure, lambda found: f"{adjusted_rand_score(peer.labels_, found):.4f}", runs)


def bigrams_of(text):
    tokens = text.read_text().split()
    index = {word: row for row, (word, _) in enumerate(Counter(tokens).most_common())}
    ids = np.fromiter(map(index.__getitem__, tokens), np.int32)
    return index, sparse.csr_array((np.ones(len(ids) - 1, np.int64), (ids[:-1], ids[1:])), (len(index),) * 2)


def compare_brown(given):
    """Both read the same text file, in which each word is its number and all rare words are one."""
    ids = Corpus.load(given.corpus).shards[0].ids
    ids = ids[: round(len(ids) * given.scale)]
    ids = np.where(np.bincount(ids)[ids] >= BROWN_MIN_COUNT, ids, -1)
    with TemporaryDirectory() as scratch:
        text = Path(scratch) / "text"
        text.write_text(" ".join(map(str, ids.tolist())) + "\n")
        index, counts = bigrams_of(text)

        def ours():
            counts = bigrams_of(text)[1]
            return brown_classes(counts, np.arange(counts.shape[0]), BROWN_CLASSES)[0]

        def theirs():
            options = {"text": text, "c": BROWN_CLASSES, "threads": given.workers, "output_dir": "out", "ncollocs": 1}
            command = [str(part) for name, value in options.items() for part in (f"--{name}", value)]
            subprocess.run([given.wcluster.resolve(), *command], cwd=scratch, check=True, capture_output=True)
            paths = {leaf.word: leaf.path for leaf in read_paths(Path(scratch) / "out" / "paths")}
            return np.unique([paths[word] for word in index], return_inverse=True)[1]

        brown_classes(counts, np.arange(10), 2)
        runs = {"neolex": timed(ours), "percyliang/brown-cluster": timed(theirs)}
    title = f"Brown: {len(ids):,} tokens, {len(index):,} words, {BROWN_CLASSES} classes"
    report(title, "Mutual information, bits", lambda found: f"{mutual_information(counts, found):.4f}", runs)


def whole_run(folder, count, method):
    """Everything that `neolex cluster --vectors` does after reading the file."""
    vectors, name = some_vectors(folder, count)
    wall, cpu, found = timed(cluster_vectors, list(map(str, range(count))), vectors, None, method)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9  # Linux counts kibibytes
    return f"| {method}: {name}, k = {len(found):,} | {wall:.0f} | {cpu:.0f} | {peak:.2f} |"


def measure_memory(given):
    print("\n| In one piece | Seconds | CPU seconds | Peak memory of the process, GB |\n|---|--:|--:|--:|")
    for method, count in (("kmeans", 550_000), ("agglomerative", 100_000)):
        # A child of the fork server, since one started from here would inherit this process's peak.
        with ProcessPoolExecutor(1, get_context("forkserver")) as fresh:
            print(fresh.submit(whole_run, given.vectors, round(count * given.scale), method).result(), flush=True)


def main():
    parts = {
        "memory": measure_memory,
        "kmeans": compare_kmeans,
        "agglomerative": compare_agglomerative,
        "brown": compare_brown,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--vectors", type=Path)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--wcluster", type=Path, help="the binary of percyliang/brown-cluster, built elsewhere")
    parser.add_argument("--faiss", nargs="+", choices=("Kmeans", "SuperKmeans"), default=["Kmeans"])
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--scale", type=float, default=1.0, help="shrink every input, for a quick look")
    given = parser.parse_args()
    for part in given.parts:
        for needed in ("corpus", "wcluster") if part == "brown" else ("vectors",):
            if getattr(given, needed) is None:
                parser.error(f"{part} needs --{needed}")
    for part in given.parts:
        parts[part](given)


if __name__ == "__main__":
    main()
