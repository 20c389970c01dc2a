"""Candidates whose initials spell the word, read off the whole corpus in one pass."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
from scipy.sparse import csr_array

from neolex.corpus.sampling import Uses
from neolex.corpus.store import END, Corpus, Shard
from neolex.corpus.vocabulary import Vocabulary
from neolex.english.function_words import function_words
from neolex.meanings.clues import Clue, Clues
from neolex.meanings.generators import initials_scan as scan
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
    clues: dict[Clue, np.ndarray]

    def of(self, word: int) -> dict[str, Clues]:
        rows = slice(*self.words.searchsorted(np.array([word, word + 1], self.words.dtype)).tolist())
        columns = (column[rows].tolist() for column in self.clues.values())
        found: dict[str, Clues] = {}
        for rank, (span, *values) in enumerate(zip(self.spans[rows].tolist(), *columns, strict=True), 1):
            text = " ".join([self.spellings[i] for i in span if i != END]).replace(" - ", " ")
            found.setdefault(text, {Clue.INITIALS: rank, **dict(zip(self.clues, values, strict=True))})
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
        return Expansions(vocabulary.words, sought, np.zeros((0, scan.LONGEST), np.int32), {})
    numbers = np.full(len(vocabulary), -1, np.int32)
    numbers[sought] = np.arange(len(sought))
    roles, initials = _initials(vocabulary)
    shares = np.maximum(vocabulary.counts, 1) / max(corpus.tokens, 1)
    topics, rows = _topics(vocabulary, space)
    weights = (np.minimum(_TOO_COMMON_FOR_A_TOPIC / shares, 1) * (rows < len(topics) - 1)).astype(np.float32)
    tokens = scan.Tokens(roles, initials, -np.log(shares).astype(np.float32), numbers)
    trie = trie_of([vocabulary.words[i] for i in sought])
    words = scan.Sought(trie, topics[rows[sought]], _lifts(corpus, numbers, uses))

    shards = corpus.shards[:: max(math.ceil(corpus.tokens / _MOST_TOKENS), 1)]
    size = min(corpus.tokens, _MOST_TOKENS) + 1
    least = 1 if size <= 500_000 else 2 if size <= 10_000_000 else 3
    table = scan.SpanTable.empty(size, least, rows=min(16 * size // least**3, _MOST_ROWS))
    for number, shard in enumerate(shards):
        ids, starts = np.array(shard.ids), np.array(shard.starts)
        post_topics = _unit(csr_array((weights[ids], rows[ids], starts), (len(starts) - 1, len(topics))) @ topics)
        buckets = np.where(shard.foreign, -1, shard.communities % _BUCKETS).astype(np.int32)
        posts = scan.Posts(number, ids, np.array(shard.case), starts, post_topics, buckets)
        scan.tally_spans(posts, tokens, words, table)

    keys = table.keys[: table.used[0]]
    clues = _clues(table.tallies[: len(keys)], keys[:, scan.LENGTH], least, size)
    clues[Clue.SPAN_PROMISE] = _promise(clues)
    chosen = _shortlist(keys[:, scan.WORD], clues[Clue.SPAN_PROMISE])
    clues = {name: column[chosen] for name, column in clues.items()}
    return Expansions(vocabulary.words, sought[keys[chosen, scan.WORD]], _spans_at(keys[chosen], shards), clues)


def _spans_at(keys: np.ndarray, shards: Sequence[Shard]) -> np.ndarray:
    """The token ids of these rows of a SpanTable."""
    found, steps = np.zeros((len(keys), scan.LONGEST), np.int32), np.arange(scan.LONGEST)
    for number, shard in enumerate(shards):
        if len(here := np.flatnonzero(keys[:, scan.SHARD] == number)):
            found[here] = shard.ids.take(keys[here, scan.START, None] + steps, mode="clip")
    found[steps >= keys[:, scan.LENGTH, None]] = END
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
    roles = np.full(len(vocabulary), scan.BLOCKS, np.uint8)
    initials = np.full((len(vocabulary), 3, 3), -1, np.int8)
    common = {word for word in vocabulary.words[:20_000] if len(word) > 2} - function_words("false_half") | {"up"}
    usable = np.isin(vocabulary.types, (WORD, HYPHENATED)) & ((vocabulary.counts > 2) | vocabulary.standard)
    for number in [*np.flatnonzero(usable).tolist(), *(vocabulary.index.get(mark, 0) for mark in "&-/")]:
        word = vocabulary.words[number]
        if word in dangling or word[0] in ascii_lowercase:
            roles[number] = scan.DANGLES if word in dangling else scan.SMALL if word in optional else scan.PLAIN
        ways = [word[0], *_SAID_AS.get(word, "x" if word.startswith("ex") else "")]
        if "-" in word:
            ways.insert(0, "".join(part[:1] for part in word.split("-"))[:3])
        elif len(word) <= 3:
            if word in ("of", "on") or vocabulary.cases[number, UPPER] > vocabulary.cases[number, LOWER]:
                ways.append(word)
        elif number < 60_000:
            cuts = (i for i in range(len(word) - 2, 2, -1) if word[:i] in common and word[i:] in common)
            ways += [word[0] + word[cut] for cut in cuts]
        for way, text in enumerate([way for way in dict.fromkeys(ways) if way.isascii() and way.isalpha()][:3]):
            initials[number, way, : len(text)] = [ord(letter) - ord("a") for letter in text]
    return roles, initials


def trie_of(words: Sequence[str]) -> np.ndarray:
    """A plural (tvs) ends both at its own node and at its singular's."""
    nodes = [[-1] * (scan.LETTERS + 2)]
    for number, word in enumerate(words):
        forms = [word, word[:-1]] if len(word) > 2 and word.endswith("s") else [word]
        for form in forms:
            node = 0
            for letter in map(ascii_lowercase.index, form):
                if nodes[node][letter] < 0:
                    nodes[node][letter] = len(nodes)
                    nodes.append([-1] * (scan.LETTERS + 2))
                node = nodes[node][letter]
            end = scan.LETTERS if nodes[node][scan.LETTERS] < 0 else scan.LETTERS + 1
            nodes[node][end] = number
    return np.array(nodes, np.int32)


