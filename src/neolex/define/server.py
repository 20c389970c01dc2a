"""A language model behind an OpenAI-compatible address."""

from __future__ import annotations

import datetime
import ipaddress
import os
import time
from collections.abc import Mapping, Sequence
from email.utils import parsedate_to_datetime
from itertools import count
from pathlib import PureWindowsPath
from typing import NamedTuple, Self

import httpx
import msgspec

from neolex.define.prompt import one_line
from neolex.errors import InputError, ServerError

KEY = "NEOLEX_LLM_KEY"
TIMEOUT = 120.0

_TRIES = 5
_TRIES_AFTER_TIMEOUT = 2
_FIRST_PAUSE = 1.0  # seconds; it doubles with each try
_LONGEST_PAUSE = 300.0
_LARGEST_REPLY = 4 << 20
_MOST_TOKENS = 200
_MOST_TOKENS_WITH_REASONING = 4000
_PASSING = (408, 409, 425, 429, 500, 502, 503, 504, 529)
_OPENINGS = ('"', "“", "*", "`")  # of a reply that starts with its answer
_REFUSED = (400, 413, 415, 422, 500, 501)

Message = Mapping[str, str]
Options = Mapping[str, int]


class Refusal(ServerError):
    """The server works, but won't take this request."""


class _Response(NamedTuple):
    status: int
    body: bytes
    retry_after: str = ""


class Server:
    """Nothing is sent until a method is called. Use it in a `with` block."""

    def __init__(self, address: str, model: str | None = None, timeout: float = TIMEOUT) -> None:
        if not (isinstance(timeout, int | float) and 0 < timeout < 1e6):
            raise InputError(f"timeout is {timeout!r}; give a number of seconds above 0")
        self._url, self._model, self._timeout = _base(address), model, timeout
        self.address = str(self._url.copy_with(query=None))  # a query may hold a secret
        self.is_local = _is_loopback(self._url.host)
        self.is_encrypted = self._url.scheme == "https"
        self._key = _key(self._url)
        try:
            self._client = httpx.Client(
                headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
                timeout=timeout,
                trust_env=self.is_hosted,  # or a proxy could read the posts and the key
            )
        except ImportError as error:
            raise self._error(f"the proxy in your environment can't be used ({error})") from None
        self._options: Options = {"temperature": 0, "max_tokens": _MOST_TOKENS}
        self.has_answered = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._client.close()

    @property
    def is_hosted(self) -> bool:
        return self.is_encrypted and not self.is_local

    @property
    def model(self) -> str:
        """The one that was named, or else the only one that the server has."""
        if not self._model:
            response = self._send("models", None)
            try:
                names = [str(model["id"]) for model in msgspec.json.decode(response.body)["data"]]
            except (ValueError, LookupError, TypeError):
                cause = "it lists no models; check the address, which usually ends in /v1, or add --llm-model NAME"
                raise self._error(cause) from None
            if len(names) != 1:
                listed = ", ".join(names[:8]) + (", …" if len(names) > 8 else "")
                raise self._error(f"it has {len(names)} models ({listed}); choose one with --llm-model NAME")
            self._model = names[0]
        return self._model

    @property
    def name(self) -> str:
        """The model's name. Some servers give a whole path, whose folders are nobody's business."""
        path = PureWindowsPath(self.model)  # it reads both kinds of slash
        return one_line(self._without_key(path.name if path.root else self.model))[:100]

    def check(self) -> None:
        """Raise ServerError if it can't be reached, refuses the key, or has no one model to use. No post is sent."""
        if self._model:
            self._send("models", None)
        else:
            self._model = self.model

    def ask(self, messages: Sequence[Message]) -> str:
        """The reply's text. Servers differ in the options that they take, so a refusal of one changes it for good."""
        while True:
            options = self._options
            response = self._send("chat/completions", {"model": self.model, **options, "messages": messages})
            if response.status == httpx.codes.OK:
                self.has_answered = True
                text, was_cut = self._text(response)
                is_reasoning = was_cut and not text.rpartition("</think>")[2].lstrip().startswith(_OPENINGS)
                if not is_reasoning or (changed := _with_room(options)) == options:
                    return self._without_key(text[: text.rfind(".") + 1] if was_cut else text)
            elif response.status not in _REFUSED:
                raise self._error(f"{self._complaint(response)}; check the address and the model's name")
            elif (changed := _without_refused(options, response.body)) == options:
                raise Refusal(f"{self.address}: {self._complaint(response)}")
            self._options = changed

    def _text(self, response: _Response) -> tuple[str, bool]:
        try:
            choice = msgspec.json.decode(response.body)["choices"][0]
            content = choice["message"].get("content") or ""
            text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
            return text, choice.get("finish_reason") == "length"
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Refusal(f"{self.address}: its answer isn't a chat completion ({self._quote(response)})") from None

    def _send(self, path: str, body: object) -> _Response:
        """Waits out the faults that pass: a busy server, a slow one, a dropped connection."""
        for tries in count(1):
            pause = _FIRST_PAUSE * 2 ** (tries - 1)
            try:
                response = self._exchange(path, body)
            except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
                if not self.has_answered or tries == _TRIES:  # one that has answered before may be restarting
                    raise self._error(f"can't connect ({error}); check the address, and that the server runs") from None
            except httpx.TimeoutException:
                if tries >= _TRIES_AFTER_TIMEOUT:
                    raise self._error(f"no answer in {self._timeout:g} seconds; raise --timeout") from None
            except httpx.HTTPError as error:
                if tries == _TRIES:
                    raise self._error(f"the connection failed ({error}); try again") from None
            else:
                if response.status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
                    cause = "it refused the key" if self._key else "it wants a key"
                    raise self._error(f"{cause} (status {response.status}); put yours in the variable {KEY}")
                if response.status not in _PASSING or (tries == _TRIES and response.status in _REFUSED):
                    return response
                pause = _seconds(response.retry_after, pause)
                if pause > _LONGEST_PAUSE:
                    raise self._error(f"it asks for a pause of {pause / 60:,.0f} minutes; try again then")
                if tries == _TRIES:
                    raise self._error(f"{self._complaint(response)}, {_TRIES} times; try again later")
            time.sleep(pause)
        raise AssertionError

    def _exchange(self, path: str, body: object) -> _Response:
        """A redirect isn't followed, since it would take the posts to an address that the user didn't give."""
        url = self._url.copy_with(path=f"{self._url.path}/{path}")
        deadline, received = time.monotonic() + self._timeout, bytearray()
        with self._client.stream("GET" if body is None else "POST", url, json=body) as response:
            for chunk in response.iter_bytes():
                received += chunk
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("the reply trickles")
                if len(received) > _LARGEST_REPLY:
                    raise self._error("its answer is far too long for a language model's; check the address")
        if response.is_redirect:
            raise self._error("it redirects elsewhere, and posts go only where you say; give the final address")
        return _Response(response.status_code, bytes(received), response.headers.get("Retry-After", ""))

    def _complaint(self, response: _Response) -> str:
        return f"it answered with status {response.status} ({self._quote(response)})"

    def _quote(self, response: _Response) -> str:
        try:
            error = msgspec.json.decode(response.body)["error"]
            text = str(error["message"] if isinstance(error, dict) else error)
        except (ValueError, LookupError, TypeError, RecursionError):
            text = response.body.decode("utf-8", "replace")
        return repr(" ".join(self._without_key(text).split())[:200])

    def _error(self, cause: str) -> ServerError:
        return ServerError(f"{self.address}: {one_line(self._without_key(cause))}")

    def _without_key(self, text: str) -> str:
        """Servers that need no key are often given a short stand-in, such as "x", which is no secret."""
        return text.replace(self._key, "(key)") if len(self._key) >= 8 else text


