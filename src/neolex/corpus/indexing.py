"""The stage that writes the store."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import zstandard

from neolex.corpus.blocks import STRINGS_PER_BLOCK, pack_strings, write_blocks
from neolex.corpus.chunks import utf8
from neolex.corpus.index import write_segment
from neolex.corpus.posts import BLANKS, FOREIGN, NONE, ODD_LENGTH, REBUILT, REPEATS, Posts
from neolex.corpus.store import END, READABLE, Corpus, Shard
from neolex.corpus.words import Words, narrowed
from neolex.parallel.workers import in_order
from neolex.settings import Settings

SEGMENT_TOKENS = 16_000_000
"""A search opens every segment, and writing one takes 20 bytes of memory a token."""

_LEVEL = 7
_DICTIONARY_BYTES = 1 << 20
_DICTIONARY_SAMPLE = 2000  # blocks; a smaller corpus would gain less than the dictionary takes
_BLOCKS_PER_TASK = 64


def write_posts(corpus: Corpus, settings: Settings, folder: Path) -> Posts:
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    _write_columns(corpus, folder)
    _write_strings(corpus, "text", folder / "texts", settings.workers)
    if any(shard.posts()["id"].null_count < len(shard) for shard in corpus.shards):
        _write_strings(corpus, "id", folder / "ids", settings.workers)
    summary = {"segments": _write_index(corpus, folder)} | corpus.calendar.summary()
    (folder / "posts.json").write_text(json.dumps(summary))
    return Posts(folder)


def _write_columns(corpus: Corpus, folder: Path) -> None:
    def column(name: str) -> np.ndarray:
        return np.concatenate([shard.posts()[name].to_numpy().copy() for shard in corpus.shards])

    sizes = np.concatenate([shard.sizes for shard in corpus.shards])
    given = np.concatenate([shard.communities for shard in corpus.shards])
    largest_first = corpus.largest_first
    (folder / "communities.json").write_text(json.dumps([corpus.communities[at] for at in largest_first.tolist()]))
    columns = {
        "days": column("day"),
        "seconds": column("second"),
        "communities": np.append(np.argsort(largest_first), NONE).astype(np.int32)[given],
        "authors": column("author"),
        "digests": column("digest"),
    }
    for name, values in columns.items():
        if (values != BLANKS[name]).any():
            np.save(folder / f"{name}.npy", values)
    lengths = np.concatenate([np.diff(shard.whole.starts) for shard in corpus.shards])
    np.save(folder / "starts.npy", narrowed(np.append(0, lengths.cumsum())))
    np.save(folder / "sizes.npy", sizes.astype(np.min_scalar_type(sizes.max())))
    np.save(folder / "flaws.npy", np.concatenate([_flaws(shard) for shard in corpus.shards]))


def _flaws(shard: Shard) -> np.ndarray:
    def tokens(of: Shard) -> np.ndarray:
        return np.diff(np.append(0, np.cumsum(of.ids != END))[of.starts])

    own, every = tokens(shard), tokens(shard.whole)
    odd_length = (every < READABLE[0]) | (every > READABLE[1])
    rebuilt = shard.posts()["rebuilt"].to_numpy(zero_copy_only=False)
    flaws = ODD_LENGTH * odd_length + FOREIGN * shard.foreign + REPEATS * (own < every) + REBUILT * rebuilt
    return flaws.astype(np.uint8)


def _write_index(corpus: Corpus, folder: Path) -> list[int]:
    """Returns each segment's first post."""
    keys = ["", *corpus.whole.words[END + 1 :]]
    order = np.array(sorted(range(len(keys)), key=keys.__getitem__))
    order = order[(corpus.whole.counts[order] > 0) | (order == END)]
    Words.write(folder, [keys[at] for at in order.tolist()], corpus.whole.counts[order], corpus.whole.types[order])
    numbers = np.zeros(len(keys), np.int32)
    numbers[order] = np.arange(len(order))

    segments: list[list[Shard]] = []
    tokens = SEGMENT_TOKENS
    for shard in corpus.shards:
        if tokens >= SEGMENT_TOKENS:
            segments.append([])
            tokens = 0
        segments[-1].append(shard)
        tokens += len(shard.whole.ids)
    for number, shards in enumerate(segments):
        write_segment(folder / f"index-{number}", np.concatenate([numbers.take(shard.whole.ids) for shard in shards]))
    return [shards[0].first_post for shards in segments]


def _write_strings(corpus: Corpus, column: str, path: Path, workers: int) -> None:
    dictionary = None
    if column == "text" and (stride := corpus.posts // STRINGS_PER_BLOCK // _DICTIONARY_SAMPLE):
        sample = list(islice(_blocks(corpus.shards, column), 0, None, stride))
        dictionary = zstandard.train_dictionary(_DICTIONARY_BYTES, [*sample], k=200, d=8, level=_LEVEL)
        path.with_suffix(".dictionary").write_bytes(dictionary.as_bytes())
    blocks = _blocks(corpus.shards, column)
    tasks = iter(lambda: list(islice(blocks, _BLOCKS_PER_TASK)), [])
    write_blocks(
        path, (frame for frames in in_order(partial(_compressed, dictionary), tasks, workers) for frame in frames)
    )


def _compressed(dictionary: zstandard.ZstdCompressionDict | None, blocks: list[bytes]) -> list[bytes]:
    compressor = zstandard.ZstdCompressor(_LEVEL, dictionary, write_checksum=True)
    return [compressor.compress(block) for block in blocks]


def _blocks(shards: Iterable[Shard], column: str) -> Iterator[bytes]:
    left = pa.array([], pa.string())
    for shard in shards:
        strings = pa.concat_arrays([left, shard.posts()[column].fill_null("")])
        whole = len(strings) - len(strings) % STRINGS_PER_BLOCK
        for at in range(0, whole, STRINGS_PER_BLOCK):
            yield _block(strings[at : at + STRINGS_PER_BLOCK])
        left = strings[whole:]
    if len(left):
        yield _block(left)


def _block(strings: pa.Array) -> bytes:
    data, offsets = utf8(strings)
    return pack_strings(np.diff(offsets), data[offsets[0] : offsets[-1]])
