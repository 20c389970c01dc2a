"""The door: posts are scrubbed, their authors become numbers, and those that the model has already are left out.

Nothing that passes it holds a name, so no later stage can keep one.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neolex.corpus.blocks import unpack_strings
from neolex.corpus.overlap import KNOWN, Marks, earlier_copies, text_digests
from neolex.corpus.posts import NONE, REBUILT, Posts
from neolex.corpus.store import NO_DATE
from neolex.corpus.writers import Writers, without_names
from neolex.posts.report import ReadReport
from neolex.storage.migrations import Archive
from neolex.text.scrubbing import STEPS

ADMITTED = pa.schema(
    [
        ("text", pa.string()),
        ("day", pa.int32()),
        ("second", pa.int32()),
        ("community", pa.string()),
        ("id", pa.string()),
        ("author", pa.int32()),
        ("rebuilt", pa.bool_()),
        ("digest", pa.uint64()),  # by which a format 1 model knew the post
    ]
)
"""Only `community` and `id` are ever null. The others have the store's blanks."""

Earlier = Posts | Archive

_BLOCKS_PER_BATCH = 64


def admit(
    batches: Iterable[pa.RecordBatch], earlier: Earlier | None, report: ReadReport, scratch: Path, private: bool = False
) -> Iterator[pa.RecordBatch]:
    """An earlier model's posts, then the new ones. `private` keeps the private posts of a format 1 model.

    The new posts wait on disk, since it takes all of them to tell the writers' names and an overlap.
    """
    writers, old = Writers(), list[Marks]()
    with TemporaryDirectory(dir=scratch) as folder:
        waiting = Path(folder, "posts.arrow")
        with open(waiting, "wb") as sink, pa.ipc.new_stream(sink, ADMITTED) as stream:
            for batch in batches:
                stream.write_batch(_admitted(batch, writers, keep_digests=earlier is not None))
        names = writers.mentioned(batch["text"] for batch in _read(waiting))

        known, authors = None, np.arange(len(writers), dtype=np.int32)
        if earlier is not None:
            for batch in stored_batches(earlier) if isinstance(earlier, Posts) else _migrated(earlier, report, private):
                old.append(Marks.of(batch))
                yield batch
            written = [Marks.of(batch) for batch in _read(waiting)]
            if written and old:
                held, new = Marks.joined(old), Marks.joined(written)
                if names:
                    nameless = [Marks.of(_nameless(batch, names)) for batch in _read(waiting)]
                    new = _as_held(held, new, Marks.joined(nameless))
                known, authors = _overlap(held, new, len(writers))
                report.left_out[KNOWN] += int(known.sum())

        first = 0
        for batch in _read(waiting):
            batch = _with(batch, author=np.append(authors, NONE)[batch["author"].to_numpy()].astype(np.int32))
            first += len(batch)
            if known is not None:
                batch = batch.filter(pa.array(~known[first - len(batch) : first]))
            yield _with(_nameless(batch, names), digest=np.zeros(len(batch), np.uint64))


def scrubbed(texts: pa.Array) -> pa.Array:
    """`scrub` for many texts. Each step sees only the few that it may change."""
    marked = _matching(texts, "|".join(step.needed_for for step in STEPS))
    some = texts.filter(marked)
    for step in STEPS:
        needed = _matching(some, step.needed_for)
        some = pc.replace_with_mask(some, needed, pa.array(map(step.apply, some.filter(needed).to_pylist()), some.type))
    return pc.replace_with_mask(texts, marked, some)


