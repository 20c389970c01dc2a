"""The first pass: batches of posts become shards of token ids, and the vocabulary is counted."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from neolex.corpus.encoding import Chunked, Encoder, split_chunks
from neolex.corpus.repeats import LETTERS, OTHER, STOP, Repeats
from neolex.corpus.store import NO_DATE, Corpus, Shard
from neolex.corpus.vocabulary import END, Vocabulary
from neolex.posts.read import ReadReport, read_posts
from neolex.settings import Settings
from neolex.text import language
from neolex.text.tokens import WORD
from neolex.text.wordlists import wordlists
from neolex.workers import in_order

SHARD_BYTES = 10_000_000  # about two million tokens
_STOPS = (".", "!", "?")


def build_corpus(batches: Iterable[pa.RecordBatch], folder: Path, settings: Settings) -> Corpus:
    folder = Path(folder)
    counter, shards, posts = _Counter(), [], 0
    communities: dict[str, int] = {}
    for batch, chunked in in_order(_split, _merged(batches), settings.workers):
        shard = Shard(folder / f"{len(shards):05}", posts)
        shard.folder.mkdir(parents=True, exist_ok=True)
        _save_posts(shard, batch, communities)
        counter.add(shard, chunked)
        shards.append(shard)
        posts += len(batch)

    vocabulary, new_ids = counter.vocabulary()
    for shard in shards:
        shard.save(ids=new_ids[shard.ids])
    vocabulary.save(folder / "vocabulary")
    tokens = int(vocabulary.counts[END + 1 :].sum())
    summary = {
        "communities": list(communities),
        "first_posts": [shard.first_post for shard in shards],
        "posts": posts,
        "tokens": tokens,
        "repeated_tokens": counter.tokens_read - tokens,
        "foreign_posts": counter.foreign_posts,
    }
    (folder / "corpus.json").write_text(json.dumps(summary))
    return Corpus.load(folder)


def corpus_of(source: object, folder: Path, settings: Settings | None = None) -> Corpus:
    """A corpus from anything that `neolex.build` reads."""
    settings = settings or Settings()
    return build_corpus(read_posts(source, settings, ReadReport()), folder, settings)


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


def _split(batch: pa.RecordBatch) -> tuple[pa.RecordBatch, Chunked]:
    return batch, split_chunks(batch["text"])


def _save_posts(shard: Shard, batch: pa.RecordBatch, communities: dict[str, int]) -> None:
    named = batch["community"].dictionary_encode()
    numbers = [communities.setdefault(name, len(communities)) for name in named.dictionary.to_pylist()]
    shard.save(
        days=batch["day"].cast(pa.int32()).fill_null(NO_DATE).to_numpy(),
        communities=np.array([*numbers, -1], np.int32)[named.indices.fill_null(-1).to_numpy()],
        show=batch["show"].to_numpy(zero_copy_only=False),
    )
    texts = batch.select(["text"])
    with pa.ipc.new_file(str(shard.folder / "texts.arrow"), texts.schema) as file:
        file.write_batch(texts)


class _Counter:
    """Encodes shard after shard under provisional ids, and keeps the running counts."""

    def __init__(self) -> None:
        self.encoder, self.repeats = Encoder(), Repeats()
        self.roles, self.votes = np.zeros(0, np.uint8), np.zeros(0, np.uint8)
        self.counts = np.zeros((0, 2, 5), np.int64)  # word, in a foreign post, case (4 if it opens a sentence)
        self.tokens_read = self.foreign_posts = 0

    def add(self, shard: Shard, chunked: Chunked) -> None:
        ids, case, starts = self.encoder.encode(chunked)
        self._describe(list(islice(self.encoder.index, len(self.roles), None)))
        self.tokens_read += int(np.count_nonzero(ids))
        ids, case, starts = self.repeats.drop(ids, case, starts, self.roles)
        lengths = np.diff(starts)
        foreign = language.are_foreign(self.votes[ids], starts)
        self.foreign_posts += int(foreign.sum())
        cells = ids * np.int64(10) + np.repeat(foreign * np.uint8(5), lengths)
        cells += np.where(np.roll(ids, 1) == END, np.uint8(4), case)
        counts = np.bincount(cells, minlength=10 * len(self.roles)).reshape(-1, 2, 5)
        counts[: len(self.counts)] += self.counts
        self.counts = counts
        shard.save(ids=ids, case=case, starts=starts, foreign=foreign)

    def _describe(self, new: Sequence[str]) -> None:
        is_word = np.array(self.encoder.types[len(self.roles) :]) == WORD
        is_stop = np.array([key in _STOPS for key in new], bool)
        self.roles = np.append(self.roles, np.select([is_word, is_stop], [LETTERS, STOP], OTHER).astype(np.uint8))
        self.votes = np.append(self.votes, language.votes(new) * is_word)

    def vocabulary(self) -> tuple[Vocabulary, np.ndarray]:
        """The vocabulary by falling count, and each provisional id's place in it."""
        keys = ["</s>", *islice(self.encoder.index, 1, None)]
        counts = self.counts if len(self.counts) else np.zeros((1, 2, 5), np.int64)
        totals = counts.sum(axis=(1, 2))
        order = np.append(END, 1 + np.argsort(-totals[1:], kind="stable")[: np.count_nonzero(totals[1:])])
        new_ids = np.zeros(len(keys), np.int32)
        new_ids[order] = np.arange(len(order))
        words = [keys[number] for number in order.tolist()]
        vocabulary = Vocabulary(
            words,
            totals[order],
            counts[order, 0].sum(axis=1),
            np.array(self.encoder.types, np.uint8)[order],
            counts[order, :, :4].sum(axis=1),
            np.fromiter(map(wordlists().is_standard, words), bool, len(words)),
        )
        return vocabulary, new_ids
