"""The model behind the server: opened ahead of the first request, used by one at a time, reopened after a rebuild."""

from __future__ import annotations

import asyncio
import gc
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from starlette.concurrency import run_in_threadpool

from neolex.change.rows import ShiftRow, TrendRow
from neolex.collector import collector_paused
from neolex.lexicon.entry import Entry
from neolex.lexicon.queue import review_queue
from neolex.model import Model, load
from neolex.storage.folder import MANIFEST
from neolex.web.catalogue import Catalogue
from neolex.web.cluster_map import ClusterMap
from neolex.web.holds import Holds
from neolex.web.llm import Llm
from neolex.web.uploads import Uploads


class Desk:
    """One build of a model, with all that the server keeps ready for it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.catalogue = Catalogue(model)
        self.map = ClusterMap(model.clusters, {entry.word for entry in self.catalogue.find()})
        self._trends: dict[bool, tuple[object, list[TrendRow] | list[ShiftRow]]] = {}
        self._queue: tuple[object, list[Entry]] = None, []
        self._warm()

    def _warm(self) -> None:
        """Parts open when first used. An unseen word makes the model open those that infer."""
        self.model.explain("glorpish", "that was so glorpish").row()
        community = next(iter(self.model.change.community_names), None) if self.model.change else None
        for term in "lol", "rizz", "the same as":  # these open what reads and defines a word, and dates any phrase
            self.model.explain(term, community=community).row()
        self.model.normalize("c u tmrw, that was sooo glorpish")
        if self.model.reviews.writable:
            self.queue()
            self.model.splits.answers("anyone")
            self.model.audits.results()
            self.model.audits.next_entry()
            self.model.audits.next_post()
            self.model.annotations.next("anyone")
        if self.model.change:
            self.trends(None, None, senses=False)
            self.trends(None, None, senses=True)

    def queue(self) -> list[Entry]:
        stamp = self.model.lexicon.stamp()
        if self._queue[0] != stamp:
            self._queue = stamp, review_queue(self.model.lexicon)
        return self._queue[1]

    def trends(self, since: str | None, community: str | None, senses: bool) -> list[TrendRow] | list[ShiftRow]:
        if since or community:
            return self.model.trends(since or None, community or None, senses)
        stamp = None if senses else self.model.lexicon.stamp()  # a review can change a rising word's category
        if senses not in self._trends or self._trends[senses][0] != stamp:
            self._trends[senses] = stamp, self.model.trends(senses=senses)
        return self._trends[senses][1]


class Served:
    def __init__(self, path: Path | None, glossary: bool, llm: Llm | None = None) -> None:
        self._path, self._glossary, self.llm = path, glossary, llm
        self._lock = asyncio.Lock()
        self.holds, self.uploads = Holds(), Uploads()  # they outlive a rebuild; use them during a turn
        self._open()

    @collector_paused()
    def _open(self) -> None:
        stamp = self._manifest_stamp()
        self._desk, self._stamp = Desk(self.load()), stamp

    def load(self) -> Model:
        """A model of the caller's own, for long work that shouldn't keep other requests waiting."""
        return load(self._path, self._glossary)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Desk]:
        """Requests get the desk in the order that they came, so nothing on it need be safe for threads."""
        async with self._lock:
            if self._manifest_stamp() != self._stamp:
                await run_in_threadpool(self._open)
                await run_in_threadpool(freeze_heap)
            yield self._desk

    def _manifest_stamp(self) -> tuple[int, int] | None:
        """A rebuild ends by replacing the manifest."""
        if self._path:
            with suppress(OSError):
                found = os.stat(self._path.expanduser() / MANIFEST)
                return found.st_ino, found.st_mtime_ns
        return None


def freeze_heap() -> None:
    """A full collection walks the whole lexicon, which takes longer than any page. Thawing frees an earlier build."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


async def _served(request: Request) -> Served:
    return request.app.state.served


async def _turn(request: Request) -> AsyncIterator[Desk]:
    async with request.app.state.served.turn() as desk:
        yield desk


Server = Annotated[Served, Depends(_served)]
Turn = Annotated[Desk, Depends(_turn, scope="function")]  # ends before the response is sent, however slow the client
