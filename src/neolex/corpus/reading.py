"""Reading many files at once, with the batches and the report that reading them in turn would give."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from neolex.parallel.workers import current_pool, spread
from neolex.posts.read import SCHEMA, Selection, read_posts, read_source
from neolex.posts.remote import Url, fetch, scratch_space, with_urls
from neolex.posts.report import LISTED_ROWS, ReadReport
from neolex.posts.sources import Source, paths_of, sources_of
from neolex.settings import Settings

_WORTH_PROCESSES = 16_000_000  # bytes on disk


@contextmanager
def read_anywhere(
    source: object, settings: Settings, report: ReadReport, scratch: Path
) -> Iterator[Iterator[pa.RecordBatch]]:
    """The batches of `read_posts`, from URLs too, and read on the pool in use where that pays."""
    with scratch_space(scratch.absolute()) as spool:
        if inputs := with_urls(source):
            source = [
                path
                for number, given in enumerate(inputs)
                for path in (fetch(given, spool / str(number), settings.workers) if isinstance(given, Url) else [given])
            ]
        yield _read(source, settings, report, spool)


def _read(source: object, settings: Settings, report: ReadReport, spool: Path) -> Iterator[pa.RecordBatch]:
    paths, items = paths_of(source)
    if isinstance(source, Iterator):  # which `paths_of` has begun to read
        source = items if paths is None else list(map(Path, paths))
    if paths is None or not _worth_spreading(sources_of(paths, ReadReport())):
        yield from read_posts(source, settings, report)
        return
    selection, sources = Selection(settings, report), sources_of(paths, report)
    files = [replace(item, path=item.path.absolute()) for item in sources]
    for read in spread(partial(_spool, settings, len(files) == 1, spool), files, settings.workers):
        report.inputs += read.report.inputs
        report.skipped += read.report.skipped[: LISTED_ROWS - len(report.skipped)]
        report.skipped_count += read.report.skipped_count
        report.left_out.update(read.report.left_out)
        report.private_posts += read.report.private_posts
        spellings = pa.array(read.communities, pa.string())
        shared = pa.array(list(map(selection.community, read.communities)), pa.string())
        with read.file.open("rb") as file:
            for batch in pa.ipc.open_stream(file):
                yield batch.set_column(2, "community", shared.take(pc.index_in(batch["community"], spellings)))
        read.file.unlink()
    selection.finish()


def _worth_spreading(sources: list[Source]) -> bool:
    """Pipes, open descriptors and the members of a zip file can't be handed to another process."""
    pool, paths = current_pool(), [item.path for item in sources]
    if pool is None or not all(isinstance(path, Path) and path.is_file() for path in paths):
        return False
    if any(str(path).startswith(("/dev/fd/", "/dev/stdin", "/proc/")) for path in paths):
        return False
    return pool.is_remote or len(paths) > 1 and sum(path.stat().st_size for path in paths) >= _WORTH_PROCESSES


@dataclass(frozen=True)
class _Read:
    file: Path
    report: ReadReport
    communities: list[str]  # as this input first spells them


def _spool(settings: Settings, alone: bool, folder: Path, item: Source) -> _Read:
    selection, file = Selection(settings, ReadReport()), folder / f"{os.urandom(8).hex()}.arrow"
    with file.open("wb") as out, pa.ipc.new_stream(out, SCHEMA) as stream:
        for batch in read_source(item, selection, alone):
            stream.write_batch(batch)
    return _Read(file, selection.report, list(selection.spellings.values()))
