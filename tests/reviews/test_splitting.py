"""The splitting task's sample and its file."""

import json
from dataclasses import replace

import numpy as np
import pytest

from neolex import InputError
from neolex.reviews.splits import Splits


def test_judges_get_only_words_of_the_posts(model):
    words = {word for batch in model.splits.batches for task in batch for word in task.words}
    assert words and all(map(model.posts.count, words))
    assert not model.clusters.in_corpus.all()


def test_progress_outlives_a_rebuild_that_changes_every_cluster(model):
    judged = model.splits.batches[0][:3]
    for task in judged:
        model.splits.save(task.cluster, [task.words], "Ana")
    words, own = np.array(model.clusters.words, object), model.clusters.in_corpus
    words[own] = np.random.default_rng(0).permutation(words[own])
    others = replace(model.clusters, words=words.tolist())
    rebuilt = Splits(model.splits.path, others, model.settings.seed)
    assert list(rebuilt.answers("ana")) == judged == rebuilt.batches[0][:3]
    assert len(rebuilt.batches[0]) > 3
    assert rebuilt.save(judged[0].cluster, [judged[0].words], "ben") == judged[0]


def test_an_undone_answer_is_not_scored(model, cli):
    first, second = model.splits.batches[0][:2]
    for task, judge in (first, "Ana"), (first, "ana"), (second, "ana"):
        model.splits.save(task.cluster, [task.words], judge)
    with pytest.raises(InputError, match="ben has no such answer"):
        model.splits.undo("ben")
    assert model.splits.undo("ANA") == second
    row = json.loads(cli("evaluate", "splits", model.splits.path, "--format", "jsonl").out)
    assert (row["clusters"], row["judgments"]) == (1, 1)


def test_a_file_with_nothing_but_half_a_line_takes_new_answers(model):
    model.splits.path.write_text('{"cluster": 3, "words": ["a", "b')
    task = model.splits.batches[0][0]
    model.splits.save(task.cluster, [task.words], "ana")
    assert (list(model.splits.answers("ana")), model.splits.broken_lines) == ([task], ["line 1"])
