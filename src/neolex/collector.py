"""Holding back Python's garbage collector during work that makes many objects and few cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Each full collection walks every object in the process, which can take as long as the work itself."""
    collecting = gc.isenabled()
    if collecting:  # or this could undo another thread's `enable`, for good
        gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
