"""Informal text in, standard text and its edits out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, repeat
from typing import Protocol

from neolex.arguments import strings_of
from neolex.collector import collector_paused
from neolex.errors import InputError
from neolex.labels import KINDS
from neolex.ngrams.model import LanguageModel
from neolex.normalize import grammar
from neolex.normalize.compounds import is_bound
from neolex.normalize.edits import Edit, Result
from neolex.normalize.lattice import sentence_lattices
from neolex.senses.established import is_noun_in_capitals
from neolex.senses.reader import Reading
from neolex.spelling.stretching import is_stretched
from neolex.text.case import match_case
from neolex.text.tokens import key_of

_BATCH = 1_000_000  # characters whose new words are looked up together
_CONTEXT = 200  # characters on each side of a word that is read again
_KEPT_CLASSES = frozenset((*KINDS, "typo", "variant", "coinage"))
_BY_CONTEXT = ("the words around it favour this reading",)
_LIKELY_WHOLE = 0.3  # the chance from which several words are taken for one term, so that none is edited alone

Communities = str | Iterable[str | None] | None
"""Where texts were posted: one name for all, or one for each."""


class PostReader(Protocol):
    """The trained reader, or the paper's decoder."""

    def read_posts(
        self, texts: Sequence[str], communities: Sequence[str | None] = (), least: float = 0.0
    ) -> list[Reading]: ...

    def arcs(self, reading: Reading) -> list[tuple[str, float]]:
        """What may stand in a use's place in a lattice, each with its log score."""


@dataclass(frozen=True)
class _Request:
    kept_classes: frozenset[str]
    kept_words: frozenset[str]
    explains: bool  # paraphrases and established abbreviations are replaced too
    gloss: bool
    min_confidence: float
    min_explained: float


@dataclass(frozen=True)
class Normalizer:
    reader: Callable[[bool], PostReader]
    """Given whether paraphrases are wanted, the reader to ask."""
    language_model: LanguageModel
    paraphrase: bool
    min_confidence: float
    min_explained: float
    """The bar for a gloss or a paraphrase, which is that of a sure meaning."""

    def normalize(
        self,
        text: str,
        keep: str | Iterable[str] = (),
        paraphrase: bool | None = None,
        gloss: bool = False,
        min_confidence: float | None = None,
        community: str | None = None,
    ) -> Result:
        """Replace informal words with standard ones.

        `keep` names kinds, categories or words to leave as they are. `paraphrase` also replaces blends, affixed and
        novel words. `gloss` keeps each word and adds its meaning in brackets. None means the model's setting.
        """
        return self._results([(text, community)], self._request(keep, paraphrase, gloss, min_confidence))[0]

    def normalize_many(
        self,
        texts: Iterable[str],
        keep: str | Iterable[str] = (),
        paraphrase: bool | None = None,
        gloss: bool = False,
        min_confidence: float | None = None,
        community: Communities = None,
    ) -> Iterator[Result]:
        """What `normalize` gives for each text, in order."""
        if isinstance(texts, str):
            raise InputError("normalize_many takes many texts; for one, use normalize")
        request = self._request(keep, paraphrase, gloss, min_confidence)
        return chain.from_iterable(self._results(batch, request) for batch in batches(texts, community, _BATCH))

    def lattices(self, text: str) -> list[str]:
        """The candidates for each sentence, as HTK lattices."""
        reader = self.reader(self.paraphrase)
        readings = _apart(reader.read_posts([text]))
        return list(sentence_lattices(text, [(it.start, it.end, reader.arcs(it)) for it in readings]))

    def _results(self, posts: Sequence[tuple[str, str | None]], request: _Request) -> list[Result]:
        texts, communities = [text for text, _ in posts], [name if isinstance(name, str) else None for _, name in posts]
        for text in texts:
            if not isinstance(text, str):
                raise InputError(f"a text must be a string, not {type(text).__name__} ({text!r:.40})")
        with collector_paused():
            least = min(request.min_confidence, request.min_explained, _LIKELY_WHOLE)
            readings = self.reader(request.explains).read_posts(texts, communities, least) if texts else []
            edits = {
                post: self._edits(texts[post], _apart(list(its)), request)
                for post, its in groupby(readings, lambda reading: reading.post)
            }
            return [Result.of(text, edits[at]) if at in edits else Result(text) for at, text in enumerate(texts)]

    def _edits(self, text: str, readings: list[Reading], request: _Request) -> list[Edit]:
        edits: list[Edit] = []
        for reading in readings:
            if not _is_wanted(text, reading, request) or not request.gloss and is_bound(text, reading):
                continue
            if edit := self._edit(text, reading, request):
                article = None if request.gloss else grammar.article_before(text, edit.start, edit.replacement)
                if article and not (edits and edits[-1].end > article[0]):
                    start, end = article[0], edit.start - 1
                    evidence = (f"to agree with “{edit.replacement}”",)
                    original, replacement = text[start:end], article[1]
                    edits.append(
                        replace(
                            edit, start=start, end=end, original=original, replacement=replacement, evidence=evidence
                        )
                    )
                edits.append(edit)
        return edits

    def _edit(self, text: str, reading: Reading, request: _Request) -> Edit | None:
        meaning, start, end = reading.candidate.meaning, reading.start, reading.end
        if request.gloss:
            replacement = f"{text[start:end]} [{match_case('', meaning.text)}]"
        else:
            replacement = grammar.as_written(text, reading, meaning)
            if grammar.has_own_dot(text, reading, meaning, self.language_model):
                end += 1
            elif " " in reading.term.word:
                start, end, replacement = grammar.narrowed(text, start, end, replacement)
            elif is_stretched(reading.term.word) and grammar.may_lack_apostrophe(meaning.text, self.language_model):
                replacement = self._with_apostrophe(text, reading, replacement, request)
        if key_of(replacement) == key_of(text[start:end]):
            return None
        evidence = meaning.evidence + _BY_CONTEXT if reading.term.is_ordinary else meaning.evidence or _BY_CONTEXT
        confidence = round(reading.confidence, 4)
        return Edit(start, end, text[start:end], replacement, confidence, meaning.kind, evidence, meaning.source)

    def _with_apostrophe(self, text: str, stretched: Reading, word: str, request: _Request) -> str:
        """*Letsss* shrinks to *lets*, which may be *let's*. So that word is read in its place."""
        before = text[max(stretched.start - _CONTEXT, 0) : stretched.start]
        plain = before + word + text[stretched.end : stretched.end + _CONTEXT]
        for reading in self.reader(request.explains).read_posts([plain]):
            meaning = reading.candidate.meaning
            is_contraction = reading.start == len(before) and meaning.text.replace("'", "").lower() == word.lower()
            if is_contraction and _is_wanted(plain, reading, request):
                return grammar.as_written(text, stretched, meaning)
        return word

    def _request(
        self, keep: str | Iterable[str], paraphrase: bool | None, gloss: bool, min_confidence: float | None
    ) -> _Request:
        least = self.min_confidence if min_confidence is None else min_confidence
        if not isinstance(least, int | float) or not 0 <= least <= 1:
            raise InputError(f"min_confidence is {least!r}; give a number from 0 to 1")
        least_explained = self.min_explained if min_confidence is None else min_confidence
        named = strings_of(keep, "keep")
        kept = {key_of(" ".join(part.split())) for name in named for part in name.split(",")}
        classes = {name.removesuffix("s") for name in kept} & _KEPT_CLASSES
        explains = gloss or (self.paraphrase if paraphrase is None else paraphrase)
        return _Request(frozenset(classes), frozenset(kept), explains, gloss, least, least_explained)


