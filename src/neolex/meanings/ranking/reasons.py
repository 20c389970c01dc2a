"""A candidate's kind, and the reasons for it in words."""

from collections.abc import Iterable, Iterator, Mapping

from neolex.labels import Kind
from neolex.meanings.candidates import Candidate
from neolex.meanings.clues import Clue, Clues

_ALIKE_IN_USE = 0.45
_OFTEN_BESIDE = 3.0  # nats
_FITS = 1.0  # nats
_OF_USAGE = ("writers ", "written out", "in WordNet", "similar contexts", "the same posts")


_CUT = (Clue.COMPLETED, Clue.PET_FORM, Clue.COMPLETED_PHRASE, Clue.TAIL, Clue.CONTRACTED, Clue.BLENDED_PHRASE)
_RESPELT = (Clue.UNSTRETCHED, Clue.APOSTROPHE, Clue.REWRITTEN, Clue.SOUND, Clue.EDITED, Clue.CONTRACTED)


def possible_kinds(candidate: Candidate, signals: Mapping[str, float]) -> list[Kind]:
    """What a candidate can be, given how it was found. The kind decides whether it may replace the word."""
    has, derivation = candidate.has, candidate.derivation
    spelt_alike = signals["shared"] >= 0.6 and signals["jaro_winkler"] >= 0.6
    composed = has(Clue.SPLIT, Clue.LOOSE_SPLIT, Clue.AFFIXED, Clue.BLENDED)
    affix_blends = derivation is not None and derivation.affix.kind == Kind.BLEND
    possible = {
        Kind.RESPELLING: has(*_RESPELT) or (spelt_alike and not composed),
        Kind.CLIPPING: has(*_CUT) or (spelt_alike and has(Clue.NEIGHBOUR) and signals["longer"] > 0),
        Kind.INITIALISM: has(Clue.INITIALS, Clue.COLLOCATION, Clue.CONTRACTED) or signals["initials_edits"] == 0,
        Kind.COMPOUND: has(Clue.SPLIT, Clue.LOOSE_SPLIT),
        Kind.BLEND: has(Clue.BLENDED, Clue.BLENDED_PHRASE, Clue.BLENDED_PAIR) or affix_blends,
        Kind.AFFIXED: derivation is not None and not affix_blends,
        Kind.NICKNAME: signals["most_titled"] > 0.3 and (spelt_alike or has(*_CUT, *_RESPELT)),
        Kind.NOVEL: not composed and not has(Clue.INITIALS),
    }
    return [kind for kind in Kind if possible[kind]] or [Kind.NOVEL]


def reasons(text: str, kind: Kind, candidate: Candidate, signals: Mapping[str, float]) -> tuple[str, ...]:
    found = [*_form(text, kind, candidate, signals), *_use(candidate.clues, signals)]
    if not signals["word_count"]:
        found.append("judged from spelling and general frequencies, with no posts to go on")
    return tuple(found)


def rests_on_usage(evidence: Iterable[str]) -> bool:
    """Whether any of these reasons ties the word to its meaning by more than spelling."""
    return any(phrase in line for line in evidence for phrase in _OF_USAGE)


def _times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(round(count), f"{count:,.0f} times")


def _form(text: str, kind: Kind, candidate: Candidate, signals: Mapping[str, float]) -> Iterator[str]:
    clues = candidate.clues
    if kind == Kind.COMPOUND:
        yield f"splits into {' + '.join(text.split())}"
    elif candidate.derivation and kind in (Kind.AFFIXED, Kind.BLEND):
        affix, base, _ = candidate.derivation
        ends = [end for end in (f"{affix.prefix}-", f"-{affix.suffix}") if end != "-"]
        yield f"{base} with the affix {' and '.join(ends)}"
    elif kind == Kind.BLEND:
        yield f"{' + '.join(candidate.halves)}, from {' and '.join(text.split())}"
    elif kind == Kind.INITIALISM and (Clue.INITIALS in clues or signals["initials_edits"] == 0):
        yield "the initials match"
    elif Clue.UNSTRETCHED in clues:
        yield "the same word, with letters repeated"
    elif Clue.APOSTROPHE in clues:
        yield "the same word, without its apostrophe"
    elif Clue.REWRITTEN in clues and kind == Kind.RESPELLING:
        yield "follows a regular pattern of informal spelling"
    elif Clue.COMPLETED in clues or Clue.COMPLETED_PHRASE in clues:
        yield f"the start of “{text}”"
    elif Clue.PET_FORM in clues and kind != Kind.RESPELLING:
        yield f"the start of “{text}”, with a new ending"
    elif Clue.TAIL in clues:
        yield f"the end of “{text}”"
    elif signals["unshared"] == 0 and signals["edits"] > 1:
        yield f"its letters are those of “{text}”, with some left out"
    elif signals["edits"] <= 2:
        yield "one letter's difference" if signals["edits"] <= 1 else "two letters' difference"
    elif signals["shared"] >= 0.5 and kind != Kind.NOVEL:
        yield f"shares {signals['shared']:.0%} of its letters with “{text}”"
    if Clue.SOUND in clues and kind == Kind.RESPELLING and signals["edits"] and Clue.UNSTRETCHED not in clues:
        yield "sounds the same"


def _use(clues: Clues, signals: Mapping[str, float]) -> Iterator[str]:
    if Clue.DEFINED in clues:
        yield f"writers explain it so ({_times(clues[Clue.DEFINED])})"
    if Clue.COLLOCATION in clues:
        yield "a set phrase in WordNet"
    if Clue.SYNONYM in clues:
        yield "a synonym in WordNet"
    if Clue.BRACKETED in clues:
        yield f"writers put this in brackets after it ({_times(clues[Clue.BRACKETED])})"
    if Clue.INITIALS in clues:
        shared = clues[Clue.SPAN_SHARED_POSTS]
        beside = f", {_times(shared)} in a post that also has the word" if shared else ""
        yield f"written out about {_times(clues[Clue.SPAN_COUNT])}{beside}".replace("about once", "once")
    if signals["similarity"] >= _ALIKE_IN_USE:
        yield f"used in similar contexts (cosine {signals['similarity']:.2f})"
    elif signals["topicality"] >= _ALIKE_IN_USE or clues.get(Clue.SPAN_TOPIC, 0) >= _ALIKE_IN_USE:
        yield "used in posts on the same topics"
    if signals["company"] >= _OFTEN_BESIDE and Clue.INITIALS not in clues:
        yield "turns up in the same posts"
    if signals["fit"] >= _FITS:
        yield "fits the sentences that the word is used in"
