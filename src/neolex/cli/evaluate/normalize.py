"""`neolex evaluate normalize`."""

from pathlib import Path
from typing import Annotated

import typer

import neolex
from neolex.cli.output import Format, FormatOption, ModelOption, NoGlossary, say, show

_ERRORS_IN_A_TABLE = 40


def normalize(
    gold: Annotated[list[Path], typer.Argument(help="MultiLexNorm files, or two columns of raw and normal text.")],
    model: ModelOption = None,
    keep: Annotated[list[str] | None, typer.Option(help="A kind or word to leave as it is. Repeat for more.")] = None,
    paraphrase: Annotated[bool, typer.Option("--paraphrase", help="Also replace blends and novel words.")] = False,
    min_confidence: Annotated[float | None, typer.Option(help="Make no edit that is less sure than this.")] = None,
    no_glossary: NoGlossary = False,
    errors: Annotated[bool, typer.Option("--errors", help="List the errors, commonest first.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Score normalization against annotated text: ERR, precision, recall, F1 and BLEU."""
    from neolex.evaluate.normalize import evaluate_normalize

    loaded = neolex.load(model, glossary=not no_glossary)
    scores = evaluate_normalize(loaded, gold, keep or (), paraphrase=paraphrase, min_confidence=min_confidence)
    if format == Format.table:
        rows = [{k: f"{v:.1f}" if isinstance(v, float) else v for k, v in row.items()} for row in scores.rows()]
        show(rows, format)
    elif not errors:
        show(scores.rows(), format)
    if errors:
        shown = scores.errors[:_ERRORS_IN_A_TABLE] if format == Format.table else scores.errors
        show(shown, format, ("error", "raw", "gold", "predicted", "count", "example"), "Errors")
        if len(shown) < len(scores.errors):
            say(f"{len(shown)} of {len(scores.errors):,} distinct errors; --format csv lists them all.")
