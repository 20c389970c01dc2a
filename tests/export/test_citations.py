import csv
import json

import pytest

import neolex
from neolex.export.formats import export
from neolex.export.sheets import import_sheet, write_sheet
from neolex.lexicon.regrouping import move

SAID = [
    "see you tmrw at the {}",
    "the {} is shut until tmrw",
    "is that a zibble on the {}",
    "i prolly left it in the {}",
]
PLACES = ["pool", "bank", "shop", "gym", "park", "bridge", "school", "market"]
TEXTS = [said.format(place) for said in SAID for place in PLACES]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    posts = [{"text": text, "id": f"p{n}", "created": f"2021-01-{n % 8 + 1:02}"} for n, text in enumerate(TEXTS)]
    return neolex.build(posts, tmp_path_factory.mktemp("cited") / "model", workers=1)


def read(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return {row["word"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("write", [export, write_sheet])
def test_a_table_has_the_formation_and_citations_with_ids(model, tmp_path, write):
    write(model, tmp_path / "out.csv")
    row = read(tmp_path / "out.csv")["prolly"]
    first, *others = row["citations"].split(" | ")
    assert first == "i prolly left it in the pool  (2021-01-01, id p24)"
    assert len(set(others) - {first}) == 2 and all(", id p" in cited for cited in others)
    assert row["formation"] == model.explain("prolly").definition.formation != ""


def test_a_sheet_without_those_columns_still_imports(model, tmp_path):
    write_sheet(model, sheet := tmp_path / "sheet.csv")
    rows = read(sheet)
    rows["prolly"]["verdict"] = "accept"
    with open(sheet, "w", encoding="utf-8", newline="") as file:
        columns = [name for name in rows["prolly"] if name not in ("formation", "citations")]
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows.values())
    assert [decision.word for decision in import_sheet(model, sheet)] == ["prolly"]


def test_json_lines_cite_each_sense_unless_examples_are_left_out(model, tmp_path):
    move(model.parts, model.reviews, "tmrw", posts=[8, 9], meaning="when @sam_k is back")
    export(model, tmp_path / "out.jsonl")
    text = (tmp_path / "out.jsonl").read_text("utf-8")
    row = next(row for row in map(json.loads, text.splitlines()) if row["word"] == "tmrw")
    [moved] = [sense for sense in row["senses"] if sense["count"] == 2]
    assert {cited["id"] for cited in moved["citations"]} == {"p8", "p9"}
    assert row["citations"][0]["date"] == "2021-01-01" and "sam_k" not in text
    assert all(sense.citations for sense in model.explain("tmrw").row().senses)

    export(model, tmp_path / "bare.jsonl", examples=False)
    assert not any(text in (tmp_path / "bare.jsonl").read_text("utf-8") for text in TEXTS)
