"""Chat logs, in which each line holds a time, a sender and a message. Only the message is the post."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from neolex.posts import origins, plain
from neolex.posts.platforms import Platform
from neolex.tables.documents import Skip

SAMPLE_LINES = 500
UNKNOWN_LINE = "the line is laid out unlike the rest of the log"
ADVICE = "; if this is no chat log, add --plain"
_FIELDS = ("text", "date", "time", "author", "channel")
_KNOWN_SHARE = 0.6  # of lines that a log's patterns must account for
_STAMPED_SHARE = 0.25  # of lines with a time; a log may give each message several lines
_LEAST_LINES = 3  # fewer are no pattern: "10:30 works for me" is a post

_NEVER = "(?!)"
_DATE = r"\d{1,4}\u200f?[./-] ?\d\d?\u200f?[./-] ?\d{1,4}\.?"  # Arabic puts a direction mark before each slash
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[AaPp][Mm])?"
_ZONE = r"(?:Z| UTC| ?[+-]\d\d:?\d\d)?"
_MONTH_DAY = r"(?P<month>[A-Z][a-z]{2} [ \d]\d) "
_STAMP = rf"[\[(]?(?:(?P<date>{_DATE},?[ T_]{_CLOCK}{_ZONE})|(?:{_MONTH_DAY})?(?P<time>{_CLOCK}))[\])]?"
_NICK = r"[ @+%~&]?(?P<author>[^\s<>@+%~&*=-][^\s<>]{0,40})"
_PLACEHOLDER = r"(?i:<(?:user|url|s|p|hashtag|number|\w*mention)>)|.*</"  # a corpus of tokenized posts, or HTML
_IRC_EVENT = r".*?\b(?:has (?:joined|left|quit|changed|kicked)|is now known as|sets (?:mode|ban)|was kicked|gives \w+)"
_IRC_ACTION = rf"(?!{_IRC_EVENT}|Now talking|Topic |Joins:|Parts:|Quits:|Disconnected){_NICK} (?P<text>.*)"
_RAW = rf"(?:{_STAMP}(?: [—-])? )?(?:@\S+ )?"
_RAW_SENT = r"(?:(?=@\S*?tmi-sent-ts=(?P<sent>\d+)))?"

_LOCAL_TIME = r"[^\d\[\]]{0,8}\d\d?(?:[:.]| h )\d\d"  # some languages put "afternoon" before the time, and some after
_WHATSAPP_STAMPS = (
    rf"\[(?P<date>{_DATE}[,،]?\s{_LOCAL_TIME}(?:[:.]\d\d)?[^\d\[\]]{{0,20}})\] ",  # iOS
    rf"(?P<date>{_DATE}[,،]?\s{_LOCAL_TIME}[^\d:–-]{{0,20}}) [–-] ",  # Android
    rf"(?P<date>{_DATE},? \d\d?[:.]\d\d[:.]\d\d(?:\s[AP]M)?): ",  # iOS before 2018
    rf"\[(?P<time>{_CLOCK}), (?P<date>{_DATE})\] ",  # copied from the screen
)
_WHATSAPP_SENDER = r"(?P<author>[^:<\"“„«]{1,80}): "
_WHATSAPP_NOTICE = (
    r"\u200e|<[^<>]*>$|\S.*\.\w{2,4} \([^()\d]+\)$|null$|POLL:$|\w+: https://maps\.google|Missed (?:voice|video) call$"
    r"|(?:This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht|Se eliminó este mensaje"
    r"|Ce message a été supprimé|Mensagem apagada|Waiting for this message)\.?$"
)
_WHATSAPP_TEXT = r"(?P<text>.*?)(?: ?\u200e.*| <\w+ [^<>]{1,60}>)?"  # then "image omitted" or "<Message edited>"


@dataclass(frozen=True)
class Log:
    """Patterns of whole lines. A message's has the group `text`, and any of `author`, `date`, `time` and `channel`."""

    platform: Platform
    messages: tuple[str, ...]
    notices: tuple[str, ...]
    day: str = _NEVER  # a line that gives the `date` of those after it
    more: str = _NEVER  # a further line of the last message


