"""The stage that finds each word's senses, and each sense's count, citations and history."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

from neolex.corpus.posts import Posts
from neolex.corpus.store import Corpus
from neolex.detect.verdict import Verdict
from neolex.meanings.meaning import Meaning
from neolex.parallel.workers import current_pool, processes, spread
from neolex.pipeline.reuse import Reuse
from neolex.pipeline.sense_workers import CommunityWorker, Inferred, Settled, WordWorker
from neolex.posts.communities import community_key
from neolex.senses.communities import community_batches
from neolex.senses.grouping import FEWEST_POSTS
from neolex.senses.initialisms import FEWEST_POSTS as FEWEST_COMMUNITY_POSTS
from neolex.senses.initials import LONGEST
from neolex.senses.store import LocalMeaning, Senses
from neolex.senses.topics import Topics
from neolex.settings import Settings
from neolex.vectors.space import Space

_WORTH_PROCESSES = 10_000_000  # tokens
_USES_AT_ONCE = 1_000_000

LocalMeanings = dict[str, dict[int, Sequence[LocalMeaning]]]
"""By word, then by the community's number."""


def find_senses(
    corpus: Corpus,
    store: Posts,
    space: Space,
    meanings: Mapping[str, Sequence[Meaning]],
    verdicts: Mapping[str, Verdict],
    reuse: Reuse | None,
    settings: Settings,
    folder: Path,
) -> Senses:
    if settings.detection != "classifier":  # the paper's filter judges strings, and gives no chances to divide
        return Senses.write(folder, {}, {}, {})
    workers = settings.workers if corpus.tokens >= _WORTH_PROCESSES else 1
    # The matrices are small, and the result mustn't depend on the library's threads.
    with TemporaryDirectory(dir=folder) as scratch, processes(workers), threadpool_limits(1):
        topics = Topics.of(corpus.vocabulary, space)
        topics.save(Path(scratch))
        shared = folder.parent, Path(scratch), settings

        settled = reuse.settled(store) if reuse else Settled()
        local: LocalMeanings = defaultdict(dict, reuse.local_meanings(store, settled.communities) if reuse else {})
        community_topics = np.zeros((len(store.named.names) + 1, topics.table.shape[1]), np.float32)
        short = {word: (verdicts[word].category, meanings.get(word, ())) for word in verdicts if len(word) <= LONGEST}
        batches = community_batches(corpus, store, FEWEST_COMMUNITY_POSTS) if len(store.named.names) > 1 else ()
        for community in chain.from_iterable(spread(CommunityWorker(*shared, short, settled), batches, workers)):
            community_topics[community.number] = community.topic
            for word, found in community.initialisms.items():
                local[word][community.number] = found

        words = [word for word in verdicts if not reuse or reuse.may_have_senses(word)]
        inferred = {word: Inferred(verdicts[word], meanings.get(word, ()), local.get(word, {})) for word in words}
        found_split = spread(WordWorker(*shared, community_topics), _word_batches(corpus, inferred), workers)
        split = list(chain.from_iterable(found_split))
    keys = [community_key(name) for name in store.named.names]
    return Senses.write(
        folder,
        {word.text: word.senses for word in split},
        {word: {keys[number]: found[number] for number in sorted(found)} for word, found in local.items()},
        {word.text: word.listed_history for word in split if word.listed_history is not None},
    )


def _word_batches(corpus: Corpus, inferred: Mapping[str, Inferred]) -> Iterator[dict[int, Inferred]]:
    """Common and rare words are dealt out in turn, so that the batches take equally long."""
    vocabulary, pool = corpus.vocabulary, current_pool()
    ids = sorted(vocabulary.index[word] for word in inferred if vocabulary.count(word) >= 2 * FEWEST_POSTS)
    batches = max(int(vocabulary.counts[ids].sum()) // _USES_AT_ONCE + 1, pool.size if pool else 1)
    for first in range(min(batches, len(ids))):
        yield {number: inferred[vocabulary.words[number]] for number in ids[first::batches]}
