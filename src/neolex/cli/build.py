"""`neolex build`."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from threading import Lock
from typing import Annotated

import typer

import neolex
from neolex.cli.define import ADDRESS_HELP, MODEL_HELP, draft_terms, show_drafts
from neolex.cli.output import NoGlossary, say
from neolex.cli.words import show_lexicon

TOP = 20
_DOING = {
    "corpus": "Reading and tokenizing posts",
    "posts": "Indexing the posts",
    "terms": "Reading your terms",
    "phrases": "Finding phrases",
    "pieces": "Learning word pieces",
    "ngrams": "Training the language model",
    "vectors": "Training vectors",
    "targets": "Listing possible answers",
    "evidence": "Looking at how words are used",
    "meanings": "Working out meanings",
    "detect": "Sorting words into categories",
    "clusters": "Clustering",
    "change": "Tracking trends, communities and senses",
    "senses": "Sorting uses into senses",
    "lexicon": "Writing the lexicon",
    "second_senses": "Finding new senses of ordinary words",
    "report": "Writing the report",
}


def _option(panel: str, help: str, *names: str) -> typer.models.OptionInfo:
    return typer.Option(*names, help=help, rich_help_panel=panel)


def build(
    inputs: Annotated[list[str], typer.Argument(help="Files, folders or URLs of posts, or - for standard input.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The model folder to write.")],
    update: Annotated[bool, typer.Option("--update", help="Add the posts to the model that is there.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Discard the posts of the model that is there.")] = False,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Build on this Dask cluster.")] = None,
    workers: Annotated[int | None, typer.Option(help="How many cores to use. Default: all, up to 8.")] = None,
    seed: Annotated[int | None, typer.Option(help="The same input, seed and workers give the same model.")] = None,
    preset: Annotated[
        str | None, typer.Option(help="The method: default, paper (Zalmout et al. 2019) or baseline.")
    ] = None,
    no_glossary: NoGlossary = False,
    no_examples: Annotated[
        bool, typer.Option("--no-examples", help="Keep no posts, so that the model is fit to share.")
    ] = False,
    no_builtin: Annotated[
        bool, typer.Option("--no-builtin", help="Learn from these posts alone, without the built-in model.")
    ] = False,
    keep_corpus: Annotated[
        bool, typer.Option("--keep-corpus", help="Changes nothing: a model keeps every post.")
    ] = False,
    text_field: Annotated[str | None, _option("Reading", "The column or field that holds the text.")] = None,
    date_field: Annotated[str | None, _option("Reading", "The field that holds the date, or none.")] = None,
    community_field: Annotated[str | None, _option("Reading", "The field that holds the community, or none.")] = None,
    id_field: Annotated[str | None, _option("Reading", "The field that holds the id or link, or none.")] = None,
    author_field: Annotated[str | None, _option("Reading", "The field that holds the writer, or none.")] = None,
    private: Annotated[bool | None, _option("Reading", "Read private posts too.", "--private")] = None,
    plain: Annotated[bool | None, _option("Reading", "Read each whole line as a post.", "--plain")] = None,
    date_order: Annotated[str | None, _option("Reading", "dmy or mdy, for dates like 01/02/2024.")] = None,
    community: Annotated[list[str] | None, _option("Reading", "Read only this community. Repeatable.")] = None,
    since: Annotated[str | None, _option("Reading", "Read only posts from this year, month or day on.")] = None,
    until: Annotated[str | None, _option("Reading", "Read only posts up to the end of this date.")] = None,
    min_count: Annotated[
        int | None,
        _option("Detection", "The uses that a word needs for an entry. Default: 2 to 10, by the size of the corpus."),
    ] = None,
    exclude: Annotated[list[str] | None, _option("Detection", "A file of words that aren't new. Repeatable.")] = None,
    entities: Annotated[bool | None, _option("Detection", "Ask spaCy which words are names.")] = None,
    top_per_community: Annotated[
        int | None, _option("Detection", "List only this many of each community's commonest new words.")
    ] = None,
    vectors: Annotated[str | None, _option("Resources", "Start from a GloVe or word2vec file.")] = None,
    adapt: Annotated[
        bool | None,
        _option(
            "Resources",
            "Fit the starting vectors to the posts. Default: the built-in model's, but not a file's.",
        ),
    ] = None,
    reference: Annotated[
        str | None, _option("Resources", "A file of standard English for the language model, or an ARPA model.")
    ] = None,
    all_meanings: Annotated[
        bool | None,
        _option("Definitions", "Rank meanings for names and jargon too. It is slower.", "--all-meanings"),
    ] = None,
    terms: Annotated[Path | None, _option("Definitions", "Your own senses: a table or a Wiktextract dump.")] = None,
    llm: Annotated[str | None, _option("Definitions", f"Then run `neolex define`. {ADDRESS_HELP}")] = None,
    llm_model: Annotated[str | None, _option("Definitions", MODEL_HELP)] = None,
) -> None:
    """Find the new words in posts, and write a model with its report.html."""
    from neolex.pipeline.drafts import check_llm
    from neolex.posts.remote import path_or_url
    from neolex.posts.report import describe
    from neolex.storage.folder import REPORT

    check_llm(llm, llm_model, not no_examples)
    with _saying_when_compiling():
        model = neolex.build(
            list(map(path_or_url, inputs)),
            out,
            update=update,
            replace=replace,
            terms=terms,
            progress=_progress,
            # A flag that isn't given is None, so that an update keeps the model's own setting.
            glossary=False if no_glossary else None,
            examples=False if no_examples else None,
            builtin=False if no_builtin else None,
            keep_corpus=keep_corpus or None,
            private=private or None,
            plain=plain or None,
            communities=community,
            scheduler=scheduler,
            workers=workers,
            seed=seed,
            preset=preset,
            text_field=text_field,
            date_field=date_field,
            community_field=community_field,
            id_field=id_field,
            author_field=author_field,
            date_order=date_order,
            since=since,
            until=until,
            min_count=min_count,
            exclude=exclude,
            entities=entities,
            top_per_community=top_per_community,
            all_meanings=all_meanings or None,
            vectors=vectors,
            adapt=adapt,
            reference=reference,
        )
    manifest = model.manifest
    for line in describe(manifest.last_update or manifest):
        say(line)
    show_lexicon(model.words(), TOP)
    say(f"{manifest.posts:,} posts, {manifest.tokens:,} tokens. The report is {out / REPORT}.")
    if manifest.tuning:
        say("The model keeps its tuning.")
    if warning := _before_sharing(model, out):
        say(warning)
    if llm:
        show_drafts(model, draft_terms(model, [], llm, llm_model))


def _before_sharing(model: neolex.Model, out: Path) -> str | None:
    from neolex.storage.folder import REVIEWS

    if model.settings.examples:
        return "The model holds your posts, and its report quotes them. For one that you can share, add --no-examples."
    if model.annotations.progress():
        return f"{out / REVIEWS} quotes the posts that were annotated, so it isn't fit to share; leave that file out."
    return None


@contextmanager
def _saying_when_compiling() -> Iterator[None]:
    """numba announces a compilation, but not a kernel that it loads from its cache."""
    from numba.core import event

    class Herald(event.Listener):
        once = Lock()

        def on_start(self, _: event.Event) -> None:
            if self.once.acquire(blocking=False):
                say("Compiling inner loops that haven't run since installing, which can add half a minute.")

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Herald()):
        yield


@contextmanager
def _progress(stage: str) -> Iterator[None]:
    from rich.console import Console

    started = time.monotonic()
    with Console(stderr=True).status(_DOING[stage]) if sys.stderr.isatty() else nullcontext():
        yield
    say(f"{_DOING[stage]}: {time.monotonic() - started:.1f} s")
