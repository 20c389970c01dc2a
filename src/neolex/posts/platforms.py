"""What each platform calls the parts of a post, and which of its records aren't the writer's own words."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

Test = tuple[str, Callable[[Any], object]]
"""A field, and a question about its value. It is asked only where the field has one."""


@dataclass(frozen=True)
class Platform:
    """Fields are dotted paths. Where several are listed, the first that a record fills is used."""

    name: str
    marks: tuple[str, ...]  # any one of these identifies the platform; "a+b" needs both fields
    text: tuple[str, ...]
    title: tuple[str, ...] = ()
    date: tuple[str, ...] = ()
    community: tuple[str, ...] = ()
    id: tuple[str, ...] = ("id",)
    author: tuple[str, ...] = ()
    leave_out: Mapping[str, tuple[Test, ...]] = field(default_factory=dict)
    private: tuple[Test, ...] = ()  # left out, unless the user asks for private posts
    personal: tuple[Test, ...] = ()  # the community is named after a person
    markup: str | None = None  # "html", or "entities" where only & < > are escaped
    events: bool = False  # its streams also hold records that aren't posts


def is_record(value: object) -> bool:
    return isinstance(value, dict)


def _is_true(value: object) -> bool:
    return str(value).lower() == "true"


def _is_retweet(text: object) -> bool:
    return str(text).startswith("RT @")


def _cites_retweet(cited: object) -> bool:
    return isinstance(cited, list) and any(is_record(tweet) and tweet.get("type") == "retweeted" for tweet in cited)


def _is_direct(kind: object) -> bool:
    return str(kind).startswith("Direct")


def _is_system_message(kind: object) -> bool:
    """Discord's API numbers the two kinds that people write, and a table holds those numbers as text."""
    return str(kind).strip().lower() not in ("default", "reply", "0", "19", "")


def _is_not_public(audience: object) -> bool:
    return "#Public" not in str(audience)


DELETED = frozenset({"[deleted]", "[removed]", "[ Removed by Reddit ]", "[deleted by user]"})
NOTICES = frozenset(
    {"delete", "limit", "errors", "meta", "warning", "scrub_geo", "status_withheld", "disconnect", "__twarc"}
)
"""A record with no other fields is a message from Twitter's API."""

PLATFORMS = (
    Platform(
        "Reddit",
        marks=("body+subreddit", "body+created_utc", "selftext"),
        text=("body", "selftext"),
        title=("title",),
        date=("created_utc",),
        community=("subreddit",),
        author=("author",),
        leave_out={"deleted": (("_meta.was_deleted_later", _is_true),)},
        private=(("subreddit_type", lambda kind: kind == "private"),),
        personal=(("subreddit", lambda name: str(name).startswith("u_")),),
        markup="entities",
    ),
    Platform(
        "ConvoKit",
        marks=("text+speaker+conversation_id", "text+user+root"),
        text=("text",),
        date=("timestamp",),
        community=("meta.subreddit",),
    ),
    Platform(
        "Twitter",
        marks=(
            *("full_text+created_at", "text+id_str", "extended_tweet", "retweeted_status"),
            *("note_tweet", "referenced_tweets", "text+edit_history_tweet_ids", "text+public_metrics"),
        ),
        text=("extended_tweet.full_text", "note_tweet.text", "full_text", "text"),
        date=("created_at",),
        id=("id_str", "id"),
        author=("user.screen_name", "author.username", "author_id"),
        leave_out={
            "retweet": (
                ("retweeted_status", is_record),
                ("referenced_tweets", _cites_retweet),
                ("full_text", _is_retweet),
                ("text", _is_retweet),
            )
        },
        private=(("user.protected", _is_true), ("author.protected", _is_true)),
        markup="entities",
        events=True,
    ),
    Platform(
        "Bluesky",
        marks=("record.text", "value.text+uri", "did+kind", "text+$type"),
        text=("record.text", "value.text", "commit.record.text", "text"),
        date=("record.createdAt", "value.createdAt", "commit.record.createdAt", "createdAt"),
        id=("cid", "commit.cid"),
        author=("author.handle", "did"),
        leave_out={"repost": (("reason.$type", lambda kind: str(kind).endswith("Repost")),)},
        events=True,
    ),
    Platform(
        "Mastodon",
        marks=("content+spoiler_text", "content+account.acct", "content+reblog"),
        text=("content", "text"),
        title=("spoiler_text",),
        date=("created_at",),
        author=("account.acct",),
        leave_out={"boost": (("reblog", is_record),)},
        private=(("visibility", lambda audience: audience in ("private", "direct")),),
        markup="html",
    ),
    Platform(
        "Mastodon archive",
        marks=("actor+object",),
        text=("object.content",),
        title=("object.summary",),
        date=("published",),
        id=(),
        author=("actor",),
        leave_out={"boost": (("type", lambda kind: kind == "Announce"),)},
        private=(("to", _is_not_public),),
        markup="html",
        events=True,
    ),
    Platform(
        "Discord",
        marks=("content+author.isBot", "content+author.discriminator", "content+timestamp+channel.name"),
        text=("content",),
        date=("timestamp",),
        community=("channel.name",),
        leave_out={
            "bot": (("author.isBot", _is_true), ("author.bot", _is_true)),
            "system message": (("type", _is_system_message),),
        },
        private=(("channel.type", _is_direct),),
        personal=(("channel.type", _is_direct),),
    ),
)

TWITTER_AAE = re.compile(r'\d+\t([^\t]*)\t(?:[^\t]*\t){3}("[^\t]*")(?:\t[\d.e-]+)*\s*')
"""A line of Blodgett et al.'s files: the date is the second column, and the text the sixth, as a JSON string."""

_TAG = re.compile(r"<(/?)([A-Za-z]\w*+)[^<>]*+>")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">"}
_ENTITY = re.compile(r"&(?:amp;)?(amp|lt|gt);")


def unescape(text: str) -> str:
    """Undo the three escapes that platforms add. `html.unescape` would also damage a bare `&copy` in a link."""
    return _ENTITY.sub(lambda match: _ENTITIES[match[1]], text) if "&" in text else text


def html_text(markup: str) -> str:
    """Quotations and code come out as Markdown, which the tokenizer knows to pass over."""
    quoted = False

    def replace(tag: re.Match[str]) -> str:
        nonlocal quoted
        name = tag[2].lower()
        quoted = not tag[1] if name == "blockquote" else quoted
        if name in ("p", "br", "li", "div", "blockquote"):
            return "\n> " if quoted else "\n"
        return "```" if name == "code" else ""

    return html.unescape(_TAG.sub(replace, markup)).strip()
