"""Everything that a build can be told, and the presets that reproduce the papers."""

from __future__ import annotations

import datetime
import math
import os
import reprlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, get_type_hints

import msgspec

from neolex.errors import InputError

FilePath = str | os.PathLike[str]

STANDS_ALONE = 20_000_000
"""Tokens. A smaller corpus starts from the built-in model."""


@dataclass(frozen=True)
class Settings:
    """The settings of a build, with their defaults.

    Each is a keyword of `neolex.build`, and `model.settings` holds those that a model was built with. A value of the
    wrong type or range is refused before any work is done.
    """

    preset: str = "default"
    """`"default"`, `"paper"` or `"baseline"`. Any other setting that you give overrides the preset's.

    `"paper"` is the method of Zalmout, Pappu and Thadani (2019) as published: their filter with spaCy's entities, a
    minimum count of 10, 250 dimensions, a window of 5, five epochs, ranking by their three scores, and every listed
    word replaced. It uses neither the glossary nor the built-in model. `"baseline"` is the same without phrases, pieces
    or the phonetic score. Both need spaCy and its English model, unless `entities` is False.
    """
    workers: int = field(default_factory=lambda: min(os.cpu_count() or 1, 8))
    """How many cores to use. The default is all of them, up to 8."""
    scheduler: str | None = None
    """The address of a Dask cluster to build on. It isn't stored in the model."""
    seed: int = 0
    """The random seed. The same input, settings, seed and number of workers give the same model."""
    min_count: int | None = None
    """The uses that a word needs for an entry. The default is 2, then 3, 5 and 10 from 0.2, 2 and 20 million tokens."""
    glossary: bool = True
    """Whether the model answers with the glossary that ships with neolex, as well as with what it infers."""
    examples: bool = True
    """Whether the model keeps its posts. Search, citations and updates need them; a model without is fit to share."""
    builtin: bool = True
    """Whether to draw on the built-in model. A corpus of under 20 million tokens starts from its vectors and counts."""
    keep_corpus: bool = False
    """Changes nothing, since a model keeps every post. It is refused with `examples=False`."""

    # Reading
    text_field: str | None = None
    """The column that holds the text: a name, a number if there is no header, or a dotted path into JSON.

    This field and the next four are guessed unless you name them.
    """
    date_field: str | None = None
    """The column that holds the date, or `"none"` to read without dates."""
    community_field: str | None = None
    """The column that holds the community, such as a subreddit or a channel, or `"none"`."""
    id_field: str | None = None
    """The column that holds the post's id or link, or `"none"`."""
    author_field: str | None = None
    """The column that holds the writer, or `"none"`. Writers are counted, and their names aren't stored."""
    private: bool = False
    """Whether to read private and deleted posts too."""
    plain: bool = False
    """Read each whole line as a post, even if the file looks like a table or a chat log. An update needs it again."""
    date_order: str | None = None
    """`"dmy"` or `"mdy"`, for dates such as 01/02/2024 when no other date in the file settles the order."""
    communities: tuple[str, ...] = ()
    """Read only the posts of these communities."""
    since: str | None = None
    """Read only the posts from this year, month or day on. Undated posts are then left out."""
    until: str | None = None
    """Read only the posts up to the end of this year, month or day. Undated posts are then left out."""

    # Detection
    detection: str = "classifier"
    """How words get their categories: by the trained `"classifier"`, or by the paper's `"filter"`."""
    exclude: tuple[str, ...] = ()
    """Files of words that aren't new. A word with the same stem as one of them becomes `standard`.

    A file has one word a line, or is a table with a `word` or `term` column, or a `paths` file of Brown clusters.
    """
    entities: bool = False
    """Whether a word becomes a `name` when spaCy tags it as one. This needs spaCy and its model `en_core_web_sm`."""
    top_per_community: int | None = None
    """List only this many of each community's commonest new words. The others become `junk`."""

    # Vectors
    vectors: str | None = None
    """A GloVe, word2vec or fastText `.vec` file to start from. The corpus's other words are mapped into its space."""
    adapt: bool | None = None
    """Whether starting vectors move towards their uses here. By default the built-in model's do, and a file's don't."""
    dimensions: int = 128
    """The length of a vector. Like `window` and `epochs`, it applies only when vectors are trained from nothing."""
    window: int | None = None
    """How many tokens on each side of a word are its context. The default is 4."""
    epochs: int | None = None
    """Passes over the corpus. The default is 3 to 20, so that training sees about 400 million tokens."""
    phrases: bool = True
    """Whether to find phrases and give them vectors."""
    phrase_threshold: float = 10.0
    """The score (Mikolov et al. 2013) that two adjacent words must pass to be a phrase."""
    phrase_min_count: int = 5
    """The uses that two adjacent words need to be a phrase."""
    pieces: bool = True
    """Whether vectors draw on the parts of words: BPE pieces and character n-grams."""

    # Meanings and normalization
    ranking: str = "trained"
    """How possible meanings are ranked: by the `"trained"` ranker, or by the paper's three `"scores"`."""
    all_meanings: bool = False
    """Whether a large build also ranks meanings for plain names and jargon. Otherwise `explain` does, when asked."""
    neighbours: int = 50
    """How many nearest neighbours of each standard word or phrase count as its possible variants."""
    score_weights: tuple[float, float, float] = (1.0, 1.0, 1.0)
    """The weights of semantic, lexical and phonetic similarity when `ranking` is `"scores"`."""
    reference: str | None = None
    """A file of standard English text to train the language model on, or a language model in ARPA format."""
    canonical_words: int = 64_000
    """How many of the language model's commonest words count as standard spellings."""
    paraphrase: bool = False
    """Whether `normalize` by default also replaces words that have no standard spelling."""
    min_confidence: float = 0.6
    """The confidence below which a meaning is shown as unsure. If you give it, an edit needs it too, and not 0.9."""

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
