"""`neolex normalize`: a file in, and the same file out with its informal words made standard."""

from __future__ import annotations

import json
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

from typer import Argument, Option

import neolex
from neolex.cli.output import ModelOption, NoGlossary, Replace, counted, say
from neolex.errors import InputError
from neolex.posts.remote import Url, downloaded, exists, is_same_file, path_or_url, shown, uploading
from neolex.storage.atomic import replacing
from neolex.storage.outputs import check_folder, check_output, opens_with, refusal, writing

if TYPE_CHECKING:
    from neolex.model import Model
    from neolex.normalize.distributed import NormalizeMany
    from neolex.posts.rewrite import Rewriter

_OUTPUT, _EDITS = "output of normalize", "list of edits"
_is_list_of_edits = opens_with(rb'\{"post": \d+, "line": \d+, "start": ')
_LATTICE = re.compile(r"\d{6,}-\d+\.slf")


def normalize(
    file: Annotated[
        str, Argument(help="Text, CSV, TSV, JSON, JSON Lines, xlsx or Parquet: a path, a URL, or - for standard input.")
    ] = "-",
    model: ModelOption = None,
    output: Annotated[
        str, Option("--output", "-o", help="Where to write: a path, a URL, or - for standard output.")
    ] = "-",
    gloss: Annotated[bool, Option("--gloss", help="Keep each word, and add its meaning in brackets.")] = False,
    keep: Annotated[
        list[str] | None,
        Option(metavar="KIND", help="Leave a kind (initialism), a category (typo) or a word alone. Repeatable."),
    ] = None,
    paraphrase: Annotated[bool, Option("--paraphrase", help="Also replace blends, affixed and novel words.")] = False,
    min_confidence: Annotated[
        float | None,
        Option(
            min=0, max=1, help="Make no edit less sure than this. Default: 0.9, or 0.6 for a gloss or a paraphrase."
        ),
    ] = None,
    no_glossary: NoGlossary = False,
    text_field: Annotated[str | None, Option(metavar="NAME", help="The column or field that holds the text.")] = None,
    community_field: Annotated[
        str | None, Option(metavar="NAME", help="The field that says where the text was posted.")
    ] = None,
    plain: Annotated[bool, Option("--plain", help="Read lines of text, even if they look like CSV or JSON.")] = False,
    edits: Annotated[Path | None, Option(metavar="FILE", help="Also list every edit, as JSON Lines.")] = None,
    lattices: Annotated[Path | None, Option(metavar="DIR", help="Also write each sentence's HTK lattice.")] = None,
    arpa: Annotated[Path | None, Option(metavar="FILE", help="Also write the language model, as ARPA.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")] = None,
    replace: Replace = False,
) -> None:
    """Turn informal text into standard text. A table gains a `normalized` column; all else stays as it is."""
    from neolex.posts.rewrite import Rewriter
    from neolex.tables.compression import compressed
    from neolex.tables.files import open_input

    output = output.removeprefix("file://")
    _protect(file, output, edits, arpa)
    _check_outputs(output, edits, replace)
    earlier_lattices = check_folder(lattices, _LATTICE, replace) if lattices else []
    loaded = neolex.load(model, glossary=not no_glossary)
    if arpa:
        from neolex.export.formats import export

        export(loaded, arpa, "arpa", replace=replace)
    if file == "-" and sys.stdin.isatty():
        if arpa:
            return
        say("Type a line and press Enter. Ctrl-D ends.")
        plain = True
    normalize_many: NormalizeMany = partial(
        loaded.normalize_many, keep=tuple(keep or ()), paraphrase=paraphrase, gloss=gloss, min_confidence=min_confidence
    )
    with ExitStack() as stack:
        source, target = stack.enter_context(_local(file, output))
        posts = stack.enter_context(open_input(source, live=_identity(source) is None))
        if scheduler:
            from neolex.normalize.distributed import on_cluster

            normalize_many = stack.enter_context(on_cluster(normalize_many, loaded.path, scheduler))
        edits_file = (
            stack.enter_context(writing(edits, _EDITS, replace, recognize=_is_list_of_edits)) if edits else None
        )
        change = _Change(loaded, normalize_many, edits_file, lattices)
        rewriter = Rewriter(posts, change, text_field, plain, community_field)
        _check_format(rewriter.format, target)
        for lattice in earlier_lattices:
            lattice.unlink()
        if target:
            with writing(target, _OUTPUT, replace, "wb") as draft, compressed(draft, target.name) as out:
                rewriter.write(out)
        else:
            rewriter.write(sys.stdout.buffer, partial(str.encode, errors="replace") if sys.stdout.isatty() else None)
            sys.stdout.buffer.flush()
    for line in _summary(rewriter, change, shown(output) if target else None):
        say(line)


