"""The cluster-splitting task: which cluster a judge gets next, and where the answers go."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from neolex.clusters.judgments import Judgment, Task, append_judgment, read_judgments, sample_batches
from neolex.clusters.store import Clustering
from neolex.errors import InputError, ModelError
from neolex.reviews.logbook import person


class Splits:
    def __init__(self, path: Path | None, clusters: Clustering, seed: int) -> None:
        """`path` is the file of judgments, or None for the built-in model."""
        self.path = path
        self.batches = sample_batches((clusters[id] for id in clusters.used), seed=seed)

    def answers(self, judge: str) -> dict[int, Judgment]:
        """By cluster. They are matched by their words, since a rebuild numbers the clusters anew."""
        saved = read_judgments([self.path]).judgments if self.path and self.path.exists() else []
        name = person(judge)
        theirs = {frozenset(judgment.words): judgment for judgment in saved if judgment.judge == name}
        tasks = (task for batch in self.batches for task in batch)
        return {task.cluster: found for task in tasks if (found := theirs.get(frozenset(task.words)))}

    def save(self, cluster: int, groups: Sequence[Sequence[str]], judge: str) -> Task:
        if self.path is None:
            raise InputError("the built-in model can't hold judgments; build a model from your posts, and judge that")
        task = next((task for batch in self.batches for task in batch if task.cluster == cluster), None)
        if task is None:
            raise InputError(
                f"cluster {cluster} isn't in the sample; the model may have been rebuilt, so load it again"
            )
        judgment = Judgment(cluster, task.words, tuple(map(tuple, groups)), person(judge), task.batch)
        try:
            append_judgment(self.path, judgment)
        except OSError as error:
            raise ModelError(f"{self.path}: the judgment can't be saved ({error.strerror})") from None
        return task
