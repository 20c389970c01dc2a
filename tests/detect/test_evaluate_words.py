import json

import pytest

from neolex.evaluate.words import evaluate_words
from neolex.metrics.detection import Detection

# Two are labelled wrongly on purpose, so there is one error of each kind.
GOLD = {"greeeeeat": "variant", "scribblin": "coinage", "table": "coinage", "niiiiice": "typo", "chair": "standard"}


def test_scores():
    score = Detection.of([True, True, True, False, False], [True, False, False, True, False])
    assert (score.precision, score.recall, score.f1) == (1 / 2, 1 / 3, 0.4)
    assert Detection.of([False], [False]).f1 == 0


def test_any_listed_category_counts_as_found(demo):
    scores = evaluate_words(demo, GOLD)
    assert scores.listed == Detection(found=2, wrongly_found=1, missed=1)
    assert scores.by_category["coinage"].recall == 0
    assert [(e["error"], e["word"]) for e in scores.errors] == [("missed", "table"), ("wrongly listed", "niiiiice")]


def test_the_command(cli, demo_path, tmp_path):
    gold = tmp_path / "gold.csv"
    gold.write_text("Word,Label\n" + "".join(f"{word.title()},{label.upper()}\n" for word, label in GOLD.items()))
    command = ("evaluate", "words", gold, "-m", demo_path, "--no-glossary")
    assert json.loads(cli(*command, "--format", "jsonl").out.split("\n")[0])["f1"] == 0.6667
    table = cli(*command, "--errors").out
    assert "0.667" in table and "niiiiice" in table
    assert cli(*command, "--errors", "--format", "csv").out.startswith("error,word,gold,predicted")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("yeet\tslang\n", "line 2: the label 'slang'"), ("yeet\tname\nYeet\ttypo\n", "line 3"), ("", "no labelled")],
)
def test_bad_gold_gets_one_line(cli, demo_path, tmp_path, rows, cause):
    (tmp_path / "gold.tsv").write_text("word\tlabel\n" + rows)
    result = cli("evaluate", "words", tmp_path / "gold.tsv", "-m", demo_path)
    assert result.code == 1 and cause in result.err and result.err.count("\n") == 1
