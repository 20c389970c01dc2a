"""Listening on a port."""

from __future__ import annotations

import secrets
import socket
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

import uvicorn

from neolex.errors import InputError
from neolex.web.app import create_app
from neolex.web.guard import check_token, is_loopback
from neolex.web.llm import Llm
from neolex.web.served import freeze_heap

_PATIENCE = 3  # seconds for requests to finish when the server is stopped


def token_for(host: str, given: str | None) -> str | None:
    """Beyond loopback there is always one. An empty one is refused: it is most often a variable that wasn't set."""
    if given is None:
        return None if is_loopback(host) else secrets.token_urlsafe(24)
    check_token(given)
    return given


def run(
    model: Path | None,
    host: str,
    port: int,
    token: str | None,
    glossary: bool,
    ready: Callable[[str], None],
    llm: Llm | None = None,
) -> None:
    """Serve until interrupted. `ready` is given the address to open."""
    token = token_for(host, token)
    app = create_app(model, token, glossary, llm)
    app.openapi()  # made once, and slowly
    freeze_heap()
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).split(" (while")[0]
        raise InputError(f"can't listen on {host}, port {port} ({cause}); choose another --host or --port") from None
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        name = socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        ready(f"http://{name}:{listener.getsockname()[1]}/" + (f"?{urlencode({'token': token})}" if token else ""))
        # No access log: addresses hold what people look up, and the token.
        config = uvicorn.Config(
            app, log_level="warning", access_log=False, server_header=False, timeout_graceful_shutdown=_PATIENCE
        )
        uvicorn.Server(config).run([listener])
