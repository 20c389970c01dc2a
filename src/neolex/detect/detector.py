"""Saying what any word is: a coinage, a name, a typo..."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from neolex.detect.classifier import classifier
from neolex.detect.evidence import Evidence, keys_of
from neolex.detect.exclusions import Exclusions
from neolex.detect.reasons import Case, reason
from neolex.detect.signals import all_signals
from neolex.detect.usage import sighted_evidence
from neolex.detect.verdict import Verdict
from neolex.english.affixes import affixes
from neolex.english.wordlists import wordlists
from neolex.labels import CATEGORIES, LISTED, Category
from neolex.meanings.meaning import Meaning
from neolex.meanings.sighting import Sighting
from neolex.spelling.speller import speller
from neolex.text.tokens import HYPHENATED, WORDLIKE, tokenize

Meanings = Mapping[str, Sequence[Meaning]]

COMPACT_WORDS = 18_000
"""As many rows of evidence as fit in a megabyte."""

_BATCH = 4_096  # words whose signals are held at once
_PLAIN = re.compile(r"[a-z]{2,64}")
_CLITIC = re.compile(r"(?<=\w\w)'(?:s|ll|d|ve|re)$")
_PARTS = re.compile(r"[ -]+")
_LONG_PART = 4  # letters; shorter words and suffixes turn up in names by accident
_SURE_OF_LETTER = 0.5  # confidence in a meaning, at which a lone letter is likelier a word than a letter

_IN_DICTIONARY = Verdict.certain(Category.STANDARD, "In the dictionary.")
LETTER = Verdict.certain(Category.STANDARD, "A single letter.")
_NOT_A_WORD = Verdict.certain(Category.JUNK, "A number, code, link, handle or symbol, not a word.")


@dataclass(frozen=True, eq=False)
class Detector:
    evidence: Evidence
    exclusions: Exclusions

    @classmethod
    def load(cls, folder: Path) -> Detector:
        folder = Path(folder)
        return cls(Evidence.load(folder), Exclusions.load(folder))

    def save(self, folder: Path) -> None:
        self.evidence.save(folder)
        self.exclusions.save(folder)

    def save_compact(self, folder: Path, keep: set[str], size: int = COMPACT_WORDS) -> None:
        """Save the evidence for the words in `keep` that English posts use most. Word lists tell foreign ones."""
        replace(self, evidence=self.evidence.commonest(keys_of(sorted(keep)), size)).save(Path(folder))

    def judge(self, words: Sequence[str], meanings: Meanings, sightings: Mapping[str, Sighting] = {}) -> list[Verdict]:
        """A verdict for each key, seen in the corpus or not.

        A possessive is whatever its base is, and a phrase or hyphenated word is its likeliest new part. A word
        that the corpus lacks is judged by the post that it was sighted in.
        """
        parts = [_parts(word) for word in words]
        distinct = list(dict.fromkeys(part for found in parts for part in found))
        inferred = {word: [m for m in meanings.get(word, ()) if m.source == "inferred"] for word in distinct}
        verdicts = {word: found for word in distinct if (found := self._by_form(word, inferred[word]))}
        for word, sighting in sightings.items():
            is_open = word in inferred and word not in verdicts
            if is_open and word in sighting.keys and not self.evidence_for([word]).counts.any():
                [verdicts[word]] = self._judge_words([word], [inferred[word]], sighted_evidence(word, sighting))
                verdicts[word] = _unless_derived(verdicts[word], word, sighting)
        rest = [word for word in distinct if word not in verdicts]
        for start in range(0, len(rest), _BATCH):
            batch = rest[start : start + _BATCH]
            judged = self._judge_words(batch, [inferred[word] for word in batch], self.evidence_for(batch))
            verdicts.update(zip(batch, judged, strict=True))
        return [verdicts[found[0]] if len(found) == 1 else _of_parts(found, verdicts) for found in parts]

    def evidence_for(self, words: Sequence[str]) -> Evidence:
        """A hashtag has the evidence of the bare word where there is any, since tags are cased at whim."""
        bare = keys_of([word.removeprefix("#") for word in words])
        if not any(word.startswith("#") for word in words):
            return self.evidence.of(bare)
        return self.evidence.of(np.where(self.evidence.of(bare).counts.any(axis=1), bare, keys_of(words)))

    def _by_form(self, word: str, meanings: list[Meaning]) -> Verdict | None:
        """The verdict on a string that needs no evidence."""
        bare = word.removeprefix("#")
        if wordlists().is_standard(bare):
            return _IN_DICTIONARY
        if not _PLAIN.fullmatch(word) and not _is_one(word, WORDLIKE):
            return _NOT_A_WORD
        if len(bare) == 1 and bare.isascii():
            return self._judge_letter(word, meanings)
        return None

    def _judge_letter(self, word: str, meanings: list[Meaning]) -> Verdict:
        if not meanings or meanings[0].confidence < _SURE_OF_LETTER:
            return LETTER
        spelt = Verdict.certain(Category.VARIANT, f'A letter that is written for "{meanings[0].text}".')
        chances = {"variant": meanings[0].confidence, "standard": 1 - meanings[0].confidence}
        return self.exclusions.judge([word])[0] or replace(spelt, probabilities=spelt.probabilities | chances)

    def _judge_words(self, words: list[str], meanings: list[list[Meaning]], evidence: Evidence) -> list[Verdict]:
        kin = [speller().kin(word.removeprefix("#")) for word in words]
        signals = all_signals(words, kin, evidence, meanings)
        probabilities = classifier().probabilities(signals)
        columns = {name: column.tolist() for name, column in signals.items()}
        rows = zip(
            classifier().decide(probabilities).tolist(), probabilities.tolist(), evidence.counts.tolist(), strict=True
        )
        verdicts = []
        for row, (number, chances, counts) in enumerate(rows):
            case = Case(columns, row, kin[row], meanings[row][0] if meanings[row] else None, *counts)
            category = CATEGORIES[number]
            verdicts.append(Verdict(category, dict(zip(CATEGORIES, chances, strict=True)), reason(category, case)))
        return [
            excluded if excluded and verdict.category in (*LISTED, Category.TYPO) else verdict
            for verdict, excluded in zip(verdicts, self.exclusions.judge(words), strict=True)
        ]


def _unless_derived(verdict: Verdict, word: str, sighting: Sighting) -> Verdict:
    """A dictionary word with a long suffix, which its writer gave no capital, is no name."""
    if verdict.category != Category.NAME or wordlists().name_level(word) or set(sighting.spellings(word)) != {word}:
        return verdict
    for affix in affixes():
        base = word.removesuffix(affix.suffix)
        if not affix.prefix and min(len(base), len(word) - len(base)) >= _LONG_PART and base in wordlists().standard:
            chances = verdict.probabilities
            moved = {"name": 0.0, "coinage": chances["coinage"] + chances["name"]}
            return Verdict(
                str(Category.COINAGE), chances | moved, f'Made of "{base}" and -{affix.suffix}, in lower case.'
            )
    return verdict


def _is_one(text: str, types: Sequence[int]) -> bool:
    tokens = tokenize(text)
    return len(tokens) == 1 and tokens[0].type in types and tokens[0].key == text.strip("'")


def _parts(word: str) -> list[str]:
    """The words that decide what a key is."""
    if word.isalnum():
        return [word]
    parts = _PARTS.split(word) if " " in word or _is_one(word, [HYPHENATED]) else [word]
    return [part if wordlists().is_standard(part) else _CLITIC.sub("", part) for part in parts if part] or [word]


def _of_parts(parts: list[str], verdicts: dict[str, Verdict]) -> Verdict:
    unusual = [part for part in parts if verdicts[part] not in (_IN_DICTIONARY, LETTER, _NOT_A_WORD)]
    if not unusual:
        if all(verdicts[part] is _NOT_A_WORD for part in parts):
            return _NOT_A_WORD
        return Verdict.certain(Category.STANDARD, "Has no word from outside the dictionary.")
    part = max(unusual, key=lambda part: verdicts[part].listed)
    return replace(verdicts[part], reason=f'Judged by "{part}". {verdicts[part].reason}')