_CHAT = Platform("", (), ("text",), date=("date",), community=("channel",), id=(), author=("author",), events=True)
_IRC = replace(_CHAT, name="IRC", origin=origins.irc, clean=plain.irc_text)
_TO_A_PERSON = (("channel", lambda target: not target.startswith(("#", "&"))),)

LOGS = (
    Log(  # irssi, ZNC, HexChat, mIRC and most bots
        _IRC,
        messages=(
            rf"(?:{_STAMP}\s+|(?!{_PLACEHOLDER}))<(?!\d){_NICK}>(?:\s|$)(?P<text>.*)",
            rf"{_STAMP}\s+\*\s{_IRC_ACTION}",
        ),
        notices=(
            rf"{_STAMP}\s+(?:-\S+-|\*+|===|<--|-->|[→←])\s.*",
            r"(?:---|===|\*{4}) .*|Session (?:Close|Ident|Time).*",
        ),
        day=r"(?:--- (?:Log opened|Day changed)|\*{4} BEGIN LOGGING AT|Session (?:Start|Time):) (?P<date>.*)",
    ),
    Log(  # WeeChat
        _IRC,
        messages=(rf"{_STAMP}\t{_NICK}\t(?P<text>[^\t]*)", rf"{_STAMP}\t ?\*\t{_IRC_ACTION}"),
        notices=(rf"{_STAMP}\t(?:<--|-->|--|=!=| ?\*|)\t.*",),
    ),
    Log(  # the protocol itself, as Twitch's bots record it
        replace(_IRC, private=_TO_A_PERSON, personal=_TO_A_PERSON),
        messages=(
            rf"(?:{_STAMP}(?: [—-])? )?{_RAW_SENT}(?:@\S+ )?:(?P<author>[^\s!]+)!\S+ (?:PRIVMSG|WHISPER) "
            r"(?P<channel>\S+) :(?:\x01ACTION )?(?P<text>.*?)\x01?",
        ),
        notices=(rf"{_RAW}(?::[^\s.!]+[.!]\S+ (?:[A-Z]{{3,}}|\d{{3}})\b|P[IO]NG :).*",),
    ),
    Log(  # Chatterino, TwitchDownloader, justlog and OverRustleLogs
        replace(_CHAT, name="Twitch", origin=origins.twitch),
        messages=(
            rf"(?:(?P<channel>#\w+) )?\[(?P<time>{_CLOCK})\] (?:[^\x00-\x7f]* )?(?P<author>\w+): (?P<text>.*)",
            rf"\[(?P<date>{_DATE} {_CLOCK} UTC)\] (?P<author>\w+): (?P<text>.*)",
            rf"\[(?P<date>{_DATE} {_CLOCK})\] (?P<channel>#\w+) (?P<author>\w+): (?P<text>.*)",
        ),
        notices=(r"# Stop logging at .*",),
        day=r"# Start logging at (?P<date>\S+).*",
    ),
    Log(
        replace(_CHAT, name="WhatsApp", origin=origins.private_chat, clean=plain.whatsapp_text),
        messages=tuple(
            rf"[\u200e\u200f]*{stamp}{_WHATSAPP_SENDER}(?!{_WHATSAPP_NOTICE}){_WHATSAPP_TEXT}"
            for stamp in _WHATSAPP_STAMPS
        ),
        notices=tuple(rf"[\u200e\u200f]*{stamp}(?:{_WHATSAPP_SENDER}(?P<text>)|(?!<)).*" for stamp in _WHATSAPP_STAMPS),
        more=_WHATSAPP_TEXT,
    ),
)

