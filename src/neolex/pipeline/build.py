"""`build`: the stages in order."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from neolex import __version__
from neolex.change.build import track_change
from neolex.change.store import Change
from neolex.clusters.build import cluster_vocabulary
from neolex.clusters.store import Clustering
from neolex.corpus.archive import Archive, write_archive
from neolex.corpus.build import corpus_of
from neolex.corpus.examples import Examples
from neolex.corpus.phrases import Phrases, find_phrases
from neolex.corpus.pieces import Pieces, learn_pieces
from neolex.corpus.store import Corpus
from neolex.detect.build import check_detection, detect_words
from neolex.detect.detector import Detector
from neolex.errors import InputError
from neolex.lexicon.build import write_examples, write_lexicon
from neolex.lexicon.store import Store
from neolex.meanings.build import infer_meanings, load_meanings
from neolex.meanings.choosing import choose_targets
from neolex.meanings.targets import Targets
from neolex.model import Model, builtin, load
from neolex.ngrams.build import train_language_model
from neolex.ngrams.model import LanguageModel
from neolex.parallel.scheduler import connect
from neolex.parallel.workers import using
from neolex.pipeline import updates
from neolex.posts.remote import with_urls
from neolex.posts.report import ReadReport, describe
from neolex.posts.sources import fingerprint
from neolex.report.page import render_report
from neolex.settings import Settings
from neolex.storage.staging import Work, building
from neolex.vectors.build import train_space
from neolex.vectors.files import read_vectors
from neolex.vectors.space import Space

STANDS_ALONE = 20_000_000
"""Tokens. A smaller corpus starts from the built-in model."""

Progress = Callable[[str], AbstractContextManager[Any]]


def build(
    source: object, out: str | os.PathLike[str], *, update: bool = False, progress: Progress = nullcontext, **given: Any
) -> Model:
    """Build a model in the folder `out` from paths, URLs, an iterable of strings or dicts, or a data frame.

    With `update`, the posts are added to the model that is there. The other arguments are the fields of `Settings`.
    Each stage runs inside `with progress(name)`.
    """
    earlier = updates.open_for_update(Path(out)) if update else None
    settings = updates.settings_for(earlier, given) if earlier else Settings.of(**given)
    check_detection(settings)
    if settings.vectors:
        read_vectors(settings.vectors, limit=1)  # so that a bad file fails now, not minutes in
    files = fingerprint([path for path in (settings.vectors, settings.reference, *settings.exclude) if path])
    inputs = None if with_urls(source) else fingerprint(source)
    start = earlier and earlier.manifest["files"]
    with building(Path(out), inputs and [inputs, files, settings.stored(), start, __version__]) as work:
        archive = updates.archive_of(earlier) if earlier else None
        with connect(settings.scheduler, work.parts) as pool, using(pool), threadpool_limits(settings.workers):
            corpus = _run_stages(work, source, archive, settings, progress)
        manifest = {
            "version": __version__,
            "settings": settings.stored(),
            "seed": settings.seed,
            **(updates.take_over(earlier, work.parts, work.notes["read"]) if earlier else work.notes["read"]),
            "posts": corpus.posts,
            "tokens": corpus.tokens,
            "repeated_tokens": corpus.repeated_tokens,
            "foreign_posts": corpus.foreign_posts,
            "min_count": settings.count_threshold(corpus.tokens),
            "seconds": work.seconds,
            "resumed": work.resumed,
        }
        with progress("report"):
            report = render_report(Model(Path(out).expanduser().absolute(), manifest, work.parts))
        work.commit(manifest, report, drop=["phrases", "pieces", "meanings"] + ["corpus"] * (not settings.keep_corpus))
    return load(out)


def _run_stages(work: Work, source: object, archive: Archive | None, settings: Settings, progress: Progress) -> Corpus:
    def stage(name: str, load: Callable[[Path], Any], make: Callable[..., Any], *needs: Any, **base: Any) -> Any:
        with progress(name):
            return work.stage(name, lambda folder: make(*needs, settings=settings, folder=folder, **base), load)

    corpus = stage("corpus", Corpus.load, _read, source, archive, work.notes)
    general = builtin() if settings.builtin else None
    base = general if corpus.tokens < STANDS_ALONE else None
    start = None if settings.vectors else base

    phrases = stage("phrases", Phrases.load, find_phrases, corpus)
    pieces = stage("pieces", Pieces.load, learn_pieces, corpus)
    ngrams = stage("ngrams", LanguageModel.load, train_language_model, corpus, base=base and base.language_model)
    space = stage("vectors", Space.load, train_space, corpus, phrases, pieces, base=start and start.space)
    targets = stage(
        "targets", Targets.load, choose_targets, corpus, space, ngrams, base=base and base.interpreter.targets
    )
    known = base and (lambda words: {w: (r.uses, r.meanings) for w, r in base.store.records(words).items()})
    meanings = stage("meanings", load_meanings, infer_meanings, corpus, targets, space, ngrams, pieces, base=known)
    detector = stage(
        "detect", Detector.load, detect_words, corpus, space, ngrams, meanings, base=base and base.detector
    )
    stage("clusters", Clustering.load, cluster_vocabulary, corpus, space, base=start and start.clusters)
    change = stage("change", Change.load, track_change, corpus, phrases, space, base=general and general.space)
    usual = base and (base.store, base.manifest["tokens"])
    store = stage("lexicon", Store, write_lexicon, corpus, space, meanings, detector, change, base=usual)
    if settings.examples:
        stage("examples", Examples, write_examples, corpus, store, change)
    if updates.may_archive(corpus, settings):
        stage(updates.ARCHIVE, Archive, write_archive, corpus)
    return corpus


def _read(source: object, archive: Archive | None, notes: dict[str, Any], settings: Settings, folder: Path) -> Corpus:
    report = ReadReport()
    corpus = corpus_of(source, folder, settings, report, archive)
    if not report.posts:
        raise InputError(" ".join(["there are no posts in the input.", *describe(report.as_dict())]))
    if archive:
        updates.check_privacy(corpus, settings)
    notes["read"] = report.as_dict()
    return corpus
