"""Posts' ids and writers as strings. An id is shown beside its post, so it must not say who wrote it."""

from __future__ import annotations

import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from neolex.posts.layout import SURROGATE, as_text
from neolex.posts.origins import is_named_after
from neolex.text.scrubbing import holds_contact

_NOBODY = ["", "[deleted]", "[removed]", "Anonymous", "Deleted User"]
_TWEET = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/\w+/status(?:es)?/(\d+).*")
_TOOT = re.compile(r"https?://[^/]+/(?:users/[^/]+/statuses|@[^/]+)/(?:video/)?(\d+).*")
_PERSONAL = re.compile(
    r"(?i)@|did:|/(u|users?|profiles?|people|members?|authors?|in)/|/u_|/~|\?(?!v=[\w-]+(&lc=[\w.-]+)?$)"
    r"|\b(facebook|instagram|twitter|x|tumblr|blogspot|wordpress|substack|medium|linkedin|github|vk)\.com(?!/p/)|\bt\.me/"
)
"""Links that hold an account's name, and query strings, which can hold anything."""


def authors_of(values: list[Any]) -> pa.Array:
    names = _strings(values)
    return pc.if_else(pc.is_in(names, pa.array(_NOBODY)), None, names)


def ids_of(values: list[Any], authors: pa.Array) -> pa.Array:
    ids = _strings(values)
    is_plain = pc.and_kleene(pc.ascii_is_alnum(ids), pc.or_kleene(pc.not_equal(ids, authors), authors.is_null()))
    if not is_plain.false_count:
        return ids
    return pa.array(map(_nameless, ids.to_pylist(), authors.to_pylist()), pa.string(), size=len(ids))


def _nameless(id: str | None, author: str | None) -> str | None:
    if not id:
        return None
    if tweet := _TWEET.fullmatch(id):
        return f"https://x.com/i/status/{tweet[1]}"
    if toot := _TOOT.fullmatch(id):
        return toot[1]
    has_name = author and is_named_after(id, [author])
    return None if has_name or _PERSONAL.search(id) or holds_contact(id) else id


def _strings(values: list[Any]) -> pa.Array:
    try:
        strings = pa.array(values, pa.string())
    except (pa.ArrowException, UnicodeError):
        strings = pa.array([SURROGATE.sub("\ufffd", as_text(value) or "") or None for value in values], pa.string())
    return pc.utf8_trim_whitespace(strings)
