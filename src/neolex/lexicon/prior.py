"""The glossary as a prior, which a corpus's own evidence can overrule."""

from dataclasses import replace

from neolex.labels import LISTED
from neolex.lexicon.store import Record
from neolex.meanings.glossary import Term
from neolex.meanings.meaning import Meaning
from neolex.metrics.matching import relaxed

TRUST = 0.93
"""The confidence given to a term's first meaning. Each later one gets a quarter less."""

DOUBT = 0.5  # the same for a term that is also an ordinary word, or that the corpus overrules
_SWAY_OF_USE = 0.3
_SURELY_NOT_INFORMAL = 0.05
_ENOUGH_USES = 5


def overruled(term: Term, record: Record, english_uses: int) -> bool:
    """Whether these posts use the word as a name, or hardly ever in English."""
    if record.uses < _ENOUGH_USES or record.informal > _SURELY_NOT_INFORMAL:
        return False
    return record.category == "name" or record.category == "foreign" and english_uses < record.uses / 5


def trust_in(term: Term, record: Record) -> float:
    """Out of context, an ambiguous term is trusted as far as these posts use it informally."""
    if not term.ambiguous:
        return TRUST
    return DOUBT + (_SWAY_OF_USE * record.listed if len(record.word) > 1 and record.category in LISTED else 0)


def with_category(term: Term, record: Record) -> Record:
    if term.ambiguous or record.category == term.category:
        sure = record if term.ambiguous else record._replace(informal=max(record.informal, TRUST))
        return sure._replace(listed=max(record.listed, TRUST)) if record.category in LISTED else sure
    listed = TRUST if term.category in LISTED else 1 - TRUST
    reason = "The glossary (model-written) lists it" + " as African American English" * term.aae + "."
    return record._replace(category=term.category, reason=reason, listed=listed, informal=TRUST)


def with_meanings(term: Term, inferred: tuple[Meaning, ...], trust: float = TRUST) -> tuple[Meaning, ...]:
    """The glossary's meanings come first, unless writers in the corpus spell out another."""
    others = {relaxed(meaning.text): meaning for meaning in inferred}
    agreeing = [others.pop(relaxed(text), None) for text in term.meanings]
    stated = max((meaning.stated for meaning in agreeing if meaning), default=0)
    rival = max((m.confidence for m in others.values() if m.stated > 2 * stated and m.kind == term.kind), default=0)
    doubted = trust < TRUST
    if rival > 0.5:
        trust = min(trust, 1 - rival)
    source = "in the glossary (model-written)" + ", as African American English" * term.aae
    notes = (source, "also an ordinary word or name, so it depends on the context") if doubted else (source,)
    listed = []
    for rank, (text, same) in enumerate(zip(term.meanings, agreeing, strict=True)):
        confidence = trust * 0.75**rank
        if same and not doubted:
            confidence += (0.99 - confidence) * same.confidence if rank == 0 else 0
        evidence = notes + (same.evidence if same else ())
        listed.append(Meaning(text, round(confidence, 3), term.kind, evidence, "glossary", same.stated if same else 0))
    # A guess that competes with the glossary to be the word's full form can only be right if the glossary is wrong.
    rest = [
        m if rival > 0.5 or doubted else replace(m, confidence=round(m.confidence * (1 - trust * _competes(m)), 3))
        for m in others.values()
    ]
    return tuple(sorted(listed + rest, key=lambda meaning: -meaning.confidence))


def _competes(meaning: Meaning) -> float:
    """A compound's parts stay its parts whatever it means."""
    return 0.5 if meaning.kind == "compound" else 1.0
