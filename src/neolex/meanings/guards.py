"""Guesses that are never offered, however they score."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from neolex.english.inflection import inflect, uninflect
from neolex.english.interjections import is_interjection
from neolex.english.offensive import allowed, is_slur
from neolex.english.wordlists import DATA, read_rows, wordlists
from neolex.labels import Kind
from neolex.meanings.candidates import Candidate, Search
from neolex.meanings.clues import Clue
from neolex.meanings.generators.affixes import analyses
from neolex.meanings.meaning import Meaning
from neolex.meanings.ranking.reasons import rests_on_usage
from neolex.metrics.matching import relaxed
from neolex.spelling.similarity import overlap
from neolex.spelling.stretching import is_stretched

_SURE_ENOUGH_TO_NAME = 0.6
_MOST_FOR_A_NAME = 0.5
_KINDS_OF_NAME = (Kind.INITIALISM, Kind.NICKNAME, Kind.CLIPPING)
_DERIVATIONS = ("er", "ers", "eer", "eers", "ish", "ism", "ist", "ists", "y")
_SET_OFF = {"s": "'s", "d": "ed", "ed": "ed", "ing": "ing"}
_NEGATIONS = ("un", "non", "non-", "anti", "anti-", "dis", "in", "im", "ir")


@cache
def _sensitive() -> frozenset[str]:
    return frozenset(word for [line] in read_rows(DATA / "sensitive.txt") for word in line.split())


def may_offer(word: str, text: str, confidence: float) -> bool:
    if confidence < _SURE_ENOUGH_TO_NAME and any(part in _sensitive() and part not in word for part in text.split()):
        return False
    return allowed(word, text)


def doubted_for_a_name(meanings: Sequence[Meaning], name_chance: float) -> tuple[Meaning, ...]:
    """A name's meanings. Unless the posts show it to be an acronym or nickname, they hold only if it is no name."""
    left = min(1 - name_chance, _MOST_FOR_A_NAME)
    weighed = []
    for meaning in meanings:
        if meaning.stated or meaning.kind in _KINDS_OF_NAME and rests_on_usage(meaning.evidence):
            weighed.append(meaning)
        else:
            evidence = (*meaning.evidence, "but it is probably a name")
            weighed.append(replace(meaning, confidence=round(meaning.confidence * left, 3), evidence=evidence))
    return tuple(sorted(weighed, key=lambda meaning: -meaning.confidence))


def tidy(search: Search) -> None:
    """Drop the candidates that are no answer, and merge those that differ only in form."""
    if is_slur(search.form):  # any guess would either repeat the insult or hide it
        search.found.clear()
    _drop_circular(search)
    if is_interjection(search.form):
        kept = [Clue.UNSTRETCHED, Clue.DEFINED]
        if not is_stretched(search.form):
            kept.append(Clue.INITIALS)
        search.found = {text: candidate for text, candidate in search.found.items() if candidate.has(*kept)}
        return
    found = search.found
    for text in [text for text in found if "-" in text and text.replace("-", " ") in found]:
        search.add(text.replace("-", " "), Clue.HYPHENATED, details=found.pop(text))
    _drop_misread_endings(search)
    _match_number(search)
    _drop_padded(search)
    _drop_reversals(search)


def _drop_circular(search: Search) -> None:
    """The word itself, its own inflections and derivatives, and phrases that hold it."""
    word, found = search.form, search.found
    bases = [word, *(base for base, _ in uninflect(word))]
    forms = [*bases, *(word + end for end in _DERIVATIONS), *(inflect(word, end) for end in ("s", "ed", "ing"))]
    for text in forms:
        if text in found and not found[text].has(Clue.APOSTROPHE, Clue.SPLIT) and not wordlists().is_standard(text):
            del found[text]
    for text in [text for text in found if search.word in text and search.word in text.split(" ")]:
        if text == search.word or not found[text].has(Clue.DEFINED, Clue.AFFIXED):
            del found[text]


def _drop_misread_endings(search: Search) -> None:
    """An apostrophe sets an ending off from its stem: *dm'ing* is no slip for *doing*, nor *bot's* for *bots*."""
    stem, _, ending = search.form.partition("'")
    if ending not in _SET_OFF:
        return
    plain = inflect(stem, _SET_OFF[ending])
    for text, candidate in list(search.found.items()):
        of_stem = len(stem) > 2 and candidate.clues.get(Clue.REINFLECTED)
        if not of_stem and text != plain and not candidate.has(Clue.DEFINED):
            del search.found[text]


def _match_number(search: Search) -> None:
    """Relaxed matching can't tell *game mode* from *games modes*, so the ranker never learns to."""
    found, index, zipfs = search.found, search.targets.index, search.targets.zipfs
    if splits := {relaxed(text): text for text in found if found[text].has(Clue.SPLIT, Clue.LOOSE_SPLIT)}:
        for text in [text for text in found if " " in text and splits.get(relaxed(text), text) != text]:
            exact = splits[relaxed(text)]
            found[exact].absorb(replace(found.pop(text), core=()))
    if search.form[-1] in "szx":
        return
    for plural in [text for text in found if text[-1] == "s" and not text.endswith(("ics", "ss", "'s"))]:
        single = plural[:-1]
        usual = single in index and plural in index and zipfs[index[single]] > zipfs[index[plural]] - 0.3
        if usual and single != search.form and not found[plural].has(Clue.INITIALS):
            found.setdefault(single, Candidate()).absorb(found.pop(plural))


def _drop_padded(search: Search) -> None:
    """*drumpf* stands for *trump*; putting in *donald trump* would double a first name that is already there."""
    found = search.found
    for text in [text for text in found if " " in text and found[text].clues.keys() <= {Clue.NEIGHBOUR, Clue.REVERSED}]:
        if any(part in found and overlap(part, search.form) >= 0.6 for part in text.split(" ")):
            del found[text]


def _drop_reversals(search: Search) -> None:
    """*unfollow* is used just like *follow*, and is spelt almost the same; so too *sensical* and *nonsensical*."""
    found = search.found
    for prefix in _NEGATIONS if len(search.form) > 4 else ():
        found.pop(prefix + search.form, None)
    for affix, written, base, _ in analyses(search):
        if affix.reverses and (len(affix.name) > 3 or affix.prefix == "un"):
            stem = min(written, base, key=len).removesuffix("e")
            for text in [text for text in found if text.startswith(stem) and not found[text].has(Clue.AFFIXED)]:
                if "less" not in text and "free" not in text and text.replace(" ", "") != search.form:
                    del found[text]
