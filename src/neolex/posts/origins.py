"""What a file's name and its neighbours in an export say about its posts."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any
from zipfile import BadZipFile

from neolex.errors import InputError
from neolex.posts.plain import unescape
from neolex.tables.files import stem_of

NAMED_DATE = re.compile(
    r"(?<![^\W_])((?:19|20)\d\d)(?:([-_./]?)(0[1-9]|1[0-2])\2([0-3]\d)(?![^\W_T])|[-_](0[1-9]|1[0-2])(?![^\W_]|[-_.]\d))"
)
"""2024-03-31 or 20240331, or a month as 2024-03."""

_PRIVATE_NAME = re.compile(
    r"(?i)(^|/)(direct[ _-]messages[ _]?-|whatsapp[ _-]chat|(chat|conversa)\w* d[eio] whatsapp|whispers/)"
)
_SLACK_DIRECT = re.compile(r"D(?=.*\d)[A-Z0-9]{2,}|mpdm-.*")
_DISCORD_CHANNEL = re.compile(r".* - (.+) \[\d+\].*")
_IRC_CHANNEL = re.compile(r"#[^\s/]+")
_CUT_TWEET = re.compile(r"…(?: ?https://t\.co/\w+)*\s*\Z")
_OPENING_CHARACTERS = 60  # enough to tell a writer's long posts apart


@dataclass(frozen=True)
class Origin:
    community: str | None = None
    private: bool = False
    personal: bool = False  # the file or its folder is named after a person
    owners: frozenset[str] = frozenset()  # of an archive, whose posts don't say who wrote them
    long_posts: frozenset[str] = frozenset()  # the openings of posts that another file holds whole

    def is_cut_copy(self, text: object) -> bool:
        return isinstance(text, str) and bool(_CUT_TWEET.search(text)) and _opening(text) in self.long_posts


PRIVATE_CHAT = Origin(private=True, personal=True)


def day_in(name: str) -> date | None:
    """The one date in a file's name, or in folders as 2024/03/31/. A month gives its first day."""
    found = list(NAMED_DATE.finditer(name.rpartition("/")[2]))
    found = found or [match for match in NAMED_DATE.finditer(name) if match[2] == "/"]
    if len(found) == 1:
        year, _, month, day, lone_month = found[0].groups()
        with suppress(ValueError):
            return date(int(year), int(month or lone_month), int(day or 1))
    return None


def has_private_name(name: str) -> bool:
    return bool(_PRIVATE_NAME.search(name))


def is_named_after(name: str, writers: Iterable[str]) -> bool:
    """Whether the file's name holds the whole name of one of the writers."""
    words = f" {_words(name)} "
    return any(len(writer) > 1 and not writer.isdigit() and f" {writer} " in words for writer in map(_words, writers))


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def private_chat(path: Any) -> Origin:
    return PRIVATE_CHAT


def slack(path: Any) -> Origin:
    """A day's file is in its conversation's folder, beside which the export lists the conversations of each kind."""
    if not NAMED_DATE.fullmatch(stem_of(path.name)):
        return Origin()
    name, export = path.parent.name, path.parent.parent
    direct, groups, channels = (
        [entry for file in files for entry in _entries(export / file) if name in (entry.get("name"), entry.get("id"))]
        for files in (["dms.json", "mpims.json"], ["groups.json"], ["channels.json"])
    )
    if direct or _SLACK_DIRECT.fullmatch(name):
        return PRIVATE_CHAT
    return Origin(name, private=bool(groups) or any(channel.get("is_private") for channel in channels))


def discord_table(path: Any) -> Origin:
    """DiscordChatExporter names a file `Server - Category - channel [id]`."""
    named = _DISCORD_CHANNEL.fullmatch(path.name)
    return Origin(named[1] if named else None)


def discord_package(path: Any) -> Origin:
    """Only a channel that belongs to a server is known not to be a direct chat."""
    for channel in _entries(path.parent / "channel.json"):
        if channel.get("guild"):
            return Origin(channel.get("name"), private=channel.get("type") in (12, "PRIVATE_THREAD"))
    return PRIVATE_CHAT


def irc(path: Any) -> Origin:
    """Clients name the log or its folder after the channel. WeeChat's other logs are of private queries."""
    for name in (NAMED_DATE.sub("", stem_of(path.name)).strip("-_. "), path.parent.name):
        if channel := _IRC_CHANNEL.search(name):
            return Origin(channel[0])
    return PRIVATE_CHAT if re.fullmatch(r"irc\.(?!server\.).+\.weechatlog", path.name) else Origin()


def twitch(path: Any) -> Origin:
    """Chatterino names a log `channel-2024-03-31.log`, and keeps whispers in a folder of their own."""
    named = re.fullmatch(r"(\w+)-\d{4}-\d\d-\d\d\.log", path.name)
    if path.parent.name == "Whispers" or (named and named[1] == "whispers"):
        return PRIVATE_CHAT
    return Origin(named[1] if named else None)


def twitter_archive(path: Any) -> Origin:
    def strings(file: str, *keys: str) -> list[str]:
        values: list[Any] = _entries(path.parent / file)
        for key in keys:
            values = [value.get(key) if isinstance(value, dict) else None for value in values]
        return [str(value or "") for value in values]

    if not path.name.endswith(".js"):
        return Origin()
    times, actions = (strings("protected-history.js", "protectedHistory", key) for key in ("protectedAt", "action"))
    _, last_action = max(zip(times, actions, strict=True), default=("", ""))
    notes = [] if path.name.startswith("note-") else strings("note-tweet.js", "noteTweet", "core", "text")
    owners = [name for key in ("username", "accountDisplayName") for name in strings("account.js", "account", key)]
    return Origin(
        private=last_action == "Protect", owners=frozenset(owners), long_posts=frozenset(map(_opening, notes))
    )


def _opening(text: str) -> str:
    """A reply's cut copy opens with the names that it answers, and the whole one doesn't."""
    return re.sub(r"^(@\w+\s+)+", "", unescape(text))[:_OPENING_CHARACTERS]


def _entries(path: Any) -> list[dict[str, Any]]:
    """The objects in one of an export's own files, if it is there."""
    if not path.is_file():
        return []
    try:
        return _parsed(path.read_bytes())
    except (OSError, ValueError, RecursionError, BadZipFile):
        cause = "this file of the export is damaged, so neolex can't tell which posts to read; export it again"
        raise InputError(cause, path) from None


@lru_cache(maxsize=4)  # Slack's four lists are asked about each day of each channel
def _parsed(data: bytes) -> list[dict[str, Any]]:
    value = json.loads(re.sub(r"^window\.[\w.]+\s*=", "", data.decode("utf-8-sig", "replace")), strict=False)
    return [entry for entry in (value if isinstance(value, list) else [value]) if isinstance(entry, dict)]
