"""The senses that are proposed for a term, before any one use of it is read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import msgspec
from msgspec import Struct

from neolex.english.wordlists import wordlists
from neolex.labels import INFORMAL, PARAPHRASES
from neolex.meanings.meaning import Meaning

_ONLY_EXPLAINED = frozenset(("noise", "emote", "established"))


class Candidate(Struct, frozen=True, gc=False):
    """One proposed sense. Its meaning's confidence is the chance of that sense when nothing is known of the use."""

    meaning: Meaning
    category: str
    usage: str = ""  # the glossary's estimate, if it lists this sense
    case: str = "any"  # how the sense is mostly typed: lower, upper, title or any
    cues: tuple[str, ...] = ()  # words that tend to share a post with it
    communities: Mapping[str, float] = {}  # its confidence in communities, by their keys, where that differs
    inferred: float = 0.0  # the ranker's own confidence in it
    slip: float = 0.0  # what it costs, in nats, to mistype the meaning as this word; 0 if no speller proposed it

    @property
    def is_rival(self) -> bool:
        """A name, an ordinary word or a foreign one, which is right as written."""
        return self.category not in INFORMAL

    @property
    def can_replace(self) -> bool:
        """Whether its text is a standard spelling of the word, and not only an explanation."""
        meaning = self.meaning
        explains = meaning.kind in PARAPHRASES or not _ONLY_EXPLAINED.isdisjoint(meaning.labels)
        explains = explains or meaning.kind == "nickname" and "insult" in meaning.labels  # the name lacks the insult
        return bool(meaning.text) and not self.is_rival and not explains


class Term(Struct, frozen=True, gc=False):
    """A word or phrase, with what a model knows of it."""

    word: str
    category: str
    informal: float  # the detector's chance that it is a coinage, variant, initialism or typo
    uses: int = 0  # in the posts that it was judged on
    candidates: tuple[Candidate, ...] = ()  # likeliest first
    reviewed: bool = False  # a person has decided what it is
    certain: bool = False  # that decision holds for every use, whatever its context

    @classmethod
    def of(cls, word: str, category: str, informal: float, uses: int, meanings: Iterable[Meaning]) -> Term:
        """A term whose meanings were all inferred."""
        meant = category if category in INFORMAL else "variant"
        candidates = tuple(Candidate(meaning, meant, inferred=meaning.confidence) for meaning in meanings)
        return cls(word, category, informal, uses, candidates)

    def decided(self, meanings: Sequence[Meaning], category: str, certain: bool) -> Term:
        """The term as a person gave it. Unless that is `certain`, the reader still weighs each use."""
        if certain:
            candidates = [Candidate(meaning, category) for meaning in meanings if meaning.text.lower() != self.word]
        else:
            known = {candidate.meaning.text.lower(): candidate for candidate in self.candidates if candidate.usage}
            candidates = [candidate for candidate in self.candidates if candidate.is_rival]
            for meaning in meanings:
                like = known.get(meaning.text.lower(), Candidate(replace(meaning, confidence=0.5), category, "often"))
                weighed = replace(meaning, confidence=like.meaning.confidence, pos=like.meaning.pos)
                candidates.append(msgspec.structs.replace(like, meaning=weighed, category=category))
        return Term(self.word, self.category, self.informal, self.uses, by_confidence(candidates), True, certain)

    def confidences_in(self, community: str) -> list[float]:
        """Each candidate's confidence in a community. Those that have none of their own there share what is left."""
        left = max(1 - sum(candidate.communities.get(community, 0.0) for candidate in self.candidates), 0.0)
        return [c.communities.get(community, left * c.meaning.confidence) for c in self.candidates]

    @property
    def is_ordinary(self) -> bool:
        """It is also a dictionary word, a letter or a number, so that only its context can tell its sense."""
        return len(self.word) == 1 or self.word.isdigit() or self.word in wordlists().standard

    @property
    def meanings(self) -> tuple[Meaning, ...]:
        """What the term may stand for. A rival does so only if it is a name in full."""
        return tuple(c.meaning for c in self.candidates if not c.is_rival or c.category == "name" and self._says(c))

    def _says(self, candidate: Candidate) -> bool:
        return candidate.meaning.text.lower() not in ("", self.word)


def by_confidence(candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
    return tuple(sorted(candidates, key=lambda candidate: -candidate.meaning.confidence))
