"""The Python interface, in a new process for each model."""

import statistics
from tempfile import TemporaryDirectory

import neolex
from benchmarks.bench import LINE, SAMPLE, in_new_process, texts_of, timed
from benchmarks.publishing import small_and_large

BUILT_POSTS = 10_000
CALLS = 200  # with different words or posts; the mean counts


def table(bench):
    given = bench.given
    small = in_new_process(_measure, bench.small.model, SAMPLE, given.pairs, bench.scratch)
    large = in_new_process(_measure, bench.large.model, given.fresh[0], given.pairs, bench.scratch)
    return small_and_large("Call", small, large)


def _measure(path, posts, pairs, scratch):
    def mean(function, items):
        return statistics.mean(timed(function, item)[0] for item in items[:CALLS])

    texts, seconds = texts_of(posts), {}
    seconds["`load`"], model = timed(neolex.load, path)
    seconds["`words`"], entries = timed(model.words)
    words = [entry.word for entry in entries]
    seconds["`explain`, with examples, related words and trend"] = mean(lambda w: model.explain(w).row(), words)
    seconds["`explain`, the first unseen word"], _ = timed(model.explain, "glorpcation")
    seconds["`explain`, a later one"] = mean(model.explain, [f"{word}zorp" for word in words])
    seconds["`normalize`, the first post"], _ = timed(model.normalize, LINE)
    seconds["`normalize`, a later one"] = mean(model.normalize, texts)
    seconds["`normalize_many`"], _ = timed(list, model.normalize_many(texts[CALLS:]))
    seconds["`cluster`, the lexicon's words"], _ = timed(model.cluster, words)
    seconds["`trends`"], _ = timed(model.trends)
    with TemporaryDirectory(dir=scratch) as out:
        seconds["`tune`"], tuned = timed(model.tune, pairs, f"{out}/tuned")
        seconds["`normalize`, tuned"] = mean(tuned.normalize, texts)
        job = f"`build`, from up to {BUILT_POSTS:,} of those posts as strings"
        seconds[job], _ = timed(neolex.build, texts[:BUILT_POSTS], f"{out}/built")
    return seconds
