"""The kernel that finds full forms, against its slow twin."""

import random
from collections import Counter
from itertools import product

import numpy as np
import pytest

from neolex.meanings.generators import initials_scan as scan
from neolex.meanings.generators.initialisms import trie_of
from neolex.text.case import LOWER, TITLE

SOUGHT = ["ab", "abs", "bca", "aoa"]
TOKENS = {
    "</s>": (scan.BLOCKS, []),
    ",": (scan.BLOCKS, []),
    "ab": (scan.PLAIN, ["a"]),
    "apple": (scan.PLAIN, ["a"]),
    "bay": (scan.PLAIN, ["b"]),
    "bobcat": (scan.PLAIN, ["b", "bc"]),
    "sea": (scan.PLAIN, ["s", "c"]),
    "on": (scan.SMALL, ["o"]),
    "and": (scan.DANGLES, ["a"]),
}
WORDS = list(TOKENS)


def spellings(span):
    """Each way to take initials from a span, in which only an inner small word may give none."""
    if any(TOKENS[token][0] == scan.BLOCKS for token in span) or TOKENS[span[-1]][0] == scan.DANGLES:
        return []
    choices = [list(TOKENS[token][1]) for token in span]
    for place in range(1, len(span) - 1):
        if TOKENS[span[place]][0] != scan.PLAIN:
            choices[place].append("")
    return ["".join(letters) for letters in product(*choices)]


def slow_tallies(posts):
    totals = Counter()
    for post in posts:
        keys = [token.lower() for token in post]
        for first, length, word in product(range(len(post)), range(1, scan.LONGEST + 1), SOUGHT):
            span = tuple(keys[first : first + length])
            for letters in spellings(span) if len(span) == length else ():
                if word in (letters, letters + "s"):
                    needs_capital = [t for t in post[first : first + length] if TOKENS[t.lower()][0] == scan.PLAIN]
                    totals[word, span, scan.COUNT] += 1
                    totals[word, span, scan.TOGETHER] += word in keys
                    totals[word, span, scan.TITLED] += all(map(str.istitle, [*needs_capital, post[first + length - 1]]))
                    totals[word, span, scan.OPENS] += TOKENS[keys[first - 1]][0] == scan.BLOCKS
                    totals[word, span, scan.CLOSES] += TOKENS[keys[first + length]][0] == scan.BLOCKS
    return totals


@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_tallies_what_trying_every_span_does(seed):
    draw = random.Random(seed)
    written = WORDS[1:] + [word.title() for word in WORDS[2:]]
    posts = [[*draw.choices(written, k=draw.randint(1, 12)), "</s>"] for _ in range(60)]
    text = [token for post in posts for token in post]
    ids = np.array([WORDS.index(token.lower()) for token in text], np.int32)
    case = np.array([TITLE if token.istitle() else LOWER for token in text], np.uint8)
    starts = np.cumsum([0, *map(len, posts)])
    initials = np.full((len(WORDS), 3, 3), -1, np.int8)
    for number, (_, ways) in enumerate(TOKENS.values()):
        for way, letters in enumerate(ways):
            initials[number, way, : len(letters)] = [ord(letter) - ord("a") for letter in letters]
    roles = np.array([role for role, _ in TOKENS.values()], np.uint8)
    numbers = np.array([SOUGHT.index(word) if word in SOUGHT else -1 for word in WORDS], np.int32)
    table = scan.SpanTable.empty(len(ids), least=1, rows=5_000)

    scan.tally_spans(
        scan.Posts(0, ids, case, starts, np.ones((len(posts), 2), np.float32), np.zeros(len(posts), np.int32)),
        scan.Tokens(roles, initials, np.ones(len(WORDS), np.float32), numbers),
        scan.Sought(trie_of(SOUGHT), np.ones((len(SOUGHT), 2), np.float32), np.zeros((1, len(SOUGHT)), np.uint8)),
        table,
    )

    found = Counter()
    for (_, word, _, start, length), tallies in zip(table.keys[: table.used[0]], table.tallies, strict=False):
        span = tuple(WORDS[i] for i in ids[start : start + length])
        for column in (scan.COUNT, scan.TOGETHER, scan.TITLED, scan.OPENS, scan.CLOSES):
            found[SOUGHT[word], span, column] = tallies[column]
    assert len(found) > 100 and found == slow_tallies(posts)