def batches(texts: Iterable[str], community: Communities, characters: int) -> Iterator[list[tuple[str, str | None]]]:
    """Each text with its community, in lists of about so many characters."""
    names = repeat(community) if community is None or isinstance(community, str) else iter(community)
    batch, size = [], 0
    for text in texts:
        try:
            batch.append((text, next(names)))
        except StopIteration:
            raise InputError("there are more texts than communities; give one community, or one for each") from None
        size += 20 + (len(text) if isinstance(text, str) else characters)
        if size >= characters:
            yield batch
            batch, size = [], 0
    yield batch


def _is_wanted(text: str, reading: Reading, request: _Request) -> bool:
    candidate, word = reading.candidate, reading.term.word
    meaning = candidate.meaning
    least = request.min_explained if request.gloss or not candidate.can_replace else request.min_confidence
    if reading.confidence < least or not meaning.text or meaning.text.lower() == word:
        return False
    if meaning.kind in request.kept_classes or candidate.category in request.kept_classes:
        return False
    if request.kept_words and not request.kept_words.isdisjoint([word, *word.split()]):
        return False
    if candidate.is_rival:
        return request.gloss and candidate.category == "name" and meaning.kind in ("initialism", "nickname")
    if not request.gloss and grammar.would_break(text, reading):
        return False
    if request.explains:
        return "noise" not in meaning.labels
    return candidate.can_replace and (
        reading.shouted or not is_noun_in_capitals(text[reading.start : reading.end], meaning)
    )


def _apart(readings: list[Reading]) -> list[Reading]:
    """Of a post's readings that overlap, the first and longest that is likely."""
    if len(readings) == 1:
        return readings
    kept: list[Reading] = []
    for reading in sorted(readings, key=lambda reading: (reading.start, -reading.end)):
        is_unlikely_whole = " " in reading.term.word and reading.confidence < _LIKELY_WHOLE
        if not is_unlikely_whole and not (kept and reading.start < kept[-1].end):
            kept.append(reading)
    return kept
