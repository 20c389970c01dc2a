"""The one model of slips: which dictionary words a spelling may be a typo of, and how costly each slip is.

A cost of c means once in e^c uses of the word. The costs only rank the candidates and describe them to the reader,
which has learnt how far to trust them.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from neolex.english.wordlists import read_rows, wordlists
from neolex.spelling.habits import rewritten
from neolex.spelling.similarity import skeleton
from neolex.spelling.speller import speller
from neolex.spelling.stretching import is_stretched, squeeze, unstretched

SLIPS = Path(__file__).parent / "data" / "slips.tsv"

_SHORTEST = 4  # letters; anything shorter is one slip from many words
_TWO_SLIPS_FROM = 7
_FIRST_LETTER = 2.0  # nats dearer: it is rarely wrong
_SECOND_SLIP = 2.0  # nats cheaper than the first: who slips once slips again
_FUNCTION_WORD = 6.0  # Zipf: *for* and *in* form no compounds, and join their neighbours only by a slip
_VOWELS = "aeiouy"


class Correction(NamedTuple):
    text: str
    cost: float
    how: str


@cache
def _costs() -> dict[str, float]:
    return {name: float(cost) for cost, name, *_ in read_rows(SLIPS)}


@cache
def _swap_costs() -> dict[tuple[str, str], float]:
    """Of writing one letter for another. Where two rows have a pair, the first stands."""
    costs: dict[tuple[str, str], float] = {}
    for cost, _, *groups in read_rows(SLIPS):
        for group in "".join(groups).split():
            for first, second in permutations(group, 2):
                costs.setdefault((first, second), float(cost))
    return costs


def corrections(word: str) -> Iterator[Correction]:
    """A text may come more than once, by different slips."""
    costs, standard = _costs(), wordlists().standard
    forms = unstretched(word) if is_stretched(word) else []
    for form in forms:
        if form in standard:
            yield Correction(form, costs["stretched"], "stretched")
        if form.endswith("in") and f"{form}g" in standard:
            yield Correction(f"{form}g", costs["stretched"] + costs["spoken ending"], "stretched")
    if word.endswith("'em") and word[:-3] in standard:
        yield Correction(f"{word[:-3]} them", costs["spoken ending"], "spoken ending")
    if contraction := speller().contraction(word):
        yield Correction(contraction, costs["apostrophe dropped"], "apostrophe dropped")
    if unspoken := speller().unspoken(word):
        is_habit = word.endswith(("in", "z"))
        yield Correction(unspoken, costs["spoken ending" if is_habit else "sounds alike"], "spoken ending")
    elif not forms:
        yield from _run_together(word)
    if forms and len(forms[-1]) > _SHORTEST:
        for text, cost, how in _mistyped(forms[-1], 1):
            yield Correction(text, cost + costs["stretched"], how)
    elif not forms and len(word) >= _SHORTEST and "'" not in word:
        yield from _mistyped(word, 2 if len(word) >= _TWO_SLIPS_FROM else 1)
        yield from _deliberate(word)


def _deliberate(word: str) -> Iterator[Correction]:
    """Spellings that follow a habit (*hapi*), or leave out vowels (*alrdy*)."""
    for text in wordlists().standard.intersection(rewritten(word)):
        yield Correction(text, _costs()["habit"], "a habit of informal spelling")
    consonants = squeeze(skeleton(word))
    for text in speller().index.holding(word) if len(word) < _TWO_SLIPS_FROM else ():
        if len(text) > len(word) + 1 and squeeze(skeleton(text)) == consonants:
            yield Correction(text, _costs()["vowels left out"], "vowels left out")


def _run_together(word: str) -> Iterator[Correction]:
    halves = speller().halves(word)
    if all(halves) and not speller().prefix(word) and all(map(_stands_alone, halves)):
        is_loose = max(map(wordlists().zipf, halves)) >= _FUNCTION_WORD
        yield Correction(" ".join(halves), _costs()["space dropped" if is_loose else "run together"], "run together")


def _stands_alone(half: str) -> bool:
    """Short dictionary words turn up inside anything, unless they are among the commonest."""
    return wordlists().zipf(half) >= {2: _FUNCTION_WORD, 3: 4.0}.get(len(half), 3.0)


def _mistyped(word: str, most: int) -> Iterator[Correction]:
    for text in {*speller().index.near(word, most), *speller().with_other_start(word)} - {word}:
        slips = _slips_between(text, word)
        cost = sum(cost for cost, _ in slips) - _SECOND_SLIP * (len(slips) - 1)
        if text[0] != word[0]:
            cost += _FIRST_LETTER
        yield Correction(text, cost, f"a slip of spelling or typing: {', '.join(name for _, name in slips)}")


def _slips_between(meant: str, typed: str) -> list[tuple[float, str]]:
    for at in range(min(len(meant), len(typed)) - 1):
        if meant[at] != typed[at]:
            if meant[at : at + 2] == typed[at : at + 2][::-1]:
                rest = _slips_between(meant, typed[:at] + meant[at : at + 2] + typed[at + 2 :])
                return [(_costs()["letters swapped"], "letters swapped"), *rest]
            break
    slips = []
    for step in Levenshtein.editops(meant, typed):
        if step.tag == "replace":
            right, wrong = meant[step.src_pos], typed[step.dest_pos]
            slips.append((_swap_costs().get((right, wrong), _costs()["other"]), f"{wrong} for {right}"))
        elif step.tag == "delete":
            slips.append(_dropped(meant[step.src_pos], _beside(meant, step.src_pos)))
        else:
            slips.append(_added(typed[step.dest_pos], _beside(typed, step.dest_pos)))
    return slips


def _beside(word: str, at: int) -> str:
    return word[max(at - 1, 0) : at] + word[at + 1 : at + 2]


def _dropped(letter: str, beside: str) -> tuple[float, str]:
    if letter == "'":
        name = "apostrophe dropped"
    elif letter in beside:
        name = "double letter made single"
    else:
        name = "vowel dropped" if letter in _VOWELS else "letter dropped"
    return _costs()[name], name


def _added(letter: str, beside: str) -> tuple[float, str]:
    costs = _costs()
    if letter in beside:
        return costs["letter doubled"], "letter doubled"
    if letter in _VOWELS:
        return costs["vowel added"], "vowel added"
    is_next_key = any(_swap_costs().get((other, letter)) == costs["next key"] for other in beside)
    return costs["next key" if is_next_key else "other"], f"extra {letter}"
