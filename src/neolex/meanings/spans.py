"""The kernel that finds every stretch of text whose initials spell a word, and tallies how each is used."""

import numpy as np

from neolex.parallel.compiling import njit

LONGEST = 8  # tokens
BLOCKS, PLAIN, SMALL, DANGLES = range(4)
"""A token's role in a span. SMALL words may go without an initial; one that DANGLES also can't end the span."""

TALLIES = ("count", "topic", "community", "together", "titled", "opens", "closes", "before", "after", "surprise")
COUNT, TOPIC, COMMUNITY, TOGETHER, TITLED, OPENS, CLOSES, BEFORE, AFTER, SURPRISE = range(len(TALLIES))
_LAST_BEFORE, _LAST_AFTER = len(TALLIES), len(TALLIES) + 1
WIDTH = len(TALLIES) + 2
_MIX = np.uint64(0x9E3779B97F4A7C15)
_AT_HOME = 22  # a community that uses the word nine times as much as others
_ON_TOPIC = 0.6  # cosine between the word's topic and the post's


@njit(inline="always")
def _fit(topic: np.ndarray, post_topic: np.ndarray) -> np.float32:
    cosine = np.float32(0)
    for column in range(len(topic)):
        cosine += topic[column] * post_topic[column]
    return cosine


@njit(cache=True, nogil=True, fastmath=True)
def tally_spans(
    ids: np.ndarray,
    case: np.ndarray,
    starts: np.ndarray,
    post_topics: np.ndarray,
    post_buckets: np.ndarray,  # each post's community, or -1 for a post to pass over
    offset: int,
    roles: np.ndarray,
    initials: np.ndarray,  # (vocabulary, ways, 3): the letters that a token can supply, ended by -1
    surprise: np.ndarray,
    numbers: np.ndarray,  # for each token, its number among the words sought, or -1
    trie: np.ndarray,  # (nodes, 28): a child for each letter, then up to two words that end here
    topics: np.ndarray,
    lifts: np.ndarray,
    sightings: np.ndarray,
    least: int,
    slots: np.ndarray,
    keys: np.ndarray,  # (rows, 3): hash, word, place * 16 + length
    tallies: np.ndarray,
    used: int,
) -> int:
    """A span gets a row at its `least`th sighting, or at once where the word is at home. Returns the rows used."""
    in_post = np.full(len(topics), -1, np.int64)
    nodes, ahead = np.zeros(32, np.int32), np.zeros(32, np.int32)
    for post in range(len(starts) - 1):
        if post_buckets[post] < 0:
            continue
        for at in range(starts[post], starts[post + 1]):
            if numbers[ids[at]] >= 0:
                in_post[numbers[ids[at]]] = post
        for first in range(starts[post], starts[post + 1]):
            live, nodes[0], span, rarity, titled = 1, 0, np.uint64(1), 0.0, True
            for at in range(first, first + LONGEST):
                token = ids[at]
                role = roles[token]
                if role == BLOCKS:
                    break
                span = (span ^ np.uint64(token)) * _MIX
                span ^= span >> np.uint64(32)
                rarity += surprise[token]
                titled = titled and (case[at] == 1 or role != PLAIN)
                grown = 0
                for parent in range(live):
                    for way in range(initials.shape[1]):
                        if initials[token, way, 0] < 0:
                            break
                        node = nodes[parent]
                        for letter in range(3):
                            if initials[token, way, letter] >= 0 and node >= 0:
                                node = trie[node, initials[token, way, letter]]
                        if node < 0 or grown > 29:
                            continue
                        ahead[grown] = node
                        grown += 1
                        for end in range(26, 28):
                            word = trie[node, end]
                            if word < 0 or role == DANGLES:
                                break
                            key = (span + np.uint64(word)) * _MIX
                            cell = np.int64(key >> np.uint64(24)) & (len(sightings) - 1)
                            lift = lifts[post_buckets[post], word]
                            if sightings[cell] < least - 1 and in_post[word] != post and lift < _AT_HOME:
                                sightings[cell] += 1
                                if at - first < 2 or _fit(topics[word], post_topics[post]) < _ON_TOPIC:
                                    continue
                            slot = np.int64(key >> np.uint64(34)) & (len(slots) - 1)
                            while slots[slot] >= 0 and keys[slots[slot], 0] != np.int64(key):
                                slot = (slot + 1) & (len(slots) - 1)
                            row = slots[slot]
                            if row < 0:
                                if used == len(keys):
                                    continue
                                row = slots[slot] = used
                                used += 1
                                keys[row, 0], keys[row, 1] = np.int64(key), word
                                keys[row, 2] = (offset + first) * 16 + at - first + 1
                                tallies[row, SURPRISE] = rarity
                            tallies[row, COUNT] += 1
                            tallies[row, TOPIC] += _fit(topics[word], post_topics[post])
                            tallies[row, COMMUNITY] += lift
                            tallies[row, TOGETHER] += in_post[word] == post
                            tallies[row, TITLED] += titled and case[at] == 1
                            for side in range(2):
                                beside = ids[at + 1] if side else ids[first - 1]
                                tallies[row, OPENS + side] += roles[beside] == BLOCKS
                                # Boyer and Moore's vote: it stays high only if one neighbour nearly always follows.
                                if roles[beside] != BLOCKS and tallies[row, BEFORE + side] == 0:
                                    tallies[row, _LAST_BEFORE + side] = beside
                                same = roles[beside] != BLOCKS and tallies[row, _LAST_BEFORE + side] == beside
                                tallies[row, BEFORE + side] = max(tallies[row, BEFORE + side] + (1 if same else -1), 0)
                    if role != PLAIN and at > first and grown < 31:
                        ahead[grown] = nodes[parent]
                        grown += 1
                if grown == 0:
                    break
                live, nodes, ahead = grown, ahead, nodes
    return used
