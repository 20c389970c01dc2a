"""The first pass: batches of posts become shards of token ids, and the vocabulary is counted."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from neolex.corpus.counting import Counter
from neolex.corpus.intake import Earlier, admit
from neolex.corpus.posts import NONE, POSTS, Posts
from neolex.corpus.reading import read_anywhere
from neolex.corpus.store import Corpus, Shard
from neolex.corpus.tokenizing import TokenizedShard, tokenize_shard
from neolex.corpus.vocabulary import END
from neolex.errors import ModelError
from neolex.parallel.workers import has_cluster, processes, spread
from neolex.posts.communities import community_key
from neolex.posts.report import ReadReport
from neolex.settings import Settings
from neolex.storage.migrations import Archive

SHARD_BYTES = 10_000_000  # about two million tokens
_SHARDS_AT_HOME = 3  # tokenizing this many takes about as long as starting a process


def corpus_of(
    source: object,
    folder: Path,
    settings: Settings | None = None,
    report: ReadReport | None = None,
    earlier: Earlier | None = None,
) -> Corpus:
    """A corpus from anything that `neolex.build` reads, after the posts of an earlier model if those are given."""
    settings, report = settings or Settings(), report or ReadReport()
    builder = _Builder(Path(folder))
    with processes(settings.workers), read_anywhere(source, settings, report, builder.folder) as batches:
        builder.add(admit(batches, earlier, report, builder.folder, settings.private), settings.workers)
    return builder.finish()


def earlier_posts(parts: Path) -> Earlier | None:
    """All the posts of the model whose parts are here, or None if it doesn't hold them."""
    return Posts(parts / POSTS) if (parts / POSTS).is_dir() else Archive.open(parts)


def stored_corpus(parts: Path, folder: Path, settings: Settings | None = None) -> Corpus:
    """The corpus of a model's posts, with their numbers, made again in `folder`. `parts` is `model.folder`."""
    if (earlier := earlier_posts(parts)) is None:
        raise ModelError(f"{parts.parent}: this model doesn't hold its posts; build it without --no-examples")
    builder, workers = _Builder(Path(folder)), (settings or Settings()).workers
    with processes(workers):
        builder.add(admit([], earlier, ReadReport(), builder.folder), workers)
    return builder.finish()


class _Builder:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.counter = folder, Counter()
        self.shards: list[Shard] = []
        self.communities: dict[str, tuple[int, str]] = {}  # by key: the number, and the name as first spelt
        self.posts = 0

    def add(self, batches: Iterable[pa.RecordBatch], workers: int) -> None:
        for number, tokens in enumerate(_tokenized(map(self._save, _merged(batches)), workers)):
            self.counter.add(self.shards[number], tokens)

    def _save(self, batch: pa.RecordBatch) -> Shard:
        shard = Shard(self.folder / f"{len(self.shards):05}", self.posts)
        named = batch["community"].dictionary_encode()
        numbers = [
            self.communities.setdefault(community_key(name), (len(self.communities), name))[0]
            for name in named.dictionary.to_pylist()
        ]
        shard.save_posts(batch.drop_columns("community"))
        shard.save(
            days=batch["day"].to_numpy(),
            communities=np.array([*numbers, NONE], np.int32)[named.indices.fill_null(NONE).to_numpy()],
        )
        self.shards.append(shard)
        self.posts += len(batch)
        return shard

    def finish(self) -> Corpus:
        counter = self.counter
        vocabulary, whole, new_ids = counter.vocabularies()
        for shard in self.shards:
            shard.save(ids=new_ids.take(shard.ids), whole_ids=new_ids.take(shard.whole.ids))
        vocabulary.save(self.folder / "vocabulary")
        whole.save(self.folder / "vocabulary", vocabulary)
        summary = {
            "communities": [name for _, name in self.communities.values()],
            "first_posts": [shard.first_post for shard in self.shards],
            "posts": self.posts,
            "tokens": int(vocabulary.counts[END + 1 :].sum()),
            "repeated_tokens": counter.repeated_tokens,
            "foreign_posts": counter.foreign_posts,
        }
        (self.folder / "corpus.json").write_text(json.dumps(summary))
        return Corpus.load(self.folder)


def _merged(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    waiting, size = [], 0
    for batch in batches:
        waiting.append(batch)
        size += batch["text"].nbytes
        if size >= 0.75 * SHARD_BYTES:
            yield pa.concat_batches(waiting)
            waiting, size = [], 0
    if sum(map(len, waiting)):
        yield pa.concat_batches(waiting)


def _tokenized(shards: Iterator[Shard], workers: int) -> Iterator[TokenizedShard]:
    """A small corpus starts no process, and a large one's processes find the kernels compiled."""
    at_home = islice(shards, 0 if has_cluster() else _SHARDS_AT_HOME)
    return chain(map(tokenize_shard, at_home), spread(tokenize_shard, shards, workers))
