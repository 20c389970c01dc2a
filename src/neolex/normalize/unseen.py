"""Quick readings for words that no lexicon has: typos, stretched words, and words run together.

The ranker takes milliseconds a word, which for running text is most of the time spent, and without a corpus's uses it
has only the spelling to go on. This noisy channel takes a tenth of that: each candidate's frequency times the chance
of the slips, against the chance that the letters are a word in their own right.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import chain, permutations, takewhile
from math import exp, log
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from neolex.english.interjections import is_interjection
from neolex.english.wordlists import ABBREVIATION, FOREIGN_ZIPF, LEVEL, NAME_LEVEL, ZIPF, wordlists
from neolex.meanings.guards import may_offer
from neolex.meanings.meaning import Meaning
from neolex.meanings.reading import Reading
from neolex.ngrams.model import NOTHING
from neolex.normalize.choices import Chooser
from neolex.normalize.stretching import squeezed
from neolex.normalize.words import Readings
from neolex.spelling.letters import letter_signals
from neolex.spelling.speller import speller
from neolex.spelling.stretching import is_stretched

_SHORTEST, _TWO_SLIPS_FROM = 4, 7  # letters; anything shorter is one slip from many words
_FIRST_LETTER = 2.0  # nats dearer: it is rarely wrong
_SECOND_SLIP = 2.0  # nats cheaper than the first: who slips once slips again
_FUNCTION_WORD = 6.0  # Zipf: *for* and *in* form no compounds, and join their neighbours only by a slip
_VOWELS = "aeiouy"

# Log chances, for a word in its own right.
_NEW_WORD = log(0.03)  # that a token is a word that no list has; set high, since a wrong edit is worse than none
_DERIVED = -7.5  # that a word is given an affix that the dictionary doesn't give it
_INFLECTED = -9.5  # less, since the dictionary lists regular endings, and *stoped* is a slip
_LISTED = -18.0  # a rare word, name or abbreviation of the larger lists
_FOREIGN_SHARE = log(0.001)  # of a foreign word's frequency at home
_COMMONEST_SLIP = log(0.02)  # a spelling that general English has more often than this isn't a slip

_TEMPER = 0.7  # of log odds, since every figure above is a rough one
_SPLIT_RIGHT = {True: 0.9, False: 0.55}  # by whether people write the halves apart; if not, it is often a name
_CATEGORIES = {"stretched": "variant", "spoken ending": "variant", "run together": "coinage"}
_MOST_MEANINGS = 3
_WORTH_OFFERING = 0.02


@cache
def _slips() -> tuple[dict[str, float], dict[tuple[str, str], float]]:
    """The cost of each slip by name, and of writing one letter for another."""
    lines = (Path(__file__).parent / "data" / "slips.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    groups = [(float(cost), group) for cost, _, *its in rows[::-1] for group in "".join(its).split()]
    swaps = {(first, second): cost for cost, group in groups for first, second in permutations(group, 2)}
    return {name: float(cost) for cost, name, *_ in rows}, swaps


class Guesser:
    def __init__(self, stored: Readings, chooser: Chooser) -> None:
        self._stored, self._chooser = stored, chooser

    def readings(self, keys: list[str]) -> list[Reading]:
        signals = letter_signals(keys)
        likest = np.max([signals[f"looks_{source}"] for source in ("names", "foreign", "unlisted")], axis=0).clip(0)
        lettering = likest - signals["surprise"] * (np.array(list(map(len, keys))) + 1)
        forms = [squeezed(key) if is_stretched(key) else [] for key in keys]
        plainer = sorted(set(chain.from_iterable(forms)) - wordlists().standard)
        stored = dict(zip(plainer, self._stored(plainer, infer=False), strict=True)) if plainer else {}
        return [
            Reading("variant", 1.0, stay=True)
            if is_interjection(key)
            else _stretched_informal(its, stored) or self._reading(key, its, spelt, facts)
            for key, its, spelt, facts in zip(
                keys, forms, lettering.tolist(), wordlists().facts(keys).tolist(), strict=True
            )
        ]

    def confidences(self, key: str) -> dict[str, float]:
        return {meaning.text.lower(): meaning.confidence for meaning in self.readings([key])[0].meanings}

    def _reading(self, key: str, forms: list[str], lettering: float, facts: list[float]) -> Reading:
        scores: dict[str, tuple[float, str]] = {}
        for text, cost, slip in self._candidates(key, forms):
            common = self._chooser.frequency(text.split())
            excess = _of_zipf(facts[ZIPF]) - common - _COMMONEST_SLIP if facts[ZIPF] and " " not in text else 0
            scores[text] = max(scores.get(text, (-np.inf, "")), (common - cost - 2 * max(excess, 0), slip))
        if not scores:
            return Reading("junk", 0.0)
        own = self._own_right(key, lettering, facts)
        total = sum(exp(_TEMPER * (score - own)) for score, _ in scores.values()) + 1
        meanings = []
        for text, (score, slip) in sorted(scores.items(), key=lambda item: (-item[1][0], item[0]))[:_MOST_MEANINGS]:
            chance = (
                exp(_TEMPER * (score - own)) / total * (_SPLIT_RIGHT[self._is_attested(text)] if " " in text else 1)
            )
            if chance >= _WORTH_OFFERING and may_offer(key, text, chance**4):
                meanings.append(Meaning(text, round(chance, 3), "compound" if " " in text else "respelling", (slip,)))
        return Reading(_CATEGORIES.get(meanings[0].evidence[0], "typo") if meanings else "junk", 1.0, tuple(meanings))

    def _own_right(self, key: str, lettering: float, facts: list[float]) -> float:
        """The log chance of these letters as a name, a rare or foreign word, or a new one."""
        standard, frequency = wordlists().standard, self._chooser.frequency
        chances = [_NEW_WORD + lettering]
        if facts[LEVEL] or facts[NAME_LEVEL] or facts[ABBREVIATION]:
            chances.append(_LISTED)
        if facts[FOREIGN_ZIPF]:
            chances.append(_of_zipf(facts[FOREIGN_ZIPF]) + _FOREIGN_SHARE)
        stem, suffix = speller().stem(key)
        if stem in standard and not speller().unspoken(key) and not is_stretched(key):
            chances.append(frequency([stem]) + (_INFLECTED if suffix in ("plural", "participle") else _DERIVED))
        if speller().prefix(key):
            chances.append(frequency([next(key[at:] for at in range(2, len(key)) if key[at:] in standard)]) + _DERIVED)
        return max(chances)

    def _is_attested(self, text: str) -> bool:
        first, *rest = self._chooser.ids(text)
        return self._chooser.walker.walk((first, NOTHING), rest)[1][1] != NOTHING

    def _candidates(self, key: str, forms: list[str]) -> Iterator[tuple[str, float, str]]:
        """Each text, its cost, and how the key came of it. `forms` are the key unstretched."""
        costs, standard, kin = _slips()[0], wordlists().standard, speller()
        for form in forms:
            if form in standard:
                yield form, costs["stretched"], "stretched"
            if form.endswith("in") and f"{form}g" in standard:
                yield f"{form}g", costs["stretched"] + costs["spoken ending"], "stretched"
        if contraction := kin.contraction(key):
            yield contraction, costs["apostrophe dropped"], "apostrophe dropped"
        if unspoken := kin.unspoken(key):
            yield unspoken, costs["spoken ending" if key.endswith(("in", "z")) else "sounds alike"], "spoken ending"
        elif not forms and all(halves := kin.halves(key)) and not kin.prefix(key) and all(map(_stands_alone, halves)):
            loose = max(map(wordlists().zipf, halves)) >= _FUNCTION_WORD
            yield " ".join(halves), costs["space dropped" if loose else "run together"], "run together"
        plain = forms[-1] if forms else key
        if len(plain) < _SHORTEST + bool(forms) or "'" in key:
            return
        matches = kin.index.near(plain, 1 + (len(plain) >= _TWO_SLIPS_FROM and not forms))
        for text in {*matches, *(() if forms else kin.with_other_start(key))} - {plain}:
            each, names = zip(*_slips_between(text, plain), strict=True)
            cost = sum(each) - _SECOND_SLIP * (len(each) - 1) + costs["stretched"] * bool(forms)
            yield text, cost + _FIRST_LETTER * (text[0] != key[0]), f"a slip of spelling or typing: {', '.join(names)}"


def _stretched_informal(forms: list[str], stored: dict[str, Reading | None]) -> Reading | None:
    """*plsss* reads as *pls* does, and *yeeeet* as *yeet*, if that is closer than any dictionary word."""
    closer = [stored[form] for form in takewhile(stored.__contains__, forms)]
    for its in closer:
        is_informal = its and its.meanings and not its.ambiguous and its.informal > 0.5
        if its and is_informal and (len(closer) == len(forms) or its.meanings[0].source != "inferred"):
            return its
    return None


def _of_zipf(zipf: float) -> float:
    return (zipf - 9) * log(10)


def _stands_alone(half: str) -> bool:
    """Short dictionary words turn up inside anything, unless they are among the commonest."""
    return wordlists().zipf(half) >= {2: _FUNCTION_WORD, 3: 4.0}.get(len(half), 3.0)


def _slips_between(meant: str, typed: str) -> list[tuple[float, str]]:
    costs, swaps = _slips()
    for at in range(min(len(meant), len(typed)) - 1):
        if meant[at] != typed[at]:
            if meant[at : at + 2] == typed[at : at + 2][::-1]:
                rest = _slips_between(meant, typed[:at] + meant[at : at + 2] + typed[at + 2 :])
                return [(costs["letters swapped"], "letters swapped"), *rest]
            break
    slips = []
    for step in Levenshtein.editops(meant, typed):
        tag, source, place = step.tag, step.src_pos, step.dest_pos
        if tag == "replace":
            cost = swaps.get((meant[source], typed[place]), costs["other"])
            slips.append((cost, f"{typed[place]} for {meant[source]}"))
            continue
        word, at = (meant, source) if tag == "delete" else (typed, place)
        letter, beside = word[at], word[max(at - 1, 0) : at] + word[at + 1 : at + 2]
        if tag == "delete":
            name = "apostrophe dropped" if letter == "'" else "double letter made single" if letter in beside else ""
            name = name or ("vowel dropped" if letter in _VOWELS else "letter dropped")
        elif letter in beside:
            name = "letter doubled"
        else:
            near = any(swaps.get((other, letter)) == costs["next key"] for other in beside)
            name = "vowel added" if letter in _VOWELS else "next key" if near else "other"
        slips.append((costs[name], f"extra {letter}" if name in ("next key", "other") else name))
    return slips
