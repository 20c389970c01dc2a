"""`neolex evaluate words`."""

from pathlib import Path
from typing import Annotated

import typer

import neolex
from neolex.cli.output import Format, FormatOption, ModelOption, NoGlossary, show


def words(
    gold: Annotated[Path, typer.Argument(help="A table with the columns word and label (one of the categories).")],
    model: ModelOption = None,
    no_glossary: NoGlossary = False,
    errors: Annotated[bool, typer.Option("--errors", help="List the words wrongly listed or missed.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Score detection against labelled words: precision, recall and F1."""
    from neolex.evaluate.words import ERROR_FIELDS, evaluate_words

    scores = evaluate_words(neolex.load(model, glossary=not no_glossary), gold)
    if format == Format.table or not errors:
        show(scores.rows(), format)
    if errors:
        show(scores.errors, format, ERROR_FIELDS, "Errors")
