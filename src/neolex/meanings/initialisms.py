"""Candidates whose initials spell the word, read off the whole corpus in one pass."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
from scipy.sparse import csr_array

from neolex.corpus.sampling import Uses
from neolex.corpus.store import END, Corpus, Shard
from neolex.corpus.vocabulary import Vocabulary
from neolex.english.function_words import function_words
from neolex.meanings import spans
from neolex.meanings.candidates import Clues
from neolex.text.case import LOWER, TITLE, UPPER
from neolex.text.tokens import HYPHENATED, WORD
from neolex.vectors.space import Space

_LONGEST, _LONGEST_IF_TITLED = 7, 4  # letters
_AS_A_NAME = 0.7  # of its uses inside sentences are capitalized
_SAID_AS = {"you": "u", "your": "u", "are": "r", "and": "n", "why": "y", "see": "c", "about": "b", "&": "an"}
_MOST_TOKENS = 100_000_000  # read from a larger corpus, in evenly spaced shards; the tables below stay under 800 MB
_MOST_ROWS = 8_000_000
_SHORTLIST = 24
_BUCKETS = 2048  # for communities
_TOPIC_DIMENSIONS = 48
_TOO_COMMON_FOR_A_TOPIC = 2e-4


@dataclass(frozen=True)
class Expansions:
    """A row for each, by word and then by falling promise."""

    spellings: list[str]  # of the vocabulary
    words: np.ndarray
    spans: np.ndarray  # token ids, filled up with END
    clues: dict[str, np.ndarray]

    def of(self, word: int) -> dict[str, Clues]:
        rows = slice(*self.words.searchsorted(np.array([word, word + 1], self.words.dtype)).tolist())
        columns = (column[rows].tolist() for column in self.clues.values())
        found: dict[str, Clues] = {}
        for rank, (span, *values) in enumerate(zip(self.spans[rows].tolist(), *columns, strict=True), 1):
            text = " ".join([self.spellings[i] for i in span if i != END]).replace(" - ", " ")
            found.setdefault(text, {"initials": rank, **dict(zip(self.clues, values, strict=True))})
        return found


def are_short(vocabulary: Vocabulary, word_ids: np.ndarray) -> np.ndarray:
    """Whether each word is short enough to be an initialism. One that is written as a name must be shorter."""
    words = [vocabulary.words[i] for i in word_ids.tolist()]
    titled = vocabulary.cases[word_ids, TITLE] > _AS_A_NAME * vocabulary.cases[word_ids].sum(axis=1)
    lengths = np.array([len(word) if word.isascii() and word.isalpha() else 0 for word in words])
    return (lengths >= 2) & (lengths <= np.where(titled, _LONGEST_IF_TITLED, _LONGEST))


def find_expansions(corpus: Corpus, space: Space, sought: np.ndarray, uses: Uses) -> Expansions:
    """The most promising expansions of the words with these rising ids."""
    vocabulary = corpus.vocabulary
    if not len(sought):
        return Expansions(vocabulary.words, sought, np.zeros((0, spans.LONGEST), np.int32), {})
    numbers = np.full(len(vocabulary), -1, np.int32)
    numbers[sought] = np.arange(len(sought))
    roles, initials = _initials(vocabulary)
    shares = np.maximum(vocabulary.counts, 1) / max(corpus.tokens, 1)
    topics, rows = _topics(vocabulary, space)
    weights = (np.minimum(_TOO_COMMON_FOR_A_TOPIC / shares, 1) * (rows < len(topics) - 1)).astype(np.float32)
    tables = (
        roles,
        initials,
        -np.log(shares).astype(np.float32),
        numbers,
        _trie([vocabulary.words[i] for i in sought]),
    )
    known = (topics[rows[sought]], _lifts(corpus, numbers, uses))

    shards = corpus.shards[:: -(-corpus.tokens // _MOST_TOKENS) or 1]
    size = min(corpus.tokens, _MOST_TOKENS) + 1
    least = 1 + (size > 500_000) + (size > 10_000_000)
    room = min(16 * size // least**3, _MOST_ROWS)
    sightings, slots = (
        np.zeros(1 << min((4 * size).bit_length(), 27), np.uint8),
        np.full(2 << room.bit_length(), -1, np.int32),
    )
    keys, tallies, used = np.zeros((room, 3), np.int64), np.zeros((room, spans.WIDTH), np.float32), 0
    for number, shard in enumerate(shards):
        ids, starts = np.array(shard.ids), np.array(shard.starts)
        post_topics = _unit(csr_array((weights[ids], rows[ids], starts), (len(starts) - 1, len(topics))) @ topics)
        buckets = np.where(shard.foreign, -1, shard.communities % _BUCKETS).astype(np.int32)
        posts = (ids, np.array(shard.case), starts, post_topics, buckets, number << 32)
        used = spans.tally_spans(*posts, *tables, *known, sightings, least, slots, keys, tallies, used)

    clues = _clues(tallies[:used], keys[:used, 2] % 16, least, size)
    clues["span_promise"] = _promise(clues)
    chosen = _shortlist(keys[:used, 1], clues["span_promise"])
    clues = {name: column[chosen] for name, column in clues.items()}
    return Expansions(vocabulary.words, sought[keys[chosen, 1]], _spans_at(keys[chosen, 2], shards), clues)


def _spans_at(places: np.ndarray, shards: Sequence[Shard]) -> np.ndarray:
    """A place packs a shard's number, a start of 32 bits and a length of 4."""
    found, steps = np.zeros((len(places), spans.LONGEST), np.int32), np.arange(spans.LONGEST)
    for number, shard in enumerate(shards):
        if len(here := np.flatnonzero(places >> 36 == number)):
            found[here] = shard.ids.take((places[here, None] >> 4 & 0xFFFFFFFF) + steps, mode="clip")
    found[steps >= places[:, None] % 16] = END
    return found


