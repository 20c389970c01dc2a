"""Normalizing many posts on a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from neolex.normalize.edits import Result
from neolex.parallel.scheduler import connect
from neolex.parallel.workers import on_pool

_TASK_CHARACTERS = 100_000  # a tenth of a second's work, and a tenth of what is read from a file at a time

NormalizeMany = Callable[[Any], Iterable[Result]]


@contextmanager
def on_cluster(normalize_many: NormalizeMany, model: Path | None, scheduler: str | None) -> Iterator[NormalizeMany]:
    """A model's `normalize_many`, run by the scheduler's workers if there is one. Each opens the model for itself."""
    with connect(scheduler, model or Path(".")) as pool:
        if pool is None:
            yield normalize_many
        else:
            normalize_many([])  # raises here if an option is wrong
            task = partial(_listed, normalize_many)
            yield lambda texts: chain.from_iterable(on_pool(pool, task, _batches(texts)))


def normalize_on_cluster(
    normalize_many: NormalizeMany, model: Path | None, scheduler: str, texts: Iterable[str]
) -> Iterator[Result]:
    with on_cluster(normalize_many, model, scheduler) as remote:
        yield from remote(texts)


def _listed(normalize_many: NormalizeMany, texts: list[str]) -> list[Result]:
    return list(normalize_many(texts))


def _batches(texts: Iterable[Any]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += 1 + len(text) if isinstance(text, str) else 1
        if size >= _TASK_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
