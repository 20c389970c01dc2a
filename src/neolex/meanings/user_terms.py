"""A user's own senses: read from a table, stored with a model, and merged with the glossary's."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from neolex.english.offensive import allowed
from neolex.english.wordlists import wordlists
from neolex.errors import InputError
from neolex.labels import CATEGORIES, INFORMAL, KINDS
from neolex.meanings.glossary import USAGES, Glossary, GlossarySense
from neolex.meanings.meaning import guess_kind
from neolex.text.tokens import LONGEST_WORD, key_of

if TYPE_CHECKING:
    from neolex.settings import FilePath
    from neolex.tables import Row

TERMS = "terms"
"""The name of the model's part, and the `source` of these meanings."""

Senses = Mapping[str, Sequence[GlossarySense]]

POS_BY_NAME = {
    name: names.split()[0]
    for names in (
        "noun n",
        "verb v",
        "adjective adj a",
        "adverb adv",
        "interjection intj interj",
        "name propn proper_noun",
        "phrase prep_phrase adv_phrase proverb contraction",
        "pronoun pron",
        "preposition prep",
        "conjunction conj",
        "determiner det article",
    )
    for name in names.split()
}
"""Each part of speech under its usual abbreviations."""

_TABLE, _DUMP = "table.tsv", "wiktextract.tsv"
_TERM = "term|word|headword|slang|abbreviation|acronym"
_OPTIONAL = (
    "meaning|text|expansion|full form|replacement",
    "definition|gloss|description",
    "pos|part of speech",
    "labels|label|tags",
    *("kind", "category", "usage", "case", "cues"),
)
_CASES = ("any", "lower", "upper", "title")
_CATEGORY_OF_KIND = {"initialism": "initialism", "respelling": "variant", "clipping": "variant"}
_LONGEST_MEANING = 6  # words; a longer one that doesn't spell the term out is its definition


def read_term_table(path: FilePath) -> list[GlossarySense]:
    """A row for each sense: the term, and its meaning or definition. A file without a header has those two columns."""
    from neolex.tables import read_table

    rows = read_table(path, _TERM, optional=_OPTIONAL, headerless=True)
    senses = []
    for row in rows:
        try:
            senses.append(_sense(row))
        except InputError as error:
            raise InputError(str(error), path, row.line) from None
    if not senses:
        raise InputError("there are no terms in it; give a table with the columns term and meaning", path)
    return senses


def _sense(row: Row) -> GlossarySense:
    term, text, definition = (
        " ".join(cell.split()) for cell in (key_of(row["term"]), row["meaning"], row["definition"])
    )
    if not term or len(term) > 2 * LONGEST_WORD:
        raise InputError(f"the term is {'too long' if term else 'empty'}")
    category = _choice(row, "category", CATEGORIES)
    if not (text or definition) and category in ("", *INFORMAL):
        raise InputError(f"{term!r} has no meaning; give one in a column named meaning or definition")
    if not allowed(term, text):
        raise InputError(f"the meaning has a slur or obscenity that {term!r} doesn't spell; give it as the definition")
    kind = _choice(row, "kind", KINDS) or (guess_kind(term, text) if text else "novel")
    if len(text.split()) > _LONGEST_MEANING and kind != "initialism" and not row["kind"]:
        text, definition, kind = "", definition or text[0].upper() + text[1:], "novel"
    pos = row["pos"].lower().rstrip(".").replace(" ", "_")
    if pos and pos not in POS_BY_NAME:
        known = ", ".join(dict.fromkeys(POS_BY_NAME.values()))
        raise InputError(f"there is no part of speech {row['pos'][:40]!r}; choose one of {known}")
    labels = (" ".join(label.split()) for label in row["labels"].lower().replace(";", ",").split(","))
    return GlossarySense(
        term=term,
        text=text,
        kind=kind,
        category=category or category_of(kind),
        pos=POS_BY_NAME.get(pos, ""),
        labels=tuple(filter(None, labels)),
        usage=_choice(row, "usage", USAGES) or ("often" if wordlists().is_standard(term) else "always"),
        case=_choice(row, "case", _CASES) or "any",
        cues=tuple(key_of(row["cues"]).replace(",", " ").split()),
        definition=definition,
        source=TERMS,
    )


def category_of(kind: str) -> str:
    return _CATEGORY_OF_KIND.get(kind, "coinage")


def _choice(row: Row, column: str, known: Sequence[str]) -> str:
    choice = row[column].lower()
    if choice and choice not in known:
        raise InputError(f"there is no {column} {choice[:40]!r}; choose one of {', '.join(known)}")
    return choice


def save_terms(senses: Iterable[GlossarySense], folder: Path, is_dump: bool) -> None:
    """In the layout of the glossary's files."""
    rows = (
        (s.term, s.text, s.kind, s.category, s.pos, ",".join(s.labels), s.usage, s.case, " ".join(s.cues), s.definition)
        for s in senses
    )
    lines = dict.fromkeys("\t".join(row) + "\n" for row in rows)
    (folder / (_DUMP if is_dump else _TABLE)).write_bytes("".join(lines).encode("utf-8", "replace"))


class UserTerms:
    """The terms that were stored with a model."""

    def __init__(self, folder: Path) -> None:
        self.is_dump = (folder / _DUMP).exists()
        rows = (folder / (_DUMP if self.is_dump else _TABLE)).read_bytes().decode().split("\n")[:-1]
        self.senses = Glossary(rows, TERMS)


class Merged(Mapping[str, Sequence[GlossarySense]]):
    """The glossary with a user's terms.

    A user's own table speaks for their posts, so the glossary's other senses of its terms become rare. A dump of a
    general dictionary doesn't, so where the glossary has the term, the dump's senses are the rare ones.
    """

    def __init__(self, glossary: Senses, own: UserTerms, implied: Senses) -> None:
        """`implied` has the senses that the user's rows give to other terms."""
        senses: Senses = ChainMap(dict(implied), own.senses) if implied else own.senses  # type: ignore[arg-type]
        self._first, self._second = (glossary, senses) if own.is_dump else (senses, glossary)

    def __getitem__(self, term: str) -> Sequence[GlossarySense]:
        if term not in self._first or term not in self._second:
            return self._first[term] if term in self._first else self._second[term]
        first = self._first[term]
        said = {sense.text.lower() for sense in first}
        others = [sense._replace(usage="rarely") for sense in self._second[term] if sense.text.lower() not in said]
        return (*first, *others[:1])  # each further one would take more of the chance from the first

    def __contains__(self, term: object) -> bool:
        return term in self._first or term in self._second

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._first, *self._second]))

    def __len__(self) -> int:
        return len(self._first) + sum(term not in self._first for term in self._second)

    def __bool__(self) -> bool:
        return bool(self._first or self._second)
