"""The words that share a word's posts. Writers often use a full form and its clipping or nickname side by side."""

import numpy as np
from scipy.sparse import csr_array

from neolex.corpus.sampling import Uses
from neolex.corpus.store import Corpus
from neolex.meanings.targets import Targets

_TOO_COMMON = 1e-3  # of all tokens; such words are in everyone's company
_LEAST_LIFT = 1.0  # nats
_PRIOR = 0.01  # expected posts that are added to chance, so that one meeting with a rare word isn't overwhelming


def company(corpus: Corpus, uses: Uses, targets: Targets) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """For each sampled word, the targets that its posts hold unusually often, and the log of how much more often."""
    vocabulary, find = corpus.vocabulary, targets.index.get
    target_of = np.array([find(word.removesuffix("'s"), len(targets)) for word in vocabulary.words], np.int32)
    words, rows = np.unique(uses.words, return_inverse=True)
    rates = np.bincount(target_of, vocabulary.counts, len(targets) + 1) / max(corpus.tokens, 1)
    target_of[rates[target_of] > _TOO_COMMON] = len(targets)
    together, tokens = csr_array((len(words), len(rates)), dtype=np.float32), np.zeros(len(words))
    for shard, local in corpus.locate(uses.posts.tolist()):
        starts = np.array(shard.starts)
        cells = (np.ones(starts[-1], bool), target_of[shard.ids], starts)
        posts = csr_array(cells, (len(starts) - 1, len(rates)))[local]
        posts.sum_duplicates()
        here = np.flatnonzero((uses.posts >= shard.first_post) & (uses.posts < shard.first_post + len(starts) - 1))
        columns = local.searchsorted(uses.posts[here] - shard.first_post)
        holds = csr_array((np.ones(len(here), np.float32), (rows[here], columns)), (len(words), len(local)))
        together += holds @ posts
        tokens += holds @ np.diff(starts)[local]
    owners = np.repeat(np.arange(len(words)), np.diff(together.indptr))
    lifts = np.log(together.data / (tokens[owners] * rates[together.indices] + _PRIOR)).astype(np.float16)
    kept = (lifts > _LEAST_LIFT) & (together.indices < len(targets))
    ends = owners[kept].searchsorted(np.arange(1, len(words)))
    pairs = zip(np.split(together.indices[kept].astype(np.int32), ends), np.split(lifts[kept], ends), strict=True)
    return dict(zip(words.tolist(), pairs, strict=False))
