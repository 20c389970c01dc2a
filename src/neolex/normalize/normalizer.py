"""Informal text in, standard text and its edits out."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from threading import Lock

from neolex.errors import InputError
from neolex.labels import KINDS, PARAPHRASES
from neolex.meanings.meaning import Meaning
from neolex.ngrams.model import LanguageModel
from neolex.normalize.batches import posts_of
from neolex.normalize.choices import Chooser
from neolex.normalize.decoding import decide, lattices
from neolex.normalize.edits import Edit, Result
from neolex.normalize.post import KEEP, Post, Site
from neolex.normalize.sites import SiteFinder
from neolex.normalize.unseen import Guesser
from neolex.normalize.words import Readings, Scored, Words
from neolex.settings import Settings
from neolex.text.case import LOWER, UPPER, match_case
from neolex.text.tokens import key_of

_BATCH = 1_000_000  # characters whose new words are looked up together
_KEPT_CATEGORIES = ("typo", "variant", "coinage")
_KEPT_CLASSES = frozenset((*KINDS, *_KEPT_CATEGORIES))
_BY_CONTEXT = ("the words around it favour this reading",)


@dataclass(frozen=True)
class _Request:
    kept_classes: frozenset[str]
    kept_words: frozenset[str]
    gloss: bool
    min_confidence: float

    @property
    def explains(self) -> bool:
        return not self.kept_classes.issuperset(PARAPHRASES)


class Normalizer:
    """It remembers the readings that it has looked up, so make a new one when they change. Threads may share one."""

    def __init__(
        self,
        readings: Readings,
        language_model: LanguageModel,
        settings: Settings,
        tuning: Path | None = None,
        expressions: Iterable[str] = (),
        scored: Scored | None = None,
    ) -> None:
        self.readings, self.settings, self.scored = readings, settings, scored
        self.chooser = Chooser(language_model, settings)
        self.guesser = Guesser(readings, self.chooser)
        self._min_confidence, self._reviser = settings.min_confidence, None
        if tuning is not None:
            from neolex.normalize.tuning import store

            learnt = store.Tuning.load(tuning)
            readings, expressions = store.with_word_list(readings, learnt.word_list), {*expressions, *learnt.word_list}
            if learnt.score_weights and scored:
                from neolex.normalize.tuning.weights import with_weights

                readings = with_weights(readings, scored, learnt.score_weights)
            if learnt.forest is not None:
                self._reviser = store.Reviser(learnt, learnt.forest, self.chooser, self.guesser)
                self._min_confidence = min(settings.min_confidence, store.MIN_CONFIDENCE)
        quick, thorough = (Words(readings, self.chooser, guess) for guess in (self.guesser.readings, readings))
        expressions = sorted(expressions)
        self._finders = [SiteFinder(words, self.chooser, expressions) for words in (quick, thorough)]
        self._lock = Lock()

    def normalize(
        self,
        text: str,
        keep: str | Iterable[str] = (),
        paraphrase: bool | None = None,
        gloss: bool = False,
        min_confidence: float | None = None,
    ) -> Result:
        """Replace informal words with standard ones.

        `keep` names kinds, categories or words to leave as they are. `paraphrase` also replaces blends, affixed and
        novel words. `gloss` keeps each word and adds its meaning in brackets. None means the model's setting.
        """
        request = self._request(keep, paraphrase, gloss, min_confidence)
        return self._results([text], request)[0]

    def normalize_many(
        self,
        texts: Iterable[str],
        keep: str | Iterable[str] = (),
        paraphrase: bool | None = None,
        gloss: bool = False,
        min_confidence: float | None = None,
    ) -> Iterator[Result]:
        """What `normalize` gives for each text, in order, reading one batch ahead."""
        if isinstance(texts, str):
            raise InputError("normalize_many takes many texts; for one, use normalize")
        request = self._request(keep, paraphrase, gloss, min_confidence)
        return chain.from_iterable(self._results(batch, request) for batch in _batches(texts))

    def _results(self, texts: Sequence[str], request: _Request) -> list[Result]:
        """A batch makes many objects and no cycles, so the collector, which would take a sixth of the time, waits."""
        collecting = gc.isenabled()
        gc.disable()
        try:
            posts = self._decided(texts, request.explains, every=self._reviser is not None)
            return [_result(posts[at], request) if at in posts else Result(text) for at, text in enumerate(texts)]
        finally:
            if collecting:
                gc.enable()

    def lattices(self, text: str) -> list[str]:
        """The candidates for each sentence, as HTK lattices."""
        return list(lattices(self.read([text])[0], self.chooser))

    def read(self, texts: Sequence[str], thorough: bool = False) -> list[Post]:
        """The texts as posts whose sites are decided.

        `thorough` has unseen words worked out as `explain` does it, which is slower but knows every kind.
        """
        return list(self._decided(texts, thorough, every=True).values())

    def _decided(self, texts: Sequence[str], thorough: bool, every: bool) -> dict[int, Post]:
        finder = self._finders[thorough or self._reviser is not None]
        for text in texts:
            if not isinstance(text, str):
                raise InputError(f"a text must be a string, not {type(text).__name__} ({text!r:.40})")
        with self._lock:
            posts = posts_of(texts, finder, every)
            finder.words.infer({lexeme for post in posts.values() for lexeme in finder.unseen(post)})
            for post in posts.values():
                post.sites = finder.sites(post)
                if post.sites:
                    decide(post, self.chooser)
            if self._reviser is not None:
                self._reviser.revise(list(posts.values()))
        return posts

    def _request(
        self, keep: str | Iterable[str], paraphrase: bool | None, gloss: bool, min_confidence: float | None
    ) -> _Request:
        least = self._min_confidence if min_confidence is None else min_confidence
        if not isinstance(least, int | float) or not 0 <= least <= 1:
            raise InputError(f"min_confidence is {least!r}; give a number from 0 to 1")
        named = [keep] if isinstance(keep, str) else keep or ()
        kept = {key_of(" ".join(part.split())) for name in named for part in name.split(",")}
        classes = {name.removesuffix("s") for name in kept} & _KEPT_CLASSES
        if not (gloss or (self.settings.paraphrase if paraphrase is None else paraphrase)):
            classes.update(PARAPHRASES)
        return _Request(frozenset(classes), frozenset(kept), gloss, least)


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += 20 + (len(text) if isinstance(text, str) else _BATCH)
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
    yield batch


def _result(post: Post, request: _Request) -> Result:
    edits = [edit for site in post.sites if site.best != KEEP and (edit := _edit(post, site, request))]
    return Result.of(post.text, edits) if edits else Result(post.text)


def _edit(post: Post, site: Site, request: _Request) -> Edit | None:
    meaning, confidence = site.choice.options[site.best].meaning, min(site.chances[site.best], 1.0)
    kept, category = request.kept_classes, site.choice.reading.category
    if confidence < request.min_confidence or meaning.kind in kept or category in kept and category in _KEPT_CATEGORIES:
        return None
    start, end = post.span(site.first, site.stop)
    original = post.text[start:end]
    if request.kept_words and not request.kept_words.isdisjoint([key_of(original), *key_of(original).split()]):
        return None
    if request.gloss:
        replacement = f"{original} [{match_case('', meaning.text)}]"
    else:
        replacement = _as_written(post, site.first, original, meaning)
    if replacement == original:
        return None
    evidence = meaning.evidence + _BY_CONTEXT if site.choice.reading.ambiguous else meaning.evidence
    return Edit(start, end, original, replacement, round(confidence, 4), meaning.kind, evidence, meaning.source)


def _as_written(post: Post, at: int, original: str, meaning: Meaning) -> str:
    """The meaning in the writer's letter case and apostrophes. The capitals of *IMO* or *U* alone are no shout."""
    if post.words[at].case != LOWER and (len(original) == 1 or meaning.kind == "initialism" and original.isupper()):
        shouted = post.among(UPPER, at) or len(original) > 1 and post.text.isupper()
        original = "AA" if shouted else "A" if post.opens_sentence(at) else "a"
    text = match_case(original, meaning.text)
    return text.replace("'", "’") if "'" in text and post.curls_apostrophes else text
