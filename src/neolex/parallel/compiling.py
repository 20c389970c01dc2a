"""Compiling kernels wherever neolex is installed."""

from collections.abc import Callable
from typing import Any

import numba


def njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit`, which refuses `cache=True` when both the install and the home folder are read-only."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(**options)(function)
        except RuntimeError:
            uncached: dict[str, Any] = options | {"cache": False}
            return numba.njit(**uncached)(function)

    return decorate
