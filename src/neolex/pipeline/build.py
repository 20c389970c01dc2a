"""`build`: the stages in order."""

from __future__ import annotations

import dataclasses
import datetime
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import msgspec
from threadpoolctl import threadpool_limits

from neolex.arguments import path_of
from neolex.change.build import track_change
from neolex.change.store import Change
from neolex.clusters.build import cluster_vocabulary
from neolex.clusters.store import Clustering
from neolex.corpus.build import corpus_of
from neolex.corpus.indexing import write_posts
from neolex.corpus.intake import Earlier
from neolex.corpus.phrases import Phrases, find_phrases
from neolex.corpus.pieces import Pieces, learn_pieces
from neolex.corpus.posts import POSTS, Posts
from neolex.corpus.store import Corpus
from neolex.detect.build import check_detection
from neolex.errors import InputError
from neolex.expressions.build import find_expressions
from neolex.expressions.second_senses import SECOND_SENSES, load_second_senses
from neolex.lexicon.build import judge_words, write_lexicon
from neolex.lexicon.lexicon import Lexicon
from neolex.lexicon.parts import Parts
from neolex.lexicon.store import Store
from neolex.meanings.build import infer_meanings, load_meanings
from neolex.meanings.meaning import Meaning
from neolex.meanings.target_selection import choose_targets
from neolex.meanings.targets import Targets
from neolex.meanings.user_terms import TERMS
from neolex.model import Model, builtin, load
from neolex.ngrams.build import train_language_model
from neolex.ngrams.model import LanguageModel
from neolex.paper.filter import DETECTORS
from neolex.paper.stages import DETECTIONS, RANKINGS, RECIPES
from neolex.parallel.scheduler import connect
from neolex.parallel.workers import using
from neolex.pipeline import updates
from neolex.pipeline.drafts import check_llm, rewrite_report
from neolex.pipeline.losses import check_losses
from neolex.pipeline.second_senses import find_second_senses
from neolex.pipeline.senses import find_senses
from neolex.pipeline.terms import StoreTerms, prepare_terms
from neolex.posts.remote import with_urls
from neolex.posts.report import ReadReport, describe
from neolex.posts.sources import fingerprint
from neolex.report.page import render_report
from neolex.reviews.reviews import Reviews
from neolex.senses.store import SENSES, Senses
from neolex.settings import FilePath, Settings
from neolex.storage.manifest import Manifest
from neolex.storage.rebuilding import earlier_manifest, keep_tuning
from neolex.storage.staging import Work, building
from neolex.vectors.build import train_space
from neolex.vectors.files import read_vectors
from neolex.vectors.space import Space
from neolex.version import __version__

STANDS_ALONE = 20_000_000
"""Tokens. A smaller corpus starts from the built-in model."""

Progress = Callable[[str], AbstractContextManager[object]]
Part = TypeVar("Part")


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
    with building(path, _fingerprint(source, settings, terms, earlier)) as work:
        before = earlier_manifest(work.out)
        protected = None if update or replace else before
        with connect(settings.scheduler, work.parts) as pool, using(pool), threadpool_limits(settings.workers):
            manifest = _run_stages(work, source, earlier, protected, settings, store_terms, progress)
        if earlier:
            manifest = updates.take_over(earlier, work, manifest)
        if min_confidence is not None or earlier and earlier.manifest.min_confidence_given:
            manifest = msgspec.structs.replace(manifest, min_confidence_given=True)
        if before and keep_tuning(work.out, before, work.parts):
            manifest = msgspec.structs.replace(manifest, tuning=before.tuning)
        with progress("report"):
            report = render_report(Model(path.expanduser().absolute(), manifest, work.parts))
        scaffolding = ["phrases", "pieces", "meanings", "corpus"]
        if not settings.examples:
            scaffolding.append(POSTS)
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


