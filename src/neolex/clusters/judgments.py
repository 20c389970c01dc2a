"""Hwang et al.'s human evaluation: people split sampled clusters into as few groups of related words as they can."""

from __future__ import annotations

import html
import json
import os
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeGuard

from filelock import FileLock

from neolex.clusters.cluster import Cluster
from neolex.errors import InputError
from neolex.tables import Row, read_table

FEWEST_WORDS = 3  # the paper leaves smaller clusters out: there is little to split
BATCH_SIZE = 100
BROKEN = "the line is cut short or damaged"
_WITHDRAWN = "withdrawn"

# Each column's name in the explorer's file, in a Mechanical Turk results file, and in the paper's expert file.
_WORDS = "words|Input.words|cluster"
_ANSWERS = ("groups|Answer.clusters|new_cluster", "subclusters|Answer.num_clusters|num_clusters")
_DETAILS = ("id|Input.index|cluster", "judge|WorkerId", "batch|Input.batch|corpus", "status|AssignmentStatus")


@dataclass(frozen=True)
class Task:
    cluster: int
    words: tuple[str, ...]
    batch: int


@dataclass(frozen=True)
class Judgment:
    cluster: int | str
    words: tuple[str, ...]
    groups: tuple[tuple[str, ...], ...]  # empty where only their number is known
    judge: str = ""
    batch: int | str = ""
    stated: int | None = None  # the number of groups, as the judge gave it

    @property
    def subclusters(self) -> int:
        return len(self.groups) or self.stated or 0


@dataclass(frozen=True)
class Judgments:
    judgments: list[Judgment]
    left_out: dict[str, list[str]]  # for each cause, the places in the files


def sample_batches(
    clusters: Iterable[Cluster], batches: int = 3, size: int = BATCH_SIZE, seed: int = 0
) -> list[list[Task]]:
    """Clusters drawn without replacement, as far as they last. Words are shuffled, so order gives no hint."""
    chance = random.Random(seed)
    able = [cluster for cluster in clusters if len(cluster.words) >= FEWEST_WORDS]
    tasks = [
        Task(cluster.id, tuple(chance.sample(cluster.words, len(cluster.words))), 1 + at // size)
        for at, cluster in enumerate(chance.sample(able, min(len(able), batches * size)))
    ]
    return [tasks[start : start + size] for start in range(0, len(tasks), size)]


def append_judgment(path: Path, judgment: Judgment) -> None:
    if not _is_partition(judgment.groups, judgment.words):
        raise InputError("put each of the cluster's words in exactly one group")
    _append(path, {name: getattr(judgment, name) for name in ("cluster", "words", "groups", "judge", "batch")})


def withdraw_judgment(path: Path, judgment: Judgment) -> None:
    """Take back a judge's answers about these words."""
    _append(path, {"words": judgment.words, "judge": judgment.judge, "status": _WITHDRAWN})


def _append(path: Path, row: dict[str, object]) -> None:
    with FileLock(f"{path}.lock"), open(path, "a+b") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        if file.read(1) not in (b"", b"\n"):  # a half-written line would take this one with it
            file.write(b"\n")
        file.write(json.dumps(row).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())


def read_judgments(paths: Iterable[Path]) -> Judgments:
    """From the explorer's files or Mechanical Turk's. Of one judge's answers about a cluster, the last counts.

    Names that differ only in letter case are one judge's, and are given as first written.
    """
    latest: dict[object, Judgment] = {}
    left_out: dict[str, list[str]] = {}
    judges: dict[str, str] = {}
    for path in paths:
        broken: list[int] = []
        for row in read_table(path, _WORDS, optional=_ANSWERS + _DETAILS, broken=broken):
            place, judge = f"{path}, line {row.line}", judges.setdefault(row["judge"].casefold(), row["judge"])
            answer = (judge, frozenset(listed_words(row["words"]))) if judge else (Path(path).resolve(), row.line)
            if row["status"] == _WITHDRAWN:
                latest.pop(answer, None)
                continue
            try:
                judgment = replace(_judgment(row, Path(path).stem), judge=judge)
            except _Unusable as cause:
                left_out.setdefault(str(cause), []).append(place)
                continue
            if answer in latest:
                left_out.setdefault("replaced by the same judge's later answer", []).append(place)
            latest[answer] = judgment
        for line in broken:
            left_out.setdefault(BROKEN, []).append(f"{path}, line {line}")
    return Judgments(list(latest.values()), left_out)


def listed_words(cell: str) -> tuple[str, ...]:
    """The words in a table's cell: a JSON list, or HTML text parted by spaces or by commas and spaces."""
    if _is_words(listed := _json(cell)):
        return tuple(listed)
    words = cell.split()
    if all(word.endswith(",") for word in words[:-1]):
        words = [word[:-1] for word in words[:-1]] + words[-1:]
    return tuple(html.unescape(word).replace("\N{NO-BREAK SPACE}", " ") for word in words)


class _Unusable(Exception):
    """Crowd work always holds some bad rows, so one is reported and doesn't stop the rest."""


def _judgment(row: Row, default_batch: str) -> Judgment:
    words, listed, stated = listed_words(row["words"]), _json(row["groups"]), row["subclusters"]
    groups: tuple[tuple[str, ...], ...] = ()
    if row["status"].lower() == "rejected":
        raise _Unusable("rejected")
    if isinstance(listed, list):
        if not all(map(_is_words, listed)) or not _is_partition(listed, words):
            raise _Unusable("the groups don't hold each word once")
        groups = tuple(map(tuple, listed))
    elif not stated and not row["groups"]:
        raise _Unusable("not answered")
    elif not (stated.isdecimal() and 1 <= float(stated) <= len(words)):
        raise _Unusable("the number of groups isn't a whole number from 1 to the number of words")
    cluster = int(row["id"]) if row["id"].isdecimal() else ""
    return Judgment(
        cluster, words, groups, row["judge"], row["batch"] or default_batch, None if groups else int(stated)
    )


def _json(cell: str) -> object:
    try:
        return json.loads(cell)
    except ValueError:
        return None


def _is_words(value: object) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(word, str) for word in value)


def _is_partition(groups: Sequence[Sequence[str]], words: Sequence[str]) -> bool:
    return bool(words) and all(groups) and Counter(word for group in groups for word in group) == Counter(words)
