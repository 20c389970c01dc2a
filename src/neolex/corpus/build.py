"""The first pass: batches of posts become shards of token ids, and the vocabulary is counted."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from neolex.corpus.archive import Archive, save_numbering
from neolex.corpus.counting import Counter
from neolex.corpus.overlap import digests, unseen
from neolex.corpus.reading import read_anywhere
from neolex.corpus.store import NO_DATE, Corpus, Shard
from neolex.corpus.tokenizing import Tokenized, tokenize_shard
from neolex.corpus.vocabulary import END
from neolex.parallel.workers import has_cluster, processes, spread
from neolex.posts.read import ReadReport
from neolex.settings import Settings

SHARD_BYTES = 10_000_000  # about two million tokens
_SHARDS_AT_HOME = 3  # tokenizing this many takes about as long as starting a process


def corpus_of(
    source: object,
    folder: Path,
    settings: Settings | None = None,
    report: ReadReport | None = None,
    earlier: Archive | None = None,
) -> Corpus:
    """A corpus from anything that `neolex.build` reads, after the posts of an earlier one if that is given."""
    settings, report = settings or Settings(), report or ReadReport()
    builder = _Builder(Path(folder))
    with processes(settings.workers), read_anywhere(source, settings, report, builder.folder) as batches:
        if earlier:
            batches = unseen(batches, builder.restore(earlier), report)
        builder.add(batches, settings.workers)
    return builder.finish()


class _Builder:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.counter = folder, Counter()
        self.shards: list[Shard] = []
        self.communities: dict[str, int] = {}
        self.posts = self.hidden_posts = self.textless_posts = 0

    def restore(self, earlier: Archive) -> np.ndarray:
        """Go on from where an earlier corpus ended. Returns its posts' digests, sorted."""
        summary, counter = earlier.summary, self.counter
        counter.learn(earlier.keys(), earlier.array("types"))
        counter.repeats.remember(earlier.array("repeats"))
        for shard in earlier.restore(self.folder):
            counter.count(shard)
            self.shards.append(shard)
            self.textless_posts += shard.texts().null_count
        counter.repeated_tokens = summary["repeated_tokens"]
        self.posts, self.hidden_posts = summary["posts"], summary["hidden_posts"]
        self.communities = {name: number for number, name in enumerate(summary["communities"])}
        return np.sort(np.concatenate([shard.digests for shard in self.shards]))

    def add(self, batches: Iterable[pa.RecordBatch], workers: int) -> None:
        first = len(self.shards)
        for number, tokens in enumerate(_tokenized(map(self._save, _merged(batches)), workers), first):
            self.counter.add(self.shards[number], tokens)

    def _save(self, batch: pa.RecordBatch) -> Shard:
        shard = Shard(self.folder / f"{len(self.shards):05}", self.posts)
        named = batch["community"].dictionary_encode()
        numbers = [self.communities.setdefault(name, len(self.communities)) for name in named.dictionary.to_pylist()]
        shard.save_texts(batch["text"])
        shard.save(
            days=batch["day"].cast(pa.int32()).fill_null(NO_DATE).to_numpy(),
            communities=np.array([*numbers, -1], np.int32)[named.indices.fill_null(-1).to_numpy()],
            show=batch["show"].to_numpy(zero_copy_only=False),
            digests=digests(batch),
        )
        self.shards.append(shard)
        self.posts += len(batch)
        self.hidden_posts += batch["show"].false_count
        return shard

    def finish(self) -> Corpus:
        counter = self.counter
        vocabulary, order = counter.vocabulary()
        new_ids = np.zeros(len(counter.index), np.int32)
        new_ids[order] = np.arange(len(order))
        for shard in self.shards:
            shard.save(ids=new_ids.take(shard.ids))
        vocabulary.save(self.folder / "vocabulary")
        keys, types = list(counter.index)[END + 1 :], counter.types[END + 1 :]
        save_numbering(self.folder, keys, types=types, order=order, repeats=counter.repeats.hashes())
        summary = {
            "communities": list(self.communities),
            "first_posts": [shard.first_post for shard in self.shards],
            "posts": self.posts,
            "tokens": int(vocabulary.counts[END + 1 :].sum()),
            "repeated_tokens": counter.repeated_tokens,
            "foreign_posts": counter.foreign_posts,
            "hidden_posts": self.hidden_posts,
            "textless_posts": self.textless_posts,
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


def _tokenized(shards: Iterator[Shard], workers: int) -> Iterator[Tokenized]:
    """A small corpus starts no process, and a large one's processes find the kernels compiled."""
    at_home = islice(shards, 0 if has_cluster() else _SHARDS_AT_HOME)
    return chain(map(tokenize_shard, at_home), spread(tokenize_shard, shards, workers))
