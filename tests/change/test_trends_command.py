import csv
import io
import json
from functools import partial
from types import SimpleNamespace

import pytest

from neolex.change.rows import trend_rows


@pytest.fixture
def trends(cli, change, monkeypatch):
    """The command, on the posts with planted changes."""
    monkeypatch.setattr("neolex.load", lambda path: SimpleNamespace(change=change, trends=partial(trend_rows, change)))
    return lambda *options: cli("trends", "model", *options)


def test_the_table_has_rising_and_fading_words_with_sparklines(trends, change):
    emerging, fading = trends().out.split("Fading")
    [line] = [line for line in emerging.splitlines() if line.split()[:1] == ["glorpy"]]
    assert change.trend("glorpy").sparkline in line and "2020-04" in line
    assert "oldhat" in fading and "steadyword" not in emerging + fading


def test_rows_as_data(trends):
    rows = [json.loads(line) for line in trends("--since", "2020-04", "--format", "jsonl").out.splitlines()]
    by_word = {row["word"]: row for row in rows}
    assert by_word["touch grass"]["takeoff"] == "2020-04-01" and by_word["quenby"]["name"]
    assert "very glorpy" not in by_word
    sheet = csv.DictReader(io.StringIO(trends("--senses", "--format", "csv", "--limit", "1").out.lstrip("\ufeff")))
    assert [row["word"] for row in sheet] == ["lawn"]


def test_tables_of_senses_and_of_a_community(trends):
    assert "lawn" in trends("--senses").out.split("one community")[0]
    assert "zugzwang" in trends("--community", "r/chess").out


def test_nothing_found_is_said(trends):
    result = trends("--since", "2030")
    assert (result.code, result.out) == (0, "") and "No word rose" in result.err


def test_a_built_model_answers(cli, demo, demo_path):
    result = cli("trends", demo_path, "--format", "jsonl")
    assert result.code == 0
    assert [json.loads(line) for line in result.out.splitlines()] == demo.trends()
    unknown = cli("trends", demo_path, "--community", "nowhere")
    assert unknown.code != 0 and "there is no community" in unknown.err
