"""Meanings that pass from word to word: prolli is prolly is probably, and crits means what crit does."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from neolex.english.inflection import inflect
from neolex.english.offensive import allowed
from neolex.labels import Kind
from neolex.meanings.meaning import Meaning
from neolex.metrics.matching import relaxed

_SURE = 0.5
_SAME_SENSE = 0.85  # the chance that a form in -s is its base's plural

Lookup = Callable[[str], Sequence[Meaning]]
"""An informal word's meanings, and nothing for a standard one."""


def followed(word: str, meanings: tuple[Meaning, ...], lookup: Lookup) -> tuple[Meaning, ...]:
    """If the best meaning is itself informal, put what that means before it."""
    if not meanings or meanings[0].kind not in (Kind.RESPELLING, Kind.CLIPPING):
        return meanings
    first, further = meanings[0], next(iter(lookup(meanings[0].text)), None)
    if not further or further.confidence < _SURE or further.text == word or not allowed(word, further.text):
        return meanings
    evidence = (f"a form of “{first.text}”, which means this", *further.evidence[:1])
    end = replace(further, confidence=first.confidence * further.confidence, evidence=evidence, stated=0)
    return _with(end, [*meanings[1:], replace(first, confidence=round(0.95 * end.confidence, 3))])


def with_singular(word: str, meanings: tuple[Meaning, ...], lookup: Lookup) -> tuple[Meaning, ...]:
    """Offer the plural of what the singular means. The caller has checked that the two are used alike."""
    single = next(iter(lookup(word[:-1])), None)
    if (
        not single
        or single.kind == Kind.AFFIXED
        or not allowed(word, text := inflect(single.text, "s"))
        or text == word
    ):
        return meanings
    evidence = (f"the plural of “{word[:-1]}”", *single.evidence[:1])
    return _with(
        replace(single, text=text, confidence=_SAME_SENSE * single.confidence, evidence=evidence, stated=0), meanings
    )


def _with(new: Meaning, meanings: Sequence[Meaning]) -> tuple[Meaning, ...]:
    same = [meaning for meaning in meanings if relaxed(meaning.text) == relaxed(new.text)]
    best = max([*same, replace(new, confidence=round(new.confidence, 3))], key=lambda meaning: meaning.confidence)
    return tuple(sorted([best, *(m for m in meanings if m not in same)], key=lambda meaning: -meaning.confidence))
