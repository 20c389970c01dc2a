"""A build on a Dask cluster of two workers, beside one on a cluster of one. Each worker is a process of one thread."""

import distributed

import neolex
from benchmarks.publishing import duration, markdown
from benchmarks.updating import write_posts

SHARDS = 3  # of about two million tokens each


def table(bench):
    posts = bench.scratch / "part.jsonl"
    write_posts(bench.corpus, bench.corpus.shards[-SHARDS:], posts)
    one, two = (_seconds(bench, posts, workers) for workers in (1, 2))
    rows = ([name, duration(one[name]), duration(two[name]), f"{one[name] / two[name]:.1f}"] for name in one)
    return markdown(["", "One worker:", "Two workers:", "Times as fast:"], rows)


def _seconds(bench, posts, workers):
    options = {"threads_per_worker": 1, "memory_limit": None, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=workers, **options) as cluster:
        build = bench.build(posts, f"on-{workers}", "--scheduler", cluster.scheduler_address)
    manifest = neolex.load(build.model).manifest
    whole = {f"The whole build, {manifest.tokens / 1e6:.0f} million tokens": build.seconds}
    return whole | {f"of which {stage}": manifest.seconds[stage] for stage in ("corpus", "meanings", "senses")}
