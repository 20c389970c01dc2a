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
    """A lexicon with its evidence. Get one from `neolex.build` or `neolex.load`.

    Attributes:
        path (Path | None): Its folder, or None for the built-in model.
        settings (Settings): The settings that it was built with.
        manifest (Manifest): What it was built from: the numbers of `posts` and `tokens`, the `inputs`, the rows that
            were `skipped`, and the `seconds` that each stage took.
        reviews (Reviews): People's corrections. They override the model's own answers, and outlast a rebuild.
    """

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
        """The vectors of its words and phrases."""
        return self.parts.space

    @property
    def language_model(self) -> LanguageModel:
        """Its trigram model of standard English."""
        return self.parts.language_model

    @property
    def clusters(self) -> Clustering:
        return self.parts.clusters

    @property
    def change(self) -> Change | None:
        return self.parts.change

    @property
    def posts(self) -> Posts:
        """The store of its posts. A model that holds none raises `ModelError`, with the reason."""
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
        """List the coinages, variants and initialisms, with the most particular to this corpus first.

        Args:
            all: Add typos, names, foreign and standard words, and junk.
            category: Only the words of this category, or of these.
            community: Only the words that are characteristic of this community.
            since: Only the words that appeared or took off since this year, month or day.
            sort: `"particular"`, `"count"`, `"confidence"` or `"word"`. The first, which is the default, orders by
                `keyness` and holds back the words that may not be new.
            limit: The most entries to return.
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
        entries = self.lexicon.entries() if all or categories else self.lexicon.listed()
        return Entries(listing.select(entries, all, categories, within, sort)[:limit])

    def explain(self, word: str, context: str | None = None, community: str | None = None) -> Entry:
        """Give the entry for any term, whether or not the posts use it.

        Args:
            word: A word, phrase, hashtag or emoji.
            context: A post that uses it. The meanings are then ordered for that use.
            community: The community that uses it, which may have its own sense for it.
        """
        if not isinstance(word, str) or not isinstance(context, str | None):
            raise InputError(f"explain takes text, not {type(context if isinstance(word, str) else word).__name__}")
        if not isinstance(community, str | None):
            raise InputError(f"community is the name of one community, not {type(community).__name__}")
        entry = self.lexicon.entry(word, context, community)
        return dataclasses.replace(entry, sentence=context) if context else entry

    def search(
        self, query: str, community: str | Sequence[str] | None = None, since: When = None, until: When = None
    ) -> Uses:
        """Find every use of a term in the model's posts.

        Args:
            query: A word, phrase, hashtag or emoji, in any letter case. `*` stands for any letters, or alone for any
                word.
            community: Only the posts of this community, or of these.
            since: Only the posts from this year, month or day on.
            until: Only the posts up to the end of this year, month or day.
        """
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
        """Have a language model draft definitions, check each against the posts, and save it in the model.

        Excerpts of posts are sent to the server. If it needs a key, put that in the variable `NEOLEX_LLM_KEY`.

        Args:
            terms: The terms to define. By default they are taken from the lexicon, unsure and particular ones first.
            llm: The address of an OpenAI-compatible server, such as `http://localhost:11434/v1`.
            llm_model: The language model's name, if the server has several.
            limit: The most terms to ask about. The default is all that you name, or else 100.
            again: Also ask about terms that this language model has drafted before.
            timeout: The seconds to wait for each reply.
            say: A function that is told what will be sent, and then the progress. The default prints to standard error.
        """
        from neolex.define.drafting import Drafting
        from neolex.define.server import Server

        with Server(llm, llm_model, timeout) as server:
            return Drafting(self.lexicon, server, terms, limit, again).run(say or partial(print, file=sys.stderr))

    def expand(
        self, seeds: str | Iterable[str], accept: Iterable[str] = (), reject: Iterable[str] = (), limit: int = 50
    ) -> Expansion:
        """Find every disguised spelling of the seeds in the posts, and other terms that are used like them.

        Args:
            seeds: Words or phrases of the kind that you are looking for.
            accept: Terms from an earlier answer that belong. They count as seeds.
            reject: Terms that don't belong. They are left out, and terms like them score lower.
            limit: The most related terms. Every spelling is always given.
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
            tuning = Tuning.load(self.folder / "tuning")
            self._normalizer = stamp, method.normalizer(tuning, self.manifest.min_confidence_given)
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
        """Replace the informal words in a text with standard ones, and leave every other character as it is.

        Args:
            text: One post, or any other text.
            keep: Kinds (`"initialism"`), categories (`"typo"`) or words (`"finna"`) to leave as they are.
            paraphrase: Also replace blends, affixed and novel words, acronyms and closed compounds.
            gloss: Keep each word, and add its meaning in brackets.
            min_confidence: Make no edit that is less sure than this. The default is 0.9, or 0.6 for a gloss or a
                paraphrase, or 0.5 in a model that was tuned on posts.
            community: Where the text was posted, which helps to choose among a word's senses.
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
        """Normalize many texts, several times as fast as one by one. The results come in order, as they are ready.

        `keep`, `paraphrase`, `gloss` and `min_confidence` are as in `normalize`. `community` is one name for all the
        texts, or a name for each. With `scheduler`, the address of a Dask cluster, the work is done there.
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
        """Learn your conventions from annotated text, write a copy of the model that follows them, and return it.

        Args:
            pairs: One or more files, in MultiLexNorm's format or with two columns, or (raw, normalized) pairs of words
                or posts. What is learnt from them replaces any earlier tuning.
            out: The folder for the tuned model. It may be this model's own, or that of an earlier tuned copy.
            replace: Write over any other model that is in `out`.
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
        """Group the words that are used alike.

        Args:
            words: The words to cluster. The default is all those of the corpus.
            method: `"kmeans"`, `"agglomerative"` or `"brown"`.
            k: How many clusters to make. The default is a tenth of the words, or for a short list their square root.
            linkage: For `"agglomerative"`: `"average"` (the default), `"complete"`, `"single"` or `"ward"`.
        """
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
        """List the rising and fading terms, or the dictionary words whose use has shifted.

        Args:
            since: Only what took off or shifted in this year, month or day, or later.
            community: Only the terms that are characteristic of this community, or the senses that are peculiar to it.
            senses: List the dictionary words that are used in a new sense, as `ShiftRow` and not `TrendRow`.
            against: List only the senses that one comparison finds: `"time"`, `"community"`, `"builtin"` or
                `"wordnet"`.
            all: Add emoji, words of other languages and ordinary phrases.
        """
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
        """Give each term's rate in each period, with its 95% interval.

        Args:
            terms: One or more queries, as `search` takes them.
            community: Give rows for each of these communities. The default is all the posts together.
            since: Only the posts from this year, month or day on.
            until: Only the posts up to the end of this year, month or day.
            by: `"period"` for the model's own periods, or `"hour"`, `"day"`, `"week"`, `"month"`, `"quarter"` or
                `"year"`.
        """
        from neolex.research.timelines import timelines

        return timelines(self.posts, terms, community, since, until, by)

    def compare(
        self, a: str | Sequence[str], b: str | Sequence[str] | None = None, *, new: bool = False, all: bool = False
    ) -> Comparison:
        """List the words, phrases and hashtags that tell two sets of posts apart.

        Args:
            a: One side: communities (`"nba,nfl"`), a period (`"2020..2021"`, `"2019-02-22.."`) or both
                (`"nba:2020.."`).
            b: The other side. The default is the rest of the posts.
            new: Compare only the terms that are in the lexicon.
            all: Add the terms that the two sides use alike.
        """
        from neolex.research.compare import compare
        from neolex.research.compare_sides import choose_sides

        sides = choose_sides(self.posts, a, b)
        only = [entry.word for entry in self.words()] if new else None
        return compare(self.posts, self.space, *sides, only, all, self.settings.seed)


def load(path: str | os.PathLike[str] | None = None, glossary: bool = True) -> Model:
    """Open a model.

    Args:
        path: The model's folder. The default is the built-in model.
        glossary: Whether to answer with the glossary too. False leaves what was inferred from posts.
    """
    if path is None:
        return Model(None, *open_model(BUILTIN), glossary)
    folder = path_of(path, "the model")
    return Model(folder.expanduser().absolute(), *open_model(folder), glossary)


@cache
def builtin() -> Model | None:
    """The built-in model without the glossary, for others to start from. None while it is first being made."""
    return load(glossary=False) if BUILTIN.exists() else None
