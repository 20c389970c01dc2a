"""The whole build beside gensim's skip-gram alone, and a small build beside an earlier release's."""

import compileall
from statistics import median

from benchmarks.bench import SAMPLE, Race
from benchmarks.publishing import table_of
from benchmarks.skipgram import gensim_epoch_seconds

EPOCHS = 5
RUNS = 5


def table(bench):
    build, peer = bench.large, EPOCHS * gensim_epoch_seconds(bench)
    job, peak = f"The whole build, {bench.corpus.tokens / 1e6:,.0f} million tokens", f"{build.peak / 1e9:.1f} GB"
    races = [Race(job, "gensim's skip-gram alone", build.seconds, peer, f"Peak memory {peak}")]
    return table_of([*races, _small_race(bench)] if bench.given.released else races)


def _small_race(bench):
    source = bench.given.released / "src"
    compileall.compile_dir(source, quiet=2)

    def turn():
        return bench.build(SAMPLE, "ours").seconds, bench.build(SAMPLE, "theirs", PYTHONPATH=str(source)).seconds

    turn()  # compiles the kernels
    ours, theirs = map(median, zip(*(turn() for _ in range(RUNS)), strict=True))
    return Race("A build of the sample posts", "neolex 0.1.0", ours, theirs)