def _unit(rows: np.ndarray) -> np.ndarray:
    return (rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)).astype(np.float32)


def _topics(vocabulary: Vocabulary, space: Space) -> tuple[np.ndarray, np.ndarray]:
    """Short topic vectors, and each token's row. The last row, of zeros, is for tokens that have none."""
    ids = space.ids(vocabulary.words)
    topics = space.topical(ids[ids >= 0])
    axes = np.linalg.eigh(topics.T @ topics)[1][:, -_TOPIC_DIMENSIONS:]
    rows = np.where(ids >= 0, np.cumsum(ids >= 0) - 1, len(topics)).astype(np.int32)
    return np.vstack([_unit(topics @ axes), np.zeros((1, axes.shape[1]), np.float32)]), rows


def _lifts(corpus: Corpus, numbers: np.ndarray, uses: Uses) -> np.ndarray:
    """(buckets, words): how much more a word is used in those communities than at large, in tenths of a log."""
    buckets = np.concatenate([shard.communities % _BUCKETS for shard in corpus.shards])
    sought = numbers[uses.words] >= 0
    words, where = numbers[uses.words[sought]], buckets[uses.posts[sought]]
    pairs, counts = np.unique(words.astype(np.int64) * _BUCKETS + where, return_counts=True)
    cells = pairs % _BUCKETS, pairs // _BUCKETS
    expected = np.bincount(buckets)[cells[0]] / len(buckets) * np.bincount(words)[cells[1]]
    lifts = np.zeros((_BUCKETS, numbers.max() + 1), np.uint8)
    lifts[cells] = 10 * np.log(np.maximum(counts / (expected + 0.25), 1))
    return lifts


