"""Finding the posts inside pages of results, threads and whole exports."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from neolex.posts.fields import COMMUNITY_NAMES, is_text_name
from neolex.posts.platforms import is_record
from neolex.tables.documents import Chunk
from neolex.tables.grids import label

_ENVELOPES = frozenset(
    {"tweet", "tweets", "data", "statuses", "children", "messages", "thread", "post", "posts", "replies", "feed"}
    | {"records", "orderedItems", "comments", "items", "results", "rows"}
)


def unwrapped(lines: Iterable[int], values: list[Any], text_field: str | None) -> Chunk:
    """The posts in some JSON values, each with the line of the value that holds it."""
    kinds = set(map(type, values))
    if len(values) > 1 and (kinds == {str} or kinds == {dict} and _ENVELOPES.isdisjoint(set().union(*values))):
        return list(lines), values
    found = [
        (line, post)
        for line, value in zip(lines, values, strict=True)
        for post in posts_in(_by_rows(value), text_field, outermost=len(values) == 1)
    ]
    return [line for line, _ in found], [post for _, post in found]


def _by_rows(value: Any) -> Any:
    """Turn a table stored by columns, as pandas writes JSON, into rows."""
    if not isinstance(value, dict) or not value or not all(isinstance(cells, dict | list) for cells in value.values()):
        return value
    columns = {name: dict(enumerate(cells)) if isinstance(cells, list) else cells for name, cells in value.items()}
    keys = next(iter(columns.values())).keys()
    is_table = all(cells.keys() == keys for cells in columns.values()) and all(str(key).isdigit() for key in keys)
    if not is_table or any(isinstance(cell, dict | list) for cells in columns.values() for cell in cells.values()):
        return value
    return [{name: cells[key] for name, cells in columns.items()} for key in keys]


def posts_in(value: Any, text_field: str | None, outermost: bool = False, inherit: bool = True) -> Iterator[Any]:
    """The posts inside a page of results, a thread or an export. They inherit its channel or community."""
    waiting: list[tuple[Any, dict[Any, Any]]] = [(value, {})]
    while waiting:
        value, shared = waiting.pop()
        if isinstance(value, list) and (not value or any(map(is_record, value))):
            waiting += [(item, shared) for item in reversed(value)]
        elif not isinstance(value, dict):
            yield value
        else:
            is_post = _has_text(value, text_field)
            keys = [key for key in value if key in (("replies", "comments") if is_post else _ENVELOPES)]
            if outermost and not keys and not is_post:
                keys = [key for key in value if isinstance(value[key], list) and any(map(is_record, value[key]))]
            inside = [value[key] for key in keys if isinstance(value[key], dict | list)]
            value = shared | value if shared and inherit else value
            if is_post or not inside:
                yield value
            for content in reversed(inside):
                is_wrapper = is_record(content) and not is_post
                names = [key for key in value if key not in keys and (is_wrapper or label(key) in COMMUNITY_NAMES)]
                context = {name: value[name] for name in names}
                items = [content] if is_record(content) else content
                waiting += [(item, context) for item in reversed(items) if is_record(item) or not is_post]
        outermost = False


def _has_text(record: dict[Any, Any], text_field: str | None) -> bool:
    if text_field:
        return not {label(text_field), label(text_field.partition(".")[0])}.isdisjoint(map(label, record))
    return any(isinstance(value, str) and is_text_name(key) for key, value in record.items() if key != "status")