_UNKNOWN_OPENINGS = {
    r"={20,}\s+Guild: ": "DiscordChatExporter's plain text; export the chat as JSON or CSV",
    r"\s*<\?xml ": "XML; save the posts as CSV or JSON Lines",
    r"From \S+ +\w{3} \w{3} [ \d]\d \d\d:": "a mailbox; save the messages as CSV or JSON Lines",
    r"\[?\{'\w+': ": "Python's printed dicts; write them with json.dumps",
    r"(?:(?:Conversation|From|To|Sent|Date|Subject|Type): .*\s+){2}": "messages under headers; save them as CSV",
    r"(?:---\s+)?- \w+: .*\s+ \w+: ": "YAML; save the posts as CSV or JSON Lines",
    r"INSERT INTO |CREATE TABLE |PRAGMA |BEGIN TRANSACTION|(?:--\s+)+(?:MySQL|MariaDB|PostgreSQL) ": (
        "a dump of a database; export the posts as CSV"
    ),
    r"WEBVTT|\d+\s+[\d:,]{12} --> ": "subtitles; save their text alone",
}
_ANY_DATE = rf"(?:{_DATE}|(?:\w{{3,9}},? ){{1,2}}[ \d]?\d,?(?: \d{{4}},?)?|\d\d? \w{{3,9}}\.? \d{{4}},?)"
_STAMPED = "|".join(
    [
        rf"\W{{0,3}}{_ANY_DATE}\W?[ T_](?:at )?{_CLOCK}",  # 14 Mar 2024 21:05
        rf"\W{{0,3}}{_CLOCK}(?:[^\w\s]|\t| [^a-z]| \S+[:>]|$)",  # 21:05 Wren, but not "10:30 works for me"
        r"\W?1\d{9}\b\W",  # a Unix time
        rf"\W?{_DATE}\W? [\w ]{{1,30}}: ",  # 14/03/2024 Wren:
        rf"[^\s:]+(?: [^\s:]+)?(?:,? +[\[(]| [—-] |  +|\t)(?:\w+ at |{_DATE},? )?{_CLOCK}",  # Wren (21:05)
        rf"\W{{0,3}}{_DATE}[^\d\s]?\s?{_LOCAL_TIME}",  # 14/03/2024,21:05 and the same in other scripts
        r"\W?\d{4} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]" + _LOCAL_TIME,
        rf"(?:\[[^\[\]]{{1,40}}\] ?){{1,2}}\[{_LOCAL_TIME}[^\[\]]{{0,20}}\]",  # [Wren] [9:05 PM]
    ]
)
_SENDER = r"(\w[\w.'-]*(?: [A-Z][\w.'-]*){0,2}): \S"

_compiled = cache(re.compile)  # so that a command that reads no text file doesn't wait for these


class Line(NamedTuple):
    """A line of a log. `start` and `end` bound what its writer typed, and are equal if it has none."""

    number: int
    raw: str
    kind: str  # "message", "more" of the last one, "notice", "other" with a time, "blank" or "unknown"
    start: int = 0
    end: int = 0
    record: dict[str, Any] | None = None


def log_of(sample: list[str]) -> Log | None:
    """The layout that accounts for a file's first lines, if one does."""
    filled = [line[:2000].rstrip("\r\n") for line in sample if line.strip()]
    if not any(re.search(r"\d[:. ]\d\d|> | :", line) for line in filled):
        return None
    best, most = None, (-1, 0)
    for log in LOGS:
        lines = list(lines_of(log, enumerate(filled)))
        messages = sum(line.record is not None for line in lines)
        known = sum(line.kind in ("message", "notice") for line in lines)
        # Notices alone prove a log only where they have marks of their own, as IRC's joins do.
        is_proved = messages or (log.more == _NEVER and not filled[0].startswith(("-", "=", "*")))
        is_regular = known >= _KNOWN_SHARE * len(filled) or (log.more != _NEVER and lines[0].kind != "unknown")
        if (_compiled(log.day).fullmatch(filled[0]) or (is_proved and is_regular)) and (messages, known) > most:
            best, most = log, (messages, known)
    return best


