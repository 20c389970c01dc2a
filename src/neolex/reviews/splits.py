"""The cluster-splitting task: which cluster a judge gets next, and where the answers go."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import compress
from pathlib import Path

from neolex.clusters.judgments import (
    BATCH_SIZE,
    BROKEN,
    Judgment,
    Judgments,
    Task,
    append_judgment,
    read_judgments,
    sample_batches,
    withdraw_judgment,
)
from neolex.clusters.store import Clustering
from neolex.errors import InputError, ModelError
from neolex.reviews.logbook import identity, person


class Splits:
    """A task is known by its words, since a rebuild numbers the clusters anew."""

    def __init__(self, path: Path | None, clusters: Clustering, seed: int) -> None:
        """`path` is the file of judgments, or None for the built-in model."""
        self.path = path
        self.own_words = own = set(compress(clusters.words, clusters.in_corpus))  # not just the built-in model's
        used = (clusters[id] for id in clusters.used)
        narrowed = (replace(cluster, words=tuple(word for word in cluster.words if word in own)) for cluster in used)
        self._drawn = sample_batches(narrowed, seed=seed)
        self._read: tuple[object, Judgments, list[list[Task]]] | None = None

    @property
    def batches(self) -> list[list[Task]]:
        """What anyone has judged stays in its batch, even after a rebuild, and the model's clusters fill the rest."""
        return self._saved()[1]

    @property
    def broken_lines(self) -> list[str]:
        """The places in the file that can't be read, as after a crash."""
        places = self._saved()[0].left_out.get(BROKEN, [])
        return [place.rpartition(", ")[2] for place in places]

    def answers(self, judge: str) -> dict[Task, Judgment]:
        """Oldest first."""
        saved, batches = self._saved()
        tasks = {frozenset(task.words): task for batch in batches for task in batch}
        theirs = (judgment for judgment in saved.judgments if identity(judgment.judge) == identity(judge))
        return {tasks[frozenset(judgment.words)]: judgment for judgment in theirs}

    def save(self, cluster: int, groups: Sequence[Sequence[str]], judge: str) -> Task:
        words = {word for group in groups for word in group}
        with self._writing() as path:
            task = next((task for batch in self.batches for task in batch if words == set(task.words)), None)
            if task is None:
                cause = f"these groups don't hold the words of cluster {cluster} in the sample"
                raise InputError(f"{cause}; the model may have been rebuilt, so load the cluster again")
            parts = tuple(map(tuple, groups))
            append_judgment(path, Judgment(task.cluster, task.words, parts, person(judge), task.batch))
        return task

    def undo(self, judge: str, words: Sequence[str] | None = None) -> Task:
        """Take back a judge's answer about these words, by default about the cluster that they judged last."""
        answers = self.answers(judge)
        found = [task for task in answers if words is None or set(words) == set(task.words)]
        if not found:
            raise InputError(f"{person(judge)} has no such answer to undo; it may be undone already")
        with self._writing() as path:
            withdraw_judgment(path, answers[found[-1]])
        return found[-1]

    @contextmanager
    def _writing(self) -> Iterator[Path]:
        if self.path is None:
            raise InputError("the built-in model can't hold judgments; build a model from your posts, and judge that")
        try:
            yield self.path
        except OSError as error:
            raise ModelError(f"{self.path}: the judgment can't be saved ({error.strerror})") from None

    def _saved(self) -> tuple[Judgments, list[list[Task]]]:
        if not (self.path and self.path.exists()):
            return Judgments([], {}), self._drawn
        found = self.path.stat()
        stamp = found.st_ino, found.st_size, found.st_mtime_ns
        if self._read is None or self._read[0] != stamp:
            saved = read_judgments([self.path])
            self._read = stamp, saved, _with_judged(self._drawn, saved.judgments)
        return self._read[1:]


def _with_judged(drawn: list[list[Task]], judgments: Sequence[Judgment]) -> list[list[Task]]:
    judged: dict[frozenset[str], Task] = {}
    for judgment in judgments:
        batch = int(judgment.batch) if str(judgment.batch).isdecimal() else 1
        judged.setdefault(frozenset(judgment.words), Task(int(judgment.cluster or 0), judgment.words, batch))
    batches: dict[int, list[Task]] = {}
    for task in judged.values():
        batches.setdefault(task.batch, []).append(task)
    for task in (task for batch in drawn for task in batch):
        tasks = batches.setdefault(task.batch, [])
        if len(tasks) < BATCH_SIZE and not any(words.issuperset(task.words) for words in judged):
            tasks.append(task)
    return [batches[number] for number in sorted(batches) if batches[number]]