def _initials(vocabulary: Vocabulary) -> tuple[np.ndarray, np.ndarray]:
    """Each token's role, and the letters that it can supply: k, or k and b, for *keyboard*."""
    optional, dangling = function_words("optional_initial"), function_words("dangling")
    roles = np.full(len(vocabulary), spans.BLOCKS, np.uint8)
    initials = np.full((len(vocabulary), 3, 3), -1, np.int8)
    common = {word for word in vocabulary.words[:20_000] if len(word) > 2} - function_words("false_half") | {"up"}
    usable = np.isin(vocabulary.types, (WORD, HYPHENATED)) & ((vocabulary.counts > 2) | vocabulary.standard)
    for number in [*np.flatnonzero(usable).tolist(), *(vocabulary.index.get(mark, 0) for mark in "&-/")]:
        word = vocabulary.words[number]
        if word in dangling or word[0] in ascii_lowercase:
            roles[number] = spans.DANGLES if word in dangling else spans.SMALL if word in optional else spans.PLAIN
        ways = [word[0], *_SAID_AS.get(word, "x" * word.startswith("ex"))]
        if "-" in word:
            ways.insert(0, "".join(part[:1] for part in word.split("-"))[:3])
        elif len(word) <= 3:
            ways += [word] * bool(
                word in ("of", "on") or vocabulary.cases[number, UPPER] > vocabulary.cases[number, LOWER]
            )
        elif number < 60_000:
            cuts = (i for i in range(len(word) - 2, 2, -1) if word[:i] in common and word[i:] in common)
            ways += [word[0] + word[cut] for cut in cuts]
        for way, text in enumerate([way for way in dict.fromkeys(ways) if way.isascii() and way.isalpha()][:3]):
            initials[number, way, : len(text)] = [ord(letter) - ord("a") for letter in text]
    return roles, initials


def _trie(words: Sequence[str]) -> np.ndarray:
    """A plural (tvs) ends both at its own node and at its singular's."""
    nodes = [[-1] * 28]
    for number, word in enumerate(words):
        for form in {word: None, word.removesuffix("s") if len(word) > 2 else word: None}:
            node = 0
            for letter in form:
                if nodes[node][ord(letter) - ord("a")] < 0:
                    nodes[node][ord(letter) - ord("a")] = len(nodes)
                    nodes.append([-1] * 28)
                node = nodes[node][ord(letter) - ord("a")]
            nodes[node][26 + (nodes[node][26] >= 0)] = number
    return np.array(nodes, np.int32)


def _clues(tallies: np.ndarray, lengths: np.ndarray, least: int, tokens: int) -> dict[str, np.ndarray]:
    seen, together = tallies[:, spans.COUNT], tallies[:, spans.TOGETHER]
    count = seen + (least - 1) * (seen > together)
    means = {f"span_{name}": tallies[:, spans.TALLIES.index(name)] / (seen + 0.5) for name in spans.TALLIES[1:-1]}
    association = np.log(count / tokens) + tallies[:, spans.SURPRISE]
    return means | {
        "span_count": count,
        "span_shared_posts": together,
        "span_association": association / np.maximum(lengths - 1, 1).astype(np.float32),
        "span_surprise": tallies[:, spans.SURPRISE],
    }


def _promise(clues: dict[str, np.ndarray]) -> np.ndarray:
    """A rough log odds that a span is the expansion, from a softmax regression on the training initialisms."""
    form = 2.3 * clues["span_titled"] + 0.4 * clues["span_opens"] + 2 * clues["span_closes"]
    unity = 0.45 * np.minimum(clues["span_association"], 10) - 1.3 * np.maximum(
        clues["span_before"], clues["span_after"]
    )
    return 1.15 * np.log(clues["span_count"]) + 9 * clues["span_topic"] + 0.05 * clues["span_community"] + form + unity


def _shortlist(words: np.ndarray, promise: np.ndarray) -> np.ndarray:
    """Each word's best rows, best first."""
    order = np.argsort(words * 1000.0 - promise)
    return order[np.arange(len(order)) - np.searchsorted(words[order], words[order]) < _SHORTLIST]
