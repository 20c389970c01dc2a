"""Telling which of an update's posts a model has read already. The order of the rows makes no difference."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa

from neolex.corpus.chunks import utf8
from neolex.corpus.posts import NONE
from neolex.parallel.compiling import njit

KNOWN = "already in the model"

_BEYOND_CHANCE = 60
"""Bytes. Anyone may write "lol" again, but so much text, written once before, is the same post."""

_OVERLAPPING = 0.2
"""A day's inputs overlap if this share of its one-off posts match. Fewer short ones may match by chance."""

_PLATFORMS_ID = 6  # characters
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Marks:
    """What each post can be recognized by."""

    texts: np.ndarray  # a digest of the scrubbed text and the day
    originals: np.ndarray  # the same before scrubbing, or 0
    ids: np.ndarray  # a digest of the id and the day, or 0
    id_lengths: np.ndarray
    days: np.ndarray
    seconds: np.ndarray
    lengths: np.ndarray
    authors: np.ndarray

    @classmethod
    def of(cls, batch: pa.RecordBatch) -> Marks:
        days = batch["day"].to_numpy()
        ids = text_digests(batch["id"].fill_null(""), days) * batch["id"].is_valid().to_numpy(zero_copy_only=False)
        return cls(
            text_digests(batch["text"], days),
            batch["digest"].to_numpy().copy(),
            ids,
            np.diff(utf8(batch["id"].fill_null(""))[1]),
            days.copy(),
            batch["second"].to_numpy().copy(),
            np.diff(utf8(batch["text"])[1]),
            batch["author"].to_numpy().copy(),
        )

    @classmethod
    def joined(cls, parts: Sequence[Marks]) -> Marks:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    @property
    def timed(self) -> np.ndarray:
        return self.seconds != NONE

    @property
    def numbered(self) -> np.ndarray:
        return self.ids != 0

    def at_second(self, digests: np.ndarray) -> np.ndarray:
        return digests * _MIX + self.seconds.astype(np.uint64)


def text_digests(texts: pa.Array, days: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each text and day. Format 1 models stored it, so it can't change."""
    found = days.astype(np.uint64)
    _digest(*utf8(texts), found)
    return found


def earlier_copies(old: Marks, new: Marks) -> tuple[np.ndarray, np.ndarray]:
    """For each new post, the old one that it is, or NONE; and whether no other old post could be it.

    An old post accounts for one new post at most, so a third "lol" is added to a model that has two.
    """
    copies, free = np.full(len(new.days), NONE), np.ones(len(old.days), bool)
    certain = np.zeros(len(copies), bool)

    def match(olds: np.ndarray, old_keys: np.ndarray, news: np.ndarray, new_keys: np.ndarray) -> None:
        olds, news = np.flatnonzero(olds & free), np.flatnonzero(news & (copies == NONE))
        at_old, at_new, alone = _pairs(old_keys[olds], new_keys[news])
        copies[news[at_new]], certain[news[at_new]], free[olds[at_old]] = olds[at_old], alone, False

    # A platform's id and an exact time are the same post even after an edit. A short id may be just a row's number.
    old_sure, new_sure = ((posts.seconds > 0) & (posts.id_lengths >= _PLATFORMS_ID) for posts in (old, new))
    match(old_sure, old.at_second(old.ids), new_sure, new.at_second(new.ids))
    match(old.numbered, old.texts * _MIX + old.ids, new.numbered, new.texts * _MIX + new.ids)
    match(old.timed, old.at_second(old.texts), new.timed, new.at_second(new.texts))
    sure = copies != NONE

    # What is left has only its text and day to go by. Two posts whose times or ids differ are never the same.
    migrated, every = old.originals != 0, np.ones(len(copies), bool)
    match(migrated, old.originals, every, new.originals)
    for has_time, has_id in ((False, False), (True, False), (False, True), (True, True)):
        olds = ~migrated & (old.timed == has_time) & (old.numbered == has_id)
        match(olds, old.texts, ~(new.timed & has_time) & ~(new.numbered & has_id), new.texts)
    copies[~sure & _by_chance(old, new, copies)] = NONE
    return copies, certain & (copies != NONE) & (sure | (new.lengths >= _BEYOND_CHANCE))


def _pairs(old: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The places of the nth old and the nth new item with each key, and whether there is only one of each."""
    old_order, new_order = np.argsort(old, kind="stable"), np.argsort(new, kind="stable")
    old, new = old[old_order], new[new_order]
    first, stop = old.searchsorted(new), old.searchsorted(new, "right")
    at = first + np.arange(len(new)) - new.searchsorted(new)
    found = at < stop
    alone = (stop - first == 1) & _are_alone(new)
    return old_order[at[found]], new_order[found], alone[found]


def _by_chance(old: Marks, new: Marks, copies: np.ndarray) -> np.ndarray:
    """The new posts whose match proves nothing, because the inputs don't overlap on their day."""
    matched = copies != NONE
    old_alone, new_alone = _are_alone(np.where(old.originals != 0, old.originals, old.texts)), _are_alone(new.texts)
    telling = matched & new_alone & old_alone[copies]
    days, day = np.unique(np.append(new.days, old.days), return_inverse=True)
    new_day, old_day = day[: len(copies)], day[len(copies) :]

    def total(chosen_days: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(chosen_days, weights, len(days))

    one_offs = np.minimum(total(new_day[new_alone]), total(old_day[old_alone]))
    overlapping = total(new_day[telling]) >= _OVERLAPPING * one_offs
    overlapping &= total(new_day[telling]) > 0
    enough = new.lengths[telling & overlapping[new_day]].sum() >= _BEYOND_CHANCE
    is_copy = (overlapping[new_day] & enough) | (telling & (new.lengths >= _BEYOND_CHANCE))
    whole_input = matched.all() or len(old.days) == matched.sum() > 1
    return ~(is_copy | whole_input)


def _are_alone(keys: np.ndarray) -> np.ndarray:
    _, key, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[key] == 1


@njit(cache=True, nogil=True)
def _digest(data: np.ndarray, offsets: np.ndarray, keys: np.ndarray) -> None:
    for post in range(len(keys)):
        key = keys[post] * np.uint64(0xD6E8FEB86659FD93) + np.uint64(1)
        for at in range(np.uint64(offsets[post]), np.uint64(offsets[post + 1])):
            key = ((key << np.uint64(23) | key >> np.uint64(41)) ^ np.uint64(data[at])) * np.uint64(0x9E3779B97F4A7C15)
        keys[post] = key
