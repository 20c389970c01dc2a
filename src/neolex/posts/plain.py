"""The writer's own text, out of the HTML, escapes and markup that platforms wrap it in."""

from __future__ import annotations

import html
import html.entities
import json
import re
from typing import Any

MENTION = "@user"
"""Stands for a mention that the platform writes as an id or a full name."""

_ENTITIES = {"amp": "&", "lt": "<", "gt": ">"}
_ESCAPE = re.compile(r"&(?:amp;)?(amp|lt|gt);")
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,8});")
_TAG = re.compile(r"<(/?)([A-Za-z]\w*+)([^<>]*+)>|<!--[^<>]*+>")
_SURELY_HTML = re.compile(
    r"(?i)</(p|a|b|i|u|em|strong|span|div|li|h\d|td|pre|code|font|blockquote)>|<(br ?/?|p)>|<(a|img|div|span) [\w-]+="
)
_BLOCKS = re.compile(r"p|br|hr|div|blockquote|h\d|[uod]l|li|d[dt]|t[rdh]|table|section|article|figcaption")
_NOT_WRITTEN = re.compile(r"quote-inline|quotelink")  # classes of the links that Mastodon and 4chan add to a reply
_SLACK_LINK = re.compile(r"<([@#!]?)([^<>|]*+)(?:\|([^<>]*+))?>")
_IRC_STYLE = re.compile(r"\x03(\d\d?(,\d\d?)?)?|[\x01\x02\x0f\x11\x16\x1d-\x1f]")
_WHATSAPP_MENTION = re.compile("@\u2068[^\u2068\u2069]*+\u2069|@\\d{7,}")


def unescape(text: str) -> str:
    """Undo the three escapes that platforms add. `html.unescape` would also damage a bare `&copy` in a link."""
    return _ESCAPE.sub(lambda match: _ENTITIES[match[1]], text) if "&" in text else text


def html_text(markup: str) -> str:
    """Quotations and code come out as Markdown, which the tokenizer knows to pass over."""
    parts, done, quotes, codes = [], 0, 0, 0
    hidden = None  # the element whose content is being passed over
    for tag in _TAG.finditer(markup):
        closes, name = bool(tag[1]), (tag[2] or "").lower()
        if not hidden:
            parts.append(markup[done : tag.start()])
        done = tag.end()
        if hidden:
            hidden = None if closes and name == hidden else hidden
        elif not closes and (name in ("script", "style") or _NOT_WRITTEN.search(tag[3] or "")):
            hidden = name
        elif name in ("pre", "code"):
            was_code, codes = codes > 0, max(0, codes + (-1 if closes else 1))
            parts.append("```" if was_code != (codes > 0) else "")
        elif _BLOCKS.fullmatch(name):
            if name == "blockquote":
                quotes = max(0, quotes + (-1 if closes else 1))
            parts.append("\n> " if quotes else "\n")
    return html.unescape("".join(parts) + markup[done:]).strip()


def is_html(text: str) -> bool:
    return "<" in text and bool(_SURELY_HTML.search(text))


def any_text(text: str) -> str:
    """A field of unknown origin. A post may well hold `<3` or `<user>`, so only unmistakable HTML is taken apart."""
    if is_html(text):
        return html_text(text)
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name = entity[1] + ";"
    return html.unescape("&" + name) if name[0] == "#" or name in html.entities.html5 else unescape(entity[0])


def twarc_text(text: str) -> str:
    """twarc-csv writes a line break as a backslash and an n."""
    return unescape(text.replace("\\n", "\n"))


def slack_text(text: str) -> str:
    def shown(link: re.Match[str]) -> str:
        sign, target, name = link.groups()
        if sign in ("@", "!"):
            return MENTION
        return f"#{name}" if sign and name else "" if sign else name or target

    return unescape(_SLACK_LINK.sub(shown, text))


def irc_text(text: str) -> str:
    return _IRC_STYLE.sub("", text)


def whatsapp_text(text: str) -> str:
    return _WHATSAPP_MENTION.sub(MENTION, text)


def takeout_text(text: str) -> str:
    """Google Takeout writes a YouTube comment as JSON objects, one for each run, with commas between them."""
    try:
        items = json.loads(f"[{text}]") if text.startswith("{") else [text]
    except (ValueError, RecursionError):
        return text
    runs = items[0].get("takeoutSegments") if isinstance(items[0], dict) else None
    return joined(runs if isinstance(runs, list) else items)


def without_mentions(text: str, people: object) -> str:
    """A shown name may have several words, of which the scrubber would take only the first for the handle."""
    records = [person for person in people if isinstance(person, dict)] if isinstance(people, list) else []
    names = {str(person[key]) for person in records for key in ("nickname", "name") if person.get(key)}
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(rf"@{re.escape(name)}(?!\w)", MENTION, text)
    return text


def meta_text(text: str) -> str:
    """Facebook and Instagram export each byte of UTF-8 as a character of its own."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text


def joined(runs: list[Any]) -> str:
    """Telegram and YouTube cut a message into runs wherever its formatting changes."""
    return "".join(str(_run_text(run) if isinstance(run, dict) else run) for run in runs)


def _run_text(run: dict[Any, Any]) -> object:
    if isinstance(emoji := run.get("emoji"), dict):
        names = emoji.get("shortcuts")
        return f" {names[0]} " if emoji.get("isCustomEmoji") and names else emoji.get("emojiId", "")
    if run.get("type") in ("code", "pre"):
        return f"```{run.get('text', '')}```"
    return MENTION if run.get("type") == "mention_name" or "mention" in run else run.get("text", "")
