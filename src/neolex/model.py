"""The one object that users hold."""

from __future__ import annotations

import dataclasses
import datetime
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from neolex.arguments import path_of, strings_of
from neolex.errors import InputError, ModelError
from neolex.lexicon import listing
from neolex.lexicon.entry import Entry
from neolex.lexicon.lexicon import Lexicon
from neolex.lexicon.listing import Entries
from neolex.lexicon.parts import Parts
from neolex.meanings.drafts import Draft, Drafts
from neolex.reviews.annotations import Annotations
from neolex.reviews.audits import Audits
from neolex.reviews.reviews import Reviews
from neolex.storage.folder import DRAFTS, JUDGMENTS, REPORT, REVIEWS, open_model
from neolex.storage.manifest import Manifest
from neolex.storage.rebuilding import check_tuning_over
from neolex.storage.staging import building

if TYPE_CHECKING:
    from neolex.change.rows import ShiftRow, TrendRow
    from neolex.change.store import Change
    from neolex.clusters.cluster import Clusters
    from neolex.clusters.store import Clustering
    from neolex.corpus.posts import Posts, When
    from neolex.corpus.search import Uses
    from neolex.ngrams.model import LanguageModel
    from neolex.normalize.edits import Result
    from neolex.normalize.normalizer import Normalizer
    from neolex.research.compare import Comparison
    from neolex.research.expand import Expansion
    from neolex.research.timelines import Timelines
    from neolex.reviews.splits import Splits
    from neolex.vectors.space import Space

BUILTIN = Path(__file__).parent / "builtin"


