"""The reader's memory of each distinct token, in arrays. Each is tokenized and looked up once."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count, islice, repeat
from typing import NamedTuple

import numpy as np

from neolex.english.function_words import function_words
from neolex.english.wordlists import FOREIGN_ZIPF, NAME_LEVEL, ZIPF, wordlists
from neolex.ngrams.model import END, NOTHING, UNKNOWN, LanguageModel
from neolex.senses.candidates import Term
from neolex.senses.disguised import disguises_of, tokens_with_disguises
from neolex.senses.joining import fingerprints
from neolex.text import language
from neolex.text.case import LOWER, case_of
from neolex.text.tokens import (
    ALNUM,
    BREAK,
    CODE,
    EMOJI,
    HANDLE,
    HASHTAG,
    HYPHENATED,
    NUMBER,
    PUNCT,
    WORD,
)
from neolex.vectors.space import Space

Terms = Callable[[Sequence[str]], Sequence[Term | None]]
"""What is known of each key. None for a word that has no entry."""

EDGE = 0
"""The number of the key that stands for the end of a post or line."""

CLOSED, OPEN, UNSEEN = range(3)
"""A key has nothing to decide, has candidates, or has no entry and hasn't been guessed at yet."""

GRAMMAR = ("article", "the", "determiner", "preposition", "subject", "auxiliary", "to", "intensifier", "verb", "object")
TRAITS = (
    *("word", "dictionary", "english", "casual", "aae", "unlisted", "foreign", "abroad", "letter", "apostrophe"),
    *("name", "number", "code", "plural", "symbol", "social", "pause", "quote", "edge", *GRAMMAR),
)
"""What a token can be. `abroad` is a word that is at least as common in some other language as in English."""

_KEY = np.dtype(
    [
        ("id", "i4"),  # in the language model
        ("first_id", "i4"),  # of the first and last words that it probably stands for
        ("last_id", "i4"),
        ("residue", "i4"),  # its fingerprint, for joining
        ("factor", "i4"),
        ("state", "u1"),
        ("stops", "?"),  # it ends a sentence
        ("letter", "?"),  # it is one character
        ("guessed", "?"),  # it has no entry
        ("vote", "u1"),  # on its post's language
        ("vector", "i4"),  # its row in the vector space
        ("topic", "i4"),  # the same, but only if it tells a topic
        ("row", "i4"),  # the first description of its candidates, and how many there are
        ("rows", "i4"),
    ]
)
_CHUNK = np.dtype([("first", "i4"), ("size", "i4"), ("step", "i4")])
_PIECE = np.dtype([("key", "i4"), ("start", "i4"), ("end", "i4"), ("case", "i4")])

_STOPS = frozenset(".!?\n")
_PAUSES = frozenset([",", "...", "-", ".", "!", "?"])
_QUOTES = frozenset("'\"")
_READABLE = (WORD, ALNUM, NUMBER, CODE, HYPHENATED)
_IN_LANGUAGE_MODEL = frozenset((*_READABLE, PUNCT))
_SOUNDED_DIGIT = re.compile(r"(?=(?:\d?[a-z]){3})[a-z]*[1248][a-z]*")  # as in 2moro and gr8est
_LIKELY = 0.6  # the confidence from which a word's meaning stands in for it, as other words' context
_COMMON = 4.0  # Zipf
_TOPICLESS = 5.5  # Zipf: a commoner word says nothing of the topic
_CLEAR_LEAD = 0.5  # Zipf points


class Table:
    """An array that grows at its end."""

    def __init__(self, dtype: np.typing.DTypeLike, width: tuple[int, ...] = ()) -> None:
        self.rows, self.size = np.zeros((256, *width), dtype), 0

    def extend(self, rows: np.ndarray) -> int:
        """Returns the number of the first new row."""
        first, size = self.size, self.size + len(rows)
        if size > len(self.rows):
            larger = np.zeros((2 * size, *self.rows.shape[1:]), self.rows.dtype)
            larger[:first] = self.rows[:first]
            self.rows = larger
        self.rows[first:size] = rows
        self.size = size
        return first


class Tokens(NamedTuple):
    """The tokens of a batch of posts, end to end. Spans are into the posts joined by one space."""

    keys: np.ndarray  # numbers in the vocabulary
    starts: np.ndarray
    ends: np.ndarray
    cases: np.ndarray
    posts: np.ndarray


