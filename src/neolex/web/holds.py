"""Who is looking at what, so that people who work at once are given different things."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from neolex.reviews.logbook import identity

HOLD = 10 * 60  # seconds until a word on a page that was left open goes to somebody else

Thing = TypeVar("Thing")


class _Hold(NamedTuple):
    name: str
    key: str
    until: float


class Holds:
    """In each task a person holds one thing: the one that they were shown last. A hold advises, and forbids nothing."""

    def __init__(self) -> None:
        self._holds: dict[tuple[str, str], _Hold] = {}

    def others(self, task: str, name: str) -> dict[str, str]:
        """What colleagues hold, and who holds it."""
        now, own = time.monotonic(), identity(name)
        self._holds = {place: hold for place, hold in self._holds.items() if hold.until > now}
        return {hold.key: hold.name for (its, holder), hold in self._holds.items() if its == task and holder != own}

    def hold(self, task: str, name: str, key: str) -> None:
        self._holds[task, identity(name)] = _Hold(name, key, time.monotonic() + HOLD)

    def take(self, task: str, name: str, things: Iterable[Thing], key: Callable[[Thing], str]) -> Thing | None:
        """The first of these that no colleague holds."""
        held = self.others(task, name)
        for thing in things:
            if key(thing) not in held:
                self.hold(task, name, key(thing))
                return thing
        return None
