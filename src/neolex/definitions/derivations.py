"""Definitions from a known word and what was added to it: an inflection, an affix or a combining form."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from neolex.definitions.definition import (
    LIKELY,
    POSSIBLE,
    SURE,
    Guess,
    Subject,
    sentence,
    uncapitalized,
    with_article,
)
from neolex.definitions.dictionary import Glossary, fitting_slang, generic, pos_shares, slang_senses
from neolex.english.function_words import function_words
from neolex.english.inflection import inflect, stems, uninflect
from neolex.english.wordlists import read_rows, wordlists

if TYPE_CHECKING:
    from neolex.vectors.space import Space

_BASES = {"n": "noun", "v": "verb", "a": "adjective", "x": None}
_GRADES = {"sure": SURE, "likely": LIKELY}
_FORMS = {"s": "The plural of", "'s": "The possessive of", "ed": "The past form of", "ing": "The -ing form of"}
_BEFORE_AN_ADJECTIVE = ("not", "more", "most", "very", "too", "somewhat", "fairly", "extremely", "being")
_AFTER_A_VERB = ("again", "wrongly")
_SLOT = re.compile(r"\{(\w*)\}")
_APOSTROPHE = re.compile("'(?=ed$|ing$)")
_COMMON = 3.0  # Zipf frequency; a rarer base is as likely to be an accident of spelling
_MOSTLY = 0.8
_A_WORD = 2.0
_LONG = 5  # letters, from which any word of the model may be a base
_SHORT = 3  # letters, up to which a base stands for many things that the glossary lacks
_PLAIN = 4.0  # the same for a base of three letters, or one whose affix has one or two
_LEAST_SHARE = 0.2  # of a base's uses that have the part of speech that the affix needs
_UNLIKE_ITS_BASE, _LIKE_ITS_BASE = 0.25, 0.5  # cosines


class Affix(NamedTuple):
    prefix: str
    suffix: str
    base: str | None  # the part of speech that it is added to
    pos: str
    confidence: float
    short: str
    definition: str


@cache
def _affixes() -> dict[str, list[Affix]]:
    """By the first two letters of a prefix and a hyphen, or else by the last letter."""
    found: dict[str, list[Affix]] = {}
    for name, base, pos, grade, short, definition in read_rows(Path(__file__).parent / "data" / "affixes.tsv"):
        prefix, suffix = name.split("-")
        affix = Affix(prefix, suffix, _BASES[base], pos, _GRADES[grade], short, definition)
        found.setdefault(f"{prefix[:2]}-" if prefix else suffix[-1], []).append(affix)
    return found


def inflection(subject: Subject, glossary: Glossary, space: Space) -> Guess | None:
    """*simps* and *dm'd* are forms of words that the glossary defines."""
    word = _APOSTROPHE.sub("", subject.word)
    for base, ending in [*uninflect(word), *([(word[:2], "ed")] if word[2:] == "ed" else [])]:  # dmed
        senses = slang_senses(base, glossary)
        if senses and len(base) <= _SHORT and subject.vector is not None and senses[0].usage != "always":
            senses = list(filter(None, [fitting_slang(glossary[base], subject.vector, space)]))
        wanted = ("verb", "noun") if ending in ("ed", "ing") else ("noun", "verb")
        sense = next((sense for pos in wanted for sense in senses if sense.pos == pos), None)
        likeness = _likeness(subject, base, space) if sense else None
        if not sense or (len(base) < 3 if likeness is None else likeness < _UNLIKE_ITS_BASE):
            continue
        lead, pos = _FORMS[ending], wanted[0] if ending != "s" else sense.pos
        if (ending, pos) == ("s", "verb"):
            lead = "The -s form of"
        named = f"“{base}”" if pos == sense.pos else f"“{base}”, used as a verb"
        text = sentence(f"{lead} {named}: {uncapitalized(sense.definition)}")
        grade = SURE if (pos == sense.pos if likeness is None else likeness >= _LIKE_ITS_BASE) else LIKELY
        return Guess(text, "inflection", grade, pos, f"form of {base}", "affixed", f"{base} + -{ending}", sense.labels)
    return None


def is_well_formed(paraphrase: str) -> bool:
    """Whether the ranker's paraphrase of an affix fits its base's part of speech, and so can stand as a definition.

    >>> [is_well_formed(text) for text in ("not brave", "spawned again", "not follower", "not alived")]
    [True, True, False, False]
    """
    first, *rest = paraphrase.split() or [""]
    if len(rest) == 1 and first in _BEFORE_AN_ADJECTIVE:
        shares = pos_shares(rest[0])
        return "adjective" in shares or "verb" in shares and rest[0].endswith("ed")
    if len(rest) == 1 and rest[0] in _AFTER_A_VERB:
        return "verb" in pos_shares(first)
    return all(word in wordlists().standard for word in (first, *rest))


