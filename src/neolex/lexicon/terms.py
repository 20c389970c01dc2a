"""From a stored record to a term's candidates: what was inferred, a draft, the glossary, then people's reviews."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec

from neolex.english.interjections import is_interjection
from neolex.english.wordlists import wordlists
from neolex.labels import INFORMAL, LISTED
from neolex.lexicon.store import Record, pack
from neolex.meanings.chains import followed
from neolex.meanings.glossary import GlossarySense
from neolex.meanings.meaning import Meaning
from neolex.reviews.decisions import Review
from neolex.senses.candidates import Candidate, Term
from neolex.senses.disguised import meanings_behind, reason_for
from neolex.senses.drafted import with_draft
from neolex.senses.established import is_established
from neolex.senses.trust import with_glossary
from neolex.spelling.stretching import is_stretched, unstretched

Glossary = Mapping[str, Sequence[GlossarySense]]

_LIKELY = 0.5
_REVIEWED_SENSE = 0.95  # some uses are always in a sense that the build didn't find
_NEGLIGIBLE = 0.03
_DOUBTFUL_DRAFT = 0.2  # below this, a draft mustn't sway the reader just by being one more candidate
_MOST_GUESSES = 4
_USES_OF_A_NAME = 5  # from which the detector can tell a name like Mang0 from a disguise
_WITH_ENDING = re.compile(r"(.+)('(?:s|d|ll|re|ve|ed|ing|n|em))")
_TAKES_ENDING = {"'s": ("noun", "name"), **dict.fromkeys(("'d", "'ll", "'re", "'ve"), ("pronoun",))}


def settle(
    record: Record, glossary: Glossary, review: Review | None, draft: Meaning | None = None
) -> tuple[Record, Term]:
    """The record with the category that stands in the end, and the term's candidates."""
    record = _as_disguise(record, glossary)
    term = inferred_term(record, glossary)
    if draft:
        term = with_draft(term, draft)
    if senses := glossary_senses(record.word, glossary):
        if as_emote := _as_emote(term, senses):
            term, senses = msgspec.structs.replace(term, candidates=()), as_emote
        term = with_glossary(term, senses)
        record = _with_likeliest_category(record, term)
    return _reviewed(record, term, review) if review else (record, term)


def may_be_listed(record: Record, glossary: Glossary) -> bool:
    """False if only a review could put it in the lexicon. This is far quicker than settling it."""
    return bool(glossary_senses(record.word, glossary)) or _as_disguise(record, glossary).category in LISTED


def _as_emote(term: Term, senses: Sequence[GlossarySense]) -> list[GlossarySense]:
    """Where the posts show that *Kappa* is an emote, it has the glossary's sense for the emote, and no other."""
    is_emote = any("emote" in candidate.meaning.labels for candidate in term.candidates)
    return [sense._replace(usage="always") for sense in senses if is_emote and "emote" in sense.labels][:1]


def with_general_review(term: Term, review: Review | None) -> Term:
    """A review of a word's general sense settles what it stands for, and leaves the reader to find those uses."""
    if review is None:
        return term
    category, meanings = review.apply(term.category, term.meanings)
    if meanings and meanings[0].source == "reviewed":
        given = Candidate(replace(meanings[0], confidence=_REVIEWED_SENSE), category, "always")
        return msgspec.structs.replace(term, candidates=(given,))
    standing = tuple(candidate for candidate in term.candidates if candidate.is_rival or candidate.meaning in meanings)
    return msgspec.structs.replace(term, candidates=standing)


def meanings_of(term: Term) -> tuple[Meaning, ...]:
    """A reviewer's meaning is certain in an entry, even where the reader still has to find its uses."""
    reviewed = [replace(meaning, confidence=1.0) for meaning in term.meanings if meaning.source == "reviewed"]
    return tuple(reviewed) or term.meanings


def worth_reading(term: Term) -> Term:
    """The term without the guesses that no context could make likely."""
    is_plain = term.informal < _NEGLIGIBLE and not term.reviewed
    kept = [
        candidate
        for rank, candidate in enumerate(term.candidates)
        if candidate.meaning.source not in ("inferred", "llm")
        or (candidate.meaning.source == "llm" and candidate.meaning.confidence >= _DOUBTFUL_DRAFT)
        or candidate.communities
        or (not is_plain and rank < _MOST_GUESSES and candidate.inferred >= _NEGLIGIBLE)
    ]
    return term if len(kept) == len(term.candidates) else msgspec.structs.replace(term, candidates=tuple(kept))


