"""A language model's draft as one more candidate, weighed with the ranker's."""

from __future__ import annotations

from dataclasses import replace

import msgspec

from neolex.labels import INFORMAL
from neolex.meanings.meaning import Meaning
from neolex.metrics.matching import relaxed
from neolex.senses.candidates import Candidate, Term, by_confidence
from neolex.senses.trust import with_confidence

_RANKER_IS_SURE = 0.6  # a draft's confidence was measured on terms whose other candidates were all below this


def with_draft(term: Term, draft: Meaning) -> Term:
    """A candidate with the draft's text takes on its definition. No other is likelier than the draft is wrong.

    The ranker's candidates may have changed since the draft was checked, as after a rebuild.
    """
    same = next((c for c in term.candidates if relaxed(c.meaning.text) == relaxed(draft.text)), None)
    others = [candidate for candidate in term.candidates if candidate is not same]
    emotes = [other for other in others if other.meaning.source == "inferred" and "emote" in other.meaning.labels]
    if emotes:  # that it is an emote says nothing against what it means
        draft = replace(draft, labels=tuple(dict.fromkeys([*emotes[0].meaning.labels, *draft.labels])))
    rival = max((other.meaning.confidence for other in others if other not in emotes), default=0.0)
    confidence = min(draft.confidence, 1 - rival) if rival >= _RANKER_IS_SURE else draft.confidence
    if same:
        own = same.meaning
        evidence, labels = (*draft.evidence, *own.evidence), tuple(dict.fromkeys([*own.labels, *draft.labels]))
        meaning = replace(own, source="llm", evidence=evidence, labels=labels)
        meaning = replace(meaning, definition=draft.definition, basis=draft.basis, pos=draft.pos)
        drafted, confidence = msgspec.structs.replace(same, meaning=meaning), max(confidence, own.confidence)
    else:
        drafted = Candidate(draft, term.category if term.category in INFORMAL else "coinage")
    weighed = [with_confidence(other, min(other.meaning.confidence, 1 - confidence)) for other in others]
    return msgspec.structs.replace(term, candidates=by_confidence([with_confidence(drafted, confidence), *weighed]))
