"""`neolex define`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import neolex
from neolex.cli.output import Format, FormatOption, NoGlossary, counted, printable, say, show

if TYPE_CHECKING:
    from neolex.meanings.drafts import Draft

ADDRESS_HELP = "An OpenAI-compatible address, such as http://localhost:11434/v1. A key goes in NEOLEX_LLM_KEY."
MODEL_HELP = "The language model's name, if the server has several."
_COLUMNS = ("word", "meaning", "pos", "definition", "confidence", "sure")


def define(
    model: Annotated[Path, typer.Argument(help="A model folder.")],
    llm: Annotated[str, typer.Option(metavar="URL", help=ADDRESS_HELP)],
    terms: Annotated[
        list[str] | None, typer.Argument(help="The terms to define. Default: unsure and particular ones first.")
    ] = None,
    llm_model: Annotated[str | None, typer.Option(metavar="NAME", help=MODEL_HELP)] = None,
    limit: Annotated[int | None, typer.Option(help="The most terms to ask about. Default: 100, or all named.")] = None,
    again: Annotated[bool, typer.Option("--again", help="Ask about terms that it has drafted before, too.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the excerpts, and send none.")] = False,
    timeout: Annotated[float, typer.Option(help="Seconds to wait for each reply.")] = 120,
    no_glossary: NoGlossary = False,
    format: FormatOption = Format.table,
) -> None:
    """Have a language model draft definitions, and check them against your posts."""
    opened = neolex.load(model, not no_glossary)
    if dry_run:
        _show_questions(opened, terms or [], llm, llm_model, limit, again)
        return
    show_drafts(opened, draft_terms(opened, terms or [], llm, llm_model, limit, again, timeout), format)


def show_drafts(model: neolex.Model, drafts: list[Draft], format: Format = Format.table) -> None:
    if drafts or format != Format.table:
        show([_row(draft, model.settings.min_confidence) for draft in drafts], format, _COLUMNS)


def draft_terms(
    model: neolex.Model,
    terms: list[str],
    llm: str,
    llm_model: str | None,
    limit: int | None = None,
    again: bool = False,
    timeout: float = 120,
) -> list[Draft]:
    """`Model.define` with its progress on standard error. The model's report then shows the drafts."""
    from neolex.pipeline.drafts import rewrite_report

    saved = len(model.drafts.all())
    try:
        drafts = model.define(terms, llm=llm, llm_model=llm_model, limit=limit, again=again, timeout=timeout, say=say)
    except (neolex.ServerError, KeyboardInterrupt):
        if new := len(model.drafts.all()) - saved:
            say(f"Saved {counted(new, 'draft')}. Run `neolex define` again to go on with the other terms.")
        raise
    if model.path and len(model.drafts.all()) > saved:
        rewrite_report(model.path)
    meanings = [draft.meaning for draft in drafts if draft.meaning]
    if drafts:
        sure = sum(meaning.confidence >= model.settings.min_confidence for meaning in meanings)
        say(f"{counted(len(meanings), 'draft')} for {counted(len(drafts), 'term')}; {sure:,} sure. None is reviewed.")
    return drafts


def _show_questions(
    model: neolex.Model, terms: list[str], llm: str, llm_model: str | None, limit: int | None, again: bool
) -> None:
    from neolex.define.drafting import Drafting
    from neolex.define.server import Server

    with Server(llm, llm_model) as server:
        drafting = Drafting(model.lexicon, server, terms, limit, again)
        for question in drafting.questions:
            typer.echo("\n".join(map(printable, question.messages()[-1]["content"].split("\n"))) + "\n")
        say(f"This is a dry run. Without --dry-run: {drafting.notice}")


def _row(draft: Draft, least: float) -> dict[str, object]:
    meaning = draft.meaning
    return {
        "word": draft.word,
        "meaning": meaning and meaning.text,
        "pos": meaning and meaning.pos,
        "definition": meaning and meaning.definition,
        "labels": meaning.labels if meaning else (),
        "kind": meaning and meaning.kind,
        "confidence": meaning and meaning.confidence,
        "sure": bool(meaning and meaning.confidence >= least),
        "evidence": meaning.evidence if meaning else (),
        "llm": draft.llm,
        "fault": draft.fault,
    }
