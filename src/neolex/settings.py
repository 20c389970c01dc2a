"""Everything that a build can be told, and the presets that reproduce the papers."""

from __future__ import annotations

import datetime
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypedDict

from neolex.errors import InputError

FilePath = str | os.PathLike[str]


@dataclass(frozen=True)
class Settings:
    """docs/build.md describes each field."""

    preset: str = "default"
    workers: int = field(default_factory=lambda: min(os.cpu_count() or 1, 8))
    scheduler: str | None = None
    seed: int = 0
    min_count: int | None = None
    glossary: bool = True
    examples: bool = True
    builtin: bool = True
    keep_corpus: bool = False

    # Reading
    text_field: str | None = None
    date_field: str | None = None
    community_field: str | None = None
    id_field: str | None = None
    author_field: str | None = None
    private: bool = False
    date_order: str | None = None
    communities: tuple[str, ...] = ()
    since: str | None = None
    until: str | None = None

    # Detection
    detection: str = "classifier"
    exclude: tuple[str, ...] = ()
    entities: bool = False
    top_per_community: int | None = None

    # Vectors; None means the best measured value for a corpus of this size.
    vectors: str | None = None
    adapt: bool | None = None
    dimensions: int = 128
    window: int | None = None
    epochs: int | None = None
    phrases: bool = True
    phrase_threshold: float = 10.0
    phrase_min_count: int = 5
    pieces: bool = True

    # Meanings and normalization
    ranking: str = "trained"
    neighbours: int = 50
    score_weights: tuple[float, float, float] = (1.0, 1.0, 1.0)
    reference: str | None = None
    canonical_words: int = 64_000
    paraphrase: bool = False
    min_confidence: float = 0.6

    def __post_init__(self) -> None:
        for name, allowed in _CHOICES.items():
            if getattr(self, name) not in allowed:
                options = ", ".join(filter(None, allowed))
                raise InputError(f"{name} is {getattr(self, name)!r}; choose one of {options}")
        for name, least in _MINIMUMS.items():
            value = getattr(self, name)
            if value is not None and (not isinstance(value, int) or value < least):
                raise InputError(f"{name} is {value!r}; give a whole number of at least {least}")
        if self.keep_corpus and not self.examples:
            raise InputError("keep_corpus stores every post, so it can't be combined with examples=False")

    @classmethod
    def of(cls, **given: Any) -> Settings:
        """The preset's settings, overridden by those given. None means not given."""
        known = [f.name for f in fields(cls)]
        if unknown := sorted(given.keys() - set(known)):
            raise InputError(f"there is no setting {unknown[0]!r}; the settings are {', '.join(known)}")
        chosen = {name: value for name, value in given.items() if value is not None}
        for name in ("communities", "exclude"):
            values = chosen.get(name, ())
            chosen[name] = tuple(map(str, [values] if isinstance(values, str | os.PathLike) else values))
        for name in chosen.keys() & {"vectors", "reference", "since", "until"}:
            chosen[name] = str(chosen[name])
        if "score_weights" in chosen:
            chosen["score_weights"] = tuple(chosen["score_weights"])
        return cls(**PRESETS.get(chosen.get("preset", "default"), {}) | chosen)

    def count_threshold(self, tokens: int) -> int:
        """How often a word must occur to get an entry. Chance typos repeat more as a corpus grows."""
        if self.min_count is not None:
            return self.min_count
        return 2 if tokens < 200_000 else 3 if tokens < 2_000_000 else 5 if tokens < 20_000_000 else 10


class Options(TypedDict, total=False):
    """The settings as `neolex.build` takes them. None means not given."""

    preset: str | None
    workers: int | None
    scheduler: str | None
    seed: int | None
    min_count: int | None
    glossary: bool | None
    examples: bool | None
    builtin: bool | None
    keep_corpus: bool | None
    text_field: str | None
    date_field: str | None
    community_field: str | None
    id_field: str | None
    author_field: str | None
    private: bool | None
    date_order: str | None
    communities: str | Iterable[str] | None
    since: datetime.date | str | int | None
    until: datetime.date | str | int | None
    detection: str | None
    exclude: FilePath | Iterable[FilePath] | None
    entities: bool | None
    top_per_community: int | None
    vectors: FilePath | None
    adapt: bool | None
    dimensions: int | None
    window: int | None
    epochs: int | None
    phrases: bool | None
    phrase_threshold: float | None
    phrase_min_count: int | None
    pieces: bool | None
    ranking: str | None
    neighbours: int | None
    score_weights: Sequence[float] | None
    reference: FilePath | None
    canonical_words: int | None
    paraphrase: bool | None
    min_confidence: float | None


_PAPER: dict[str, Any] = {
    "min_count": 10,
    "glossary": False,
    "builtin": False,
    "detection": "filter",
    "entities": True,
    "dimensions": 250,
    "window": 5,
    "epochs": 5,
    "ranking": "scores",
    "paraphrase": True,
    "min_confidence": 0.0,
}
PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": _PAPER,
    "baseline": _PAPER | {"phrases": False, "pieces": False, "score_weights": (1.0, 1.0, 0.0)},
}
_CHOICES = {
    "preset": tuple(PRESETS),
    "detection": ("classifier", "filter"),
    "ranking": ("trained", "scores"),
    "date_order": (None, "dmy", "mdy"),
}
_MINIMUMS = {"workers": 1, "seed": 0, "min_count": 1, "dimensions": 2, "window": 1, "epochs": 1, "top_per_community": 1}
