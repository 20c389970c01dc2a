"""The stage that writes the store."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import zstandard

from neolex.corpus.blocks import STRINGS_PER_BLOCK, Strings, pack_strings, write_blocks
from neolex.corpus.chunks import utf8
from neolex.corpus.index import write_segment
from neolex.corpus.posts import BLANKS, FOREIGN, NONE, ODD_LENGTH, REBUILT, REPEATS, Posts
from neolex.corpus.store import END, READABLE, Corpus, Shard
from neolex.corpus.words import Words, narrowed
from neolex.parallel.workers import in_order
from neolex.settings import Settings

SEGMENT_TOKENS = 16_000_000
"""A search opens every segment, and writing one takes 20 bytes of memory a token."""

_SEGMENTS_AT_ONCE = 2
_LEVEL = 6
_DICTIONARY_BYTES = 1 << 20
_DICTIONARY_SAMPLE = 2000  # blocks; a smaller corpus would gain less than the dictionary takes
_BLOCKS_PER_TASK = 64


def write_posts(corpus: Corpus, settings: Settings, folder: Path, earlier: Posts | None = None) -> Posts:
    """`earlier` holds the corpus's first posts, whose texts needn't be compressed again."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    _write_columns(corpus, folder)
    _write_strings(corpus, "text", folder / "texts", settings.workers, earlier.text_blocks if earlier else None)
    if any(shard.posts()["id"].null_count < len(shard) for shard in corpus.shards):
        _write_strings(corpus, "id", folder / "ids", settings.workers, earlier.id_blocks if earlier else None)
    summary = {"segments": _write_index(corpus, folder, settings.workers)} | corpus.calendar.summary()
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


def _write_index(corpus: Corpus, folder: Path, workers: int) -> list[int]:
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

    def write(number: int) -> int:
        shards = segments[number]
        write_segment(folder / f"index-{number}", np.concatenate([numbers.take(shard.whole.ids) for shard in shards]))
        return shards[0].first_post

    return list(in_order(write, range(len(segments)), min(workers, _SEGMENTS_AT_ONCE)))


def _write_strings(corpus: Corpus, column: str, path: Path, workers: int, earlier: Strings | None) -> None:
    dictionary = earlier.blocks.dictionary if earlier else _dictionary(corpus, column)
    if dictionary:
        path.with_suffix(".dictionary").write_bytes(dictionary.as_bytes())
        dictionary.precompute_compress(_LEVEL)
    full_blocks = max(len(earlier.blocks) - 1, 0) if earlier else 0
    kept = earlier.blocks.frames(range(full_blocks)) if earlier else ()
    blocks = islice(_blocks(corpus.shards, column), full_blocks, None)
    tasks = iter(lambda: list(islice(blocks, _BLOCKS_PER_TASK)), [])
    write_blocks(path, chain(kept, chain.from_iterable(in_order(partial(_compressed, dictionary), tasks, workers))))


def _dictionary(corpus: Corpus, column: str) -> zstandard.ZstdCompressionDict | None:
    stride = corpus.posts // STRINGS_PER_BLOCK // _DICTIONARY_SAMPLE
    if column != "text" or not stride:
        return None
    sample = islice(_blocks(corpus.shards, column), 0, None, stride)
    return zstandard.train_dictionary(_DICTIONARY_BYTES, [*sample], k=200, d=8, level=_LEVEL)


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
