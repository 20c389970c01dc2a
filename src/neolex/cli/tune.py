"""`neolex tune`."""

from pathlib import Path
from typing import Annotated

import typer

import neolex
from neolex.cli.output import ModelOption, NoGlossary, say


def tune(
    pairs: Annotated[list[Path], typer.Argument(help="MultiLexNorm files, or two columns of raw and normal text.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder for the tuned model.")],
    model: ModelOption = None,
    no_glossary: NoGlossary = False,
    replace: Annotated[bool, typer.Option("--replace", help="Write over another model.")] = False,
) -> None:
    """Learn your conventions from annotated text, and save a model that normalizes by them."""
    summary = neolex.load(model, glossary=not no_glossary).tune(pairs, out, replace).manifest.tuning
    assert summary is not None
    read = f"Posts: {summary.posts:,}. Word pairs: {summary.word_pairs:,}."
    say(f"{read} Distinct replacements: {summary.replacements:,}.")
    if summary.refused:
        say(f"Left out {summary.refused:,} that would write a slur or an obscenity that the writer didn't.")
    if weights := summary.score_weights:
        say("Score weights: semantic {:.2f}, lexical {:.2f}, phonetic {:.2f}.".format(*weights))
    say(f"Use it with: neolex normalize -m {out}")
