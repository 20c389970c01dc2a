"""Reading many files at once, with the batches and the report that reading them in turn would give."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from neolex.errors import InputError
from neolex.posts.read import read_posts
from neolex.posts.remote import Url, fetch, with_urls
from neolex.posts.report import ReadReport
from neolex.settings import Settings


@contextmanager
def read_anywhere(
    source: object, settings: Settings, report: ReadReport, scratch: Path
) -> Iterator[Iterator[pa.RecordBatch]]:
    """The batches of `read_posts`, from URLs too, and read on the pool in use where that pays."""
    with TemporaryDirectory(dir=scratch.absolute(), ignore_cleanup_errors=True) as name:
        spool = Path(name)
        if inputs := with_urls(source):
            source = [
                path
                for number, given in enumerate(inputs)
                for path in (fetch(given, spool / str(number), settings.workers) if isinstance(given, Url) else [given])
            ]
        try:
            yield read_posts(source, settings, report)
        except InputError as error:
            raise InputError(re.sub(rf"{re.escape(name)}[/\\]\d+[/\\]\d+[/\\]", "", str(error))) from None
