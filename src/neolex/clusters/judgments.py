"""Hwang et al.'s human evaluation: people split sampled clusters into as few groups of related words as they can."""

from __future__ import annotations

import html
import json
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeGuard

from filelock import FileLock

from neolex.clusters.cluster import Cluster
from neolex.errors import InputError
from neolex.tables import Row, read_table

FEWEST_WORDS = 3  # the paper leaves smaller clusters out: there is little to split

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


def sample_batches(clusters: Iterable[Cluster], batches: int = 3, size: int = 100, seed: int = 0) -> list[list[Task]]:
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
    row = {name: getattr(judgment, name) for name in ("cluster", "words", "groups", "judge", "batch")}
    with FileLock(f"{path}.lock"), open(path, "a", encoding="ascii") as file:
        file.write(json.dumps(row) + "\n")


def read_judgments(paths: Iterable[Path]) -> Judgments:
    """From the explorer's files or Mechanical Turk's. Of one judge's answers about a cluster, the last counts."""
    latest: dict[object, Judgment] = {}
    left_out: dict[str, list[str]] = {}
    for path in paths:
        for row in read_table(path, _WORDS, optional=_ANSWERS + _DETAILS):
            place = f"{path}, line {row.line}"
            try:
                judgment = _judgment(row, Path(path).stem)
            except _Unusable as cause:
                left_out.setdefault(str(cause), []).append(place)
                continue
            answer = (judgment.judge, frozenset(judgment.words)) if judgment.judge else (Path(path).resolve(), row.line)
            if answer in latest:
                left_out.setdefault("replaced by the same judge's later answer", []).append(place)
            latest[answer] = judgment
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
