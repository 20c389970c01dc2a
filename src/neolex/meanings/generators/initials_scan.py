"""The kernel that finds every span of text whose initials spell a sought word, and tallies how each span is used."""

from typing import NamedTuple

import numpy as np

from neolex.parallel.compiling import njit
from neolex.text.case import TITLE
from neolex.vectors.simd import prefetch_item

LONGEST = 8  # tokens in a span
BLOCKS, PLAIN, SMALL, DANGLES = range(4)
"""A token's role in a span. SMALL words may go without an initial; one that DANGLES also can't end the span."""

TALLIES = ("count", "topic", "community", "together", "titled", "opens", "closes", "before", "after", "surprise")
COUNT, TOPIC, COMMUNITY, TOGETHER, TITLED, OPENS, CLOSES, BEFORE, AFTER, SURPRISE = range(len(TALLIES))
_USUAL_BEFORE, _USUAL_AFTER = len(TALLIES), len(TALLIES) + 1
HASH, WORD, SHARD, START, LENGTH = range(5)
LETTERS = 26

_MIX = np.uint64(0x9E3779B97F4A7C15)
_AT_HOME = 22  # a community that uses the word nine times as much as others
_ON_TOPIC = 0.6  # cosine between the word's topic and the post's
_NEAR_TOPIC = 0.2  # the same, for a span that is capitalized as a name is
_MOST_NODES = 32  # of the trie, that one span can have reached
_MOST_SPANS = 2 * LONGEST * _MOST_NODES  # that start at one token
_SPANS_AT_ONCE = 20_000
_AHEAD = 8  # spans
_SPAN = np.dtype([("key", "u8"), ("first", "i4"), ("last", "i4"), ("word", "i4"), ("post", "i4"), ("together", "i8")])


class Posts(NamedTuple):
    """One shard."""

    shard: int
    ids: np.ndarray
    case: np.ndarray
    starts: np.ndarray
    topics: np.ndarray
    communities: np.ndarray  # -1 for a post to pass over


class Tokens(NamedTuple):
    """A row for each token of the vocabulary."""

    roles: np.ndarray
    initials: np.ndarray  # (tokens, ways, 3): the letters that it can supply, ended by -1
    surprise: np.ndarray
    sought: np.ndarray  # its number among the words sought, or -1


class Sought(NamedTuple):
    """The words whose full forms are wanted."""

    trie: np.ndarray  # (nodes, LETTERS + 2): a child for each letter, then up to two words that end here; -1 for none
    topics: np.ndarray
    lifts: np.ndarray  # (communities, words)


class SpanTable(NamedTuple):
    """A hash table with a row for each pair of a span and the word that it spells."""

    least: int  # sightings that earn a pair its row, unless it is promising at once
    sightings: np.ndarray  # by hash, of the pairs that have no row yet
    slots: np.ndarray
    keys: np.ndarray  # (rows, 5): HASH to LENGTH, of the first use that was tallied
    tallies: np.ndarray
    used: np.ndarray  # one number: the rows filled so far

    @classmethod
    def empty(cls, tokens: int, least: int, rows: int) -> "SpanTable":
        sightings = np.zeros(1 << min((4 * tokens).bit_length(), 27), np.uint8)
        slots = np.full(2 << rows.bit_length(), -1, np.int32)
        keys, tallies = np.zeros((rows, 5), np.int32), np.zeros((rows, len(TALLIES) + 2), np.float32)
        return cls(least, sightings, slots, keys, tallies, np.zeros(1, np.int64))


def tally_spans(posts: Posts, tokens: Tokens, sought: Sought, table: SpanTable) -> None:
    spans = np.empty(_SPANS_AT_ONCE + _MOST_SPANS, _SPAN)
    nodes, last_post = np.zeros((2, _MOST_NODES), np.int32), np.full(len(sought.topics), -1, np.int64)
    position = 0
    while position < len(posts.ids):
        position, count = _find(posts, tokens, sought.trie, position, nodes, last_post, spans)
        _tally(spans[:count], posts, tokens, sought, table)


@njit(cache=True, nogil=True, _nrt=False)  # it allocates nothing, and counting references would take much of its time
def _find(
    posts: Posts,
    tokens: Tokens,
    trie: np.ndarray,
    position: int,
    nodes: np.ndarray,
    last_post: np.ndarray,  # in which each sought word was seen
    spans: np.ndarray,
) -> tuple[int, int]:
    """Lists the spans that spell a word, from `position` on. Returns where to go on, and how many there are."""
    ids, roles, initials, starts = posts.ids, tokens.roles, tokens.initials, posts.starts
    post, count = np.searchsorted(starts, position, side="right") - 1, 0
    for first in range(position, len(ids)):
        if count >= _SPANS_AT_ONCE:
            return first, count
        while first == starts[post + 1]:
            post += 1
        if posts.communities[post] < 0:
            continue
        if first == starts[post]:
            for token in ids[first : starts[post + 1]]:
                if tokens.sought[token] >= 0:
                    last_post[tokens.sought[token]] = post
        nodes[0, 0], live, last = 0, 1, first
        while live and last < first + LONGEST and roles[ids[last]] != BLOCKS:
            token, reached = ids[last], 0
            behind, ahead = (last - first) % 2, (last - first + 1) % 2
            for parent in range(live):
                for way in range(initials.shape[1]):
                    node = _descend(trie, nodes[behind, parent], initials, token, way)
                    if node < 0 or reached == _MOST_NODES:
                        continue
                    nodes[ahead, reached] = node
                    reached += 1
                    for end in (LETTERS, LETTERS + 1):
                        word = trie[node, end]
                        if word >= 0 and roles[token] != DANGLES:
                            _enter(spans[count], first, last, word, post, last_post[word] == post)
                            count += 1
                if roles[token] != PLAIN and last > first and reached < _MOST_NODES:
                    nodes[ahead, reached] = nodes[behind, parent]  # the token gives no initial
                    reached += 1
            live, last = reached, last + 1
    return len(ids), count


