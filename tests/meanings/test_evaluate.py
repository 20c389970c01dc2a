import json

import pytest

from neolex.evaluate.meanings import evaluate_meanings
from neolex.metrics.matching import agreed, is_right


def test_relaxed_matching():
    assert is_right("drumpf", "Trumps", ["trump"])
    assert is_right("spidey", "Spider-Man", ["spider man"])
    assert is_right("arent", "aren't", ["aren't"])
    assert not is_right("bots", "bots", ["bot"])
    assert not is_right("bots", None, ["robots"])


def test_two_of_three_annotators_must_agree():
    assert agreed([["Trump", "trumps"], ["trump", "donald"], ["the president"]]) == ["Trump"]
    assert agreed([["a", "a"], ["b"], ["c"]]) == []


@pytest.fixture
def gold(tmp_path):
    rows = [
        {
            "word": "prolly",
            "kind": "respelling",
            "text": "it is prolly fine",
            "annotations": [["probably"]] * 2 + [["x"]],
        },
        {"word": "playerbase", "kind": "compound", "text": "a big playerbase", "annotations": [["fans"], ["fans"], []]},
        {"word": "yeet", "kind": "novel", "text": "yeet it", "annotations": [["throw"], ["toss"], ["hurl"]]},
    ]
    path = tmp_path / "gold.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_scores_by_kind(demo, gold):
    scores = evaluate_meanings(demo, gold)
    rows = {row["kind"]: row for row in scores.rows()}
    assert (scores.accuracy, scores.without_agreement) == (0.5, 1)
    assert (rows["respelling"]["accuracy"], rows["respelling"]["bleu"], rows["compound"]["accuracy"]) == (1, 100, 0)
    assert [(error["word"], error["answer"]) for error in scores.errors] == [("playerbase", "player base")]


def test_the_command_lists_errors_and_names_a_bad_line(cli, demo_path, gold):
    run = cli("evaluate", "meanings", gold, "-m", demo_path, "--errors", "--format", "jsonl")
    assert [json.loads(line)["word"] for line in run.out.splitlines()] == ["playerbase"]
    gold.write_text('{"word": "u", "normalizations": ["you"], "start": "soon"}\n')
    run = cli("evaluate", "meanings", gold, "-m", demo_path)
    assert run.code == 1 and "gold.jsonl, line 1" in run.err
