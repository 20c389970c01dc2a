"""The informal English senses in a Wiktextract dump of Wiktionary: JSON Lines, a word and part of speech a line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import msgspec

from neolex.english.offensive import allowed
from neolex.english.wordlists import wordlists
from neolex.errors import InputError
from neolex.meanings.glossary import GlossarySense
from neolex.meanings.meaning import guess_kind
from neolex.meanings.user_terms import POS_BY_NAME, TERMS, category_of
from neolex.tables import open_input
from neolex.text.tokens import key_of

if TYPE_CHECKING:
    from neolex.settings import FilePath

_INFORMAL = frozenset(("slang", "Internet", "neologism", "informal", "colloquial"))
_LEFT_OUT = frozenset(("obsolete", "archaic", "historical", "form-of"))
_LABELS = {
    **dict.fromkeys(("derogatory", "offensive", "slur"), "insult"),
    **dict.fromkeys(("dialectal", "regional"), "dialect"),
    **dict.fromkeys(("UK", "British"), "british"),
    "vulgar": "obscene",
    "Australia": "australian",
}
_KINDS = {"initialism": "initialism", "acronym": "initialism", "clipping": "clipping"}
_MOST_SENSES = 3
_LONGEST_MEANING = 4  # words; a gloss this short also serves as the meaning


class _Link(msgspec.Struct):
    word: str = ""


class _Sense(msgspec.Struct):
    glosses: list[str] = []  # a subsense's come after its parent's
    tags: list[str] = []
    topics: list[str] = []
    alt_of: list[_Link] = []


class _Word(msgspec.Struct):
    word: str = ""  # empty for a redirect
    pos: str = ""
    lang_code: str = "en"
    senses: list[_Sense] = []


def is_dump(path: FilePath) -> bool:
    """Whether one of the first lines is a word with glossed senses. A redirect may come before it."""
    with open_input(path) as file:
        if file.suffix == ".xlsx" or file.packing in ("zip", "parquet", "arrow"):
            return False
        head = file.head
    return head.lstrip().startswith("{") and '"senses"' in head and '"glosses"' in head


def read_dump(path: FilePath, is_used: Callable[[str], bool]) -> list[GlossarySense]:
    """Each used term's first few senses. A dictionary word or a phrase of them has only its informal ones."""
    senses, counts = [], Counter[str]()
    for word in _words(path):
        term = " ".join(key_of(word.word).split())
        is_ordinary = all(map(wordlists().is_standard, term.replace("-", " ").split()))
        wanted = [
            sense
            for sense in word.senses
            if sense.glosses and _LEFT_OUT.isdisjoint(sense.tags)
            if not _INFORMAL.isdisjoint(sense.tags) or not (is_ordinary or word.pos == "name")
        ]
        if not wanted or counts[term] >= _MOST_SENSES or not is_used(term):
            continue
        for sense in wanted[: _MOST_SENSES - counts[term]]:
            is_doubtful = is_ordinary and " " not in term or len(term) < 4  # a short string has many other uses
            usage = "rarely" if counts[term] else "sometimes" if is_doubtful else "always"
            senses.append(_sense(term, word, sense, usage))
            counts[term] += 1
    return senses


def _words(path: FilePath) -> Iterator[_Word]:
    decoder = msgspec.json.Decoder(_Word)
    with open_input(path) as file:
        for number, line in enumerate(file, 1):
            try:
                word = decoder.decode(line) if line.strip() else _Word()
            except (msgspec.DecodeError, UnicodeError) as error:
                raise InputError(f"this isn't a line of Wiktextract's ({error})", file.name, number) from None
            if word.word.strip() and word.lang_code == "en" and word.pos in POS_BY_NAME:
                yield word


def _sense(term: str, word: _Word, sense: _Sense, usage: str) -> GlossarySense:
    definition = " ".join(sense.glosses[-1].split())
    text, kind = "", "novel"
    if sense.alt_of and (full := " ".join(sense.alt_of[0].word.split())) and key_of(full) != term:
        text, kind = full, next((_KINDS[tag] for tag in sense.tags if tag in _KINDS), guess_kind(term, full))
    elif len(definition.split()) <= _LONGEST_MEANING:
        text = definition.rstrip(".").lower().removeprefix("to ").removeprefix("a ").removeprefix("an ")
    if not allowed(term, text):
        text, kind = "", "novel"
    fields = [" ".join(topic.replace(",", " ").split()) for topic in sense.topics[:1]]
    labels = tuple(dict.fromkeys([*(_LABELS[tag] for tag in sense.tags if tag in _LABELS), *fields]))
    case = "upper" if word.word.isupper() and len(term) < 4 else "any"
    return GlossarySense(
        term, text, kind, category_of(kind), POS_BY_NAME[word.pos], labels, usage, case, (), definition, TERMS
    )