@dataclass
class _Change:
    """Normalizes the posts that the rewriter hands over, and records what was done to them."""

    model: Model
    normalize_many: NormalizeMany
    edits: IO[str] | None
    lattices: Path | None
    posts: int = 0
    edit_count: int = 0

    def __call__(self, lines: list[int], texts: list[str], communities: list[str | None]) -> list[str]:
        results = list(self.normalize_many(texts, community=communities))
        for line, text, result in zip(lines, texts, results, strict=True):
            self.posts += 1
            self.edit_count += len(result.edits)
            if self.edits:
                for edit in result.edits:
                    row = {"post": self.posts, "line": line} | asdict(edit)
                    self.edits.write(json.dumps(row, ensure_ascii=False) + "\n")
            if self.lattices:
                for sentence, lattice in enumerate(self.model.normalizer.lattices(text), 1):
                    with replacing(self.lattices / f"{self.posts:06}-{sentence}.slf") as file:
                        file.write(lattice)
        return [result.text for result in results]


@contextmanager
def _local(file: str, output: str) -> Iterator[tuple[str, Path | None]]:
    """The input and the output as files on this machine. None is standard output."""
    source, target = path_or_url(file), path_or_url(output)
    with ExitStack() as stack:
        if isinstance(target, Url):
            target = stack.enter_context(uploading(target))
        if isinstance(source, Url):
            source = stack.enter_context(downloaded(source))
        yield str(source), None if output == "-" else Path(target)


def _identity(file: str | Path | IO[str]) -> tuple[int, int] | None:
    """Which file this is on disk, whatever link or redirection leads to it. None for a pipe or a terminal."""
    with suppress(OSError, ValueError):
        file = sys.stdin if file == "-" else file
        status = os.stat(os.path.expanduser(file) if isinstance(file, str | Path) else file.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _check_outputs(output: str, edits: Path | None, replace: bool) -> None:
    target = path_or_url(output)
    if isinstance(target, Url):
        if not replace and exists(target):
            raise refusal("this file exists", shown(target))
    elif output != "-":
        check_output(target, _OUTPUT, replace)
    if edits:
        check_output(edits, _EDITS, replace, _is_list_of_edits)


def _protect(source: str, output: str, *others: Path | None) -> None:
    """Not even --replace lets an output be the input."""
    given: list[Path | Url] = [path for path in others if path]
    if output != "-":
        given.append(path_or_url(output))
    file, identity = path_or_url(source), _identity(source)
    for path in given:
        if isinstance(file, Url) or isinstance(path, Url):
            is_input = is_same_file(file, path)
        else:
            is_input = identity is not None and _identity(path) == identity
        if is_input:
            raise InputError(
                "this is the input, and neolex never writes over it; choose another name", shown(str(path))
            )
    if identity and output == "-" and _identity(sys.stdout) == identity:
        raise InputError("standard output goes to the input file; write to another file with -o", source)
    if len(set(map(os.path.realpath, given))) < len(given):
        raise InputError("-o, --edits and --arpa each need a file of their own")


def _check_format(format: str, output: Path | None) -> None:
    from neolex.posts import records
    from neolex.tables import files

    if output and records.FORMAT_OF_SUFFIX.get(files.suffix_of(output.name), format) != format:
        raise InputError(f"the input is {format}, and the output keeps its format; change the name's ending", output)
    if not output and format in (records.XLSX, records.PARQUET, records.ARROW) and sys.stdout.isatty():
        raise InputError(f"{format} can't be shown in a terminal; name the new file with -o")


def _summary(rewriter: Rewriter, change: _Change, output: str | None) -> Iterator[str]:
    """Plain text in a pipe gets no remarks, like any other filter."""
    from neolex.posts.report import describe_skipped

    field = rewriter.entry.fields.get("text")
    if output or field:
        columns = f", from {field} into {rewriter.column}" if field else ""
        wrote = f"; wrote {output}" if output else ""
        yield f"Made {counted(change.edit_count, 'edit')} in {counted(change.posts, 'post')}{columns}{wrote}."
    yield from describe_skipped(rewriter.report.account(), "Left unchanged:")