def _matching(texts: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(texts, pattern, ignore_case=True).fill_null(False)


def _admitted(batch: pa.RecordBatch, writers: Writers, keep_digests: bool) -> pa.RecordBatch:
    days = batch["day"].cast(pa.int32()).fill_null(NO_DATE).to_numpy()
    is_link = pc.match_substring_regex(batch["id"], "[/@]")
    columns = {
        "text": scrubbed(batch["text"]),
        "day": days,
        "second": batch["second"].fill_null(NONE),
        "community": batch["community"],
        "id": pc.if_else(is_link, scrubbed(pc.if_else(is_link, batch["id"], "")), batch["id"]),
        "author": writers.numbers(batch["author"]),
        "rebuilt": np.zeros(len(batch), bool),
        "digest": text_digests(batch["text"], days) if keep_digests else np.zeros(len(batch), np.uint64),
    }
    return pa.record_batch(columns, ADMITTED)


def _read(path: Path) -> Iterator[pa.RecordBatch]:
    with pa.OSFile(os.fsencode(path)) as file:
        yield from pa.ipc.open_stream(file)


def _with(batch: pa.RecordBatch, **columns: pa.Array | np.ndarray) -> pa.RecordBatch:
    return pa.record_batch({name: batch[name] for name in ADMITTED.names} | columns, ADMITTED)


def _nameless(batch: pa.RecordBatch, names: set[str]) -> pa.RecordBatch:
    return _with(batch, text=without_names(batch["text"], names))


def _as_held(old: Marks, written: Marks, nameless: Marks) -> Marks:
    """A post that names a writer is held without the name, unless the model didn't yet know it for a writer's."""
    return replace(written, texts=np.where(np.isin(written.texts, old.texts), written.texts, nameless.texts))


def _overlap(old: Marks, new: Marks, writers: int) -> tuple[np.ndarray, np.ndarray]:
    """Which new posts are known, and the number of each of their authors in the model.

    The model has no names, so an author is recognized only by a post that it has already.
    """
    copies, certain = earlier_copies(old, new)
    linked = np.flatnonzero(certain & (new.authors != NONE) & (old.authors[copies] != NONE))
    numbers = np.full(writers, NONE, np.int32)
    numbers[new.authors[linked]] = old.authors[copies[linked]]
    unknown = numbers == NONE
    numbers[unknown] = old.authors.max() + 1 + np.arange(unknown.sum())
    return copies != NONE, numbers


def stored_batches(store: Posts) -> Iterator[pa.RecordBatch]:
    names, first = pa.array([*store.named.names, None], pa.string()), 0
    for start in range(0, len(store.text_blocks.blocks), _BLOCKS_PER_BATCH):
        blocks = range(start, min(start + _BLOCKS_PER_BATCH, len(store.text_blocks.blocks)))
        texts = _strings(store.text_blocks.blocks.read(blocks))
        ids = _strings(store.id_blocks.blocks.read(blocks)) if store.id_blocks else pa.nulls(len(texts), pa.string())
        posts = slice(first, first + len(texts))
        columns = {
            "text": texts,
            "day": store.days[posts].astype(np.int32),
            "second": store.seconds[posts].astype(np.int32),
            "community": names.take(store.communities[posts].astype(np.int64) % len(names)),
            "id": pc.if_else(pc.equal(ids, ""), None, ids),
            "author": store.authors[posts].astype(np.int32),
            "rebuilt": store.flaws[posts] & REBUILT > 0,
            "digest": store.digests[posts].astype(np.uint64),
        }
        yield pa.record_batch(columns, ADMITTED)
        first = posts.stop


def _strings(blocks: Iterable[bytes]) -> pa.Array:
    lengths, data = zip(*map(unpack_strings, blocks), strict=True)
    offsets = np.append(0, np.concatenate(lengths)).cumsum().astype(np.int32)
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(b"".join(data)))


def _migrated(archive: Archive, report: ReadReport, private: bool) -> Iterator[pa.RecordBatch]:
    for posts in archive:
        if private:
            report.private_posts += sum(post.private for post in posts)
        else:
            report.left_out["private"] += sum(post.private for post in posts)
            posts = [post for post in posts if not post.private]
        columns = {
            "text": scrubbed(pa.array([post.text for post in posts], pa.string())),
            "day": [NO_DATE if post.day is None else post.day for post in posts],
            "second": [NONE] * len(posts),
            "community": [post.community for post in posts],
            "id": [None] * len(posts),
            "author": [NONE] * len(posts),
            "rebuilt": [post.rebuilt for post in posts],
            "digest": [post.digest for post in posts],
        }
        yield pa.record_batch(columns, ADMITTED)
