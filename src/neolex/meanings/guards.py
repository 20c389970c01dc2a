"""Guesses that are never offered, however they score: those that reverse a word or insult someone."""

from functools import cache
from pathlib import Path

from neolex.meanings.affixes import analyses
from neolex.meanings.candidates import Search
from neolex.text.inflection import inflect, uninflect
from neolex.text.interjections import is_interjection
from neolex.text.offensive import allowed
from neolex.text.spelling import is_stretched
from neolex.text.wordlists import wordlists

_SURE_ENOUGH_TO_NAME = 0.6
_DERIVATIONS = ("er", "ers", "eer", "eers", "ish", "ism", "ist", "ists", "y")


@cache
def _sensitive() -> frozenset[str]:
    lines = (Path(__file__).parent / "data" / "sensitive.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def tidy(search: Search) -> None:
    """Drop what is no answer: the word's own inflections and derivatives, readings of a noise, and reversals."""
    word, found = search.form, search.found
    forms = [search.word, *(base for base, _ in uninflect(word)), *(word + end for end in _DERIVATIONS)]
    for text in [*forms, *(inflect(word, ending) for ending in ("s", "ed", "ing"))]:
        if text in found and not found[text].keys() & {"apostrophe", "split"} and not wordlists().is_standard(text):
            del found[text]
    found.pop(search.word, None)
    if is_interjection(word):
        kept = {"unstretched", "defined"} | (set() if is_stretched(word) else {"initials"})
        search.found = {text: clues for text, clues in found.items() if not kept.isdisjoint(clues)}
        return
    for text in [text for text in found if "-" in text and text.replace("-", " ") in found]:
        found[text.replace("-", " ")] |= found.pop(text) | found[text.replace("-", " ")] | {"hyphenated": 1}
    if word[-1] not in "szx":
        _make_singular(search)
    _drop_reversals(search)


def _make_singular(search: Search) -> None:
    """Relaxed matching can't tell *game mode* from *game modes*, so the ranker never learns to."""
    found, index, zipfs = search.found, search.targets.index, search.targets.zipfs
    for text in [text for text in found if text[-1] == "s" and not text.endswith(("ics", "ss", "'s"))]:
        single = text[:-1]
        usual = single in index and text in index and zipfs[index[single]] > zipfs[index[text]] - 0.3
        if single != search.form and ("initials" not in found[text] and usual or "split" in found.get(single, ())):
            found[single] = found.pop(text) | found.get(single, {})


def _drop_reversals(search: Search) -> None:
    """*unfollow* is used just like *follow*, and is spelt almost the same."""
    for affix, written, base, _ in analyses(search):
        if affix.reverses and len(affix.name) > 3 - (affix.prefix == "un"):
            stem = min(written, base, key=len).removesuffix("e")
            for text in [
                text for text in search.found if text.startswith(stem) and "affixed" not in search.found[text]
            ]:
                if "less" not in text and "free" not in text and text.replace(" ", "") != search.form:
                    del search.found[text]


def may_offer(word: str, text: str, confidence: float) -> bool:
    if confidence < _SURE_ENOUGH_TO_NAME and any(part in _sensitive() and part not in word for part in text.split()):
        return False
    return allowed(word, text)
