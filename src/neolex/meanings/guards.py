"""Guesses that are never offered, however they score: those that reverse a word or insult someone."""

from functools import cache
from pathlib import Path

from neolex.meanings.affixes import analyses
from neolex.meanings.candidates import Search
from neolex.text.offensive import allowed

_SURE_ENOUGH_TO_NAME = 0.6


@cache
def _sensitive() -> frozenset[str]:
    lines = (Path(__file__).parent / "data" / "sensitive.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def drop_reversals(search: Search) -> None:
    """*unfollow* is used just like *follow*, and is spelt almost the same."""
    search.found.pop(search.word, None)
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
