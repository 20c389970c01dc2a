"""Words that a rule keeps out of the lexicon, whatever their use suggests."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neolex.detect.evidence import find, keys_of
from neolex.detect.verdict import Verdict
from neolex.english.wordlists import stem

_STEM = "stem "  # keeps a stem's key apart from that of the word with the same letters


@dataclass(frozen=True)
class Rule:
    """`members` are words, or with `by_stem` stand for all the words that share their Snowball stems."""

    category: str
    reason: str
    members: Iterable[str]
    by_stem: bool = False


@dataclass(frozen=True, eq=False)
class Exclusions:
    verdicts: list[Verdict]  # one for each rule
    keys: np.ndarray  # rising
    rules: np.ndarray  # the first rule that has each key

    @classmethod
    def of(cls, rules: Sequence[Rule]) -> Exclusions:
        keys = [keys_of([_STEM + stem(word) if rule.by_stem else word for word in rule.members]) for rule in rules]
        numbers = np.repeat(np.arange(len(rules), dtype=np.int16), [len(found) for found in keys])
        distinct, first = np.unique(np.concatenate([keys_of([]), *keys]), return_index=True)
        return cls([Verdict.certain(rule.category, rule.reason) for rule in rules], distinct, numbers[first])

    def judge(self, words: Sequence[str]) -> list[Verdict | None]:
        """The verdict of the first rule that excludes each word."""
        if not len(self.keys):
            return [None] * len(words)
        places = np.array([find(self.keys, keys_of(forms)) for forms in (words, [_STEM + stem(w) for w in words])])
        first = np.where(places >= 0, self.rules[places], len(self.verdicts)).min(axis=0)
        verdicts = [*self.verdicts, None]
        return [verdicts[rule] for rule in first.tolist()]

    def save(self, folder: Path) -> None:
        np.save(folder / "excluded.npy", self.keys)
        np.save(folder / "excluded_by.npy", self.rules)
        (folder / "rules.json").write_text(json.dumps([(rule.category, rule.reason) for rule in self.verdicts]))

    @classmethod
    def load(cls, folder: Path) -> Exclusions:
        verdicts = [Verdict.certain(*rule) for rule in json.loads((folder / "rules.json").read_text())]
        keys, rules = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in ("excluded", "excluded_by")
        )
        return cls(verdicts, keys, rules)
