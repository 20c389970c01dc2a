"""`build`: checking what is asked, running the stages, and committing the model."""

from __future__ import annotations

import dataclasses
import datetime
import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext

import msgspec
from threadpoolctl import threadpool_limits

from neolex.arguments import path_of
from neolex.collector import collector_slowed
from neolex.corpus.posts import POSTS
from neolex.detect.build import check_detection
from neolex.errors import InputError
from neolex.model import Model, load
from neolex.parallel.scheduler import connect
from neolex.parallel.workers import using
from neolex.pipeline import updates
from neolex.pipeline.drafts import check_llm, rewrite_report
from neolex.pipeline.stages import Progress, Stages
from neolex.pipeline.terms import prepare_terms
from neolex.posts.remote import with_urls
from neolex.posts.sources import fingerprint
from neolex.report.page import render_report
from neolex.settings import FilePath, Settings
from neolex.storage.rebuilding import earlier_manifest, keep_tuning
from neolex.storage.staging import building
from neolex.vectors.files import read_vectors
from neolex.version import __version__


def build(
    source: object,
    out: str | os.PathLike[str],
    *,
    update: bool = False,
    replace: bool = False,
    terms: FilePath | None = None,
    llm: str | None = None,
    llm_model: str | None = None,
    progress: Progress = nullcontext,
    preset: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    seed: int | None = None,
    min_count: int | None = None,
    glossary: bool | None = None,
    examples: bool | None = None,
    builtin: bool | None = None,
    keep_corpus: bool | None = None,
    text_field: str | None = None,
    date_field: str | None = None,
    community_field: str | None = None,
    id_field: str | None = None,
    author_field: str | None = None,
    private: bool | None = None,
    plain: bool | None = None,
    date_order: str | None = None,
    communities: str | Iterable[str] | None = None,
    since: datetime.date | str | int | None = None,
    until: datetime.date | str | int | None = None,
    detection: str | None = None,
    exclude: FilePath | Iterable[FilePath] | None = None,
    entities: bool | None = None,
    top_per_community: int | None = None,
    vectors: FilePath | None = None,
    adapt: bool | None = None,
    dimensions: int | None = None,
    window: int | None = None,
    epochs: int | None = None,
    phrases: bool | None = None,
    phrase_threshold: float | None = None,
    phrase_min_count: int | None = None,
    pieces: bool | None = None,
    ranking: str | None = None,
    all_meanings: bool | None = None,
    neighbours: int | None = None,
    score_weights: Sequence[float] | None = None,
    reference: FilePath | None = None,
    canonical_words: int | None = None,
    paraphrase: bool | None = None,
    min_confidence: float | None = None,
) -> Model:
    """Build a model from posts, write it to a folder with its `report.html`, and return it.

    The keywords from `preset` on are the fields of `Settings`, which describes each and gives its default. None means
    the preset's value, or in an update the model's own. A model that is already in the folder keeps its reviews and
    its tuning.

    Args:
        source: The posts: one or more files, folders or URLs, an iterable of strings or dicts, or a data frame.
        out: The model's folder.
        update: Add the posts to the model that is in `out`.
        replace: Allow a build that discards most of the posts of the model that is in `out`.
        terms: A table of your own senses, or a Wiktextract dump.
        llm: The OpenAI-compatible address of a language model, which then drafts definitions as in `Model.define`.
        llm_model: That language model's name, if the server has several.
        progress: A function of a stage's name that returns a context manager. The stage runs inside it.
    """
    arguments = locals()
    options = {setting.name: arguments[setting.name] for setting in dataclasses.fields(Settings)}
    if update and replace:
        raise InputError("--update keeps the model's posts and --replace discards them; give one or the other")
    path = path_of(out, "out")
    earlier = updates.open_for_update(path) if update else None
    settings = updates.settings_for(earlier, options) if earlier else Settings.of(**options)
    check_detection(settings)
    check_llm(llm, llm_model, settings.examples)
    if settings.vectors:
        read_vectors(settings.vectors, limit=1)  # so that a bad file fails now, not minutes in
    store_terms = prepare_terms(terms, earlier)
    with collector_slowed(), building(path, _fingerprint(source, settings, terms, earlier)) as work:
        before = earlier_manifest(work.out)
        protected = None if update or replace else before
        with connect(settings.scheduler, work.parts) as pool, using(pool), threadpool_limits(settings.workers):
            manifest = Stages(work, settings, progress).run(source, earlier, protected, store_terms)
        if earlier:
            manifest = updates.take_over(earlier, work, manifest)
        if min_confidence is not None or earlier and earlier.manifest.min_confidence_given:
            manifest = msgspec.structs.replace(manifest, min_confidence_given=True)
        if before and keep_tuning(work.out, before, work.parts):
            manifest = msgspec.structs.replace(manifest, tuning=before.tuning)
        with progress("report"):
            report = render_report(Model(path.expanduser().absolute(), manifest, work.parts))
        scaffolding = ["corpus", "phrases", "pieces", "evidence"]
        if not settings.examples:
            scaffolding += [POSTS, "meanings"]  # only an update reads the meanings, and it needs the posts
        work.commit(manifest, report, drop=scaffolding)
    model = load(out)
    if llm and model.define(llm=llm, llm_model=llm_model):
        rewrite_report(work.out)
    return model


def _fingerprint(source: object, settings: Settings, terms: FilePath | None, earlier: Model | None) -> object:
    """All that decides the model, or None if the posts can't be read twice, so that the build can't resume."""
    resources = fingerprint([path for path in (settings.vectors, settings.reference, terms, *settings.exclude) if path])
    inputs = None if with_urls(source) else fingerprint(source)
    if not inputs:
        return None
    return [
        inputs,
        resources,
        dataclasses.replace(settings, scheduler=None),
        earlier.manifest.files if earlier else None,
        __version__,
    ]
