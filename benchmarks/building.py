"""The whole build beside gensim's skip-gram alone, and tokenizing beside NLTK."""

import time

import numpy as np
from nltk import TweetTokenizer

from benchmarks.bench import Race, timed
from benchmarks.skipgram import gensim_epoch_seconds
from neolex.corpus.tokenizing import tokenize_posts

EPOCHS = 5
NLTK_STRIDE = 20  # it is given one post in this many


def races(bench):
    build, peer = bench.large, EPOCHS * gensim_epoch_seconds(bench)
    job = f"The whole build, {bench.corpus.tokens / 1e6:,.0f} million tokens"
    yield Race(job, "gensim's skip-gram alone", build.seconds, peer, 3, f"Peak memory {build.peak / 1e9:.1f} GB")
    yield Race("Tokenizing, per million tokens", "NLTK's TweetTokenizer", *_tokenizing(bench.corpus), 15)


def _tokenizing(corpus):
    """Each side's CPU seconds for a million of its own tokens. They take turns, shard by shard."""
    peer, seconds, tokens = TweetTokenizer().tokenize, np.zeros(2), np.zeros(2)
    for shard in corpus.shards:
        texts = shard.texts()
        ours, found = timed(tokenize_posts, texts, clock=time.process_time)
        theirs, count = timed(sum, map(len, map(peer, texts[::NLTK_STRIDE].to_pylist())), clock=time.process_time)
        seconds += ours, theirs
        tokens += np.count_nonzero(found.ids), count
    return (1e6 * seconds / tokens).tolist()