class Model:
    """A lexicon with its evidence. Get one from `neolex.build` or `neolex.load`."""

    def __init__(self, path: Path | None, manifest: Manifest, folder: Path, glossary: bool = True) -> None:
        """`path` is the model's folder, or None for the built-in model; `folder` holds its parts."""
        self.settings = manifest.settings
        self.path, self.manifest, self.folder = path, manifest, folder
        self.parts = Parts(folder, self.settings)
        self.glossary = glossary and self.settings.glossary
        general = builtin() if path and self.settings.builtin else None
        background = general.parts if general else None
        self.drafts = Drafts(path / DRAFTS if path else None)
        self.unreviewed = unreviewed = Lexicon(self.parts, Reviews(None), self.glossary, background, self.drafts)
        self.reviews = Reviews(
            path / REVIEWS if path else None, unreviewed.meanings, lambda word: self.lexicon.sense_keys(word)
        )
        self.lexicon = Lexicon(self.parts, self.reviews, self.glossary, background, self.drafts)
        self.audits = Audits(self.reviews.logbook, unreviewed.listed, self.parts.random_posts, self.settings.seed)
        self.annotations = Annotations(self.reviews.logbook, unreviewed.listed, self.settings.seed)
        self._normalizer: tuple[object, Normalizer] | None = None

    def __repr__(self) -> str:
        return f"<neolex model {self.path or '(built-in)'} from {self.manifest.posts:,} posts>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Worker processes get the path, and open the model themselves."""
        return load, (self.path, self.glossary)

    @property
    def space(self) -> Space:
        return self.parts.space

    @property
    def language_model(self) -> LanguageModel:
        return self.parts.language_model

    @property
    def clusters(self) -> Clustering:
        return self.parts.clusters

    @property
    def change(self) -> Change | None:
        return self.parts.change

    @property
    def posts(self) -> Posts:
        """The store of posts. A model that has none raises ModelError, with the reason."""
        if self.parts.posts:
            return self.parts.posts
        if self.path is None:
            raise ModelError("the built-in model holds no posts to search or count; build a model from your own")
        if not self.settings.examples:
            cause = "it was built with --no-examples; build it again without that option"
        else:
            cause = "neolex 0.1 built it; build it again from its files, or add posts with --update"
        raise ModelError(f"{self.path}: this model doesn't hold its posts, so it can't search or count them: {cause}")

    @cached_property
    def splits(self) -> Splits:
        """The task in which people split clusters."""
        from neolex.reviews.splits import Splits

        return Splits(self.path / JUDGMENTS if self.path else None, self.clusters, self.settings.seed)

    def words(
        self,
        all: bool = False,
        *,
        category: str | Sequence[str] = (),
        community: str | None = None,
        since: datetime.date | str | int | None = None,
        sort: str | None = None,
        limit: int | None = None,
    ) -> Entries:
        """The coinages, variants and initialisms, with the most particular to this corpus first.

        `all` adds the other categories. `community` keeps the words that are characteristic of one, and `since` those
        that appeared or took off since a date. `sort` is "particular", "count", "confidence" or "word".
        """
        if limit is not None and not (isinstance(limit, Integral) and limit >= 0):
            raise InputError(f"limit is {limit!r}; give 0 or more, or None for every word")
        within = []
        if community or since:
            if self.change is None:
                raise InputError("the built-in model has no dates or communities; build a model from your own posts")
            if community:
                within.append([usage.word for usage in self.change.characteristic(community)])
            if since:
                within.append(self.change.since(str(since)))
        categories = strings_of(category, "category")
        return Entries(listing.select(self.lexicon.entries(), all, categories, within, sort)[:limit])

    def explain(self, word: str, context: str | None = None, community: str | None = None) -> Entry:
        """The entry for any string. A post that uses it (`context`) or a `community` chooses among its meanings."""
        if not isinstance(word, str) or not isinstance(context, str | None):
            raise InputError(f"explain takes text, not {type(context if isinstance(word, str) else word).__name__}")
        if not isinstance(community, str | None):
            raise InputError(f"community is the name of one community, not {type(community).__name__}")
        entry = self.lexicon.entry(word, context, community)
        return dataclasses.replace(entry, sentence=context) if context else entry

    def search(
        self, query: str, community: str | Sequence[str] | None = None, since: When = None, until: When = None
    ) -> Uses:
        """Every use of a word, phrase, hashtag, emoji or `*` pattern. `since` and `until` include their own days."""
        from neolex.corpus.search import search

        return search(self.posts, query, community, since, until)

    def define(
        self,
        terms: str | Iterable[str] = (),
        *,
        llm: str,
        llm_model: str | None = None,
        limit: int | None = None,
        again: bool = False,
        timeout: float = 120,
        say: Callable[[str], object] | None = None,
    ) -> list[Draft]:
        """Have the language model at the OpenAI-compatible address `llm` draft definitions; check and save each.

        Without `terms` it takes the next 100, unsure and particular ones first. A term that it has drafted is asked
        about only with `again`. `say` is told what will be sent and how far it is; the default is standard error.
        """
        from neolex.define.drafting import Drafting
        from neolex.define.server import Server

        with Server(llm, llm_model, timeout) as server:
            return Drafting(self.lexicon, server, terms, limit, again).run(say or partial(print, file=sys.stderr))

    def expand(
        self, seeds: str | Iterable[str], accept: Iterable[str] = (), reject: Iterable[str] = (), limit: int = 50
    ) -> Expansion:
        """Every disguised spelling of the seeds in these posts, and up to `limit` terms that are used like them.

        Terms that you `accept` count as seeds. Those that you `reject` are left out, and count against their like.
        """
        from neolex.research.expand import expand

        return expand(self.lexicon, self.posts, seeds, accept, reject, limit)

    @property
    def normalizer(self) -> Normalizer:
        """Made afresh when the reviews or the drafts change, since it remembers what it has looked up."""
        from neolex.lexicon.normalizers import NORMALIZERS
        from neolex.normalize.tuning.store import Tuning

        stamp = self.lexicon.stamp()
        if self._normalizer is None or self._normalizer[0] != stamp:
            method = NORMALIZERS[self.settings.ranking](self.lexicon)
            self._normalizer = stamp, method.normalizer(Tuning.load(self.folder / "tuning"))
        return self._normalizer[1]

    def normalize(
        self,
        text: str,
        keep: Sequence[str] = (),
        paraphrase: bool = False,
        *,
        gloss: bool = False,
        min_confidence: float | None = None,
        community: str | None = None,
    ) -> Result:
        """The text in standard English, with the edits that made it.

        `keep` names kinds, categories or words to leave. `paraphrase` also replaces words that have no standard
        spelling, and `gloss` adds each meaning in brackets instead. `community` is where the text was posted.
        """
        return self.normalizer.normalize(text, keep, paraphrase or None, gloss, min_confidence, community)

    def normalize_many(
        self,
        texts: Iterable[str],
        keep: Sequence[str] = (),
        paraphrase: bool = False,
        scheduler: str | None = None,
        *,
        gloss: bool = False,
        min_confidence: float | None = None,
        community: str | Iterable[str | None] | None = None,
    ) -> Iterator[Result]:
        """`normalize` for each text, streamed and several times as fast.

        `community` is one name, or one for each text. `scheduler` is a Dask cluster's address.
        """
        if hasattr(texts, "columns") or isinstance(texts, Mapping):  # iterating would give the names of the columns
            raise InputError("normalize_many takes texts, not a table; give one column, as in frame['text']")
        if not isinstance(texts, Iterable):
            raise InputError(f"normalize_many takes texts, not {type(texts).__name__}")
        if scheduler and not isinstance(texts, str):
            from neolex.normalize.distributed import normalize_on_cluster

            task = partial(
                self.normalize_many, keep=keep, paraphrase=paraphrase, gloss=gloss, min_confidence=min_confidence
            )
            return normalize_on_cluster(task, self.path, scheduler, texts, community)
        return self.normalizer.normalize_many(texts, keep, paraphrase or None, gloss, min_confidence, community)

    def tune(self, pairs: Any, out: str | os.PathLike[str], replace: bool = False) -> Model:
        """Write a copy of this model to `out` that follows the conventions of annotated text, and return it.

        `pairs` is one or more files, or (raw, normalized) pairs of words or posts. Any earlier tuning is replaced.
        A model at `out` must be this one or an earlier tuned copy of it, unless `replace` is set.
        """
        from neolex.lexicon.normalizers import NORMALIZERS
        from neolex.normalize.annotations import read_annotations
        from neolex.normalize.tuning.learn import summary_of

        settings = dataclasses.replace(self.settings, glossary=self.glossary)
        report = self.path / REPORT if self.path else None
        with building(path_of(out, "out"), None) as work:
            if not replace:
                check_tuning_over(work.out, self.path, self.manifest)
            work.copy_parts(self.folder)
            # A second instance, whose files are closed again before a commit in place moves them.
            annotated = read_annotations(pairs)
            tuning = NORMALIZERS[settings.ranking](load(self.path, self.glossary).lexicon).tune(annotated)
            tuning.save(work.parts / "tuning")
            summary = summary_of(annotated, tuning)
            page = report.read_text("utf-8") if report and report.exists() else None
            work.commit(
                msgspec.structs.replace(self.manifest, settings=settings, tuning=summary),
                page,
            )
        tuned = load(out)
        if self.path and not self.path.samefile(tuned.folder.parent):
            tuned.reviews.adopt(self.reviews)
            tuned.drafts.adopt(self.drafts)
        return tuned

    def cluster(
        self,
        words: Iterable[str] | None = None,
        method: str = "kmeans",
        k: int | None = None,
        linkage: str | None = None,
    ) -> Clusters:
        """Cluster the vocabulary, or the given words, by "kmeans", "agglomerative" or "brown"."""
        from neolex.clusters.methods import cluster_words

        return cluster_words(self.space, self.clusters, self.settings, words, method, k, linkage)

    def trends(
        self,
        since: datetime.date | str | None = None,
        community: str | None = None,
        senses: bool = False,
        against: str | None = None,
        all: bool = False,
    ) -> list[TrendRow] | list[ShiftRow]:
        """Rising and fading words, or with `senses` the dictionary words whose use has shifted."""
        from neolex.change.rows import trend_rows

        return trend_rows(self.change, since, community, senses, against, all, self.lexicon.categories)

    def timelines(
        self,
        terms: str | Sequence[str],
        community: str | Sequence[str] | None = None,
        since: When = None,
        until: When = None,
        by: str = "period",
    ) -> Timelines:
        """Each term's rate in each period, with its interval, for each of these communities or for all together."""
        from neolex.research.timelines import timelines

        return timelines(self.posts, terms, community, since, until, by)

    def compare(
        self, a: str | Sequence[str], b: str | Sequence[str] | None = None, *, new: bool = False, all: bool = False
    ) -> Comparison:
        """The terms that tell side `a` from side `b`, or from the rest.

        A side is communities ("nba,nfl"), a period ("2020..2021", "2019-02-22..") or both ("nba:2020.."). `new` keeps
        only the lexicon's entries, and `all` adds the terms that the sides use alike.
        """
        from neolex.research.compare import compare
        from neolex.research.compare_sides import choose_sides

        sides = choose_sides(self.posts, a, b)
        only = [entry.word for entry in self.words()] if new else None
        return compare(self.posts, self.space, *sides, only, all, self.settings.seed)


def load(path: str | os.PathLike[str] | None = None, glossary: bool = True) -> Model:
    """Open a model folder, or the built-in model. `glossary=False` leaves only what was inferred from posts."""
    if path is None:
        return Model(None, *open_model(BUILTIN), glossary)
    folder = path_of(path, "the model")
    return Model(folder.expanduser().absolute(), *open_model(folder), glossary)


@cache
def builtin() -> Model | None:
    """The built-in model without the glossary, for others to start from. None while it is first being made."""
    return load(glossary=False) if BUILTIN.exists() else None
