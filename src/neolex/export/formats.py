"""A model's lexicon, vectors or language model in the formats that other tools read."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import msgspec

from neolex.arguments import path_of
from neolex.definitions.definition import Definition
from neolex.errors import InputError
from neolex.export import FORMATS, LINKS, TABLES, conceptnet, solr
from neolex.export.destination import opened
from neolex.export.links import Skipped, sure_links
from neolex.export.workbook import write_workbook
from neolex.lexicon.entry import Entry, entry_rows
from neolex.lexicon.rows import COLUMNS, EntryRow, ExampleRow
from neolex.lexicon.senses import Sense
from neolex.model import Model
from neolex.settings import FilePath
from neolex.storage.outputs import opens_with
from neolex.tables import read_table, write_csv
from neolex.text.scrubbing import scrub

_BY_SUFFIX = {".csv": "csv", ".xlsx": "xlsx", ".jsonl": "jsonl", ".xml": "wn-lmf", ".arpa": "arpa"}
_BY_SUFFIX |= {".vec": "word2vec", ".bin": "word2vec"}
_EXAMPLES = 3
_LARGEST_TABLE = 50_000_000  # bytes; a larger file isn't read to see whether it is an export
_PRIVATE = "Made from private posts too. Share it only as you would share them."
_BREAKS = re.compile("[\x85\u2028\u2029]")  # escaped in JSON Lines, since many readers take them for line breaks
_has_our_mark = opens_with(
    rb'# Synonyms from neolex|<\?xml.*<LexiconExtension id="neolex-|/a/\[.*"dataset": "/d/neolex"'
)


@dataclass(frozen=True)
class Exported:
    """What an export wrote.

    Attributes:
        format: The format.
        written: How many words it holds, or for `"arpa"` how many n-grams.
        reviewed: How many of them have a reviewed meaning. The others are guesses.
        skipped: Each word that was left out, with the reason.
        private_posts: How many private posts the model draws on.
    """

    format: str
    written: int
    reviewed: int = 0
    skipped: Skipped = field(default_factory=list, repr=False)
    private_posts: int = 0


def export(
    model: Model,
    path: FilePath,
    to: str | None = None,
    all: bool = False,
    *,
    reviewed: bool = False,
    min_confidence: float | None = None,
    examples: bool = True,
    replace: bool = False,
) -> Exported:
    """Write a model's lexicon, vectors or language model in a format that other tools read.

    Args:
        model: The model.
        path: The file to write.
        to: `"csv"`, `"xlsx"`, `"jsonl"`, `"wn-lmf"`, `"conceptnet"`, `"solr"`, `"word2vec"` or `"arpa"`. The default is
            the format that the file's ending names.
        all: Add typos, names, foreign and standard words, and junk.
        reviewed: Only the words whose meaning was reviewed.
        min_confidence: The confidence that a meaning needs in `"wn-lmf"`, `"conceptnet"` and `"solr"`. The default is
            the model's. The tables have every meaning.
        examples: Whether the tables quote posts.
        replace: Write over a file that isn't an unchanged earlier export.
    """
    if not isinstance(model, Model):
        raise InputError(f"export takes a model, not {type(model).__name__}; open one with neolex.load")
    suffix = path_of(path, "path").suffix.lower()
    to = str(to).lower() if to else _BY_SUFFIX.get(suffix)
    if to not in FORMATS:
        cause = f"there is no format {to!r}" if to else "no file ending tells the format"
        raise InputError(f"{cause}; give --to with one of {', '.join(FORMATS)}")
    if (to == "xlsx") != (suffix == ".xlsx") and suffix in (".xlsx", ".csv"):
        raise InputError(f"a spreadsheet couldn't open {to} under this name; choose another ending", path)
    is_probability = isinstance(min_confidence, int | float) and 0 <= min_confidence <= 1
    if min_confidence is not None and not (to in LINKS and is_probability):
        raise InputError(f"min_confidence is a number from 0 to 1, for {', '.join(LINKS)}")
    if reviewed and to not in (*TABLES, *LINKS):
        raise InputError(f"{to} holds no meanings, so it can't be limited to reviewed ones")
    if to == "arpa" and not examples and model.settings.examples and model.path:
        raise InputError("posts can be pieced together from this model's n-grams; build it with --no-examples first")
    notice = _PRIVATE if model.manifest.private_posts else ""
    with opened(path, "export", replace, binary=to in ("xlsx", "word2vec"), recognize=_is_export) as file:
        if to == "word2vec":
            done = _vectors(model, file, binary=suffix == ".bin")
        elif to == "arpa":
            done = _ngrams(model, file, notice)
        elif to in TABLES:
            done = _table(_entries(model, all, reviewed), file, to, _EXAMPLES if examples else 0, bool(notice))
        else:
            least = model.settings.min_confidence if min_confidence is None else min_confidence
            name = model.path.name if model.path else "builtin"
            done = _links(_entries(model, all, reviewed), file, to, least, name, notice)
    return dataclasses.replace(done, private_posts=model.manifest.private_posts)


def _is_export(path: Path) -> bool:
    """Vectors and n-grams aren't recognized, since ours look like anyone's."""
    if _has_our_mark(path):
        return True
    if path.stat().st_size > _LARGEST_TABLE:
        return False
    try:
        return bool(read_table(path, "word", "headword", "category", "sure", "reviewed"))
    except InputError:
        return False


def _entries(model: Model, all: bool, reviewed: bool) -> list[Entry]:
    return [_without_handles(entry) for entry in model.words(all) if not reviewed or _is_reviewed(entry)]


def _table(entries: Sequence[Entry], file: IO[Any], to: str, examples: int, private: bool) -> Exported:
    mark = {"private": True} if private else {}
    if to == "jsonl":
        for entry, row in zip(entries, _rows(entries, examples), strict=True):
            senses = [_sense(sense, bool(examples)) for sense in entry.senses] if entry.is_divided else []
            line = msgspec.json.encode(vars(row) | {"senses": senses} | mark).decode()
            file.write(_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n")
    else:
        rows = (cells | mark for cells in _cells(entries, min(examples, 1)))
        if to == "csv":
            write_csv(rows, file, [*COLUMNS, *mark])
        else:
            write_workbook(rows, file, [*COLUMNS, *mark], "lexicon")
    return Exported(to, len(entries), sum(map(_is_reviewed, entries)))


def _rows(entries: Sequence[Entry], examples: int) -> Iterator[EntryRow]:
    for row in entry_rows(entries, examples):
        yield row if examples else dataclasses.replace(row, definition=_unquoted(row.definition))


def _cells(entries: Sequence[Entry], examples: int) -> Iterator[dict[str, object]]:
    """A table only names a word's other meanings, so their definitions aren't composed."""
    best = [dataclasses.replace(entry, proposed=entry.proposed[:1]) for entry in entries]
    for entry, row in zip(entries, _rows(best, examples), strict=True):
        yield {**row.cells(), "other_meanings": "; ".join(meaning.text for meaning in entry.proposed[1:])}


def _unquoted(definition: Definition) -> Definition:
    """An export without examples quotes no post, so it leaves out the definitions that writers gave too."""
    return Definition(pos=definition.pos, labels=definition.labels) if definition.basis == "writers" else definition


def _sense(sense: Sense, quotes: bool) -> dict[str, object]:
    """Some fields of a `SenseRow`, without any handle that a reviewer typed."""
    definition = sense.definition if quotes else _unquoted(sense.definition)
    return {
        "key": scrub(sense.key),
        "category": sense.category,
        "count": sense.count,
        "definition": dataclasses.replace(
            definition, text=scrub(definition.text), formation=scrub(definition.formation)
        ),
        "reviewed": sense.reviewed,
        "citations": [ExampleRow.of(use) for use in sense.citations] if quotes else [],
    }


def _links(entries: Sequence[Entry], file: IO[str], to: str, least: float, name: str, notice: str) -> Exported:
    if to == "solr":
        links, skipped = sure_links(entries, least, solr.unfit)
        solr.write_solr(links, file, notice)
    elif to == "conceptnet":
        links, skipped = sure_links(entries, least, conceptnet.unfit)
        conceptnet.write_conceptnet(links, file, private=bool(notice))
    else:
        from neolex.export.wnlmf import write_wnlmf

        links, skipped = sure_links(entries, least)
        write_wnlmf(links, file, name, notice)
    return Exported(to, len(links), sum(_is_reviewed(link.entry) for link in links), skipped)


def _vectors(model: Model, file: IO[bytes], binary: bool) -> Exported:
    from neolex.vectors.files import write_word2vec

    write_word2vec(model.space.keys, model.space.matrix, file, binary)
    return Exported("word2vec", len({"_".join(key.split()) for key in model.space.keys}))


def _ngrams(model: Model, file: IO[str], notice: str) -> Exported:
    from neolex.ngrams.arpa import write_arpa

    ngrams = model.language_model
    if notice:
        file.write(f"# {notice}\n")
    write_arpa(ngrams, file)
    return Exported("arpa", sum(len(level.keys) for level in (ngrams.unigrams, ngrams.bigrams, ngrams.trigrams)))


def _is_reviewed(entry: Entry) -> bool:
    return bool(entry.proposed) and entry.proposed[0].source == "reviewed"


def _without_handles(entry: Entry) -> Entry:
    """Examples are stored without handles, but a reviewer may have typed one, or evidence may quote one."""
    meanings = tuple(
        dataclasses.replace(
            meaning,
            text=scrub(meaning.text),
            evidence=tuple(map(scrub, meaning.evidence)),
            definition=scrub(meaning.definition),
        )
        for meaning in entry.proposed
    )
    return entry if meanings == entry.proposed else dataclasses.replace(entry, proposed=meanings)
