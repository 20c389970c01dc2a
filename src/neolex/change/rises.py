"""Finding when a term took off or fell away.

A rise is the stretch of periods that differs most from everything before it, by a Poisson likelihood ratio. The ratio
is divided by the term's own burstiness, and a period that towers over both its neighbours is cut down first.
A fall is a rise in reversed time. Each row of counts has its own row of volumes, which `change.mix` explains.

`scan` is plain Python, which is quick enough for one term. `change.significance` compiles it for a build.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from neolex.change.findings import EMERGING, ESTABLISHED, FADING
from neolex.change.records import NONE
from neolex.corpus.periods import FEWEST_PERIODS, Calendar

FEWEST_POSTS = 8
"""Damped posts. A term with fewer has too little data for a status."""

_LEAST_GROWTH = 3.0  # a smaller change is drift in who posts and about what, however certain
_LEAST_EVIDENCE = 6.0  # log likelihood ratio; below it nothing is a rise, however few the false ones
_LEAD_IN_EVIDENCE = 5.0  # for an earlier, slower start of a rise that is already certain
_LEAD_IN_RATE = 0.12  # and the share of the rise's rate that it must reach,
_SHORT_LEAD_IN = 12  # unless it holds the very first uses and lasts at most so many periods
_SHORTEST = 2  # periods, both in a rise and before it
_THIN = 0.5  # of a period's volume; a thinner neighbour is no contrast to it
_ABOVE_EARLIER = 1.5  # times any earlier stretch as long, or it is only the season come round again

_FADED = 0.5  # of the rate during the rise
_STILL_GROWING = 1.5  # times the rate since its takeoff
_YOUNG_DAYS = 3 * 365  # or a quarter of the span, if that is longer; twice as long for a term that is still growing
_CLEARLY = 2.0  # standard errors

CHANGE = np.dtype([("rise", "f8"), ("start", "i2"), ("end", "i2"), ("growth", "f4"), ("fall", "f8")])
"""The evidence for a rise and for a fall, or 0. `start` and `end` are the periods of the rise, the end left out."""


Scan = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def can_be_tested(counts: np.ndarray) -> np.ndarray:
    return (counts.sum(axis=1) >= FEWEST_POSTS) & (counts.shape[1] >= FEWEST_PERIODS)


def find_changes(counts: np.ndarray, volumes: np.ndarray, compiled: Scan | None = None) -> np.ndarray:
    """A CHANGE record for each row of (terms, periods) counts, with every rise and fall that might be significant."""
    order = np.tile(np.arange(counts.shape[1]), (len(counts), 1))
    rise, fall = (
        (compiled or scan)(np.ascontiguousarray(counts[:, ::way], np.float32), volumes[:, ::way].copy(), order)
        for way in (1, -1)
    )
    return np.rec.fromarrays([*rise.T, fall[:, 0]], CHANGE)


def record(
    terms: np.ndarray,
    counts: np.ndarray,
    volumes: np.ndarray,
    calendar: Calendar,
    changes: np.ndarray,
    rise_bar: float,
    fall_bar: float,
) -> None:
    """Enters the changes with this much evidence into their TERM records."""
    changes, rose = changes.copy(), changes["rise"] >= rise_bar
    changes["rise"] *= rose
    changes["fall"] *= changes["fall"] >= fall_bar
    terms["status"] = statuses(counts, volumes, calendar, changes)
    terms["takeoff"] = np.where(rose, changes["start"], NONE)
    terms["growth"], terms["rise"], terms["fall"] = changes["growth"] * rose, changes["rise"], changes["fall"]


def statuses(counts: np.ndarray, volumes: np.ndarray, calendar: Calendar, changes: np.ndarray) -> np.ndarray:
    """Emerging: took off, and not long ago. Fading: fell, or is down to half the rate of its rise."""
    status = np.where(changes["fall"] > 0, FADING, ESTABLISHED)
    rose = np.flatnonzero(changes["rise"])
    start, recent, rows = changes["start"][rose], calendar.recent, np.arange(len(rose))
    posts = np.pad(np.cumsum(counts[rose], axis=1), ((0, 0), (1, 0)))
    words = np.pad(np.cumsum(volumes[rose], axis=1), ((0, 0), (1, 0)))
    now = posts[:, -1] - posts[:, recent]

    def expected_now(end: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
        """Recent posts at the rate from the takeoff up to `end`, and whether those seen clearly differ."""
        end = np.maximum(end, start + 1)
        scale = (words[:, -1] - words[:, recent]) / (words[rows, end] - words[rows, start])
        expected = (posts[rows, end] - posts[rows, start]) * scale
        return expected, (start < recent) & (abs(now - expected) > _CLEARLY * np.sqrt(expected * (1 + scale)))

    expected, differs = expected_now(np.minimum(changes["end"][rose], recent))
    faded = differs & (now < _FADED * expected)
    expected, differs = expected_now(recent)
    age, young = calendar.starts[-1] - calendar.starts[start], max(_YOUNG_DAYS, calendar.span / 4)
    emerging = age <= young * np.where(differs & (now > _STILL_GROWING * expected), 2, 1)
    status[rose] = np.select([faded, emerging], [FADING, EMERGING], status[rose])
    return status


def rise_evidence(before: float, total: float, share: float, least: float) -> float:
    """The log likelihood ratio of a rise, when `before` of the `total` posts fell in the first `share` of the words.

    It is 0 if the rise is small, or if the ratio plainly can't pass `least`.
    """
    during = total - before
    if during * share <= _LEAST_GROWTH * before * (1 - share):
        return 0.0
    if (total * share - before) ** 2 <= least * total * share * (1 - share):
        return 0.0  # this is Pearson's chi-square, which is never less than the ratio and takes no logarithm
    evidence = during * np.log(during / (total * (1 - share)))
    return evidence + before * np.log(before / (total * share)) if before > 0 else evidence


def neighbour(counts: np.ndarray, volumes: np.ndarray, at: int, step: int) -> tuple[float, float]:
    """The posts and volume next to a period: of as many periods as it takes, since a thin one would excuse any spike.

    Beyond either end, the periods are taken from the other side.
    """
    posts = volume = 0.0
    last = len(counts) - 1
    for distance in range(1, len(counts)):
        place = abs(at + step * distance)
        place = min(place, 2 * last - place)
        if place != at:
            posts, volume = posts + counts[place], volume + volumes[place]
        if volume >= _THIN * volumes[at]:
            break
    return posts, max(volume, _THIN * volumes[at])


def scan(counts: np.ndarray, all_volumes: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Each row's best rise as (evidence, start, end, growth), with its periods taken in the order given."""
    periods = counts.shape[1]
    found = np.zeros((len(counts), 4))
    posts, words = np.zeros(periods + 1), np.zeros(periods + 1)
    own, volumes = np.zeros(periods, counts.dtype), np.zeros(periods, all_volumes.dtype)
    for row in range(len(counts)):
        for at in range(periods):
            own[at], volumes[at] = counts[row, order[row, at]], all_volumes[row, order[row, at]]
        jumps = largest = second = pairs = 0.0
        for at in range(periods):
            count, volume = own[at], volumes[at]
            last, last_volume = neighbour(own, volumes, at, -1)
            following, next_volume = neighbour(own, volumes, at, 1)
            beside = max((last + 1) / last_volume, (following + 1) / next_volume)
            posts[at + 1], words[at + 1] = posts[at] + min(count, 2 * beside * volume), words[at] + volume
            if at and count + last > 0 and volume >= _THIN * last_volume:
                jump = (count * last_volume - last * volume) ** 2 / ((count + last) * volume * last_volume)
                second, largest = max(second, min(largest, jump)), max(largest, jump)
                jumps, pairs = jumps + jump, pairs + 1
        # The mean chi-square between neighbours, less the two largest, which may be the two ends of the rise itself.
        burstiness = max(1.0, (jumps - largest - second) / max(pairs - 2, 1.0))

        best, start, end = _LEAST_EVIDENCE * burstiness, 0, 0
        for first in range(_SHORTEST, periods - _SHORTEST + 1):
            if (posts[first + 1] - posts[first]) * words[first] <= posts[first] * (words[first + 1] - words[first]):
                continue
            length, stop = _SHORTEST, 0
            while stop < periods:
                stop, length = min(first + length, periods), length + (length + 1) // 2
                evidence = rise_evidence(posts[first], float(posts[stop]), words[first] / words[stop], float(best))
                if evidence > best:
                    best, start, end = evidence, first, stop
        if not start:
            continue

        rate, length = (posts[end] - posts[start]) / (words[end] - words[start]), end - start
        for first in range(start - length + 1):
            # One post is forgiven, so that a stray use in a thin period is no season.
            earlier = (posts[first + length] - posts[first] - 1) / (words[first + length] - words[first])
            if _ABOVE_EARLIER * earlier > rate:
                best = 0.0

        # The best stretch of a gradual rise starts partway up, so step back over any significant lead-in.
        stop = end
        while start < stop:
            stop, lead = start, _LEAD_IN_EVIDENCE * burstiness
            for first in range(_SHORTEST, stop):
                least = _LEAD_IN_RATE * rate * (words[stop] - words[first])
                if posts[stop] - posts[first] >= least or (posts[first] == 0 and stop - first <= _SHORT_LEAD_IN):
                    evidence = rise_evidence(posts[first], float(posts[stop]), words[first] / words[stop], lead)
                    if evidence > lead:
                        lead, start = evidence, first
        found[row, 0], found[row, 1], found[row, 2] = best / burstiness, start, end
        found[row, 3] = rate * words[start] / (posts[start] + 0.5)
    return found
