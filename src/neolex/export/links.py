"""What the exports that state facts have in common: they carry only sure meanings, and say what they leave out."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from neolex.labels import INFORMAL, PARAPHRASES
from neolex.lexicon.entry import Entry
from neolex.meanings.meaning import Meaning

_ENDING = re.compile(r".'(s|d|ed|ing|in|er)$")

Skipped = list[tuple[str, str]]
"""Words, each with why it was left out."""


class Link(NamedTuple):
    entry: Entry
    meaning: Meaning

    @property
    def status(self) -> str:
        """A meaning is a guess until a person has reviewed it, the glossary's too."""
        return "reviewed" if self.meaning.source == "reviewed" else "guess"

    @property
    def is_exclamation(self) -> bool:
        """*hahaha* expresses laughter, but is no synonym of it."""
        return self.meaning.kind in PARAPHRASES and "noise" in self.meaning.labels


def sure_links(
    entries: Iterable[Entry], least: float, unfit: Callable[[Link], str | None] = lambda link: None
) -> tuple[list[Link], Skipped]:
    """`unfit` gives the reason why a format can't hold a link."""
    links, skipped = [], []
    for entry in entries:
        best = entry.proposed[0] if entry.proposed else None
        if entry.category not in INFORMAL:
            skipped.append((entry.word, "it isn't an informal word"))
        elif best is None or best.confidence < least:
            skipped.append((entry.word, "its meaning is unsure"))
        elif best.source == "inferred" and _ENDING.search(entry.word):
            # Spelling misleads here: "lol'ed" is near "looked", and "bot's" near "bots".
            skipped.append((entry.word, "it is another word with an ending, and its meaning is only inferred"))
        elif why := unfit(Link(entry, best)):
            skipped.append((entry.word, why))
        else:
            links.append(Link(entry, best))
    return links, skipped


def lost_without_punctuation(link: Link) -> str | None:
    """Search engines and ConceptNet drop punctuation, which would leave nothing of ":/", and "3" of "<3"."""
    word = link.entry.word.removeprefix("#").strip("'")
    if not (word[:1].isalnum() and word[-1].isalnum()):
        return "without its punctuation it is nothing, or another word"
    return None if any(map(str.isalnum, link.meaning.text)) else "without punctuation its meaning is nothing"
