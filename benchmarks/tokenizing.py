"""Tokenizing a corpus beside NLTK."""

import time

import numpy as np
import pyarrow as pa
from nltk import TweetTokenizer

from benchmarks.bench import Race, in_new_process, timed
from benchmarks.publishing import table_of
from neolex.corpus.tokenizing import tokenize_posts

NLTK_STRIDE = 20  # it is given one post in this many


def table(bench):
    seconds = in_new_process(_measure, bench.corpus.shards)  # as in a build, where a worker does this and no more
    return table_of([Race("Tokenizing, per million tokens", "NLTK's TweetTokenizer", *seconds)])


def _measure(shards):
    """Each side's CPU seconds for a million of its own tokens. They take turns, shard by shard."""
    peer, seconds, tokens = TweetTokenizer().tokenize, np.zeros(2), np.zeros(2)
    tokenize_posts(pa.array(["This loads the kernels."]))
    peer("This compiles the patterns.")
    for shard in shards:
        texts = pa.concat_arrays([shard.texts()])  # a copy in memory
        ours, found = timed(tokenize_posts, texts, clock=time.process_time)
        theirs, count = timed(sum, map(len, map(peer, texts[::NLTK_STRIDE].to_pylist())), clock=time.process_time)
        seconds += ours, theirs
        tokens += np.count_nonzero(found.ids), count
    return (1e6 * seconds / tokens).tolist()
