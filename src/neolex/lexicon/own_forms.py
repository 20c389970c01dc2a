"""A user's row for an inflected form speaks for its headword too."""

from __future__ import annotations

from collections.abc import Container

from neolex.definitions.definition import sentence, uncapitalized
from neolex.english.inflection import uninflect
from neolex.english.wordlists import wordlists
from neolex.lexicon.store import Store
from neolex.meanings.glossary import GlossarySense
from neolex.meanings.user_terms import UserTerms


def headword_senses(own: UserTerms, store: Store, glossary: Container[str]) -> dict[str, list[GlossarySense]]:
    """Senses for the headwords that have no row of their own, as *upron* gets "upvote" from a row for *uprons*.

    The build must have found the two to be used alike, since *dps* only looks like a form of *dp*.
    """
    senses: dict[str, list[GlossarySense]] = {}
    for form, record in sorted(store.records([] if own.is_dump else own.senses).items()):
        base = record.headword
        ending = dict(uninflect(form)).get(base)
        if ending and base not in own.senses and base not in glossary:
            senses.setdefault(base, [_of_base(sense, base, ending) for sense in own.senses[form]])
    return senses


def _of_base(sense: GlossarySense, base: str, ending: str) -> GlossarySense:
    text = _uninflected(sense.text, ending)
    said = uncapitalized(sense.definition) if sense.definition else f"“{sense.text}”"
    definition = "" if text and not sense.definition else sentence(f"The base form of “{sense.term}”: {said}")
    return sense._replace(term=base, text=text, kind=sense.kind if text else "novel", definition=definition)


def _uninflected(text: str, ending: str) -> str:
    """Empty unless the meaning has the same ending as its term. A noun has it on its last word, a verb on its first.

    >>> _uninflected("lab spills", "s"), _uninflected("showing off", "ing"), _uninflected("money", "s")
    ('lab spill', 'show off', '')
    """
    words, lists = text.split() or [""], wordlists()
    at = -1 if ending.endswith("s") else 0
    bases = [base for base, its in uninflect(words[at]) if its == ending]
    known = [base for base in bases if lists.is_standard(base.lower())]
    if not bases or not known and lists.is_standard(words[at].lower()):
        return ""
    words[at] = max(known or bases, key=lambda base: lists.zipf(base.lower()))
    return " ".join(words)
