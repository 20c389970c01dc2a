"""The human evaluation, from sampling to scores."""

import csv
import html
import json

import pytest

from neolex.clusters.cluster import Cluster
from neolex.clusters.judgments import Judgment, Task, append_judgment, read_judgments, sample_batches
from neolex.errors import InputError
from neolex.evaluate.turk import TEMPLATE, write_batches
from neolex.metrics.clusters import cluster_split_score

ODD_WORDS = ("=1+1", "<b>hi</b>", "\U0001f602", "brain rot", ";)", "a,", "&amp;")


def summaries(cli, *arguments):
    result = cli("evaluate", "splits", *arguments, "--format", "jsonl")
    assert result.code == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()], result


def test_batches_hold_distinct_clusters_of_three_words_or_more():
    clusters = [Cluster(n, tuple(f"w{n}-{i}" for i in range(n % 5 + 1)), (), 0.5) for n in range(20)]
    batches = sample_batches(clusters, batches=3, size=5, seed=1)
    tasks = [task for batch in batches for task in batch]
    assert list(map(len, batches)) == [5, 5, 2] and len({task.cluster for task in tasks}) == 12
    assert all(sorted(task.words) == sorted(clusters[task.cluster].words) and len(task.words) >= 3 for task in tasks)
    assert batches == sample_batches(clusters, 3, 5, seed=1) != sample_batches(clusters, 3, 5, seed=2)


def test_odd_words_survive_mechanical_turk(tmp_path):
    write_batches([[Task(7, ODD_WORDS, 1)]], tmp_path / "task")
    [row] = csv.DictReader((tmp_path / "task" / "batch1.csv").read_text("ascii").splitlines())
    assert all(f"${{{column}}}" in TEMPLATE.read_text() for column in row)
    assert not set("<>=") & set(row["words"]) and "\U0001f602" in html.unescape(row["words"])

    answer = {f"Input.{name}": cell for name, cell in row.items()}
    answer |= {"Answer.clusters": json.dumps([ODD_WORDS[:2], ODD_WORDS[2:]]), "Answer.num_clusters": 2}
    with open(tmp_path / "results.csv", "w", newline="") as file:
        csv.writer(file).writerows([answer, answer.values()])
    [judgment] = read_judgments([tmp_path / "results.csv"]).judgments
    assert (judgment.cluster, judgment.words, judgment.subclusters) == (7, ODD_WORDS, 2)


def test_the_batches_command_never_replaces_batches(cli, demo_path, tmp_path):
    command = ("evaluate", "batches", demo_path, "-o", tmp_path / "task", "--batches", 2, "--size", 4)
    assert cli(*command).code == 0
    assert sorted(path.name for path in (tmp_path / "task").iterdir()) == ["batch1.csv", "batch2.csv", "task.html"]
    assert "isn't empty" in cli(*command).err


def test_results_leave_out_rejected_and_broken_work_and_name_no_worker(cli, tmp_path):
    (tmp_path / "results.csv").write_text(
        "WorkerId,AssignmentStatus,Input.index,Input.words,Answer.clusters,Answer.num_clusters\n"
        'WORKER1,Approved,1,sofa couch tulip,"sofa couch;\rtulip",2\n'
        "WORKER2,Submitted,1,sofa couch tulip,sofa couch tulip,1\n"
        "WORKER3,Rejected,1,sofa couch tulip,asdf,3\n"
        "WORKER4,Approved,1,sofa couch tulip,sofa,0\n"
        "WORKER5,Approved,1,sofa couch tulip,,\n",
        newline="",
    )
    [row], result = summaries(cli, tmp_path / "results.csv", "--by-cluster")
    assert row["subclusters"] == [2, 1] and row["wordnet_precision"] == pytest.approx(5 / 9)
    assert row["score"] == pytest.approx((cluster_split_score(3, 2) + cluster_split_score(3, 1)) / 2)
    assert result.err.count("Left out 1") == 3 and "WORKER" not in result.out + result.err


def test_the_explorers_judgments_are_scored_by_batch_and_drawn(cli, tmp_path):
    path, first, second = tmp_path / "judgments.jsonl", ("a", "b", "c"), ("d", "e", "f", "\U0001f602")
    append_judgment(path, Judgment(1, first, (first[:1], first[1:]), "ann", 1))
    for judge in ("ann", "bo"):
        append_judgment(path, Judgment(1, first, (first,), judge, 1))
        append_judgment(path, Judgment(2, second, (second[:2], second[2:]), judge, 1))
    append_judgment(path, Judgment(3, ODD_WORDS, (ODD_WORDS,), "bo", 2))
    found, _ = summaries(cli, path, "--figure", tmp_path / "splits.png")
    assert [(row["batch"], row["judgments"], row["kappa"]) for row in found] == [
        ("1", 4, 1),
        ("2", 1, None),
        ("all", 5, 1),
    ]
    assert found[0]["mean_score"] == pytest.approx((cluster_split_score(3, 1) + cluster_split_score(4, 2)) / 2)
    assert (tmp_path / "splits.png").read_bytes().startswith(b"\x89PNG")


def test_groups_must_hold_each_word_once(tmp_path):
    with pytest.raises(InputError, match="exactly one group"):
        append_judgment(tmp_path / "j.jsonl", Judgment(1, ("a", "b", "c"), (("a", "b"), ("b",))))


def test_an_experts_sheet_with_input_files_for_batches(cli, tmp_path):
    (tmp_path / "sheet.csv").write_text('cluster,num_clusters\n"a, b, c",2\n"d, e, f",1\n"g, h, i",\n')
    (tmp_path / "first.csv").write_text("index,words\n5,c b a\n")
    found, _ = summaries(cli, tmp_path / "sheet.csv", "--batch", tmp_path / "first.csv")
    assert [(row["batch"], row["intact"]) for row in found] == [("first", 0), ("sheet", 1), ("all", 0.5)]
