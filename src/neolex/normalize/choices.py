"""What a word may become, and the odds of each outcome before its context is read.

A word that is only ever informal (*tmrw*) takes its odds from its meanings' confidences. One that is also ordinary
(*2*, *dis*, *ill*) is a noisy channel: how often its meaning is used, times how often casual writers shorten that,
against how often the word is used in its own right.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import exp, inf, log
from pathlib import Path

from msgspec import Struct

from neolex.english.offensive import allowed, is_slur
from neolex.english.wordlists import wordlists
from neolex.labels import LISTED, PARAPHRASES
from neolex.meanings.meaning import Meaning
from neolex.meanings.reading import Reading
from neolex.ngrams.model import NOTHING, NUMERAL, UNKNOWN, LanguageModel
from neolex.ngrams.walker import Walker
from neolex.settings import Settings
from neolex.text.tokens import tokenize

# The share of a meaning's uses that a casual post writes in the short form, by how that form is made.
_RATES = {"apostrophe": 0.3, "respelling": 0.015, "clipping": 0.05, "initialism": 0.1, "nickname": 0.05}
_PARAPHRASE_RATE = 0.01
_SPLIT_RATE = 0.003  # of writing one word as two

_OWN_RIGHT = 0.3  # of the uses that general frequency lists count for a word such as "r" or "da"
_ONE_NUMBER = 0.1  # a small number's share of all numbers
_RAREST = 1.5  # Zipf, for a word that no list has
_SURE = 0.85  # from here, context only chooses among meanings; an odd sentence is no reason to leave "tmrw"
_CERTAIN = 0.995
_SWAMPED = 0.95  # the informal share from which the language model knows only a word's informal contexts
_NEGLIGIBLE = 0.03  # of the best meaning's confidence
_MOST_OPTIONS = 5
_GLOSSARY_LEAD = 2  # the power that a later meaning's relative confidence is raised to


class Option(Struct, frozen=True, gc=False):
    meaning: Meaning
    ids: tuple[int, ...]
    odds: float  # log odds against leaving the word, in a casual post
    commoner: float  # log of how much commoner it is than the word itself, which the language model will count again


class Choice(Struct, gc=False):
    options: tuple[Option, ...]
    reading: Reading
    certainty: float | None  # the chance that some option is right, if context has no say in that
    own: tuple[int, ...] = ()  # the ids of the words as written
    apostrophe: bool = False  # the best option only puts one back
    odds: float = -inf  # the best option's

    def __post_init__(self) -> None:
        self.odds = max([option.odds for option in self.options], default=-inf)


class Chooser:
    """Turns readings into choices."""

    def __init__(self, language_model: LanguageModel, settings: Settings) -> None:
        self.language_model, self.walker = language_model, Walker(language_model)
        self.as_published = settings.ranking == "scores"

    def id(self, key: str) -> int:
        """Words that the language model lacks are gaps, so that it has no opinion on them."""
        number = self.language_model.id(key)
        return NOTHING if number == UNKNOWN else number

    def ids(self, text: str) -> tuple[int, ...]:
        if text.isascii() and text.replace(" ", "").isalpha():
            return tuple(map(self.id, text.lower().split()))
        return tuple(self.id(token.key) for token in tokenize(text))

    def choice(self, key: str, reading: Reading, seen: bool = True) -> Choice | None:
        """None if the word always stays. The meanings of a word `seen` in a corpus were judged on all its uses."""
        if reading.stay or not reading.meanings:
            return None
        if not (reading.ambiguous or reading.reviewed or self.as_published) and reading.informal < _NEGLIGIBLE:
            return None
        least = 0 if self.as_published else _NEGLIGIBLE * reading.meanings[0].confidence
        meanings = [m for m in reading.meanings if m.confidence > least and m.text.lower() != key and m.text.strip()]
        if meanings and meanings[0].source != "inferred":  # guesses don't compete with a listed meaning
            meanings = [m for m in meanings if m.source != "inferred"]
        elif not self.as_published and meanings and (is_slur(key) or not self._can_replace(key, meanings[0])):
            return None
        meanings = [m for m in meanings if allowed(key, m.text)][: None if self.as_published else _MOST_OPTIONS]
        if not meanings:
            return None
        if reading.ambiguous:
            return self._noisy_channel(key.split(), reading, meanings, [_rate(key, m) for m in meanings])
        if self.as_published:
            return self._published(reading, meanings)
        total = meanings[0].confidence * sum(_weight(meaning, meanings[0]) for meaning in meanings)
        chance = 1.0 if reading.reviewed else reading.informal * min(total, 1)
        if chance < _NEGLIGIBLE:
            return None
        odds = log(min(chance, _CERTAIN) / (1 - min(chance, _CERTAIN)))
        own = tuple(map(self.id, key.split()))
        options = self._options(own, meanings, [odds + log(share) for share in self._shares(meanings)])
        settled = seen or chance >= _SURE or meanings[0].kind in ("compound", *PARAPHRASES)
        return Choice(options, reading, chance if settled else None, own)

    def merger(self, keys: Sequence[str], joined: str) -> Choice | None:
        """The choice of reading several tokens as the one word `joined`."""
        if self.as_published or not allowed(" ".join(keys), joined):
            return None
        meaning = Meaning(joined, 1.0, "respelling", ("one word, written apart",))
        return self._noisy_channel(keys, Reading("typo", 1.0, (meaning,), ambiguous=True), [meaning], [_SPLIT_RATE])

    def frequency(self, keys: Sequence[str]) -> float:
        """The log share of standard running text that these words make up."""
        ids = [self.id(key) for key in keys]
        unknown = [key for key, number in zip(keys, ids, strict=True) if number == NOTHING]
        outside = sum((max(wordlists().zipf(key), _RAREST) - 9) * log(10) + log(_OWN_RIGHT) for key in unknown)
        return self.walker.alone(ids) + outside + ids.count(NUMERAL) * log(_ONE_NUMBER)

    def _can_replace(self, key: str, guess: Meaning) -> bool:
        """*nah* explains *nahhh* but is no more standard, and *five* loses part of what *fived* says."""
        text = guess.text.lower()
        if (
            key in (f"re{text}", f"un{text}", f"{text.removesuffix('e')}ed")
            or key == f"{text}s"
            and not text.endswith("s")
        ):
            return False
        words = text.replace("-", " ").split()
        return all(self.id(word) != NOTHING or wordlists().is_standard(word) for word in words)

    def _shares(self, meanings: list[Meaning]) -> list[float]:
        """An inferred confidence already counts how common the meaning is. The glossary's order hardly does."""
        weights = [_weight(meaning, meanings[0]) for meaning in meanings]
        if meanings[0].source == "glossary":
            frequencies = [self.frequency(meaning.text.lower().split()) for meaning in meanings]
            for at, meaning in enumerate(meanings):
                weights[at] *= exp(min(frequencies[at] - frequencies[0], 0) / 2) if meaning.source == "glossary" else 1
        return [weight / sum(weights) for weight in weights]

    def _noisy_channel(
        self, keys: Sequence[str], reading: Reading, meanings: list[Meaning], rates: list[float]
    ) -> Choice:
        odds = [
            log(rate * _weight(m, meanings[0])) + self.frequency(m.text.lower().split())
            for m, rate in zip(meanings, rates, strict=True)
        ]
        share = informal_shares().get(" ".join(keys), 0.0)
        against = log(sum(map(exp, odds)) * (1 - share) / share) if share else self.frequency(keys)
        own = (NOTHING,) if share >= _SWAMPED else tuple(map(self.id, keys))
        options = self._options(own, meanings, [its - against for its in odds])
        apostrophe = _restores_apostrophe(" ".join(keys), meanings[0])
        return Choice(options, reading, None, own, apostrophe)

    def _options(self, own: Sequence[int], meanings: list[Meaning], odds: list[float]) -> tuple[Option, ...]:
        options = []
        for meaning, its_odds in zip(meanings, odds, strict=True):
            ids = self.ids(meaning.text)
            options.append(Option(meaning, ids, its_odds, self.walker.alone(ids) - self.walker.alone(own)))
        return tuple(options)

    def _published(self, reading: Reading, meanings: list[Meaning]) -> Choice | None:
        """Every listed word is replaced, by similarity score and plain language model probability."""
        if reading.category not in LISTED and not reading.reviewed:
            return None
        ids = [tuple(UNKNOWN if number < 0 else number for number in self.ids(m.text)) for m in meanings]
        options = tuple(Option(m, its, log(m.confidence), 0.0) for m, its in zip(meanings, ids, strict=True))
        return Choice(options, reading, 1.0)


@cache
def informal_shares() -> dict[str, float]:
    lines = (Path(__file__).parent / "data" / "informal_shares.txt").read_text("utf-8").splitlines()
    return {word: float(share) for share, *words in map(str.split, lines) if share != "#" for word in words}


def _weight(meaning: Meaning, best: Meaning) -> float:
    """A meaning's odds against the best. The glossary's may all be right somewhere, but the first is far the usual."""
    return (meaning.confidence / best.confidence) ** (_GLOSSARY_LEAD if meaning.source == "glossary" else 1)


def _restores_apostrophe(key: str, meaning: Meaning) -> bool:
    return meaning.text.lower().replace("'", "") == key


def _rate(key: str, meaning: Meaning) -> float:
    rate = _RATES.get("apostrophe" if _restores_apostrophe(key, meaning) else meaning.kind, _PARAPHRASE_RATE)
    return rate * meaning.confidence**2 if meaning.source == "inferred" else rate
