"""A build's stages, in order."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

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
from neolex.detect.build import save_detector
from neolex.detect.detector import Detector
from neolex.detect.evidence import Evidence
from neolex.errors import InputError
from neolex.expressions.build import find_expressions
from neolex.expressions.second_senses import SECOND_SENSES, load_second_senses
from neolex.lexicon.build import judge_words, write_lexicon
from neolex.lexicon.lexicon import Lexicon
from neolex.lexicon.parts import Parts
from neolex.lexicon.store import Store
from neolex.meanings.build import load_meanings
from neolex.meanings.interpreter import Interpreter, Meanings
from neolex.meanings.target_selection import choose_targets
from neolex.meanings.targets import Targets
from neolex.meanings.user_terms import TERMS
from neolex.model import Model, builtin
from neolex.ngrams.build import train_language_model
from neolex.ngrams.model import LanguageModel
from neolex.paper.filter import DETECTORS
from neolex.paper.stages import DETECTIONS, RANKINGS, RECIPES
from neolex.pipeline import updates
from neolex.pipeline.losses import check_losses
from neolex.pipeline.meanings import find_meanings
from neolex.pipeline.reuse import Reuse
from neolex.pipeline.second_senses import find_second_senses
from neolex.pipeline.senses import find_senses
from neolex.pipeline.terms import StoreTerms
from neolex.posts.report import ReadReport, describe
from neolex.reviews.reviews import Reviews
from neolex.senses.store import SENSES, Senses
from neolex.settings import STANDS_ALONE, Settings
from neolex.storage.manifest import Manifest
from neolex.storage.staging import Work
from neolex.vectors.build import train_space, update_space
from neolex.vectors.space import Space
from neolex.version import __version__

Progress = Callable[[str], AbstractContextManager[object]]
Part = TypeVar("Part")


@dataclasses.dataclass(frozen=True)
class Stages:
    work: Work
    settings: Settings
    progress: Progress

    def run(
        self, source: object, earlier: Model | None, protected: Manifest | None, store_terms: StoreTerms | None
    ) -> Manifest:
        """`earlier` is the model to update. `protected` is one whose posts the build mustn't discard."""
        settings, stage = self.settings, self._stage
        old_posts = updates.posts_of(earlier) if earlier else None
        corpus = stage("corpus", Corpus.load, partial(self._read, source, old_posts, protected))
        reuse = Reuse.of(earlier, corpus, settings) if earlier else None
        old_store = reuse.parts.posts if reuse else None
        store = stage(POSTS, Posts, partial(write_posts, corpus, settings, earlier=old_store))
        if store_terms:
            stage(TERMS, lambda _: None, partial(store_terms, store))
        general = builtin() if settings.builtin else None
        base = general if corpus.tokens < STANDS_ALONE else None

        phrases = stage("phrases", Phrases.load, partial(find_phrases, corpus, settings))
        ngrams, space = self._keep(corpus, phrases, reuse) if reuse else self._learn(corpus, phrases, base)
        interpreter = Interpreter(self._targets(corpus, ngrams, space, base, reuse), space, ngrams, settings)
        meanings, detector = self._explain(corpus, interpreter, base, reuse)

        start_clusters = base.clusters if base and not settings.vectors else None
        if reuse:
            start_clusters = reuse.parts.clusters
        stage("clusters", Clustering.load, partial(cluster_vocabulary, corpus, space, settings, base=start_clusters))
        general_space = general.space if general else None
        old_change = reuse.parts.change if reuse else None
        change = stage(
            "change",
            Change.load,
            lambda folder: track_change(corpus, phrases, space, settings, folder, general_space, old_change),
        )
        verdicts = cache(lambda: judge_words(corpus, detector, meanings, settings))
        senses = stage(
            SENSES,
            Senses,
            lambda folder: find_senses(corpus, store, space, meanings, verdicts(), reuse, settings, folder),
        )

        def lexicon(folder: Path) -> Store:
            usual = (base.parts.store, base.manifest.tokens) if base else None
            usual_words = general.language_model if general else None
            found = find_expressions(corpus, store, space, detector, change, usual_words, settings)
            return write_lexicon(corpus, store, space, meanings, verdicts(), senses, found, settings, folder, usual)

        stage("lexicon", Store, lexicon)
        background = general.parts if general else None
        written = Lexicon(Parts(self.work.parts, settings), Reviews(None), settings.glossary, background)
        stage(SECOND_SENSES, load_second_senses, partial(find_second_senses, corpus, change, written, settings))
        return self._manifest(corpus, reuse.earlier.manifest.trained_tokens if reuse else corpus.tokens)

    def _stage(self, name: str, load: Callable[[Path], Part], make: Callable[[Path], Part]) -> Part:
        with self.progress(name):
            return self.work.stage(name, make, load)

    def _read(self, source: object, old_posts: Earlier | None, protected: Manifest | None, folder: Path) -> Corpus:
        work, report = self.work, ReadReport()
        corpus = corpus_of(source, folder, self.settings, report, old_posts)
        work.read = report.account()
        if not report.posts:
            raise InputError(" ".join(["there are no posts in the input.", *describe(work.read)]))
        if protected:
            check_losses(work.out, protected, work.read, corpus, self.settings)
        return corpus

    def _learn(self, corpus: Corpus, phrases: Phrases, base: Model | None) -> tuple[LanguageModel, Space]:
        settings, stage = self.settings, self._stage
        pieces = stage("pieces", Pieces.load, partial(learn_pieces, corpus, settings))
        ngrams = stage(
            "ngrams",
            LanguageModel.load,
            lambda folder: train_language_model(corpus, settings, folder, base.language_model if base else None),
        )
        start = base.space if base and not settings.vectors else None
        recipe = RECIPES[settings.preset]
        space = stage(
            "vectors", Space.load, lambda folder: train_space(corpus, phrases, pieces, settings, folder, start, recipe)
        )
        return ngrams, space

    def _keep(self, corpus: Corpus, phrases: Phrases, reuse: Reuse) -> tuple[LanguageModel, Space]:
        """What `_learn` gives, from the model that is being updated."""
        settings, stage = self.settings, self._stage
        ngrams = stage("ngrams", LanguageModel.load, partial(reuse.copy, LanguageModel.load))
        start = reuse.parts.folder / "vectors"
        return ngrams, stage("vectors", Space.load, partial(update_space, corpus, phrases, start, settings))

    def _targets(
        self, corpus: Corpus, ngrams: LanguageModel, space: Space, base: Model | None, reuse: Reuse | None
    ) -> Targets:
        """The words and phrases that a meaning can be."""
        choose = partial(
            choose_targets,
            base=base.parts.interpreter.targets if base else None,
            radius_sample=RANKINGS[self.settings.ranking].radius_sample,
            earlier=reuse.parts.interpreter.targets if reuse else None,
        )
        return self._stage("targets", Targets.load, partial(choose, corpus, space, ngrams, self.settings))

    def _explain(
        self, corpus: Corpus, interpreter: Interpreter, base: Model | None, reuse: Reuse | None
    ) -> tuple[Meanings, Detector]:
        """How words are used says which are worth ranking, and their meanings then help to say what they are."""
        settings, stage, base_parts = self.settings, self._stage, base.parts if base else None
        detection, method = DETECTIONS[settings.detection], DETECTORS[settings.detection]

        def gather(folder: Path) -> Evidence:
            prior = base_parts.detector if base_parts else None
            detection.evidence(corpus, interpreter.space, settings, prior).save(folder)
            return Evidence.load(folder)

        def detect(folder: Path) -> Detector:
            rules = detection.rules(corpus, interpreter.language_model, settings)
            return save_detector(method, evidence, rules, corpus, meanings, settings, folder)

        evidence = stage("evidence", Evidence.load, gather)
        meanings = stage(
            "meanings", load_meanings, partial(find_meanings, corpus, evidence, interpreter, base_parts, reuse)
        )
        return meanings, stage("detect", method.load, detect)

    def _manifest(self, corpus: Corpus, trained_tokens: int) -> Manifest:
        settings, work = self.settings, self.work
        return Manifest(
            version=__version__,
            settings=dataclasses.replace(settings, scheduler=None),  # where the work ran makes no difference to it
            seed=settings.seed,
            inputs=work.read.inputs,
            posts=corpus.posts,
            private_posts=work.read.private_posts,
            left_out=work.read.left_out,
            skipped=work.read.skipped,
            skipped_count=work.read.skipped_count,
            tokens=corpus.tokens,
            trained_tokens=trained_tokens,
            repeated_tokens=corpus.repeated_tokens,
            foreign_posts=corpus.foreign_posts,
            min_count=settings.count_threshold(corpus.tokens),
            seconds=work.seconds,
            resumed=work.resumed,
        )
