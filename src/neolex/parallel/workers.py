"""Running one function over many shards: on threads, in other processes, or on a cluster."""

from __future__ import annotations

import gc
import os
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, fields
from functools import lru_cache
from threading import Thread
from typing import Any, TypeVar

from neolex.collector import OBJECTS_BETWEEN_COLLECTIONS
from neolex.errors import NeolexError

Item = TypeVar("Item")
Result = TypeVar("Result")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True, eq=False)
class Worker:
    """A function for `spread` that opens files when first called. Only its fields travel, never what it has opened."""

    def __getstate__(self) -> dict[str, object]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


@dataclass(frozen=True)
class Pool:
    """Processes that `spread` can use. `submit(function, item)` gives a future."""

    submit: Callable[[Any, Any], Any]
    size: int
    is_remote: bool


_pool: ContextVar[Pool | None] = ContextVar("pool", default=None)


def in_order(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """`map` on threads, never more than `workers` items ahead of the reader, so memory stays flat."""
    with ThreadPoolExecutor(workers) as threads:
        yield from on_pool(Pool(threads.submit, workers, is_remote=False), function, items)


def spread(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """`in_order`, but on the pool in use if there is one. The function must be pure: a lost task is run again."""
    pool = current_pool()
    return on_pool(pool, function, items) if pool else in_order(function, items, workers)


def on_pool(pool: Pool, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    running: deque[Any] = deque()
    for item in items:
        running.append(pool.submit(function, item))
        if len(running) > pool.size:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def current_pool() -> Pool | None:
    return _pool.get()


def has_cluster() -> bool:
    return (pool := current_pool()) is not None and pool.is_remote


@contextmanager
def using(pool: Pool | None) -> Iterator[None]:
    token = _pool.set(pool)
    try:
        yield
    finally:
        _pool.reset(token)


@contextmanager
def processes(workers: int) -> Iterator[None]:
    """Let `spread` use processes, for work that holds the interpreter's lock. None starts before the first task."""
    if current_pool() or workers == 1:
        yield
        return
    from cloudpickle import dumps
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(workers, initializer=_prepare, initargs=(os.getpid(),), env=_ONE_THREAD)
    pickled = lru_cache(1)(dumps)
    pool = Pool(lambda function, item: executor.submit(_call, pickled(function), item), 2 * workers, is_remote=False)
    try:
        with using(pool):
            yield
    except BrokenExecutor as error:
        raise NeolexError("a worker process died, perhaps for want of memory; try fewer --workers") from error
    finally:
        executor.shutdown(kill_workers=True)


def _call(function: bytes, item: object) -> object:
    return _unpickled(function)(item)


@lru_cache(1)
def _unpickled(function: bytes) -> Callable[[object], object]:
    """A process keeps its function from one task to the next, with whatever that has opened."""
    return pickle.loads(function)


def _prepare(parent: int) -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    _end_with(parent)


def _end_with(parent: int) -> None:
    """Without this, the workers of a killed build would wait for its next task for ever."""

    def watch() -> None:
        while os.name == "nt" or os.getppid() == parent:  # on Windows, a launcher may stand between the two
            time.sleep(1)
        os._exit(1)

    Thread(target=watch, daemon=True).start()