class Vocabulary:
    """Numbers each key as it is met. `keys` and `traits` have a row for each."""

    def __init__(self, terms: Terms, is_open: Callable[[Term], bool], model: LanguageModel, space: Space) -> None:
        self._lookup, self._is_open, self.language_model, self.space = terms, is_open, model, space
        self.words: list[str] = []
        self.types: list[int] = []
        self.terms: list[Term | None] = []
        self.numbers: dict[str, int] = {}
        self.keys, self.traits = Table(_KEY), Table(np.uint8, (len(TRAITS),))
        self._chunk_numbers: dict[str, int] = defaultdict(count().__next__)
        self._chunks, self._pieces = Table(_CHUNK), Table(_PIECE)
        self.add({"\n": BREAK})

    def __len__(self) -> int:
        return self._chunks.size + self._pieces.size

    def tokens(self, masked: Sequence[str]) -> Tokens:
        chunks = " ".join(masked).replace("\n", " \n ").split(" ")
        numbers = np.fromiter(map(self._chunk_numbers.__getitem__, chunks), np.int64, len(chunks))
        if new := len(self._chunk_numbers) - self._chunks.size:
            self._learn(list(islice(reversed(self._chunk_numbers), new))[::-1])
        found = self._chunks.rows.take(numbers)
        sizes, steps = found["size"], found["step"]
        at = (found["first"] + sizes - sizes.cumsum()).repeat(sizes)
        pieces = self._pieces.rows.take(at + np.arange(len(at)))
        offsets = (steps.cumsum() - steps).repeat(sizes)
        starts = offsets + pieces["start"]
        post_ends = np.cumsum([len(text) + 1 for text in masked])
        posts = post_ends.searchsorted(starts, "right")
        return Tokens(pieces["key"].copy(), starts, offsets + pieces["end"], pieces["case"], posts)

    def _learn(self, chunks: list[str]) -> None:
        tokenized, numbers = list(map(tokens_with_disguises, chunks)), self.numbers
        self.add({key: kind for tokens in tokenized for _, _, key, kind in tokens if key not in numbers})
        rows = np.zeros(len(chunks), _CHUNK)
        rows["size"] = list(map(len, tokenized))
        rows["first"] = self._pieces.size + rows["size"].cumsum() - rows["size"]
        rows["step"] = [0 if chunk == "\n" else len(chunk) + 1 for chunk in chunks]  # a break's spaces are our own
        pieces = [
            (numbers[key], start, end, LOWER if key == chunk else case_of(chunk[start:end]))
            for chunk, tokens in zip(chunks, tokenized, strict=True)
            for start, end, key, _ in tokens
        ]
        self._pieces.extend(np.array(pieces, _PIECE))
        self._chunks.extend(rows)

    def add(self, types: dict[str, int], given: Sequence[Term | None] | None = None) -> None:
        """Number these new keys. Their terms are looked up, unless they are `given`."""
        if not types:
            return
        words, kinds = list(types), list(types.values())
        if given is None:
            readable = [word for word in words if types[word] in _READABLE]
            found = dict(zip(readable, self._lookup(readable), strict=True))
            given = [found.get(word) for word in words]
        facts, kind = wordlists().facts(words), np.array(kinds)
        traits = _traits(words, kind, given, facts)
        rows = np.zeros(len(words), _KEY)
        ids = self.language_model.ids(words)
        ids[(ids == UNKNOWN) | np.array([each not in _IN_LANGUAGE_MODEL for each in kinds])] = NOTHING
        rows["id"] = rows["first_id"] = rows["last_id"] = np.where(kind == BREAK, END, ids)
        rows["residue"], rows["factor"] = fingerprints(words)
        rows["stops"] = [word in _STOPS for word in words]
        rows["letter"] = [len(word) == 1 for word in words]
        rows["guessed"] = [term is None for term in given]
        rows["vote"] = language.votes(words, facts) * traits["word"]
        rows["vector"] = self.space.ids(words)
        rows["topic"] = np.where(traits["word"] & (facts[:, ZIPF] < _TOPICLESS), rows["vector"], NOTHING)
        for at in np.flatnonzero(~traits["dictionary"] | ~rows["guessed"]).tolist():
            rows["state"][at] = self._state(words[at], kinds[at], given[at])
            if meant := _likely_words(given[at]):
                rows["first_id"][at], rows["last_id"][at] = self.id(meant[0]), self.id(meant[-1])
        traits["foreign"] = rows["vote"] > language.ENGLISH
        first = self.keys.extend(rows)
        self.traits.extend(np.array([traits[name] for name in TRAITS]).T)
        self.words += words
        self.types += kinds
        self.terms += given
        self.numbers.update(zip(words, range(first, first + len(words)), strict=True))

    def settle(self, number: int, term: Term | None) -> None:
        """Keep what was guessed of an unseen word. Its traits stay, so that no reading depends on earlier posts."""
        self.terms[number] = term
        self.keys.rows["state"][number] = OPEN if term and self._is_open(term) else CLOSED

    def id(self, word: str) -> int:
        """A word that the language model lacks is a gap, so that it has no opinion on it."""
        number = self.language_model.id(word)
        return NOTHING if number == UNKNOWN else number

    def _state(self, word: str, kind: int, term: Term | None) -> int:
        if term is not None:
            return OPEN if self._is_open(term) else CLOSED
        may_be_typo = not wordlists().is_standard(word) if kind == WORD else _SOUNDED_DIGIT.fullmatch(word)
        return UNSEEN if may_be_typo and word.isascii() or kind in _READABLE and disguises_of(word) else CLOSED


