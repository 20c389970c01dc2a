"""The words and phrases that may be offered as meanings, indexed by how they start, end and sound."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from neolex.spelling.index import LAST_CHARACTER, SpellingIndex
from neolex.spelling.similarity import letters, sound

COLUMNS = ("zipf", "standard", "canonical", "titled", "shouted", "radius")
ZIPF, STANDARD, CANONICAL, TITLED, SHOUTED, RADIUS = range(len(COLUMNS))
"""TITLED and SHOUTED are shares of uses. RADIUS is the cosine to its Nth nearest neighbour."""


@dataclass(frozen=True, eq=False)
class Targets:
    texts: list[str]  # single words in order, then phrases in order
    word_count: int
    facts: np.ndarray  # (texts, COLUMNS)
    backwards: np.ndarray  # the words' ids, in the order of their reversed spellings
    by_sound: np.ndarray  # all ids, in the order of their Metaphone codes

    @classmethod
    def of(cls, facts: dict[str, tuple[float, ...]]) -> Targets:
        texts = sorted(facts, key=lambda text: (" " in text, text))
        words = sum(" " not in text for text in texts)
        sounds = [sound(letters(text)) for text in texts]
        return cls(
            texts,
            words,
            np.array([facts[text] for text in texts], np.float32).reshape(-1, len(COLUMNS)),
            np.array(sorted(range(words), key=lambda i: texts[i][::-1]), np.int32),
            np.array(sorted(range(len(texts)), key=sounds.__getitem__), np.int32),
        )

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.texts, range(len(self.texts)), strict=True))

    @cached_property
    def zipfs(self) -> list[float]:
        return self.facts[:, ZIPF].tolist()

    def ids(self, texts: Iterable[str]) -> np.ndarray:
        """In rising order."""
        return np.array(sorted(map(self.index.__getitem__, texts)), np.int64)

    def starting(self, prefix: str, phrases: bool = False) -> slice:
        """The ids of the words, or phrases, that start so."""
        low, high = (self.word_count, len(self.texts)) if phrases else (0, self.word_count)
        start = bisect_left(self.texts, prefix, low, high)
        return slice(start, bisect_left(self.texts, prefix + LAST_CHARACTER, start, high))

    @cached_property
    def word_spellings(self) -> SpellingIndex:
        return SpellingIndex(self.texts[: self.word_count])

    @cached_property
    def phrase_spellings(self) -> SpellingIndex:
        return SpellingIndex(self.texts[self.word_count :])

    @cached_property
    def _reversed(self) -> list[str]:
        return [self.texts[i][::-1] for i in self.backwards.tolist()]

    def ending(self, suffix: str) -> np.ndarray:
        """The ids of the words that end so."""
        start = bisect_left(self._reversed, suffix[::-1])
        return self.backwards[start : bisect_left(self._reversed, suffix[::-1] + LAST_CHARACTER, start)]

    def sounding(self, code: str) -> np.ndarray:
        """The ids of the words and phrases with this Metaphone code."""
        order, key = self.by_sound.data, self._sound
        start = bisect_left(order, code, key=key)
        return self.by_sound[start : bisect_right(order, code, start, min(start + 512, len(order)), key=key)]

    @cached_property
    def _sounds(self) -> dict[int, str]:
        return {}

    def _sound(self, target: int) -> str:
        if (code := self._sounds.get(target)) is None:
            code = self._sounds[target] = sound(letters(self.texts[target]))
        return code

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "texts.txt").write_bytes("\n".join(self.texts).encode())
        arrays = {"facts": self.facts.astype(np.float16), "backwards": self.backwards, "by_sound": self.by_sound}
        for name, array in arrays.items():
            np.save(folder / f"{name}.npy", array)

    def save_compact(self, folder: Path, keep: set[str]) -> None:
        rows = zip(self.texts, map(tuple, self.facts.tolist()), strict=True)
        Targets.of({text: facts for text, facts in rows if text in keep}).save(folder)

    @classmethod
    def load(cls, folder: Path) -> Targets:
        facts, backwards, by_sound = (np.load(folder / f"{name}.npy") for name in ("facts", "backwards", "by_sound"))
        texts = (folder / "texts.txt").read_bytes().decode().split("\n")[: len(facts)]
        return cls(texts, len(backwards), facts.astype(np.float32, order="F"), backwards, by_sound)
