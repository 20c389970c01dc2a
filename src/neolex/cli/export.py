"""`neolex export`."""

from __future__ import annotations

from collections import defaultdict
from typing import Annotated

import typer

import neolex
from neolex.cli.output import ModelArgument, NoGlossary, Replace, counted, say, some
from neolex.export import FORMATS

_TO = f"The format: {', '.join(FORMATS)}. Default: by the file's ending."
_NAMED = 8


def export(
    model: ModelArgument = None,
    to: Annotated[str | None, typer.Option(autocompletion=lambda: FORMATS, help=_TO)] = None,
    out: Annotated[
        str, typer.Option("--out", "--output", "-o", help="The file to write. Default: standard output.")
    ] = "-",
    all: Annotated[bool, typer.Option("--all", help="Add the categories that `words` leaves out.")] = False,
    reviewed: Annotated[bool, typer.Option("--reviewed", help="Only words whose meaning was reviewed.")] = False,
    min_confidence: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            help="The confidence that a meaning needs in wn-lmf, conceptnet and solr. Default: the model's.",
        ),
    ] = None,
    no_examples: Annotated[bool, typer.Option("--no-examples", help="Leave example posts out of tables.")] = False,
    no_glossary: NoGlossary = False,
    list_skipped: Annotated[bool, typer.Option("--list-skipped", help="Name every word that is left out.")] = False,
    replace: Replace = False,
) -> None:
    """Write the lexicon, the vectors or the language model for another tool."""
    from neolex.export import formats

    if to == "xlsx" and out == "-":
        raise neolex.InputError("a workbook needs a file; give -o FILE.xlsx")
    loaded = neolex.load(model, not no_glossary)
    done = formats.export(
        loaded,
        out,
        to,
        all,
        reviewed=reviewed,
        min_confidence=min_confidence,
        examples=not no_examples,
        replace=replace,
    )
    place = "standard output" if out == "-" else out
    if done.format in ("word2vec", "arpa"):
        say(f"Wrote {done.written:,} {'n-grams' if done.format == 'arpa' else 'vectors'} to {place}.")
    else:
        written = counted(done.written, "word")
        rest = "; the rest are guesses" if done.reviewed < done.written else ""
        say(f"Wrote {written} to {place}: {done.reviewed:,} with a reviewed meaning{rest}.")
    if done.private_posts:
        say(f"The model was built with --private, so this draws on {counted(done.private_posts, 'private post')}.")
    by_reason = defaultdict(list)
    for word, why in done.skipped:
        by_reason[why].append(word)
    for why, words in by_reason.items():
        most = len(words) if list_skipped else _NAMED
        more = " (--list-skipped names all)" if len(words) > most else ""
        say(f"Skipped {len(words):,} where {why}: {some(words, most)}{more}")