def unknown_layout(sample: list[str]) -> str | None:
    """What a file seems to be and what to do about it, if its lines aren't plain posts."""
    for pattern, what in _UNKNOWN_OPENINGS.items():
        if re.match(pattern, "".join(sample[:3])):
            return what
    filled = [line[:200].rstrip() for line in sample if line.strip()]
    if len(filled) < 2:
        return None
    stamped = sum(bool(_compiled(_STAMPED).match(line)) for line in filled)
    senders = [found[1] for line in filled if (found := re.match(_SENDER, line))]
    is_dialogue = len(senders) >= max(_LEAST_LINES, 0.9 * len(filled)) and len(set(senders)) < len(senders)
    if is_dialogue or stamped == len(filled) or stamped >= max(_LEAST_LINES, _STAMPED_SHARE * len(filled)):
        if all("\t" in line for line in filled):
            return "a log or table with no header; give --text-field with the number of the text's column"
        return "a chat log in a layout that neolex doesn't know; save it as CSV with text, date and author columns"
    return None


def lines_of(log: Log, numbered: Iterable[tuple[int, str]]) -> Iterator[Line]:
    groups = {"message": log.messages, "day": [log.day], "notice": log.notices, "more": [log.more]}
    patterns = [(kind, _compiled(pattern)) for kind, group in groups.items() for pattern in group]
    day: str | None = None
    last = "unknown"  # what a line with no stamp of its own continues
    for number, raw in numbered:
        text = raw.rstrip("\r\n")
        matches = ((kind, pattern.fullmatch(text)) for kind, pattern in patterns)
        kind, found = next(((kind, found) for kind, found in matches if found), ("unknown", None))
        if found is None or (kind == "more" and last != "message"):
            is_notice = last == "notice" if found else _compiled(_STAMP).match(text)
            yield Line(number, raw, "blank" if not text.strip() else "other" if is_notice else "unknown")
        elif kind == "more":
            yield Line(number, raw, kind, *found.span("text"))
        elif found.groupdict().get("text") is not None:  # a picture's notice may have its caption on the next line
            last = "message"
            yield Line(number, raw, kind, *found.span("text"), _record(found.groupdict(), day))
        else:
            day, last = _day(found["date"]) if kind == "day" else day, "notice"
            yield Line(number, raw, "notice")


def messages_of(lines: Iterable[Line], skip: Skip) -> Iterator[tuple[int, dict[str, Any]]]:
    """A record for each message, with all its lines. A notice is a record with no text."""
    first, texts = None, list[str]()
    for line in chain(lines, [Line(0, "", "blank")]):
        if line.kind == "more":
            texts.append(line.raw[line.start : line.end])
            continue
        if first and first.record:
            text = "\n".join(texts)
            yield first.number, first.record | {"text": text if text.strip() or first.kind == "message" else None}
        first, texts = line, [line.raw[line.start : line.end]]
        if line.kind == "unknown":
            skip(line.number, UNKNOWN_LINE)
        elif line.kind != "blank" and not line.record:
            yield line.number, dict.fromkeys(_FIELDS)


def _day(text: str) -> str | None:
    from dateutil import parser

    try:
        return parser.parse(text, default=datetime(1, 1, 1), ignoretz=True).date().isoformat()
    except (ValueError, OverflowError):
        return None


def _record(groups: dict[str, Any], day: str | None) -> dict[str, Any]:
    if groups.get("month") and day:  # HexChat's lines have no year, so it is that of the last header or the next
        later = _day(f"{groups['month']} {day[:4]}") or day
        day = later if later >= day else f"{int(day[:4]) + 1}{later[4:]}"
    date = groups.get("sent") or (groups.get("date") or "").replace("_", " ") or day
    author = groups["author"].strip("~ \u200e\u200f\u202a\u202c\u202f\xa0")
    return dict(zip(_FIELDS, (groups["text"], date, groups.get("time"), author, groups.get("channel")), strict=True))
