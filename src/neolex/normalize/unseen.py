"""Quick readings for words that no lexicon has: typos, stretched words, and words run together.

The ranker takes milliseconds a word, which for running text is most of the time spent, and without a corpus's uses it
has only the spelling to go on. This noisy channel takes a tenth of that: each candidate's frequency times the chance
of the slips, against the chance that the letters are a word in their own right.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import permutations, takewhile
from math import exp, log
from pathlib import Path

import numpy as np
from rapidfuzz.distance import OSA, Levenshtein
from rapidfuzz.process import extract

from neolex.detect.letters import letter_signals
from neolex.detect.spelling import Kin, speller
from neolex.meanings.guards import may_offer
from neolex.meanings.meaning import Meaning
from neolex.meanings.reading import Reading
from neolex.ngrams.model import NOTHING
from neolex.normalize.choices import Chooser
from neolex.normalize.stretching import squeezed
from neolex.normalize.words import Readings
from neolex.text.interjections import is_interjection
from neolex.text.spelling import is_stretched
from neolex.text.wordlists import ABBREVIATION, FOREIGN_ZIPF, LEVEL, NAME_LEVEL, ZIPF, wordlists

_TARGETS = 30_000  # the commonest dictionary words; a rarer one is seldom what was meant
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

    @cached_property
    def _by_start(self) -> dict[tuple[str, int], list[str]]:
        found = defaultdict(list)
        for word in wordlists().by_frequency[:_TARGETS]:
            found[word[0], len(word)].append(word)
        return dict(found)

    def readings(self, keys: list[str]) -> list[Reading]:
        signals = letter_signals(keys)
        likest = np.max([signals[f"looks_{source}"] for source in ("names", "foreign", "unlisted")], axis=0).clip(0)
        lettering = likest - signals["surprise"] * (np.array(list(map(len, keys))) + 1)
        return list(map(self._reading, keys, lettering.tolist(), wordlists().facts(keys).tolist()))

    def confidences(self, key: str) -> dict[str, float]:
        return {meaning.text.lower(): meaning.confidence for meaning in self.readings([key])[0].meanings}

    def _reading(self, key: str, lettering: float, facts: list[float]) -> Reading:
        if is_interjection(key):
            return Reading("variant", 1.0, stay=True)
        forms = squeezed(key) if is_stretched(key) else []
        if informal := self._stretched_informal(forms):
            return informal
        kin = speller().kin(key)
        scores: dict[str, tuple[float, str]] = {}
        for text, cost, slip in self._candidates(key, forms, kin):
            common = self._chooser.frequency(text.split())
            excess = _of_zipf(facts[ZIPF]) - common - _COMMONEST_SLIP if facts[ZIPF] and " " not in text else 0
            scores[text] = max(scores.get(text, (-np.inf, "")), (common - cost - 2 * max(excess, 0), slip))
        if not scores:
            return Reading("junk", 0.0)
        own = self._own_right(key, kin, lettering, facts)
        total = sum(exp(_TEMPER * (score - own)) for score, _ in scores.values()) + 1
        meanings = []
        for text, (score, slip) in sorted(scores.items(), key=lambda item: (-item[1][0], item[0]))[:_MOST_MEANINGS]:
            chance = (
                exp(_TEMPER * (score - own)) / total * (_SPLIT_RIGHT[self._is_attested(text)] if " " in text else 1)
            )
            if chance >= _WORTH_OFFERING and may_offer(key, text, chance**4):
                meanings.append(Meaning(text, round(chance, 3), "compound" if " " in text else "respelling", (slip,)))
        return Reading(_CATEGORIES.get(meanings[0].evidence[0], "typo") if meanings else "junk", 1.0, tuple(meanings))

    def _stretched_informal(self, forms: list[str]) -> Reading | None:
        """*plsss* reads as *pls* does, and *yeeeet* as *yeet*, if that is closer than any dictionary word."""
        closer = list(takewhile(lambda form: form not in wordlists().standard, forms))
        found = self._stored(closer, infer=False) if closer else []
        is_last = len(closer) == len(forms)
        listed = (its for its in found if its and its.meanings and not its.ambiguous and its.informal > 0.5)
        return next((its for its in listed if is_last or its.meanings[0].source != "inferred"), None)

    def _own_right(self, key: str, kin: Kin, lettering: float, facts: list[float]) -> float:
        """The log chance of these letters as a name, a rare or foreign word, or a new one."""
        standard, frequency = wordlists().standard, self._chooser.frequency
        chances = [_NEW_WORD + lettering]
        if facts[LEVEL] or facts[NAME_LEVEL] or facts[ABBREVIATION]:
            chances.append(_LISTED)
        if facts[FOREIGN_ZIPF]:
            chances.append(_of_zipf(facts[FOREIGN_ZIPF]) + _FOREIGN_SHARE)
        if kin.stem in standard and not kin.unspoken and not is_stretched(key):
            chances.append(frequency([kin.stem]) + (_INFLECTED if kin.suffix in ("plural", "participle") else _DERIVED))
        if kin.prefix:
            chances.append(frequency([next(key[at:] for at in range(2, len(key)) if key[at:] in standard)]) + _DERIVED)
        return max(chances)

    def _is_attested(self, text: str) -> bool:
        first, *rest = self._chooser.ids(text)
        return self._chooser.walker.walk((first, NOTHING), rest)[1][1] != NOTHING

    def _candidates(self, key: str, forms: list[str], kin: Kin) -> Iterator[tuple[str, float, str]]:
        """Each text, its cost, and how the key came of it. `forms` are the key unstretched."""
        costs, standard = _slips()[0], wordlists().standard
        yield from ((form, costs["stretched"], "stretched") for form in forms if form in standard)
        spoken = (f"{form}g" for form in forms if form.endswith("in") and f"{form}g" in standard)
        yield from ((form, costs["stretched"] + costs["spoken ending"], "stretched") for form in spoken)
        if kin.contraction:
            yield kin.contraction, costs["apostrophe dropped"], "apostrophe dropped"
        if kin.unspoken:
            yield kin.unspoken, costs["spoken ending" if key.endswith(("in", "z")) else "sounds alike"], "spoken ending"
        if (
            kin.left
            and not (kin.prefix or forms or kin.unspoken)
            and _stands_alone(kin.left)
            and _stands_alone(kin.right)
        ):
            loose = max(map(wordlists().zipf, (kin.left, kin.right))) >= _FUNCTION_WORD
            yield f"{kin.left} {kin.right}", costs["space dropped" if loose else "run together"], "run together"
        plain = forms[-1] if forms else key
        if len(plain) < _SHORTEST + bool(forms) or "'" in key:
            return
        most = 1 + (len(plain) >= _TWO_SLIPS_FROM and not forms)
        sizes = range(len(plain) - most, len(plain) + most + 1)
        near = [word for size in sizes for word in self._by_start.get((plain[0], size), ())]
        matches = [match[0] for match in extract(plain, near, scorer=OSA.distance, score_cutoff=most, limit=None)]
        for text in {*matches, kin.lookalike if not forms else ""} - {"", plain}:
            each, names = zip(*_slips_between(text, plain), strict=True)
            cost = sum(each) - _SECOND_SLIP * (len(each) - 1) + costs["stretched"] * bool(forms)
            yield text, cost + _FIRST_LETTER * (text[0] != key[0]), f"a slip of spelling or typing: {', '.join(names)}"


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
