"""Holding back Python's garbage collector during work that makes many objects and few cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 200_000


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


@contextmanager
def collector_slowed() -> Iterator[None]:
    """For work that is too long to go without any collection."""
    thresholds = gc.get_threshold()
    is_slow = thresholds[0] >= OBJECTS_BETWEEN_COLLECTIONS or thresholds[0] == 0
    if not is_slow:
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if not is_slow:
            gc.set_threshold(*thresholds)
