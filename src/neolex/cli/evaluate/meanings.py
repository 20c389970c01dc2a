"""`neolex evaluate meanings`."""

from pathlib import Path
from typing import Annotated

import typer

import neolex
from neolex.cli.output import Format, FormatOption, ModelOption, NoGlossary, say, show


def meanings(
    gold: Annotated[Path, typer.Argument(help="A table of words with their normalizations, or with each annotator's.")],
    model: ModelOption = None,
    no_glossary: NoGlossary = False,
    context: Annotated[bool, typer.Option(help="Show the model each word's post, where the file has one.")] = True,
    errors: Annotated[bool, typer.Option("--errors", help="List the words whose first meaning is wrong.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Score meanings against labelled words: accuracy by kind, with relaxed matching, and BLEU."""
    from neolex.evaluate.meanings import ERROR_FIELDS, evaluate_meanings

    scores = evaluate_meanings(neolex.load(model, glossary=not no_glossary), gold, context)
    if scores.without_agreement:
        say(f"Left out {scores.without_agreement:,} words with no normalization, or none that two annotators gave.")
    if format == Format.table or not errors:
        show(scores.rows(), format)
    if errors:
        show(scores.errors, format, ERROR_FIELDS, "Errors")
