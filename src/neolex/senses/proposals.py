"""The senses that a build found, as candidates for the reader."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import msgspec

from neolex.labels import INFORMAL, Category, Kind
from neolex.meanings.meaning import Meaning
from neolex.metrics.matching import relaxed
from neolex.senses.candidates import Candidate, Term, by_confidence
from neolex.senses.deferred import Deferred
from neolex.senses.store import GENERAL, Local, LocalMeaning, StoredSense
from neolex.senses.trust import with_confidence

_UNLIKELY = 0.01  # a general meaning in a community that was weighed, and didn't keep it
_UNNOTICED_ABROAD = 0.1  # of a foreign sense's uses; the others are in posts that the reader passes over anyway
_MOST_ADDED = 0.9


def with_senses(term: Term, senses: Sequence[StoredSense], local: Local | None) -> Term:
    """The term with a candidate for each of its other senses, and each candidate's confidence by community."""
    total = sum(sense.count for sense in senses)
    kept, added = list(term.candidates), []
    for sense in senses:
        if sense.key == GENERAL or not (candidate := _candidate(term.word, sense, sense.count / total)):
            continue
        same = next((other for other in kept if _is_same(other, candidate)), None)
        if same and candidate.meaning.source != "reviewed":
            cues, communities = same.cues or candidate.cues, candidate.communities
            kept[kept.index(same)] = msgspec.structs.replace(same, cues=cues, communities=communities)
        else:
            kept = [other for other in kept if other is not same]
            added.append(candidate)
    left = 1 - min(sum(candidate.meaning.confidence for candidate in added), _MOST_ADDED)
    candidates = [with_confidence(other, left * other.meaning.confidence) if added else other for other in kept] + added
    if local is not None:
        candidates = _by_community(candidates, local)
    return msgspec.structs.replace(term, candidates=by_confidence(candidates))


def in_community(term: Term, meanings: Sequence[LocalMeaning] | None, community: str, key: str) -> Term:
    """The term as one community uses it. `meanings` are None if the word wasn't weighed as an initialism there."""
    candidates = list(term.candidates)
    for meaning in meanings or ():
        same = next((candidate for candidate in candidates if _text(candidate) == relaxed(meaning.text)), None)
        own = meaning.meaning(community)
        if same is None:
            candidates.append(Candidate(replace(own, confidence=0.0), Category.INITIALISM.value, case="upper"))
        elif meaning.posts:
            evidence = (*own.evidence, *(line for line in same.meaning.evidence if line not in own.evidence))
            candidates[candidates.index(same)] = msgspec.structs.replace(
                same, meaning=replace(same.meaning, evidence=evidence)
            )
    if meanings is not None:
        candidates = _by_community(candidates, {key: meanings})
    taken = sum(candidate.communities.get(key, 0.0) for candidate in candidates)
    here = []
    for candidate in candidates:
        confidence = candidate.communities.get(key, max(1 - taken, 0.0) * candidate.meaning.confidence) / max(taken, 1)
        here.append(msgspec.structs.replace(with_confidence(candidate, confidence), communities={}))
    return msgspec.structs.replace(term, candidates=by_confidence(here))


def _candidate(word: str, sense: StoredSense, share: float) -> Candidate | None:
    """None for a sense of which nothing is known but its topic."""
    if sense.meanings:
        meaning = sense.meanings[0]
    elif sense.category in INFORMAL:
        return None
    else:
        meaning = Meaning(word, 1.0, Kind.NOVEL.value)
    communities = {key: round(there * meaning.confidence, 3) for key, there in sense.communities.items()}
    share *= _UNNOTICED_ABROAD if sense.category == Category.FOREIGN else 1
    overall = replace(meaning, confidence=round(share * meaning.confidence, 3))
    return Candidate(overall, sense.category, case=sense.case, cues=sense.cues, communities=communities)


def _is_same(known: Candidate, found: Candidate) -> bool:
    if found.is_rival and found.meaning.kind == Kind.NOVEL:
        return known.category == found.category
    return _text(known) == _text(found)


def _text(candidate: Candidate) -> str:
    return relaxed(candidate.meaning.text)


def _by_community(candidates: Sequence[Candidate], local: Local) -> list[Candidate]:
    """Each candidate with its confidences by community, which are worked out when one is first asked for."""
    of_all = cache(partial(_confidences, candidates, local))

    def of_one(number: int) -> dict[str, float]:
        return of_all()[number]

    return [msgspec.structs.replace(c, communities=Deferred(partial(of_one, at))) for at, c in enumerate(candidates)]


def _confidences(candidates: Sequence[Candidate], local: Local) -> list[dict[str, float]]:
    """Each candidate's confidence in the communities where the word was weighed as an initialism.

    That weighing didn't see the glossary, a draft or a review, so each of those is taken as a second opinion.
    """
    texts = [_text(candidate) for candidate in candidates]
    priors = [0.0 if c.meaning.source == "inferred" else c.meaning.confidence for c in candidates]
    communities = [dict(candidate.communities) for candidate in candidates]
    for key, meanings in local.items():
        here = {relaxed(meaning.text): meaning.confidence for meaning in reversed(meanings)}
        for candidate, text, prior, found in zip(candidates, texts, priors, communities, strict=True):
            if text in here and candidate.meaning.source != "reviewed":
                found[key] = round(
                    1 - (1 - prior) * (1 - here[text])
                    if prior
                    else _against(here[text], min(sum(priors), _MOST_ADDED)),
                    3,
                )
            elif not prior and not candidate.is_rival:
                found[key] = _UNLIKELY
    return communities


def _against(confidence: float, other: float) -> float:
    """A meaning's chance when another source is this sure of different ones: their odds are divided."""
    if other <= 0.5:
        return confidence
    return confidence * (1 - other) / max(confidence * (1 - other) + (1 - confidence) * other, 1e-9)
