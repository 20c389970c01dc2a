"""Reading a language model's reply, which may be anything."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass

from neolex.define.prompt import LABELS, PARTS_OF_SPEECH, one_line, worked_examples
from neolex.english.offensive import allowed
from neolex.text.scrubbing import scrub

_LONGEST_DEFINITION = 300
_LONGEST_REPLY = 4000  # characters that are searched for the JSON
_PLAIN_WORDS = re.compile(r"\w[\w'’.&-]{0,29}(?:,? [\w&][\w'’.&-]{0,29}){0,7}")
_LINK = re.compile(r"://|\bwww\.", re.IGNORECASE)


class Unusable(Exception):
    """Its message says why."""


@dataclass(frozen=True)
class Reply:
    text: str  # empty if the reply gives no short form that could stand in a sentence
    definition: str
    pos: str | None
    labels: tuple[str, ...]


def read_reply(word: str, reply: str) -> Reply:
    fields = _fields(reply)
    text = fields.get("means", "").lower().replace("’", "'").rstrip(".!?")
    definition = fields.get("definition", "")
    if not any(map(str.isalpha, definition)):
        raise Unusable("the reply has no definition")
    if len(definition) > _LONGEST_DEFINITION or _LINK.search(definition):
        raise Unusable("the reply isn't a one-sentence definition")
    if not (allowed(word, text) and allowed(word, definition)):
        raise Unusable("the reply has a slur or an obscenity that the term doesn't spell")
    for example in worked_examples():
        if definition == example.reply["definition"] and word != example.term and text != example.reply["means"]:
            raise Unusable("the reply copies one of the prompt's examples")
    pos, label = fields.get("pos", "").lower(), fields.get("label", "").lower()
    return Reply(
        text if text != word and _PLAIN_WORDS.fullmatch(text) else "",
        definition[0].upper() + definition[1:] + ("." if definition[-1].isalnum() else ""),
        pos if pos in PARTS_OF_SPEECH else None,
        (label,) if label in LABELS else (),
    )


def _fields(reply: str) -> dict[str, str]:
    """The first JSON object with a definition, whatever reasoning, prose or code fence surrounds it."""
    answer = reply.rpartition("</think>")[2][:_LONGEST_REPLY]
    for brace in re.finditer("{", answer):
        try:
            found, _ = json.JSONDecoder(strict=False).raw_decode(answer, brace.start())
        except (ValueError, RecursionError):
            continue
        if "definition" in found:
            return {name: scrub(one_line(value)) for name, value in found.items() if isinstance(value, str)}
    raise Unusable("the reply isn't the JSON that was asked for")
