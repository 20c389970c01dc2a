"""A Dask cluster as a pool of workers."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from neolex.errors import InputError, MissingExtra, NeolexError
from neolex.parallel.workers import Pool

_PATIENCE = 30  # seconds to wait for a first worker, which may still be starting


@contextmanager
def connect(address: str | None, shared: Path) -> Iterator[Pool | None]:
    """The pool of a scheduler whose workers all see `shared` at the same path. None without an address."""
    if address is None:
        yield None
        return
    try:
        import distributed
    except ImportError:
        raise MissingExtra("--scheduler needs Dask: pip install 'neolex[dask]'") from None
    from distributed.comm import CommClosedError

    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers here ({error}); start one with `dask scheduler`", address
        ) from None
    with client:
        _check_workers(client, address, shared)
        try:
            yield Pool(_submitter(client), 2 * sum(client.nthreads().values()), is_remote=True)
        except distributed.KilledWorker as error:
            raise NeolexError(f"{address}: one task killed several workers; give them more memory") from error
        except (distributed.CancelledError, CommClosedError, distributed.client.ClosedClientError) as error:
            raise NeolexError(f"{address}: the scheduler was lost; start it and run the command again") from error


def _check_workers(client: Any, address: str, shared: Path) -> None:
    try:
        client.wait_for_workers(1, _PATIENCE)
    except TimeoutError:
        raise InputError(f"the scheduler has no worker; start some with `dask worker {address}`", address) from None

    def release() -> str | None:  # defined here so that it is sent whole, and runs where neolex is missing
        from importlib import metadata

        return next((found.version for found in metadata.distributions(name="neolex")), None)

    for worker, found in client.run(release).items():
        if found != release():
            raise InputError(f"the worker {worker} lacks neolex {release()}; install it there", address)
    for worker, sees in client.run(partial(os.path.exists, str(shared))).items():
        if not sees:
            raise InputError(f"the worker {worker} can't see {shared}; use a disk that all workers share", address)


def _submitter(client: Any) -> Callable[[Any, Any], Any]:
    """Functions and items travel as bytes, or Dask would take their lists and strings for parts of its graph."""
    from cloudpickle import dumps, loads

    @cache
    def held(function: Any) -> Any:
        """Sent once, with its tables. As a task and not as scattered data, it outlives the worker that has it."""
        return client.submit(partial(loads, dumps(function)), key=f"function-{uuid4()}")

    def call(function: Any, item: bytes) -> Any:
        return function(loads(item))

    return lambda function, item: client.submit(partial(call, item=dumps(item)), held(function), key=f"shard-{uuid4()}")
