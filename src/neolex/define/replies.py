"""Reading a language model's reply, which may be anything.

The line that is asked for is: "obvi" is short for "obviously". (adverb) In a way that is easy to see.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from os.path import commonprefix

from neolex.define.prompt import LABELS, PARTS_OF_SPEECH, one_line, worked_examples
from neolex.english.offensive import allowed
from neolex.metrics.matching import relaxed
from neolex.text.scrubbing import scrub

_LONGEST_DEFINITION = 300
_LONGEST_SHORT_FORM = 5  # words; a longer quotation with nothing after it is the definition
_LONGEST_LEAD = 50  # characters between the term and its short form; a later quotation is part of a description
_LONGEST_REPLY = 4000  # characters that are searched for the line
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "’": "'", "`": None})
_JOINTS = " .,:;-–—"
_EMPHASIS = re.compile(r"(?<!\w)\*+|\*+(?!\w)")
_TAG = "|".join([*PARTS_OF_SPEECH, "abbreviation", "acronym", "slang", *(f", {label}" for label in LABELS)])
_TAGS = re.compile(rf"\(([a-z /]*(?:{_TAG})\b[^()]{{0,60}})\)", re.IGNORECASE)
_SHORT_FORM = re.compile(r'\b(?:for|of|means?|to|saying|as) "([^"]+)"(?: (?:and|\+) "([^"]+)")?')
_DESCRIBES = re.compile(
    r"\b(?:is an? (?:\w+ )?term (?:used to describe|for)|refers to|stands for|means|is(?= an? | the )) "
)
_FILLER = re.compile(r"(?:used )?in (?:\w+ ){1,3}contexts?\b", re.IGNORECASE)  # "Used in various contexts."
_ALTERNATIVE = re.compile(r" or |[;/(]")
_PLAIN_WORDS = re.compile(r"\w[\w'.&-]{0,29}(?: [\w&][\w'.&-]{0,29}){0,7}")
_LINK = re.compile(r"://|\bwww\.|\w\.[a-z]{2,}/", re.IGNORECASE)
_NO_ANSWER = re.compile(
    r"\b(?:meaning|term|word|it) is (?:unclear|unknown|not clear)\b"
    r"|^\W*(?:sorry|as an ai|i(?:'m| am) (?:sorry|unable|not)|i (?:cannot|can't|won't|don't know))\b",
    re.IGNORECASE,
)


class Unusable(Exception):
    """Its message says why."""


@dataclass(frozen=True)
class Reply:
    text: str  # empty if the reply gives no short form that could stand in a sentence
    definition: str
    pos: str | None
    labels: tuple[str, ...]


def read_reply(word: str, reply: str) -> Reply:
    read = _read(word, reply)
    if not any(map(str.isalpha, read.definition)) or _NO_ANSWER.search(read.definition) and not read.text:
        raise Unusable("the reply has no definition")
    if len(read.definition) > _LONGEST_DEFINITION or _LINK.search(read.definition):
        raise Unusable("the reply isn't a one-sentence definition")
    if not (allowed(word, read.text) and allowed(word, read.definition)):
        raise Unusable("the reply has a slur or an obscenity that the term doesn't spell")
    for term, example in _examples().items():
        if read.definition == example.definition and word != term and read.text != example.text:
            raise Unusable("the reply copies one of the prompt's examples")
    return read


@cache
def _examples() -> dict[str, Reply]:
    return {example.term: _read(example.term, example.reply) for example in worked_examples()}


def _read(word: str, reply: str) -> Reply:
    line = _line(word, reply)
    tags = _TAGS.search(line)
    opening, rest = (line[: tags.start()], line[tags.end() :].lstrip(_JOINTS)) if tags else (line, "")
    if rest.startswith(("is ", "means ", "stands ")):  # the brackets came straight after the term
        opening, rest = opening + rest, ""
    if (form := _SHORT_FORM.search(opening)) and form.start() <= len(word) + _LONGEST_LEAD:
        quoted, definition = _sources(word, *form.groups()), rest or opening[form.end() :].lstrip(_JOINTS)
        paraphrase = quoted
    else:
        paraphrase = "".join(_DESCRIBES.split(opening, maxsplit=1)[1:]).strip()
        quoted, definition = "", rest or paraphrase
    if paraphrase and _FILLER.match(definition):
        definition = paraphrase
    if not definition and len(quoted.split()) > _LONGEST_SHORT_FORM:
        quoted, definition = "", quoted
    named = re.findall("[a-z]+", tags[1].lower()) if tags else []
    if "verb" in named and not word.startswith(("t", "2")):  # or "to" may be part of what it stands for
        quoted = quoted.removeprefix("to ")
    return Reply(
        _short_form(word, quoted),
        definition[:1].upper() + definition[1:] + ("." if definition[-1:].isalnum() else ""),
        next((name for name in named if name in PARTS_OF_SPEECH), None),
        tuple(label for label in LABELS if label in named),
    )


def _line(word: str, reply: str) -> str:
    """Whatever reasoning, prose or Markdown surrounds it is passed over, and one that was broken is joined."""
    answer = reply.rpartition("</think>")[2].partition("<think>")[0][:_LONGEST_REPLY].translate(_TYPOGRAPHY)
    lines = list(filter(None, (one_line(_EMPHASIS.sub("", line)) for line in answer.split("\n"))))
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if (tags := _TAGS.search(line)) and not _NO_ANSWER.match(line):
            return scrub(f"{line} {following}" if tags.end() == len(line) and following[:1].isupper() else line).strip()
        if line.lower().lstrip("-# ").startswith(f'"{word}"'):
            if _TAGS.match(following):
                return scrub(f"{line} {following}")
            if line.endswith((".", '."')):  # or it was cut short
                return scrub(line)
    raise Unusable("the reply isn't the line that was asked for")


def _sources(word: str, first: str, second: str | None) -> str:
    """A small model calls many a clipping a blend, and invents a second source, which left no letters in the term.

    >>> _sources("jorts", "jeans", "shorts"), _sources("arnie", "Arnold", "Stallone")
    ('jeans shorts', 'Arnold')
    """
    if second is None:
        return first
    term, head, tail = relaxed(word), relaxed(first), relaxed(second)
    left = term.removeprefix(commonprefix([term, head])).strip() or term[-2:]
    is_used = left[:2] in tail or tail[:2] in left or tail.endswith(left[-2:]) and not head.endswith(left[-2:])
    return f"{first} {second}" if is_used else first


def _short_form(word: str, quoted: str) -> str:
    """Of several that are offered, the first. One that only repeats the term is none."""
    text = re.sub("[,:]", "", _ALTERNATIVE.split(quoted.lower())[0]).strip(" .!?")
    holds_term = f" {relaxed(word)} " in f" {relaxed(text)} " and relaxed(text) != relaxed(word)
    is_circular = holds_term or text in (word, f"{word}s")
    return text if _PLAIN_WORDS.fullmatch(text) and not is_circular else ""