@njit(cache=True, nogil=True)
def _enter(span: np.record, first: int, last: int, word: int, post: int, together: bool) -> None:
    span["first"], span["last"], span["word"], span["post"], span["together"] = first, last, word, post, together


@njit(inline="always")
def _descend(trie: np.ndarray, node: int, initials: np.ndarray, token: int, way: int) -> int:
    """The node that one way of abbreviating a token leads to, or -1."""
    if initials[token, way, 0] < 0:
        return -1
    for place in range(initials.shape[2]):
        if initials[token, way, place] >= 0 and node >= 0:
            node = trie[node, initials[token, way, place]]
    return node


@njit(cache=True, nogil=True, fastmath=True, _nrt=False)
def _tally(spans: np.ndarray, posts: Posts, tokens: Tokens, sought: Sought, table: SpanTable) -> None:
    """The tables are far larger than the cache, so what a span will need is asked for some spans ahead."""
    ids, roles, tallies = posts.ids, tokens.roles, table.tallies
    for span in spans:
        span.key = np.uint64(span.word + 1) * _MIX
        for at in range(span.first, span.last + 1):
            span.key = (span.key ^ np.uint64(ids[at])) * _MIX
            span.key ^= span.key >> np.uint64(32)

    for number in range(len(spans)):
        far, near = spans[min(number + 2 * _AHEAD, len(spans) - 1)], spans[min(number + _AHEAD, len(spans) - 1)]
        prefetch_item(table.sightings, _cell(table.sightings, far.key))
        prefetch_item(table.slots, _first_slot(table.slots, far.key))
        prefetch_item(sought.lifts[posts.communities[far.post]], far.word)
        row = table.slots[_first_slot(table.slots, near.key)]
        if row >= 0:
            prefetch_item(table.keys, row)
            prefetch_item(tallies, row)

        span = spans[number]
        first, last, word, post, key, together = span.first, span.last, span.word, span.post, span.key, span.together
        lift, cell = sought.lifts[posts.communities[post], word], _cell(table.sightings, key)
        is_unproven = table.sightings[cell] < table.least - 1 and not together and lift < _AT_HOME
        table.sightings[cell] += is_unproven
        if is_unproven and last - first < 2:
            continue
        surprise, titled = 0.0, posts.case[last] == TITLE
        for at in range(first, last + 1):
            surprise += tokens.surprise[ids[at]]
            titled = titled and (posts.case[at] == TITLE or roles[ids[at]] != PLAIN)
        topic = np.float32(0)
        for column in range(sought.topics.shape[1]):
            topic += sought.topics[word, column] * posts.topics[post, column]
        if is_unproven and topic < (_NEAR_TOPIC if titled else _ON_TOPIC):
            continue

        slot = _slot(table.slots, table.keys, key)
        if table.slots[slot] < 0:
            if table.used[0] == len(tallies):
                continue
            table.slots[slot] = row = table.used[0]
            table.used[0] += 1
            table.keys[row, HASH], table.keys[row, WORD] = key, word
            table.keys[row, SHARD] = posts.shard
            table.keys[row, START], table.keys[row, LENGTH] = first, last - first + 1
            tallies[row, SURPRISE] = surprise

        row = table.slots[slot]
        tallies[row, COUNT] += 1
        tallies[row, TOPIC] += topic
        tallies[row, COMMUNITY] += lift
        tallies[row, TOGETHER] += together
        tallies[row, TITLED] += titled
        before, after = ids[first - 1], ids[last + 1]
        tallies[row, OPENS] += roles[before] == BLOCKS
        tallies[row, CLOSES] += roles[after] == BLOCKS
        _vote(tallies, row, BEFORE, _USUAL_BEFORE, before, roles[before] != BLOCKS)
        _vote(tallies, row, AFTER, _USUAL_AFTER, after, roles[after] != BLOCKS)


@njit(inline="always")
def _cell(sightings: np.ndarray, key: np.uint64) -> np.int64:
    return np.int64(key >> np.uint64(24)) & (len(sightings) - 1)


@njit(inline="always")
def _first_slot(slots: np.ndarray, key: np.uint64) -> np.int64:
    return np.int64(key >> np.uint64(34)) & (len(slots) - 1)


@njit(inline="always")
def _slot(slots: np.ndarray, keys: np.ndarray, key: np.uint64) -> int:
    """The slot that holds this key, or the free one where it belongs. High bits choose it; low bits check it."""
    slot = _first_slot(slots, key)
    while slots[slot] >= 0 and keys[slots[slot], HASH] != np.int32(key):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@njit(inline="always")
def _vote(tallies: np.ndarray, row: int, lead: int, leader: int, token: int, is_word: bool) -> None:
    """Boyer and Moore's majority vote: the lead stays high only if nearly always the same word stands there."""
    if is_word and tallies[row, lead] == 0:
        tallies[row, leader] = token
    if is_word and tallies[row, leader] == token:
        tallies[row, lead] += 1
    elif tallies[row, lead] > 0:
        tallies[row, lead] -= 1