def _run_stages(
    work: Work,
    source: object,
    earlier: Model | None,
    protected: Manifest | None,
    settings: Settings,
    store_terms: StoreTerms | None,
    progress: Progress,
) -> Manifest:
    def stage(name: str, load: Callable[[Path], Part], make: Callable[[Path], Part]) -> Part:
        with progress(name):
            return work.stage(name, make, load)

    old_posts = updates.posts_of(earlier) if earlier else None
    corpus = stage("corpus", Corpus.load, partial(_read, work, source, old_posts, protected, settings))
    store = stage(POSTS, Posts, lambda folder: write_posts(corpus, settings, folder))
    if store_terms:
        stage(TERMS, lambda _: None, partial(store_terms, store))
    general = builtin() if settings.builtin else None
    base = general if corpus.tokens < STANDS_ALONE else None
    start = None if settings.vectors else base

    phrases = stage("phrases", Phrases.load, lambda folder: find_phrases(corpus, settings, folder))
    pieces = stage("pieces", Pieces.load, lambda folder: learn_pieces(corpus, settings, folder))
    ngrams = stage(
        "ngrams",
        LanguageModel.load,
        lambda folder: train_language_model(corpus, settings, folder, base.language_model if base else None),
    )
    space = stage(
        "vectors",
        Space.load,
        lambda folder: train_space(
            corpus, phrases, pieces, settings, folder, start.space if start else None, RECIPES[settings.preset]
        ),
    )
    ranking, detect_words = RANKINGS[settings.ranking], DETECTIONS[settings.detection]
    base_targets = base.parts.interpreter.targets if base else None
    targets = stage(
        "targets",
        Targets.load,
        lambda folder: choose_targets(corpus, space, ngrams, settings, folder, base_targets, ranking.radius_sample),
    )
    known = partial(_known_meanings, base.parts.store) if base else None
    meanings = stage(
        "meanings",
        load_meanings,
        lambda folder: infer_meanings(corpus, targets, space, ngrams, settings, folder, known, ranking.rank_words),
    )
    detector = stage(
        "detect",
        DETECTORS[settings.detection].load,
        lambda folder: detect_words(
            corpus, space, ngrams, meanings, settings, folder, base.parts.detector if base else None
        ),
    )
    stage(
        "clusters",
        Clustering.load,
        lambda folder: cluster_vocabulary(corpus, space, settings, folder, start.clusters if start else None),
    )
    change = stage(
        "change",
        Change.load,
        lambda folder: track_change(corpus, phrases, space, settings, folder, general.space if general else None),
    )
    verdicts = cache(lambda: judge_words(corpus, detector, meanings, settings))
    senses = stage(
        SENSES, Senses, lambda folder: find_senses(corpus, store, space, meanings, verdicts(), change, settings, folder)
    )
    usual = (base.parts.store, base.manifest.tokens) if base else None

    def lexicon(folder: Path) -> Store:
        usual_words = general.language_model if general else None
        found = find_expressions(corpus, store, space, detector, change, usual_words, settings)
        return write_lexicon(corpus, store, space, meanings, verdicts(), senses, found, settings, folder, usual)

    stage("lexicon", Store, lexicon)
    written = Lexicon(Parts(work.parts, settings), Reviews(None), settings.glossary, general.parts if general else None)
    stage(
        SECOND_SENSES, load_second_senses, lambda folder: find_second_senses(corpus, change, written, settings, folder)
    )
    return _manifest(work, corpus, settings)


def _read(
    work: Work, source: object, old_posts: Earlier | None, protected: Manifest | None, settings: Settings, folder: Path
) -> Corpus:
    report = ReadReport()
    corpus = corpus_of(source, folder, settings, report, old_posts)
    work.read = report.account()
    if not report.posts:
        raise InputError(" ".join(["there are no posts in the input.", *describe(work.read)]))
    if protected:
        check_losses(work.out, protected, work.read, corpus, settings)
    return corpus


def _known_meanings(store: Store, words: Iterable[str]) -> dict[str, tuple[int, Sequence[Meaning]]]:
    return {word: (record.uses, record.meanings) for word, record in store.records(words).items()}


def _manifest(work: Work, corpus: Corpus, settings: Settings) -> Manifest:
    return Manifest(
        version=__version__,
        settings=dataclasses.replace(settings, scheduler=None),  # where the work ran makes no difference to the model
        seed=settings.seed,
        inputs=work.read.inputs,
        posts=corpus.posts,
        private_posts=work.read.private_posts,
        left_out=work.read.left_out,
        skipped=work.read.skipped,
        skipped_count=work.read.skipped_count,
        tokens=corpus.tokens,
        repeated_tokens=corpus.repeated_tokens,
        foreign_posts=corpus.foreign_posts,
        min_count=settings.count_threshold(corpus.tokens),
        seconds=work.seconds,
        resumed=work.resumed,
    )
