"""The glossary as one more source of candidates, trusted as far as labelled uses bore it out."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from neolex.labels import INFORMAL
from neolex.meanings.glossary import GlossarySense
from neolex.meanings.meaning import Meaning
from neolex.metrics.matching import relaxed
from neolex.senses.candidates import Candidate, Term, by_confidence

TRUST = Path(__file__).parent / "data" / "trust.json"
"""The share of labelled uses that had a glossary's sense, by its usage and by its `support`."""

_AGREEING = 0.3  # the ranker's confidence from which it counts as a second opinion
_ENOUGH_USES = 5
_SURELY_NOT_INFORMAL = 0.1
_MOST_TRUST = 0.99


@cache
def _trust() -> dict[str, dict[str, float]]:
    return json.loads(TRUST.read_bytes())


def support(sense: GlossarySense, inferred: Term) -> str:
    """What the posts alone say to this sense: "agrees", "doubts" or "silent"."""
    is_informal = sense.category in INFORMAL
    if is_informal and (same := _same(sense, inferred.candidates)) and same.inferred >= _AGREEING:
        return "agrees"
    if inferred.uses >= _ENOUGH_USES and inferred.informal < _SURELY_NOT_INFORMAL and not inferred.is_ordinary:
        return "doubts" if is_informal else "agrees"
    return "silent"


def with_glossary(term: Term, senses: Sequence[GlossarySense]) -> Term:
    """The term with the glossary's senses. Its other candidates share the chance that is left."""
    trusts = [_trust()[sense.usage][support(sense, term)] for sense in senses]
    agreeing = [_same(sense, term.candidates) for sense in senses]
    others = [candidate for candidate in term.candidates if candidate not in agreeing]

    # What the writers of these very posts say that the term means comes first.
    stated = max((same.meaning.stated for same in agreeing if same), default=0)
    is_well_known = any(sense.usage == "always" for sense in senses)  # then one writer's gloss may be a joke
    fewest = max(2 * stated + 1, 2 if is_well_known else 1)
    theirs = [candidate for candidate in others if candidate.meaning.stated >= fewest]
    room = _MOST_TRUST - min(sum(candidate.meaning.confidence for candidate in theirs), _MOST_TRUST)
    scale = min(room / sum(trusts), 1)
    left = 1 - scale * sum(trusts)

    candidates = [_listed(*each, scale) for each in zip(senses, agreeing, trusts, strict=True)]
    for other in others:
        confidence = other.meaning.confidence * (1 if other in theirs else left)
        candidates.append(with_confidence(other, confidence))
    return msgspec.structs.replace(term, candidates=by_confidence(candidates))


def with_confidence(candidate: Candidate, confidence: float) -> Candidate:
    return msgspec.structs.replace(candidate, meaning=replace(candidate.meaning, confidence=round(confidence, 3)))


def _same(sense: GlossarySense, candidates: Sequence[Candidate]) -> Candidate | None:
    """The ranker tells singulars from plurals badly, so an exact match is only preferred."""
    text = sense.text.lower()
    exact = (candidate for candidate in candidates if candidate.meaning.text.lower() == text)
    loose = (candidate for candidate in candidates if relaxed(candidate.meaning.text) == relaxed(text))
    return next(exact, None) or next(loose, None)


def _listed(sense: GlossarySense, same: Candidate | None, trust: float, scale: float) -> Candidate:
    source = "in the glossary (model-written)" if sense.source == "glossary" else "in your own terms"
    if "aae" in sense.labels:
        source += ", as African American English"
    meaning = Meaning(
        sense.text,
        round(trust * scale, 3),
        sense.kind,
        (source, *same.meaning.evidence) if same else (source,),
        sense.source,
        same.meaning.stated if same else 0,
        sense.definition,
        sense.pos or None,
        sense.labels,
    )
    communities: Mapping[str, float] = same.communities if same else {}
    inferred = same.inferred if same else 0.0
    return Candidate(meaning, sense.category, sense.usage, sense.case, sense.cues, communities, inferred)
