"""The facts about a word that speak for its category, put as a sentence."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from neolex.labels import Category
from neolex.meanings.meaning import Meaning
from neolex.spelling.speller import Kin

THIN = 5
"""With fewer uses than this, the reason says how few."""

_MOST_FACTS = 3
_MOSTLY = 0.5
_NOTABLY = 0.2
_SURE = 0.7  # a meaning that a reason quotes is read as a fact
_FAR_COMMONER = 0.7  # Zipf points: five times
_ESTABLISHED = 2.0  # Zipf: once in ten million words


@dataclass(frozen=True)
class Case:
    """One word's file. A signal that nothing shows is NaN, and so passes no test below."""

    signals: Mapping[str, Sequence[float]]
    row: int
    kin: Kin
    meaning: Meaning | None
    count: int
    base_count: int

    def __getitem__(self, signal: str) -> float:
        return self.signals[signal][self.row]


def reason(category: str, case: Case) -> str:
    facts = list(dict.fromkeys(filter(None, _FACTS[category](case))))[:_MOST_FACTS]
    sentence = "; ".join(facts or [f"its spelling and use are most like those of {_PLURALS[category]}"])
    return f"{sentence[0].upper()}{sentence[1:]}{_footing(case)}."


def _footing(case: Case) -> str:
    if case.count >= THIN:
        return ""
    uses = "1 use" if case.count == 1 else f"{case.count} uses"
    if case["hashtag"] and case.count:  # its evidence is the bare word's where there is any
        return " (a hashtag's spelling and letter case are thin evidence)"
    if case.base_count:
        return f" (from {uses} here and the built-in model)" if case.count else " (from the built-in model)"
    return f" (thin evidence: {uses})" if case.count else " (no uses on record, so judged by spelling and word lists)"


def _share(case: Case, signal: str, least: float, phrase: str) -> str:
    share = case[signal]
    return phrase.format(f"{share:.0%}") if share >= least else ""


def _lower_case(case: Case) -> str:
    return _share(case, "lower", _MOSTLY, "in lower case in {} of mid-sentence uses")


def _capitals(case: Case) -> str:
    return _share(case, "upper", _NOTABLY, "in capitals in {} of mid-sentence uses")


def _means(case: Case, **phrases: str) -> str:
    """The best meaning, if it is of one of these kinds and sure enough to quote."""
    meaning = case.meaning
    if meaning is None or meaning.confidence < _SURE or meaning.kind not in phrases:
        return ""
    return f'{phrases[meaning.kind]} "{meaning.text}"'


def _unlisted(case: Case) -> str:
    listed = case["level"] or case["name_level"] or case["abbreviation_level"]
    return "" if listed else "in no list of words or names"


def _commoner_here(case: Case) -> str:
    excess = case["excess"]
    if case["zipf"] > 0 and excess >= _FAR_COMMONER:
        return f"about {10**excess:.0f} times as common in posts as in general English"
    return ""


def _coinage(case: Case) -> Iterator[str]:
    joins = "reads" if case["hashtag"] else "joins"
    yield _means(case, clipping="short for", compound=joins, blend="blends", nickname="a nickname for")
    yield _unlisted(case)
    yield _lower_case(case)
    yield _commoner_here(case)


def _variant(case: Case) -> Iterator[str]:
    kin = case.kin
    if meant := _means(case, respelling="another spelling of", clipping="short for", compound="runs together"):
        yield meant
    elif kin.unstretched and (case["stretched"] or case["doubled_end"]):
        yield f'a drawn-out "{kin.unstretched}"'
    elif kin.unspoken:
        yield f'"{kin.unspoken}" spelt as it is said'
    elif case["stretched"] or case["echoes"]:
        yield "repeats letters for effect"
    yield _share(case, "opens", _MOSTLY, "opens the sentence in {} of uses")
    yield _lower_case(case)
    yield _unlisted(case)


def _initialism(case: Case) -> Iterator[str]:
    yield _means(case, initialism="the initials of")
    if case["vowels"] <= _NOTABLY:
        yield "has few vowels" if case["vowels"] else "has no vowels"
    yield _capitals(case)
    yield _lower_case(case)
    yield _commoner_here(case)


def _typo(case: Case) -> Iterator[str]:
    if case.kin.contraction:
        yield f'"{case.kin.contraction}" without its apostrophe'
    elif meant := _means(case, respelling="close in spelling to", compound="lacks the space in"):
        yield meant
    elif case.kin.lookalike:
        yield f'one edit from "{case.kin.lookalike}"'
    yield _unlisted(case)
    yield _lower_case(case)


def _name(case: Case) -> Iterator[str]:
    yield _share(case, "title", _NOTABLY, "capitalized in {} of mid-sentence uses")
    yield _capitals(case)
    yield _share(case, "mixed", _NOTABLY, "has an inner capital in {} of mid-sentence uses")
    if case["name_level"]:
        yield "in a list of names"
    yield _share(case, "neighbours_title", _MOSTLY, "used like words that are capitalized")


def _foreign(case: Case) -> Iterator[str]:
    yield _share(case, "foreign_post", _NOTABLY, "{} of its uses are in posts in another language")
    if case["foreign_lead"] >= _FAR_COMMONER:
        yield "far commoner in another language than in English"
    if case["accents"]:
        yield "has letters that English lacks"


def _standard(case: Case) -> Iterator[str]:
    if case["level"]:
        yield "in a larger dictionary"
    if case["abbreviation_level"]:
        yield "in a list of standard abbreviations"
    if case["stem_level"] and case["stem_zipf"] >= _ESTABLISHED and not case["playful"]:
        yield f'a regular form of "{case.kin.stem}"'
    if case["zipf"] >= _ESTABLISHED and not _commoner_here(case):
        yield "established in general English"
    yield _share(case, "neighbours_dictionary", _MOSTLY, "{} of the words used most like it are in the dictionary")


def _junk(case: Case) -> Iterator[str]:
    if case["digits"]:
        yield "mixes letters and digits like a code or a measure"
    yield _share(case, "same_post", _NOTABLY, "repeated within the same posts")
    yield _share(case, "among_symbols", _MOSTLY, "{} of the tokens around it are symbols, links or numbers")


_FACTS: dict[str, Callable[[Case], Iterator[str]]] = {
    Category.COINAGE: _coinage,
    Category.VARIANT: _variant,
    Category.INITIALISM: _initialism,
    Category.TYPO: _typo,
    Category.NAME: _name,
    Category.FOREIGN: _foreign,
    Category.STANDARD: _standard,
    Category.JUNK: _junk,
}
_PLURALS: dict[str, str] = {
    Category.COINAGE: "new words",
    Category.VARIANT: "informal spellings",
    Category.INITIALISM: "initialisms",
    Category.TYPO: "typos",
    Category.NAME: "names",
    Category.FOREIGN: "other languages' words",
    Category.STANDARD: "established words",
    Category.JUNK: "codes and stray characters",
}
