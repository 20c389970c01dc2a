"""What every request passes first: who may ask, from where, and how much they may send."""

from __future__ import annotations

import hashlib
import hmac
import ipaddress
import re

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from neolex.errors import InputError

LARGEST_REQUEST = 2_000_000  # bytes
LARGEST_SHEET = 30_000_000
SHEET_UPLOAD = "/sheets/upload"
SHORTEST_TOKEN = 16

_TOKEN = re.compile(rf"[A-Za-z0-9._~+/=-]{{{SHORTEST_TOKEN},}}")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?", re.IGNORECASE)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "same-origin",  # under no-referrer, browsers would send our own forms with Origin: null
    "cache-control": "private, no-cache",
}


def is_loopback(host: str) -> bool:
    """Judged by its spelling alone. What a name resolves to is in its owner's hands."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_token(token: str) -> None:
    if not token:
        raise InputError("the token is empty; give one, or leave out both --token and NEOLEX_TOKEN")
    if not _TOKEN.fullmatch(token):
        raise InputError(f"a token must be at least {SHORTEST_TOKEN} ASCII letters, digits or any of ._~+/=-")


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        """Without a token, only requests addressed to this machine's loopback are answered."""
        self._app, self._token = app, token
        # Ports share cookies, so servers with different tokens need different names for them.
        self._cookie = f"neolex-{hashlib.sha256((token or '').encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *((k.encode(), v.encode()) for k, v in _HEADERS.items())]
            await send(message)

        request = Request(scope, receive)
        if answer := self._check_place(request) or self._check_token(request):
            return await answer(scope, receive, send_with_headers)
        largest = LARGEST_SHEET if scope["path"] == SHEET_UPLOAD else LARGEST_REQUEST
        try:
            body = await _body(request, largest)
        except ClientDisconnect:
            return None
        if body is None:
            cause = f"a request may hold {largest:,} bytes at most; send it in parts, or use the command line"
            return await _refusal(request, 413, cause)(scope, receive, send_with_headers)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send_with_headers)

    def _check_place(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        name = _HOST.fullmatch(host)
        # A site can point its own name at this machine, and so look same-origin. It still wouldn't have the token.
        if not name or not (self._token or is_loopback(name[1] or name[2])):
            return _refusal(request, 403, "this server answers only to localhost; for other names, give it a token")
        origin, site = request.headers.get("origin"), request.headers.get("sec-fetch-site", "none")
        is_ours = origin in (None, f"http://{host}", f"https://{host}") and site in ("none", "same-origin")
        is_link = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
        if not (is_ours or is_link and not is_for_programs(request)):
            cause = "requests from other web sites are refused"
            if site == "same-origin":
                cause += "; if there is a proxy in front of this server, it must pass the Host header on, with its port"
            return _refusal(request, 403, cause)
        return None

    def _check_token(self, request: Request) -> Response | None:
        if self._token is None:
            return None
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if (
            request.method == "GET"
            and not is_for_programs(request)
            and self._is_token(request.query_params.get("token"))
        ):
            rest = request.url.remove_query_params("token").query
            path = "/" + request.url.path.lstrip("/\\")  # two slashes would name another site
            entered = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
            is_tls = request.url.scheme == "https"  # a proxy on this machine says so in X-Forwarded-Proto
            entered.set_cookie(self._cookie, self._token, secure=is_tls, httponly=True, samesite="lax")
            return entered
        if self._is_token(request.cookies.get(self._cookie)) or scheme.lower() == "bearer" and self._is_token(bearer):
            return None
        cause = "this server needs its token: open the address that it printed, or send Authorization: Bearer TOKEN"
        refusal = _refusal(request, 401, cause)
        refusal.headers["www-authenticate"] = "Bearer"
        return refusal

    def _is_token(self, given: str | None) -> bool:
        return bool(given and self._token and hmac.compare_digest(given.encode(), self._token.encode()))


def is_for_programs(request: Request) -> bool:
    return request.scope["path"].startswith("/api/")


async def _body(request: Request, largest: int) -> bytes | None:
    """None as soon as it is known to be too large."""
    stated = request.headers.get("content-length", "")
    if stated.isdecimal() and float(stated) > largest:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > largest:
            return None
    return bytes(body)


def _refusal(request: Request, status: int, cause: str) -> Response:
    return JSONResponse({"detail": cause}, status) if is_for_programs(request) else PlainTextResponse(cause, status)
