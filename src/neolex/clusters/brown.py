"""Brown et al.'s (1992) classes: greedy merges that lose the least mutual information between adjacent classes.

As in their section 3, the k commonest words start as classes; each further word comes in as a class of its own, and the
best pair of the k + 1 merges. The last k - 1 merges make the tree. Words that have not come in yet count as one class
that never merges, so every step is an exact greedy step on a partition of the whole text.

With n(a, b) the count of class a before class b and f(x) = x log x, the information times the number of bigrams is
sum f(n(a, b)) - sum f(n(a, *)) - sum f(n(*, b)) plus a constant. Changing one count changes what its row and its column
would gain by pooling with each other class, in O(k). So a word with m neighbouring classes costs O(mk) logarithms,
where the paper's update costs O(k^2).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from neolex.clusters.tree import Tree
from neolex.parallel.compiling import njit

CONTEXT_WORDS = 200
"""So many of the commonest tokens that aren't being clustered (punctuation, say) still serve as contexts."""

_WORDS_PER_CALL = 500  # Ctrl-C is noticed only between calls of a kernel
_NEVER = 1e300  # the loss of a pair that can't merge

_kernel = njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")


class _State(NamedTuple):
    tables: np.ndarray  # the counts of slot before slot, and their transpose
    totals: np.ndarray  # (2, slots): the sums of each class's row and column
    gains: np.ndarray  # [i, j] + [j, i] is what pooling the counts of i and j adds to the first sum
    costs: np.ndarray  # the rest of the loss, which depends on the two classes alone
    losses: np.ndarray  # costs less gains, for j < i
    stale: np.ndarray  # the slots whose losses are out of date
    alive: np.ndarray  # the slots that hold a class


def brown_classes(counts: sparse.csr_array, words: np.ndarray, k: int) -> tuple[np.ndarray, Tree]:
    """The class, from 0 to k - 1, of each of `words` (rows of the bigram `counts`), and the tree over the classes."""
    uses = counts.sum(axis=1).astype(np.int64)
    by_use = np.argsort(-uses, kind="stable")
    wanted = np.isin(by_use, words)
    queue, contexts = by_use[wanted], by_use[~wanted][:CONTEXT_WORDS]

    # Slots 0 to k hold the classes; then come the context words, and last all the other words together.
    size = k + 1 + len(contexts) + 1
    slots = np.full(len(uses), size - 1)
    slots[contexts] = np.arange(k + 1, size - 1)
    table = _class_counts(counts, slots, size)
    state = _State(
        np.stack([table, table.T]),
        np.zeros((2, size)),
        np.zeros((k + 1, k + 1)),
        np.full((k + 1, k + 1), _NEVER),
        np.full((k + 1, k + 1), _NEVER),
        np.zeros(size, bool),
        np.zeros(k + 1, bool),
    )
    sides = sparse.vstack([counts, counts.T], format="csr")
    links = sides.indptr.astype(np.int64), sides.indices.astype(np.int32), sides.data.astype(np.float64)

    merges = np.zeros((k - 1, 3))
    steps = np.concatenate([queue, np.full(k - 1, -1)])
    for start in range(0, len(steps), _WORDS_PER_CALL):
        _run(steps[start : start + _WORDS_PER_CALL], *links, slots, state, merges)
    used, labels = np.unique(slots[words], return_inverse=True)
    return labels, Tree(used.searchsorted(merges[:, :2]), merges[:, 2] / uses.sum() / np.log(2))


def mutual_information(counts: sparse.csr_array, labels: np.ndarray) -> float:
    """The average mutual information of adjacent classes, in bits."""
    table = _class_counts(counts, labels, labels.max() + 1)
    joint = table / table.sum()
    apart = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    seen = joint > 0
    return float(joint[seen] @ np.log2(joint[seen] / apart[seen]))


def _class_counts(counts: sparse.csr_array, labels: np.ndarray, size: int) -> np.ndarray:
    pairs = counts.tocoo()
    return np.bincount(labels[pairs.row] * size + labels[pairs.col], pairs.data, size * size).reshape(size, size) + 0.0


@_kernel
def _f(x: float) -> float:
    """x log x, and 0 for 0. It has no branch and calls no library, so loops over it run in SIMD."""
    bits = np.float64(x).view(np.int64) + 0x00095F619980C433  # splits x into 2^e m, with m between √½ and √2
    exponent = np.int32((bits >> 52) - 1023)
    m = np.int64((bits & 0x000FFFFFFFFFFFFF) + 0x3FE6A09E667F3BCD).view(np.float64)
    s = (m - 1) / (m + 1)  # log m = 2 artanh s, whose series is good to 1e-14 after eight terms
    z = s * s
    series = 2 + z * (2 / 3 + z * (2 / 5 + z * (2 / 7 + z * (2 / 9 + z * (2 / 11 + z * (2 / 13 + z * (2 / 15)))))))
    return x * (exponent * 0.6931471805599453 + s * series)


