"""Everything that a build can be told, and the presets that reproduce the papers."""

from __future__ import annotations

import datetime
import math
import os
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict, get_type_hints

import msgspec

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
    plain: bool = False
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
        if self.keep_corpus and not self.examples:
            raise InputError("keep_corpus stores every post, so it can't be combined with examples=False")

    @classmethod
    def of(cls, **given: Any) -> Settings:
        """The preset's settings, overridden by those given. None means not given."""
        types = get_type_hints(cls)
        if unknown := sorted(given.keys() - types.keys()):
            raise InputError(f"there is no setting {unknown[0]!r}; the settings are {', '.join(types)}")
        chosen = {name: _checked(name, value, types[name]) for name, value in given.items() if value is not None}
        return cls(**PRESETS.get(chosen.get("preset", "default"), {}) | chosen)

    def count_threshold(self, tokens: int) -> int:
        """How often a word must occur to get an entry. Chance typos repeat more as a corpus grows."""
        if self.min_count is not None:
            return self.min_count
        for below, count in ((200_000, 2), (2_000_000, 3), (20_000_000, 5)):
            if tokens < below:
                return count
        return 10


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
    plain: bool | None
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
_MOST = 2**31 - 1  # the kernels count in 32 bits
_RANGES = {
    "workers": (1, 1024),
    "seed": (0, 2**63 - 1),
    "min_count": (1, _MOST),
    "top_per_community": (1, _MOST),
    "dimensions": (2, 4096),
    "window": (1, 1000),
    "epochs": (1, 10_000),
    "phrase_threshold": (0, _MOST),
    "phrase_min_count": (1, _MOST),
    "neighbours": (1, _MOST),
    "canonical_words": (1, _MOST),
    "min_confidence": (0, 1),
}
_WANTED: dict[type, str] = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a string",
    tuple[str, ...]: "a string or a list of strings",
    tuple[float, float, float]: "three numbers, none below 0 and not all 0",
}


def _checked(name: str, given: object, declared: Any) -> Any:
    """The value in its field's type, if it has that type and lies in the field's range."""
    wanted = next(text for kind, text in _WANTED.items() if declared in (kind, kind | None))
    if name in _RANGES:
        wanted += " from {:,} to {:,}".format(*_RANGES[name])
    fault = InputError(f"{name} is {reprlib.repr(given)}; give {wanted}")
    try:
        value = msgspec.convert(_plain(name, given), declared)
    except msgspec.ValidationError:
        raise fault from None
    if name in _RANGES and not _RANGES[name][0] <= value <= _RANGES[name][1]:
        raise fault
    if name == "score_weights" and not (min(value) >= 0 and 0 < sum(value) < math.inf):
        raise fault
    return value


def _plain(name: str, value: object) -> object:
    """Paths, dates, NumPy's numbers and any kind of list, as Python's plain types."""
    if name in ("since", "until") and isinstance(value, datetime.date | int):
        return str(value)
    if name in ("communities", "exclude"):
        if isinstance(value, str | int | os.PathLike):
            return [str(value)]
        return [str(item) for item in value] if isinstance(value, Iterable) else value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, list | tuple):
        return [_plain("", item) for item in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    return value
