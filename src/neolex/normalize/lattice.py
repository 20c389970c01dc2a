"""Viterbi decoding over a lattice of candidates (Zalmout et al., section 4.1), and the lattice in HTK's format."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from math import exp

from neolex.ngrams.walker import State, Walker
from neolex.text.tokens import BREAK, tokenize

Arc = tuple[tuple[int, ...], float]
"""A candidate's word ids, and its own log score."""

_NEEDS_ESCAPE = re.compile(r"""^['"]|\\""")


def decode(
    columns: Sequence[Sequence[Arc]], walker: Walker, state: State, weight: float = 1.0
) -> tuple[list[int], list[list[float]]]:
    """The arc that the best path takes in each column, and each arc's share of the probability of all paths.

    A path scores the sum of its arcs' scores, plus `weight` times the language model's log probability of its words.
    """
    walk = walker.walk
    if len(columns) == 1:  # as most are; then each arc is a whole path
        scores = [score + weight * walk(state, words)[0] for words, score in columns[0]]
        top = max(scores)
        masses = [exp(score - top) for score in scores]
        total = sum(masses)
        return [scores.index(top)], [[mass / total for mass in masses]]

    best: dict[State, float] = {state: 0.0}
    forward = {state: 1.0}
    steps = []
    for arcs in columns:
        edges = []
        for before in best:
            for number, (words, score) in enumerate(arcs):
                logprob, after = walk(before, words)
                edges.append((score + weight * logprob, before, number, after))
        top = max(edges)[0]
        reached: dict[State, float] = {}
        arriving: dict[State, float] = {}
        pointers = {}
        for score, before, number, after in edges:
            arriving[after] = arriving.get(after, 0.0) + forward[before] * exp(score - top)
            score += best[before]
            if after not in reached or score > reached[after]:
                reached[after], pointers[after] = score, (before, number)
        total = sum(arriving.values())  # each column is rescaled, so that long sentences don't underflow
        steps.append((edges, top, total, forward, pointers, len(arcs)))
        best, forward = reached, {after: mass / total for after, mass in arriving.items()}

    last = max(best, key=best.__getitem__)
    backward = dict.fromkeys(best, 1.0)
    path, posteriors = [], []
    for edges, top, total, forward, pointers, width in reversed(steps):
        last, number = pointers[last]
        shares, leaving = [0.0] * width, dict.fromkeys(forward, 0.0)
        for score, before, arc, after in edges:
            onward = exp(score - top) * backward[after] / total
            leaving[before] += onward
            shares[arc] += forward[before] * onward
        backward = leaving
        path.append(number)
        posteriors.append(shares)
    return path[::-1], posteriors[::-1]


def sentence_lattices(text: str, choices: Sequence[tuple[int, int, Sequence[tuple[str, float]]]]) -> Iterator[str]:
    """Each sentence in HTK's format. A choice is a span, and the texts that may stand there with their log scores."""
    starting = {start: (end, arcs) for start, end, arcs in choices}
    columns: list[list[tuple[Sequence[str], float]]] = []
    done = 0
    for token in tokenize(text):
        if token.start in starting:
            done, arcs = starting[token.start]
            columns.append([([its.key for its in tokenize(words)], score) for words, score in arcs])
        elif token.start >= done and token.type != BREAK:
            columns.append([([token.key], 0.0)])
        if columns and (token.type == BREAK or token.key in (".", "!", "?")):
            yield to_htk(columns)
            columns = []
    if columns:
        yield to_htk(columns)


def to_htk(columns: Sequence[Sequence[tuple[Sequence[str], float]]]) -> str:
    """A sentence's candidates, each as its words and natural-log score, for SRILM's lattice-tool to rescore.

    A phrase is a chain of links with its score on the first. Node 0 is the only start, and the last the only end.
    """
    links, start = [], 0
    for candidates in [[(["<s>"], 0.0)], *columns, [(["</s>"], 0.0)]]:
        inner = start
        end = start + 1 + sum(len(words) - 1 for words, _ in candidates)
        for words, score in candidates:
            nodes = [start, *range(inner + 1, inner + len(words)), end]
            inner += len(words) - 1
            for at, word in enumerate(words):
                escaped = _NEEDS_ESCAPE.sub(r"\\\g<0>", word)
                links.append(f"S={nodes[at]} E={nodes[at + 1]} W={escaped} a={0 if at else score:.4f}")
        start = end
    lines = ["VERSION=1.0", f"N={start + 1} L={len(links)}", *(f"I={node}" for node in range(start + 1))]
    return "\n".join([*lines, *(f"J={number} {link}" for number, link in enumerate(links))]) + "\n"
