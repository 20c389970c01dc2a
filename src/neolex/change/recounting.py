"""The true counts. Trends are judged with repeated text counted once, but every count that is shown has all of it."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

from neolex.change.cells import Cells
from neolex.change.history import History
from neolex.change.records import COUNT, NONE, Tally, by_period
from neolex.change.tally import tally
from neolex.change.terms import Terms
from neolex.corpus.query import POSSESSIVE
from neolex.corpus.store import Corpus


def recounted(history: History, corpus: Corpus, cells: Cells, scratch: Path, workers: int) -> History:
    """The history with the uses, posts, first uses and communities that a search would find."""
    terms, usages = history.terms.copy(), history.usages.copy()
    usage_terms = usages["term"].astype(np.int64)

    def recount(block: Tally) -> np.ndarray:
        """Corrects the block's rows of `terms` and `usages`, and returns its COUNT records."""
        size = len(block.total_uses)
        own = terms[block.first_term : block.first_term + size]
        own["uses"], own["posts"] = block.total_uses, block.total_posts
        own["first_day"], own["first_community"] = block.first_days, block.first_communities
        own["communities"] = np.bincount(block.local_terms, minlength=size)

        local = usages[slice(*usage_terms.searchsorted([block.first_term, block.first_term + size]))]
        wanted = (local["term"].astype(np.int64) - block.first_term) << 32 | local["community"]
        local["posts"] = block.local_posts.take(
            (block.local_terms << 32 | block.local_communities).searchsorted(wanted), mode="clip"
        )

        numbers = block.first_term + np.arange(size)
        damped = by_period(history.terms, history.counts, numbers, len(cells.calendar))["damped"]
        used = term, period = np.nonzero(block.uses > 0)
        own["last_count"] = np.bincount(term, minlength=size)
        columns = [period, np.minimum(block.communities[used], 0xFFFF), block.uses[used], damped[used]]
        return np.rec.fromarrays(columns, COUNT)

    wholes = [shard.whole for shard in corpus.shards]
    counts = np.concatenate(list(tally(wholes, cells, _as_searched(history.runs, corpus), recount, scratch, workers)))
    terms["last_count"] = terms["last_count"].cumsum()
    return replace(history, terms=terms, counts=np.asarray(counts), usages=usages)


def _as_searched(runs: np.ndarray, corpus: Corpus) -> Terms:
    """A phrase is also found with its last word in the possessive."""
    words, index = corpus.whole.words, corpus.vocabulary.index
    possessives = np.full(len(words), NONE, np.int32)
    for number, word in enumerate(words):
        if word.endswith(POSSESSIVE) and (base := index.get(word.removesuffix(POSSESSIVE))) is not None:
            possessives[base] = number
    last = np.count_nonzero(runs != NONE, axis=1) - 1
    phrases = np.flatnonzero((last > 0) & (possessives[runs[np.arange(len(runs)), last]] != NONE))
    others, ends = runs[phrases], (np.arange(len(phrases)), last[phrases])
    others[ends] = possessives[others[ends]]
    return Terms(np.concatenate([runs, others]), len(words), np.append(np.arange(len(runs)), phrases))
