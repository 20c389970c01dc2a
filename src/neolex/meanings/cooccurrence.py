"""The words that share a word's posts. Writers often use a full form and its clipping or nickname side by side."""

from array import array

import numpy as np
from scipy.sparse import csr_array

from neolex.corpus.sampling import Uses
from neolex.corpus.store import Corpus
from neolex.meanings.targets import Targets

_TOO_COMMON = 1e-3  # of all tokens; such words share posts with everything
_LEAST_LIFT = 1.0  # nats
_PRIOR = 0.01  # expected posts that are added to chance, so that one meeting with a rare word isn't overwhelming


class Cooccurrence:
    """Holds the distinct targets of each sampled post."""

    def __init__(self, corpus: Corpus, uses: Uses, targets: Targets) -> None:
        vocabulary, find, nothing = corpus.vocabulary, targets.index.get, len(targets)
        target_of = np.array([find(word.removesuffix("'s"), nothing) for word in vocabulary.words], np.int32)
        self._rates = np.bincount(target_of, vocabulary.counts, nothing + 1) / max(corpus.tokens, 1)
        target_of[self._rates[target_of] > _TOO_COMMON] = nothing
        held, sizes, lengths = array("i"), [np.zeros(1, np.int64)], [np.zeros(0, np.int64)]
        for shard, local in corpus.locate(uses.posts):
            starts, found = np.array(shard.starts), target_of[shard.ids]
            posts = csr_array((found != nothing, found, starts), (len(starts) - 1, nothing + 1))[local]
            posts.eliminate_zeros()
            posts.sum_duplicates()
            held.frombytes(posts.indices.astype(np.int32).tobytes())
            sizes.append(np.diff(posts.indptr))
            lengths.append(np.diff(starts)[local])
        self._targets, self._bounds = np.frombuffer(held, np.int32), np.concatenate(sizes).cumsum()
        self._lengths = np.concatenate(lengths)
        self._uses, self._posts = uses, np.unique(uses.posts, return_inverse=True)[1]

    def of(self, word: int) -> tuple[np.ndarray, np.ndarray] | None:
        """The targets that the word's posts hold unusually often, and the log of how much more often."""
        posts = self._posts[self._uses.of(word)]
        if not len(posts):
            return None
        spans = map(slice, self._bounds[posts].tolist(), self._bounds[posts + 1].tolist())
        targets, together = np.unique(np.concatenate([self._targets[span] for span in spans]), return_counts=True)
        lifts = np.log(together / (self._lengths[posts].sum() * self._rates[targets] + _PRIOR)).astype(np.float16)
        return targets[lifts > _LEAST_LIFT], lifts[lifts > _LEAST_LIFT]