def derivation(subject: Subject, glossary: Glossary, space: Space) -> Guess | None:
    """The reading with the longest affix and the commonest base. A word that isn't used like its base isn't sure."""
    word = subject.word
    readings = [
        (len(affix.prefix + affix.suffix) + wordlists().zipf(base) / 2 - bool(ending), affix, base, ending)
        for form, ending in [(word, ""), *uninflect(word)]
        for affix, base in _readings(form, glossary, space)
        if not ending or affix.pos == "verb" or (affix.pos, ending) == ("noun", "s")
    ]
    if not readings:
        return None
    _, affix, base, ending = max(readings, key=lambda reading: reading[0])
    confidence = affix.confidence
    is_plain = len(base) > 3 and len(affix.prefix + affix.suffix) > 2 or wordlists().zipf(base) >= _PLAIN
    if (likeness := _likeness(subject, base, space)) is not None:
        confidence = SURE if likeness >= _LIKE_ITS_BASE else LIKELY if likeness >= _UNLIKE_ITS_BASE else 0.0
        is_agent = affix.base == "verb" and pos_shares(base).get("verb", 0) > _MOSTLY  # an enjoyer, but not a pupper
        confidence = confidence if is_agent else min(confidence, affix.confidence)
    elif not is_plain and len(affix.prefix + affix.suffix) < 4:
        confidence = LIKELY if confidence == SURE else POSSIBLE
    if affix.prefix and affix.suffix and wordlists().zipf(affix.prefix + base) >= _A_WORD:
        confidence = min(confidence, LIKELY)  # unlockable is un- + lockable, or unlock + -able
    if affix.prefix and affix.base == "noun" and base.endswith("ing"):
        confidence = min(confidence, LIKELY)  # overlining is the act of a verb, not too much lining
    text = _filled(affix.definition, base)
    if slang := slang_senses(base, glossary):
        text += f" (“{base}” means “{slang[0].text}”)" if slang[0].text else ""
    pieces = (affix.prefix and f"{affix.prefix}-", base, affix.suffix and f"-{affix.suffix}", ending and f"-{ending}")
    formation = " + ".join(filter(None, pieces))
    return Guess(sentence(text), "affix", confidence, affix.pos, _filled(affix.short, base), "affixed", formation)


def _readings(word: str, glossary: Glossary, space: Space) -> Iterator[tuple[Affix, str]]:
    for affix in (*_affixes().get(f"{word[:2]}-", ()), *_affixes().get(word[-1:], ())):
        if not (word.startswith(affix.prefix) and word.endswith(affix.suffix)):
            continue
        written = word[len(affix.prefix) : len(word) - len(affix.suffix)]
        stem = written.strip("- ")
        if len(stem) < 3 or " " in stem:
            continue
        bases = [stem]
        if affix.suffix and not written.endswith((" ", "-")):
            bases = stems(stem) if affix.suffix[0] in "aeiouy" or stem.endswith("i") else bases
            if len(affix.suffix) > 2 and affix.base is None or len(affix.suffix) > 3:
                bases += [stem + affix.suffix[0], stem + affix.suffix[:2]]  # tokenomics shares its n
        if known := [base for base in bases if _can_be_base(base, affix, glossary, space)]:
            yield affix, max(known, key=lambda base: wordlists().zipf(base) + (base == stem) - (len(base) < 4))


def _can_be_base(base: str, affix: Affix, glossary: Glossary, space: Space) -> bool:
    if slang := slang_senses(base, glossary):
        return any(affix.base in (None, sense.pos) and sense.category != "initialism" for sense in slang)
    if affix.base == "verb" and not pos_shares(base) and _is_unlisted_verb(base):
        return True
    is_known = wordlists().zipf(base) >= _COMMON or len(base) >= _LONG and base in space.index
    if not is_known or base in function_words("outside_wordnet"):
        return False
    if base not in wordlists().standard:  # a name, or a word too new for the dictionary
        return affix.base in (None, "noun") and len(base) > 3 and len(affix.prefix + affix.suffix) > 2
    shares = pos_shares(base)
    if affix.base == "verb" and base.endswith(("ing", "ed", "s")) and not base.endswith(("ss", "eed")):
        return False  # the inflection is taken off the whole word
    if affix.base is None or not shares:
        return affix.base in (None, "noun")
    if affix.base == "verb" and affix.suffix in ("able", "ability"):  # these make a verb of any word that can be one
        return "verb" in shares
    return shares.get(affix.base, 0) >= _LEAST_SHARE or (affix.base, base[-3:]) == ("noun", "ing")


def _is_unlisted_verb(base: str) -> bool:
    """WordNet lacks *rebrand* and *caffeinate*, but their past forms are in use."""
    zipf = wordlists().zipf
    is_shaped = base.endswith(("ate", "ize", "ify")) or base.startswith(("re", "un")) and "verb" in pos_shares(base[2:])
    return is_shaped and len(base) >= _LONG and zipf(inflect(base, "ed")) >= _A_WORD


def _likeness(subject: Subject, base: str, space: Space) -> float | None:
    other = space.vector(base)
    return None if subject.vector is None or other is None else float(subject.vector @ other)


def _filled(template: str, base: str) -> str:
    forms = {"a": with_article(base), "g": generic(base)}
    return _SLOT.sub(lambda slot: forms.get(slot[1]) or inflect(base, slot[1]), template)