def _clues(tallies: np.ndarray, lengths: np.ndarray, least: int, tokens: int) -> dict[Clue, np.ndarray]:
    seen, together = tallies[:, scan.COUNT], tallies[:, scan.TOGETHER]
    count = seen + (least - 1) * (seen > together)
    means = {Clue(f"span_{name}"): tallies[:, scan.TALLIES.index(name)] / (seen + 0.5) for name in scan.TALLIES[1:-1]}
    association = np.log(count / tokens) + tallies[:, scan.SURPRISE]
    return means | {
        Clue.SPAN_COUNT: count,
        Clue.SPAN_SHARED_POSTS: together,
        Clue.SPAN_ASSOCIATION: association / np.maximum(lengths - 1, 1).astype(np.float32),
        Clue.SPAN_SURPRISE: tallies[:, scan.SURPRISE],
    }


def _promise(clues: dict[Clue, np.ndarray]) -> np.ndarray:
    """A rough log odds that a span is the expansion, from a softmax regression on the training initialisms."""
    form = 2.3 * clues[Clue.SPAN_TITLED] + 0.4 * clues[Clue.SPAN_OPENS] + 2 * clues[Clue.SPAN_CLOSES]
    unity = 0.45 * np.minimum(clues[Clue.SPAN_ASSOCIATION], 10) - 1.3 * np.maximum(
        clues[Clue.SPAN_BEFORE], clues[Clue.SPAN_AFTER]
    )
    return (
        1.15 * np.log(clues[Clue.SPAN_COUNT])
        + 9 * clues[Clue.SPAN_TOPIC]
        + 0.05 * clues[Clue.SPAN_COMMUNITY]
        + form
        + unity
    )


def _shortlist(words: np.ndarray, promise: np.ndarray) -> np.ndarray:
    """Each word's best rows, best first."""
    order = np.argsort(words * 1000.0 - promise)
    return order[np.arange(len(order)) - np.searchsorted(words[order], words[order]) < _SHORTLIST]