def _base(address: str) -> httpx.URL:
    example = "give one like http://localhost:11434/v1"
    try:
        url = httpx.URL(address.strip())
    except (httpx.InvalidURL, AttributeError, UnicodeError):
        raise InputError(f"the language model's address isn't a URL; {example}") from None
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError(f"the language model's address must start with http:// or https://; {example}")
    if url.userinfo:
        raise InputError(f"the language model's address holds a password; put your key in the variable {KEY} instead")
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") or "/v1", fragment=None)


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified  # servers print 0.0.0.0 as their address


def _key(url: httpx.URL) -> str:
    """OpenAI's own variable goes only to OpenAI."""
    is_openai = (url.scheme, url.host) == ("https", "api.openai.com")
    key = (os.environ.get(KEY) or (os.environ.get("OPENAI_API_KEY", "") if is_openai else "")).strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"the key in {KEY} holds a character that no key has; copy it again")
    return key


def _with_room(options: Options) -> Options:
    """A model that reasons first spends a short reply's tokens before it answers."""
    return {
        **options,
        "max_tokens" if "max_tokens" in options else "max_completion_tokens": _MOST_TOKENS_WITH_REASONING,
    }


def _without_refused(options: Options, complaint: bytes) -> Options:
    changed = dict(options)
    if b"max_completion_tokens" in complaint and "max_tokens" in changed:
        changed["max_completion_tokens"] = changed.pop("max_tokens")
    elif b"temperature" in complaint:
        changed.pop("temperature", None)
    return changed


def _seconds(retry_after: str, otherwise: float) -> float:
    """The header holds either seconds or a date."""
    try:
        return max(0.0, float(retry_after))
    except ValueError:
        pass
    try:
        return max(0.0, (parsedate_to_datetime(retry_after) - datetime.datetime.now(datetime.UTC)).total_seconds())
    except (ValueError, TypeError):
        return otherwise
