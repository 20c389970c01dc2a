"""Finding the posts inside pages of results, threads and whole exports."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from neolex.posts.fields import COMMUNITY_NAMES, is_text_name
from neolex.posts.frames import as_row, frame_of
from neolex.posts.platforms import is_record
from neolex.tables.documents import Chunk
from neolex.tables.grids import label

_ENVELOPES = frozenset(
    {"tweet", "tweets", "data", "statuses", "children", "messages", "thread", "post", "posts", "replies", "feed"}
    | {"records", "orderedItems", "comments", "items", "results", "rows", "threads"}
    | {"chats", "left_chats", "list", "noteTweet", "dmConversation", "messageCreate"}
)
_TEXT_HOLDERS = frozenset({"snippet", "legacy", "desc", "taken_at", "com"})  # posts with no text under a usual name
_SHARED = (*COMMUNITY_NAMES, "streamer")


def unwrapped(lines: Iterable[int], values: list[Any], text_field: str | None, alone: bool) -> Chunk:
    """The posts in some JSON values, each with the line of the value that holds it. `alone` is for a file of one."""
    kinds = set(map(type, values))
    if not alone and (kinds == {str} or kinds == {dict} and _openers(text_field).isdisjoint(set().union(*values))):
        return list(lines), values
    found = []
    for line, value in zip(lines, values, strict=True):
        frame = frame_of(value, text_field) if alone else None
        posts = frame.rows if frame else posts_in(as_row(value), text_field, alone)
        found += [(line, post) for post in posts]
    return [line for line, _ in found], [post for _, post in found]


def posts_in(value: Any, text_field: str | None, outermost: bool = False, inherit: bool = True) -> Iterator[Any]:
    """The posts inside a page of results, a thread or an export. They inherit its channel or community."""
    openers = _openers(text_field)
    waiting: list[tuple[Any, dict[Any, Any], bool]] = [(value, {}, False)]
    while waiting:
        value, shared, is_reply = waiting.pop()
        if isinstance(value, list) and (not value or any(map(is_record, value))):
            waiting += [(item, shared, is_reply) for item in reversed(value)]
        elif not isinstance(value, dict):
            yield value
        elif value.get("kind") != "more":  # Reddit's stub for comments that weren't fetched
            is_post = _has_text(value, text_field)
            keys = [key for key in value if key in (("replies", "comments") if is_post else openers)]
            if "post" in keys and "parent" in value:  # a Bluesky thread
                keys.insert(0, "parent")
            if outermost and not keys and not is_post:
                keys = [key for key in value if isinstance(value[key], list) and any(map(is_record, value[key]))]
            inside = [value[key] for key in keys if isinstance(value[key], dict | list)]
            value = shared | value if shared and inherit else value
            if is_post or not (inside or is_reply):
                yield value
            for content in reversed(inside):
                items = [
                    item for item in ([content] if is_record(content) else content) if is_record(item) or not is_post
                ]
                contexts = _contexts(value, keys, items, is_wrapper=is_record(content) and not is_post)
                waiting += reversed([(*pair, is_reply or is_post) for pair in zip(items, contexts, strict=True)])
        outermost = False


def _openers(text_field: str | None) -> frozenset[str]:
    """A dotted path may lead through lists, each of whose items is then a post."""
    return _ENVELOPES.union(text_field.split(".")[:-1]) if text_field else _ENVELOPES


def _contexts(holder: dict[Any, Any], opened: list[Any], items: list[Any], is_wrapper: bool) -> list[dict[Any, Any]]:
    """What each item takes over from the object that holds it: all of a mere wrapper's fields, else the community."""
    shared = {key: holder[key] for key in holder if key not in opened and (is_wrapper or label(key) in _SHARED)}
    if "messages" in opened and "type" in holder:  # a Telegram chat
        shared["chat"] = {"name": holder.get("name"), "type": holder["type"]}
    users = holder["includes"].get("users") if is_record(holder.get("includes")) else None
    if not isinstance(users, list):
        return [shared] * len(items)
    authors = {str(user.get("id")): user for user in users if is_record(user)}  # a page of Twitter's API v2
    return [shared | {"author": authors.get(str(item.get("author_id")))} if is_record(item) else {} for item in items]


def _has_text(record: dict[Any, Any], text_field: str | None) -> bool:
    if not text_field:
        is_named = any(isinstance(value, str) and is_text_name(key) for key, value in record.items() if key != "status")
        return is_named or not _TEXT_HOLDERS.isdisjoint(record)
    parts = label(text_field).split(".")
    return label(text_field) in map(label, record) or any(_holds(record, parts[at:]) for at in range(len(parts)))


def _holds(value: Any, parts: list[str]) -> bool:
    """Whether the path starts in this record, and meets no list of other records on its way."""
    for number, part in enumerate(parts):
        if isinstance(value, list):
            return part.isdigit()
        keys = [key for key in value if label(key) == part] if is_record(value) else []
        if not keys:
            return number > 0
        value = value[keys[0]]
    return True
