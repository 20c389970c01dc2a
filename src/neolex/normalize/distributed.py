"""Normalizing many posts on a Dask cluster."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Protocol

from neolex.normalize.edits import Result
from neolex.normalize.normalizer import Communities, batches
from neolex.parallel.scheduler import connect
from neolex.parallel.workers import on_pool

_TASK_CHARACTERS = 100_000  # a tenth of a second's work, and a tenth of what is read from a file at a time


class NormalizeMany(Protocol):
    def __call__(self, texts: Iterable[str], *, community: Communities = None) -> Iterable[Result]: ...


@contextmanager
def on_cluster(normalize_many: NormalizeMany, model: Path | None, scheduler: str | None) -> Iterator[NormalizeMany]:
    """A model's `normalize_many`, run by the scheduler's workers if there is one. Each opens the model for itself."""
    with connect(scheduler, model or Path(".")) as pool:
        if pool is None:
            yield normalize_many
            return
        normalize_many([])  # raises here if an option is wrong
        task = partial(_listed, normalize_many)

        def remote(texts: Iterable[str], *, community: Communities = None) -> Iterable[Result]:
            return chain.from_iterable(on_pool(pool, task, batches(texts, community, _TASK_CHARACTERS)))

        yield remote


def normalize_on_cluster(
    normalize_many: NormalizeMany, model: Path | None, scheduler: str, texts: Iterable[str], community: Communities
) -> Iterator[Result]:
    with on_cluster(normalize_many, model, scheduler) as remote:
        yield from remote(texts, community=community)


def _listed(normalize_many: NormalizeMany, posts: list[tuple[str, str | None]]) -> list[Result]:
    return list(normalize_many([text for text, _ in posts], community=[name for _, name in posts]))
