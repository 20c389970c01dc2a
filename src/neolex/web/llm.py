"""The language model that a server was started with."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Llm:
    url: str = field(repr=False)  # its query may hold a secret
    model: str | None
    address: str  # as pages show it
    is_local: bool

    @classmethod
    def at(cls, url: str, model: str | None = None) -> Llm:
        """Checks the address, and sends nothing."""
        from neolex.define.server import Server

        with Server(url, model) as server:
            return cls(url, model, server.address, server.is_local)
