"""Every place in a post that a user's conventions might change, described for the learner."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import log

from neolex.meanings.reading import Reading
from neolex.ngrams.model import END
from neolex.ngrams.walker import NO_CONTEXT, OPENING
from neolex.normalize.choices import Chooser
from neolex.normalize.decoding import REACH
from neolex.normalize.post import KEEP, Post, Site
from neolex.normalize.sites import worth_a_guess
from neolex.normalize.tuning import candidates
from neolex.normalize.tuning.candidates import Candidate, Candidates
from neolex.normalize.tuning.conventions import neighbours, settings_of
from neolex.normalize.words import FIXED, FREE
from neolex.text import language
from neolex.text.tokens import HANDLE, NUMBER, WORD

_OF_USE = ("untuned", "fit", "fit_left", "own_fit", "fit_margin", "left_for", "left_against", "right_for")
_OF_POST = ("register", "english", "abroad", "known_beside", "first", "handle_after", "number_beside", "word_before")
FEATURES = (*candidates.FEATURES, *_OF_USE, "right_against", *_OF_POST, "word_after", "attached", "prior")

_KEYS_REMEMBERED = 1 << 17
_LEAST_CHANCE = 0.02  # of a candidate that the untuned model doesn't offer, and of leaving a word
# How many of the user's examples the untuned answer is worth: more where the answer depends on the context.
_WORTH, _WORTH_IF_AMBIGUOUS = 0.3, 1.5
_FIT_WEIGHT = 0.5


@dataclass(frozen=True, slots=True)
class Place:
    first: int
    stop: int
    key: str
    reading: Reading | None
    candidates: list[Candidate]
    rows: list[list[float]]  # FEATURES for each candidate; the last is its log odds before any learning


class Describer:
    def __init__(self, source: Candidates, chooser: Chooser) -> None:
        self._conventions, self._chooser = source.conventions, chooser
        self._candidates = lru_cache(_KEYS_REMEMBERED)(source.of)
        self._usual_ids = lru_cache(_KEYS_REMEMBERED)(lambda key: chooser.ids(self._conventions.usual(key)))

    def places(self, post: Post) -> list[Place]:
        """`post.sites` must hold the untuned decisions."""
        sites = {(site.first, site.stop): site for site in post.sites}
        found = [
            (first, stop, key, reading, options)
            for first, stop, key, reading in spans(post, self._conventions.normals)
            if (options := self._candidates(key, reading))
        ]
        if not found:
            return []
        ids = self._likely_ids(post)
        votes = [word.lexeme.vote for word in post.words if word.lexeme.type == WORD] or [language.NO_VOTE]
        english = votes.count(language.ENGLISH) / len(votes)
        of_post = [english, 1 - english - votes.count(language.NO_VOTE) / len(votes)]
        return [
            Place(*place, self._rows(post, place, sites.get(place[:2]), ids, of_post))  # fmt: skip
            for place in found
        ]

    def _likely_ids(self, post: Post) -> list[tuple[int, ...]]:
        """Each word as it will probably end up, to serve as the others' context."""
        ids = [word.lexeme.ids for word in post.words]
        for site in post.sites:
            if site.best != KEEP and site.stop == site.first + 1:
                ids[site.first] = site.choice.options[site.best].ids
        for at, word in enumerate(post.words):
            if word.key in self._conventions.normals and self._conventions.usual(word.key) != word.key:
                ids[at] = self._usual_ids(word.key)
        return ids

    def _rows(
        self,
        post: Post,
        place: tuple[int, int, str, Reading | None, list[Candidate]],
        site: Site | None,
        ids: list[tuple[int, ...]],
        of_post: list[float],
    ) -> list[list[float]]:
        first, stop, key, reading, options = place
        walker, conventions = self._chooser.walker, self._conventions
        left = sum(ids[max(first - REACH, 0) : first], ())
        right = sum(ids[stop : stop + REACH], ()) + (END,) * (stop + REACH > len(ids))
        state = walker.walk(OPENING if first < REACH else NO_CONTEXT, left)[1]
        unaffected = walker.walk(NO_CONTEXT, right)[0]

        def fit(words: tuple[int, ...], alone: float) -> tuple[float, float]:
            """Pointwise mutual information with the whole context, and with its left side."""
            logprob, after = walker.walk(state, words)
            return logprob - alone + walker.walk(after, right)[0] - unaffected, logprob - alone

        own = sum((word.lexeme.ids for word in post.words[first:stop]), ())
        own_fit = fit(own, walker.alone(own))[0]
        fits = [fit(option.ids, option.alone) for option in options]
        beside = [conventions.beside.get(name, {}) for name in settings_of(key, *neighbours(post, first, stop))]
        before, after = (post.words[at].lexeme.type if 0 <= at < len(ids) else None for at in (first - 1, stop))
        known = sum(side >= 0 for side in (*left[-1:], *right[:1]))
        shared = [post.register(first), *of_post, known, first == 0, after == HANDLE, NUMBER in (before, after)]
        shared += [before == WORD, after == WORD, post.words[first].hold != FREE]

        untuned = (
            {o.meaning.text.lower(): p for o, p in zip(site.choice.options, site.chances, strict=True)} if site else {}
        )
        counts = conventions.normals.get(key, {})
        ambiguous = bool(reading and reading.ambiguous)
        worth, uses = _WORTH_IF_AMBIGUOUS if ambiguous else _WORTH, sum(counts.values())
        stays = counts.get(key, 0) + worth * max(1 - sum(untuned.values()), _LEAST_CHANCE)
        rows = []
        for option, (whole, left_fit) in zip(options, fits, strict=True):
            chance = untuned.get(option.text, 0.0)
            prior = log((option.count + worth * max(chance, _LEAST_CHANCE)) / stays)
            prior += ambiguous * _FIT_WEIGHT * (whole - own_fit) * uses / (uses + worth)
            row = [*option.features, chance, whole - own_fit, left_fit, own_fit, whole - max(fits)[0]]
            for side in beside:
                row += [side.get(option.text, 0), sum(side.values()) - side.get(option.text, 0)]
            rows.append([*row, *shared, prior])
        return rows


def spans(post: Post, known: Container[str]) -> Iterator[tuple[int, int, str, Reading | None]]:
    """Single words, then the longer spans that are sites or are `known` keys. Reviewed words aren't up for learning."""
    if post.foreign:
        return
    words = post.words
    for at, word in enumerate(words):
        reading = word.lexeme.reading if not word.lexeme.unseen or worth_a_guess(post, at) else None
        if word.hold != FIXED and not (reading and reading.reviewed):
            yield at, at + 1, word.key, reading
    longer: dict[tuple[int, int], Reading | None] = {
        (at, at + 2): None
        for at, (word, following) in enumerate(pairwise(words))
        if f"{word.key} {following.key}" in known and post.is_one_phrase(at, at + 2)
    }
    longer |= {(site.first, site.stop): site.choice.reading for site in post.sites if site.stop > site.first + 1}
    for (first, stop), reading in longer.items():
        if not any(its and its.reviewed for its in (reading, *(word.lexeme.reading for word in words[first:stop]))):
            yield first, stop, " ".join(word.key for word in words[first:stop]), reading