def _as_disguise(record: Record, glossary: Glossary) -> Record:
    """The ranker looks for slips and shortenings, so what it makes of a form like sc*m gives way."""
    word = record.word
    if word in glossary or record.category == "name" and record.uses >= _USES_OF_A_NAME:
        return record
    if not (reason := reason_for(word)):
        return record
    meanings = pack(meanings_behind(word))
    return record._replace(category="variant", reason=reason, informal=1.0, packed_meanings=meanings)


def inferred_term(record: Record, glossary: Glossary) -> Term:
    word, meanings = record.word, record.meanings
    if "'" in word and (parts := _WITH_ENDING.fullmatch(word)):
        meanings = tuple(meaning for meaning in meanings if meaning.text.endswith(parts[2]))  # dm'ing isn't doing
    if meanings and word not in glossary and meanings[0].text in glossary:
        meanings = followed(word, meanings, lambda other: _defined(other, glossary))
    if meanings and is_interjection(word):
        meanings = tuple(replace(meaning, labels=meaning.labels or ("noise",)) for meaning in meanings)
    elif meanings and is_established(word, meanings[0]):
        meanings = tuple(replace(meaning, labels=("established",)) for meaning in meanings)
    return Term.of(word, record.category, record.informal, record.uses, meanings)


def glossary_senses(word: str, glossary: Glossary) -> Sequence[GlossarySense]:
    """A word's own senses, or those of the term that it stretches (*plsss*) or gives an ending (*gf's*)."""
    if word in glossary or not glossary:
        return glossary.get(word, ())
    if "'" in word and (parts := _WITH_ENDING.fullmatch(word)) and not wordlists().is_standard(word):
        base, ending = parts.groups()
        senses = [sense for sense in glossary.get(base, ()) if sense.pos in _TAKES_ENDING.get(ending, ())]
        return [sense._replace(term=word, text=sense.text + ending) for sense in senses if sense.text[-1:] not in "s"]
    forms = unstretched(word) if is_stretched(word) else []
    if any(form in wordlists().standard for form in forms):
        return ()
    plain = next((form for form in forms if form in glossary and len(form) > 1), None)
    return [sense for sense in glossary[plain] if sense.category in INFORMAL] if plain else ()


def _defined(word: str, glossary: Glossary) -> tuple[Meaning, ...]:
    term = Term(word, "standard", 0.0)
    if term.is_ordinary or word not in glossary:
        return ()
    best = with_glossary(term, glossary[word]).candidates[0]
    return (best.meaning,) if best.can_replace else ()


def _with_likeliest_category(record: Record, term: Term) -> Record:
    """A dictionary word stays standard, whatever other senses it has."""
    best = term.candidates[0]
    if not best.usage or best.meaning.confidence < _LIKELY or term.is_ordinary:
        return record
    listed = min(sum(c.meaning.confidence for c in term.candidates if c.category in LISTED), 1.0)
    if best.category in LISTED and record.category in LISTED:
        listed = max(listed, record.listed)
    if best.category == record.category:
        return record._replace(listed=listed)
    dialect = " as African American English" if "aae" in best.meaning.labels else ""
    lister = "The glossary (model-written) lists" if best.meaning.source == "glossary" else "Your own terms list"
    reason = f"{lister} it{dialect}."
    return record._replace(category=best.category, reason=reason, listed=listed)


def _reviewed(record: Record, term: Term, review: Review) -> tuple[Record, Term]:
    category, meanings = review.apply(record.category, term.meanings)
    if meanings and meanings[0].source == "reviewed":
        term = term.decided(meanings, category, certain=not term.is_ordinary)
    else:
        standing = tuple(candidate for candidate in term.candidates if candidate.meaning in meanings)
        term = msgspec.structs.replace(term, candidates=standing, reviewed=not standing and review.settled)
    if review.settled:
        listed, informal = float(category in LISTED), float(category in INFORMAL)
        record = record._replace(category=category, reason=review.reason, listed=listed, informal=informal)
        term = msgspec.structs.replace(term, category=category, informal=informal)
    return record, term
