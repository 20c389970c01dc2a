"""A key's candidates under a user's conventions, with all that is known of each before its context is read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq, Levenshtein

from neolex.english.offensive import allowed
from neolex.english.wordlists import wordlists
from neolex.labels import CATEGORIES, KINDS, PARAPHRASES
from neolex.meanings.meaning import Meaning, guess_kind
from neolex.meanings.reading import Reading
from neolex.normalize.choices import Chooser
from neolex.normalize.stretching import squeezed
from neolex.normalize.tuning.conventions import Conventions, rule_names
from neolex.normalize.tuning.rules import LEAST_SUPPORT

_SOURCES = ("count", "confidence", "rank", "glossary", "rule", "rule_support", "squeezed", "chained", "split", "guess")
_OF_KEY = ("uses", "kept", "standard", "level", "name", "abbreviation", "zipf", "foreign", "length", "run", "in_model")
_OF_READING = ("informal", "ambiguous", "stay", "best_confidence", *CATEGORIES)
_OF_PAIR = ("share", "written", "frequency", "gain", "words", "rarest", "distance", "growth", "common", "same_start")
FEATURES = (*_SOURCES, *_OF_KEY, *_OF_READING, *_OF_PAIR, "same_end", "is_standard", "rivals", *KINDS)

_MEANINGS_TAKEN = 4
_LEAST_PRECISION = 0.08  # of a rule, for its rewrites to be worth scoring
_NO_READING = Reading("standard", 0.0)


@dataclass(frozen=True, slots=True)
class Candidate:
    meaning: Meaning
    text: str  # in lower case
    ids: tuple[int, ...]
    alone: float
    count: int
    features: list[float]


class Candidates:
    def __init__(
        self,
        conventions: Conventions,
        rewrites: Callable[[str], dict[str, set[int]]],
        guesses: Callable[[str], dict[str, float]],
        chooser: Chooser,
    ) -> None:
        self.conventions, self._rewrites, self._guesses, self._chooser = conventions, rewrites, guesses, chooser

    def of(self, key: str, reading: Reading | None) -> list[Candidate]:
        reading = reading or _NO_READING
        sources = {text: found for text, found in self._sources(key, reading).items() if allowed(key, text)}
        if not sources:
            return []
        chooser, lists, counts = self._chooser, wordlists(), self.conventions.normals.get(key, {})
        uses, ours = sum(counts.values()), {meaning.text.lower(): meaning for meaning in reading.meanings[::-1]}
        of_key = [uses, counts.get(key, 0), lists.is_standard(key), *lists.facts([key])[0, :5].tolist(), len(key)]
        of_key += [len(key) - len(min([key, *squeezed(key)], key=len)), chooser.id(key) >= 0]
        of_key += [reading.informal, reading.ambiguous, reading.stay]
        of_key += [reading.meanings[0].confidence if reading.meanings else 0]
        of_key += [reading.category == category for category in CATEGORIES]
        candidates = []
        for text, found in sources.items():
            words, ids, count = text.split(), chooser.ids(text), counts.get(text, 0)
            meaning = _meaning(key, text, ours.get(text), count, uses)
            frequency, rarest = chooser.frequency(words), min(map(lists.zipf, words))
            features = [*(found.get(name, 0.0) for name in _SOURCES), *of_key, (count + 0.1) / (uses + 0.4)]
            features += [min(self.conventions.written.get(word, 0) for word in words), frequency]
            features += [rarest - lists.zipf(key), len(words), rarest, Levenshtein.distance(key, text)]
            features += [len(text) - len(key), LCSseq.similarity(key, text) / len(key), key[0] == text[0]]
            features += [key[-1] == text[-1], all(map(lists.is_standard, words)), len(sources)]
            kind = ours[text].kind if text in ours else meaning.kind
            features += [kind == other for other in KINDS]
            candidates.append(Candidate(meaning, text, ids, chooser.walker.alone(ids), count, features))
        return candidates

    def _sources(self, key: str, reading: Reading) -> dict[str, dict[str, float]]:
        conventions, lists = self.conventions, wordlists()
        sources: dict[str, dict[str, float]] = defaultdict(dict)
        for rank, meaning in enumerate(reading.meanings[:_MEANINGS_TAKEN]):
            if meaning.text.strip():
                found = {"confidence": meaning.confidence, "rank": 1 / (rank + 1)}
                sources.setdefault(meaning.text.lower(), found | {"glossary": meaning.source == "glossary"})
        for text, numbers in self._rewrites(key).items():
            tallies = (conventions.rules.get(name, (0, 0)) for name in rule_names(key, numbers))
            rated = [(right / (applied + 1), right) for right, applied in tallies if right >= LEAST_SUPPORT]
            if rated and max(rated)[0] >= _LEAST_PRECISION:
                sources[text]["rule"], sources[text]["rule_support"] = max(rated)
        if not lists.is_standard(key):
            for text, confidence in self._guesses(key).items() if key.isascii() and key.isalpha() else ():
                sources[text]["guess"] = confidence
            forms = [form for form in squeezed(key) if form in lists.standard or form in conventions.normals]
            for rank, form in enumerate(forms):
                sources[form]["squeezed"] = 1 / (rank + 1)
            halves = [[key[:cut], key[cut:]] for cut in range(1, len(key))]
            if splits := [pair for pair in halves if lists.standard.issuperset(pair)]:
                sources[" ".join(max(splits, key=self._chooser.frequency))]["split"] = 1
        for text, found in list(sources.items()):  # the user may have a convention for the candidate itself
            usual = " ".join(map(conventions.usual, text.split()))
            if usual != text:
                sources[usual] = found | {"chained": 1} | sources[usual]
                found.setdefault("chained", -1)
        for text, count in conventions.normals.get(key, {}).items():
            sources[text]["count"] = count
        sources.pop(key, None)
        return sources


def _meaning(key: str, text: str, ours: Meaning | None, count: int, uses: int) -> Meaning:
    """A convention is the user's own wording, so it is never held back as a paraphrase."""
    if ours and not count:
        return ours
    kind = ours.kind if ours and ours.kind not in PARAPHRASES else guess_kind(key, text, paraphrases=False)
    evidence = f"the tuning data has this for {count} of {uses} uses" if count else "like changes in the tuning data"
    return Meaning(ours.text if ours else text, 1.0, kind, (evidence, *(ours.evidence if ours else ())), "tuned")
