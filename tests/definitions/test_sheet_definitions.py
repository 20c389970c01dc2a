import csv
import shutil

import neolex
from neolex.export.formats import export
from neolex.export.sheets import import_sheet, write_sheet


def test_a_sheet_shows_definitions_and_saves_only_those_that_were_edited(own, tmp_path):
    model = neolex.load(shutil.copytree(own.path, tmp_path / "model"))
    export(model, tmp_path / "lexicon.csv")
    write_sheet(model, sheet := tmp_path / "sheet.csv")
    assert not import_sheet(model, sheet, "Ann") and not import_sheet(model, tmp_path / "lexicon.csv", "Ann")

    with open(sheet, encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    row = next(row for row in rows if row["source"] == "glossary" and row["meaning"])
    meaning = model.explain(row["word"]).meanings[0]
    assert meaning.definition and row["defined_as"].endswith(meaning.definition)
    row.update(definition="What Ann says it means.", labels="Dated, rare")
    with open(sheet, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(row))
        writer.writeheader()
        writer.writerows(rows)

    assert len(import_sheet(model, sheet, "Ann")) == 1
    definition = model.explain(row["word"]).definition
    assert (definition.text, definition.basis) == ("What Ann says it means.", "reviewed")
    assert (definition.labels, definition.pos) == (("dated", "rare"), meaning.pos)


def test_an_accepted_definition_from_the_glossary_stays_marked_as_model_written(own, tmp_path):
    model = neolex.load(shutil.copytree(own.path, tmp_path / "model"))
    entry = next(entry for entry in model.words() if entry.meaning and entry.definition.basis == "glossary")
    model.reviews.accept(entry, "Ann")
    accepted = model.explain(entry.word)
    assert accepted.meaning.source == "reviewed"
    assert accepted.definition.text == entry.definition.text and "model-written" in accepted.definition.origin
