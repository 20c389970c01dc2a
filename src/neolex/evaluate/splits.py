"""Scoring people's splits of clusters: Cluster Split Scores, agreement, and how they relate to precision."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from scipy.stats import rankdata

from neolex.clusters.judgments import Judgment, listed_words
from neolex.errors import InputError
from neolex.evaluate.clusters import as_keys, resources
from neolex.metrics.clusters import cluster_split_score, fleiss_kappa, overlap
from neolex.tables import read_table

ALL = "all"


def in_batches(judgments: Iterable[Judgment], batch_files: Iterable[Path]) -> list[Judgment]:
    """Judgments named after the input files that hold their clusters, for results that don't say."""
    names = {
        frozenset(listed_words(row["words"])): path.stem for path in batch_files for row in read_table(path, "words")
    }
    return [replace(judgment, batch=names.get(frozenset(judgment.words), judgment.batch)) for judgment in judgments]


def cluster_rows(judgments: Sequence[Judgment], conceptnet: Path | None = None) -> list[dict[str, Any]]:
    """A row for each judged cluster. It names no judge, so it can be shared."""
    if not judgments:
        raise InputError("there are no judgments to score")
    by_cluster: dict[tuple[object, frozenset[str]], list[Judgment]] = {}
    for judgment in judgments:
        by_cluster.setdefault((judgment.batch, frozenset(judgment.words)), []).append(judgment)
    rows: list[dict[str, Any]] = [
        {
            "batch": str(found[0].batch),
            "cluster": found[0].cluster,
            "size": len(found[0].words),
            "subclusters": [judgment.subclusters for judgment in found],
            "score": fmean(cluster_split_score(len(judgment.words), judgment.subclusters) for judgment in found),
            "words": list(found[0].words),
        }
        for found in by_cluster.values()
    ]
    groups = as_keys(row["words"] for row in rows)
    for name, related in resources({word for words in groups for word in words}, conceptnet).items():
        for row, precision in zip(rows, overlap(groups, related).precision.tolist(), strict=True):
            row[f"{name.lower()}_precision"] = precision
    return rows


def batch_rows(clusters: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """A summary of each batch of `cluster_rows`, and of all of them if there are several."""
    batches: dict[str, list[dict[str, Any]]] = {}
    for cluster in clusters:
        batches.setdefault(cluster["batch"], []).append(cluster)
    named = sorted(batches.items(), key=lambda batch: (len(batch[0]), batch[0]))
    return [_summary(name, rows) for name, rows in [*named, *([(ALL, clusters)] if len(named) > 1 else [])]]


def _summary(name: str, clusters: Sequence[dict[str, Any]]) -> dict[str, Any]:
    answers = [cluster["subclusters"] for cluster in clusters]
    scores, sizes = ([cluster[column] for cluster in clusters] for column in ("score", "size"))
    row = {
        "batch": name,
        "clusters": len(clusters),
        "judgments": sum(map(len, answers)),
        "mean_score": float(np.average(scores, weights=list(map(len, answers)))),
        "intact": fmean(number == 1 for numbers in answers for number in numbers),
        "kappa": fleiss_kappa(answers),
    }
    for column in (column for column in clusters[0] if column.endswith("_precision")):
        precisions, resource = [cluster[column] for cluster in clusters], column.removesuffix("_precision")
        row[column] = fmean(precisions)
        row[f"{resource}_correlation"] = rank_correlation(precisions, scores)
        row[f"{resource}_correlation_at_equal_size"] = rank_correlation(precisions, scores, sizes)
    return row


def rank_correlation(x: Sequence[float], y: Sequence[float], held_equal: Sequence[float] | None = None) -> float | None:
    """Spearman's correlation; with `held_equal`, that of the ranks' departures from their mean at each of its values.

    Size alone raises a Cluster Split Score and lowers precision, so it must be held equal to see if they agree.
    """
    strata = np.unique(np.zeros(len(x)) if held_equal is None else held_equal, return_inverse=True)[1]
    a, b = (r - (np.bincount(strata, r) / np.bincount(strata))[strata] for r in rankdata(np.round([x, y], 12), axis=1))
    spread = np.linalg.norm(a) * np.linalg.norm(b)
    return float(a @ b / spread) if spread else None