@_kernel
def _pooled(a: float, b: float) -> float:
    return _f(a + b) - _f(a) - _f(b)


@_kernel
def _add(state: _State, first: int, second: int, count: float, leaving: int) -> None:
    """Add to one cell of the table, and keep the gains true for every class but the one that is leaving."""
    tables, gains = state.tables, state.gains
    old = tables[0, first, second]
    new = old + count
    alone = _f(new) - _f(old)
    for side in range(2):
        own, neighbour = (first, second) if side == 0 else (second, first)
        if own < len(gains) and own != leaving:
            row, others = gains[own], tables[1 - side, neighbour]
            for j in range(len(row)):
                row[j] += _f(others[j] + new) - _f(others[j] + old) - alone
        state.stale[own] = True
        state.totals[side, own] += count
    tables[0, first, second] = tables[1, second, first] = new


@_kernel
def _move(state: _State, beside: np.ndarray, repeats: float, source: int, target: int) -> None:
    """Move words between slots. They precede and follow each slot `beside` times, and one another `repeats` times."""
    for slot, sign in ((source, -1.0), (target, 1.0)):
        for other in range(beside.shape[1]):
            if beside[0, other]:
                _add(state, slot, other, sign * beside[0, other], source)
            if beside[1, other]:
                _add(state, other, slot, sign * beside[1, other], source)
        if repeats:
            _add(state, slot, slot, sign * repeats, source)

    i, tables, totals, costs = target, state.tables, state.totals, state.costs
    state.alive[i] = state.stale[i] = True
    for j in range(len(costs)):
        ii, ij, ji, jj = tables[0, i, i], tables[0, i, j], tables[1, i, j], tables[0, j, j]
        # The gains pool these four cells by rows and by columns, but a merge makes them one cell.
        corner = _pooled(ii, ji) + _pooled(ij, jj) - _pooled(ii + ij, ji + jj)
        cost = _pooled(totals[0, i], totals[0, j]) + _pooled(totals[1, i], totals[1, j]) + corner
        costs[i, j] = costs[j, i] = cost if state.alive[j] else _NEVER


@njit(cache=True, nogil=True, fastmath=True)
def _best_pair(state: _State) -> tuple[int, int, float]:
    gains, costs, losses = state.gains, state.costs, state.losses
    for i in range(len(losses)):
        if state.stale[i]:
            state.stale[i] = False
            for j in range(len(losses)):
                losses[max(i, j), min(i, j)] = costs[i, j] - gains[i, j] - gains[j, i]
    first, second, least = 0, 0, _NEVER
    for i in range(1, len(losses)):
        row, better = losses[i], False
        for j in range(i):  # no branch, so this runs in SIMD
            better |= row[j] < least
        if better:
            for j in range(i):
                if row[j] < least:
                    first, second, least = i, j, row[j]
    return first, second, least


@_kernel
def _run(
    steps: np.ndarray,
    starts: np.ndarray,
    others: np.ndarray,
    counts: np.ndarray,
    slots: np.ndarray,
    state: _State,
    merges: np.ndarray,
) -> None:
    """Each step brings a word in, merging two classes if there are then too many, or is -1 for a merge of the tree."""
    alive, rest = state.alive, len(state.stale) - 1
    beside = np.zeros((2, rest + 1))
    for word in steps:
        classes = free = 0
        for slot in range(len(alive)):
            classes += alive[slot]
            free = free if alive[slot] else slot
        if word >= 0:
            beside.fill(0)
            repeats = 0.0
            for side in range(2):
                row = word + side * len(slots)
                for link in range(starts[row], starts[row + 1]):
                    if others[link] == word:
                        repeats = counts[link]
                    else:
                        beside[side, slots[others[link]]] += counts[link]
            slots[word] = free
            _move(state, beside, repeats, rest, free)
            if classes + 1 < len(alive):
                continue

        kept, lost, loss = _best_pair(state)
        if state.totals[0, kept] < state.totals[0, lost]:
            kept, lost = lost, kept
        for side in range(2):
            for slot in range(rest + 1):
                beside[side, slot] = 0 if slot == lost else state.tables[side, lost, slot]
        alive[lost] = False
        _move(state, beside, state.tables[0, lost, lost], lost, kept)
        for slot in range(len(alive)):
            state.gains[lost, slot] = state.gains[slot, lost] = 0
            state.costs[lost, slot] = state.costs[slot, lost] = _NEVER
        state.stale[lost] = True

        if word < 0:
            at = len(merges) + 1 - classes
            merges[at, 0], merges[at, 1], merges[at, 2] = kept, lost, loss
        elif lost == free:
            slots[word] = kept
        else:
            for other in range(len(slots)):
                slots[other] = kept if slots[other] == lost else slots[other]