def _likely_words(term: Term | None) -> list[str]:
    """What a term probably stands for, to serve as other words' context."""
    best = term.candidates[0] if term and term.candidates else None
    return best.meaning.text.lower().split() if best and best.can_replace and best.meaning.confidence >= _LIKELY else []


def _traits(
    words: list[str], types: np.ndarray, terms: Sequence[Term | None], facts: np.ndarray
) -> dict[str, np.ndarray]:
    def among(members: frozenset[str]) -> np.ndarray:
        return np.fromiter(map(members.__contains__, words), bool, len(words))

    standard, pause = among(wordlists().standard), among(_PAUSES)
    is_word, lead = types == WORD, facts[:, ZIPF] - facts[:, FOREIGN_ZIPF]
    roles = np.fromiter(map(_grammar_bits().get, words, repeat(0)), np.int32, len(words))
    is_name = [term is not None and term.category == "name" for term in terms]
    chat = [term.candidates[0] if term and _is_chat(term) else None for term in terms]
    return {
        "word": is_word,
        "dictionary": standard,
        "english": standard & (facts[:, ZIPF] >= _COMMON) & (lead >= _CLEAR_LEAD),
        "casual": np.array([sense is not None for sense in chat]),
        "aae": np.array([sense is not None and "aae" in sense.meaning.labels for sense in chat]),
        "unlisted": is_word & (facts[:, ZIPF] == 0),
        "abroad": is_word & (lead <= 0) & (facts[:, FOREIGN_ZIPF] > 0),
        "letter": is_word & ~standard & np.array([len(word) == 1 for word in words]),
        "apostrophe": is_word & np.array(["'" in word for word in words]),
        "name": is_word & ~standard & np.where([term is None for term in terms], facts[:, NAME_LEVEL] > 0, is_name),
        "quote": among(_QUOTES),
        "number": types == NUMBER,
        "code": types == ALNUM,
        "plural": standard
        & (roles == 0)
        & np.array([word[-1] == "s" and word[-2:] not in ("ss", "'s") for word in words]),
        "symbol": (types == CODE) | (types == PUNCT) & ~pause & ~among(_QUOTES),
        "social": (types == HANDLE) | (types == HASHTAG) | (types == EMOJI),
        "pause": pause,
        "edge": types == BREAK,
        **dict(zip(GRAMMAR, roles >> np.arange(len(GRAMMAR))[:, None] & 1, strict=True)),
    }


@cache
def _grammar_bits() -> dict[str, int]:
    """For each function word, a bit for each class of GRAMMAR that it is in."""
    bits: dict[str, int] = defaultdict(int)
    for bit, name in enumerate(GRAMMAR):
        for word in function_words(name):
            bits[word] |= 1 << bit
    return dict(bits)


def _is_chat(term: Term) -> bool:
    """Chat spellings mark a post as casual. Jargon and typos don't: careful writers have them too."""
    if not term.candidates or term.word in wordlists().standard or term.word.isdigit():
        return False
    best = term.candidates[0]
    is_spelling = best.category == "variant" and best.meaning.kind == "respelling"
    is_aside = best.meaning.pos in ("phrase", "interjection") and not best.is_rival
    return best.meaning.confidence >= _LIKELY and (is_spelling or is_aside or "aae" in best.meaning.labels)
