"""The whole build beside gensim's skip-gram alone."""

from benchmarks.bench import Race
from benchmarks.publishing import table_of
from benchmarks.skipgram import gensim_epoch_seconds

EPOCHS = 5


def table(bench):
    build, peer = bench.large, EPOCHS * gensim_epoch_seconds(bench)
    job, peak = f"The whole build, {bench.corpus.tokens / 1e6:,.0f} million tokens", f"{build.peak / 1e9:.1f} GB"
    return table_of([Race(job, "gensim's skip-gram alone", build.seconds, peer, f"Peak memory {peak}")])
