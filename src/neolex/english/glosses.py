"""WordNet's commoner senses, stored so that one word's are read in a millisecond. The whole takes seconds to open."""

from functools import cache
from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from neolex.english.wordlists import DATA, word_hash

GLOSSES = DATA / "glosses.zip"
SHELVES = 256


class Gloss(NamedTuple):
    lemma: str  # in WordNet's letter case
    pos: str  # noun, verb, adjective, adverb or name
    tagged: int  # uses of this sense in WordNet's tagged texts
    is_person: bool
    label: str  # insult, obscene or empty
    kin: str  # its synonyms and hypernyms, with spaces between them
    text: str


def shelf_of(lemma: str) -> str:
    return str(word_hash(lemma) % SHELVES)


@cache
def _archive() -> ZipFile:
    """In memory, so that forked workers share no file position."""
    return ZipFile(BytesIO(GLOSSES.read_bytes()))


@cache
def _shelf(name: str) -> str:
    return _archive().read(name).decode()


def glosses(lemma: str) -> list[Gloss]:
    """The senses of exactly this lemma; within each part of speech, the commonest first.

    >>> glosses("tomorrow")[0].text
    'the day after today'
    """
    key = lemma.lower()
    shelf = _shelf(shelf_of(key))
    start = shelf.find(f"\n\n{key}\n")
    if start < 0:
        return []
    _, *rows = shelf[start + 2 : shelf.index("\n\n", start + 2)].split("\n")
    return [
        Gloss(written or key, pos, int(tagged), bool(person), label, kin, text)
        for written, pos, tagged, person, label, kin, text in (row.split("\t") for row in rows)
    ]
