import csv
import json

import openpyxl
import pytest

import neolex
from neolex import InputError
from neolex.export.formats import export
from neolex.export.sheet_import import Sheet
from neolex.export.sheets import import_sheet, write_sheet
from neolex.reviews.reviews import Reviews

AWKWARD = {
    "1e5": "1/2",
    "=1+1": "=2",
    "true": "TRUE story",
    "-ish": "+about",
    "007": "true",
    "esc": "a _x0041_ b",
    "né🔥": "fire 🔥",
}


def edit(path, changes):
    """Change cells, given as {word: {column: value}}, the way a spreadsheet program would."""
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        header, *rows = book.active.rows
        for row in rows:
            for name, value in changes.get(row[0].value, {}).items():
                row[[cell.value for cell in header].index(name)].value = value
        return book.save(path)
    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = [row | changes.get(row["word"], {}) for row in csv.DictReader(file)]
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        return writer.writerows(reversed(rows))


def keep_columns(path, names):
    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, names, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture(params=[".csv", ".xlsx"])
def sheet(request, tmp_path):
    return tmp_path / f"sheet{request.param}"


@pytest.fixture
def sure(model):
    return [entry for entry in model.words() if entry.meaning and entry.word.isalpha()]


def test_each_kind_of_edit_is_saved_once(model, sheet, sure, cli):
    accepted, rejected, renamed, defined, emptied = sure[:5]
    assert cli("reviews", "export", model.path, "-o", sheet).code == 0
    assert import_sheet(model, sheet) == []
    changes = {
        accepted.word: {"verdict": "Accept ", "note": "checked"},
        rejected.word: {"verdict": "reject"},
        renamed.word: {"category": "name"},
        defined.word: {"meaning": "something else", "kind": "nickname"},
        emptied.word: {"meaning": ""},
    }
    edit(sheet, changes)
    assert "Changed 5 words" in cli("reviews", "import", model.path, sheet, "--reviewer", "ana").err
    found = model.reviews.current()
    assert found[accepted.word].verdict[:2] == (accepted.category, accepted.meaning.text)
    assert (found[accepted.word].note, found[accepted.word].reviewer) == ("checked", "ana")
    assert (found[rejected.word].category, found[renamed.word].category) == ("junk", "name")
    assert found[defined.word].verdict[1:3] == ("something else", "nickname")
    assert found[emptied.word].wrong == (emptied.meaning.text,)
    assert import_sheet(model, sheet) == []

    write_sheet(model, sheet)
    edit(sheet, {rejected.word: {"verdict": "clear"}, renamed.word: {"note": "a band"}})
    import_sheet(model, sheet)
    assert rejected.word not in model.reviews.current() and model.reviews.current()[renamed.word].note == "a band"


def test_a_definition_confirms_its_meaning_and_comes_out_again(model, sheet, sure):
    write_sheet(model, sheet)
    edit(sheet, {sure[0].word: {"definition": "Said of a thing.", "labels": "rare"}})
    [made] = import_sheet(model, sheet)
    assert (made.meaning, made.kind) == (sure[0].meaning.text, sure[0].meaning.kind)
    assert model.explain(made.word).definition.text == "Said of a thing."
    write_sheet(model, sheet)
    assert [row["labels"] for row in Sheet(sheet).rows if row["definition"]] == ["rare"]
    assert import_sheet(model, sheet) == []


def test_a_definition_and_labels_can_be_removed(model, sheet):
    model.reviews.decide("rizz", "define", None, "charisma", definition="Charm.", labels="rare")
    write_sheet(model, sheet)
    edit(sheet, {"rizz": {"labels": ""}})
    import_sheet(model, sheet)
    definition = model.explain("rizz").definition
    assert (definition.text, definition.labels) == ("Charm.", ())
    model.reviews.decide("rizz", "define", None, "charisma", definition="None")
    assert model.explain("rizz").definition.text == model.explain("rizz").meaning.definition == ""
    write_sheet(model, sheet)
    assert import_sheet(model, sheet) == []


def test_one_bad_row_imports_nothing(model, sheet, sure):
    write_sheet(model, sheet)
    edit(sheet, {sure[0].word: {"verdict": "accept"}, sure[1].word: {"category": "slang"}})
    with pytest.raises(InputError, match=r"line \d+: there is no category 'slang'"):
        import_sheet(model, sheet)
    assert not model.reviews.log()


def test_a_stale_sheet_does_not_undo_newer_work(model, sheet, sure):
    untouched, contested, other = (entry.word for entry in sure[:3])
    model.reviews.define(untouched, "old meaning")
    write_sheet(model, sheet)
    model.reviews.define(untouched, "new meaning")
    model.reviews.define(contested, "ben's meaning", reviewer="ben")
    edit(sheet, {contested: {"verdict": "accept"}, other: {"verdict": "reject"}})
    with pytest.raises(InputError, match=f"'{contested}' .*by ben"):
        import_sheet(model, sheet)
    assert other not in model.reviews.current()
    import_sheet(model, sheet, overwrite=True)
    assert model.explain(untouched).meaning.text == "new meaning"
    assert model.explain(contested).meaning.text == sure[1].meaning.text


def test_importing_again_does_not_redo_what_was_undone(model, sheet, sure):
    write_sheet(model, sheet)
    edit(sheet, {sure[0].word: {"verdict": "reject"}})
    import_sheet(model, sheet)
    model.reviews.undo(sure[0].word)
    with pytest.raises(InputError, match="didn't show"):
        import_sheet(model, sheet)


def test_reviews_move_to_another_model_whole(model, sheet, sure):
    for word, meaning in AWKWARD.items():
        model.reviews.define(word, meaning, "novel", reviewer="ana", note="=why")
    model.reviews.accept(sure[0])
    model.reviews.decide("007", "define", None, "true", "novel", definition="As it is.", pos="adjective", labels="rare")
    model.reviews.reject(sure[1].word, "foreign")
    model.reviews.reject_meaning(sure[2].word, sure[2].meaning.text)
    before = {word: (r.verdict, r.note, r.reviewer, r.time) for word, r in model.reviews.current().items()}
    assert write_sheet(model, sheet, reviewed_only=True) == 10
    (model.path / "reviews.sqlite").unlink()
    import_sheet(neolex.load(model.path), sheet, "ben")
    after = Reviews(model.path / "reviews.sqlite").current()
    assert {word: (r.verdict, r.note, r.reviewer, r.time) for word, r in after.items()} == before
    assert import_sheet(model, sheet) == []


def test_what_excel_does_to_a_csv_file_changes_nothing(model, tmp_path):
    for word, meaning in AWKWARD.items():
        model.reviews.define(word, meaning, "novel")
    write_sheet(model, sheet := tmp_path / "sheet.csv", reviewed_only=True)
    changes = {
        "1e5": {"word": "1.00E+05", "meaning": "2-Jan", "category": "variant"},
        "true": {"word": "TRUE"},
        "007": {"word": "7", "meaning": "TRUE"},
        "né🔥": {"word": "né??", "meaning": "fire ??", "defined_as": "Fire ??."},
    }
    edit(sheet, changes)
    sheet.write_bytes(sheet.read_text("utf-8").encode("cp1252"))
    assert [(d.word, d.action) for d in import_sheet(model, sheet)] == [("1e5", "recategorize")]
    assert {word: review.meaning for word, review in model.reviews.current().items()} == AWKWARD


def test_a_number_that_a_person_corrected_is_saved(model, sheet):
    model.reviews.define("hunnid", "1000", "novel")
    write_sheet(model, sheet, reviewed_only=True)
    edit(sheet, {"hunnid": {"meaning": "100"}})
    import_sheet(model, sheet)
    assert model.explain("hunnid").meaning.text == "100"


def test_a_sheet_holds_no_formula(model, tmp_path):
    model.reviews.define("=1+1", "=2", "novel", reviewer="@me", note="=HYPERLINK(1)")
    write_sheet(model, tmp_path / "sheet.xlsx", reviewed_only=True)
    _, row = openpyxl.load_workbook(tmp_path / "sheet.xlsx").active.rows
    assert row[0].value == "=1+1" and all(cell.data_type != "f" for cell in row)


def test_a_table_of_ones_own_adds_words_but_overwrites_none(model, tmp_path):
    (table := tmp_path / "mine.csv").write_text("Word;Meaning\nglorpy;sticky\nTmrw;tomorow\n")
    import_sheet(model, table)
    assert model.explain("glorpy").meaning.text == "sticky"
    table.write_text("word,meaning\nglorpy,gooey\n")
    with pytest.raises(InputError, match="need a choice: 'glorpy'"):
        import_sheet(model, table, "ben")
    table.write_text("word,meaning\nzib,one thing\nzib,another\n")
    with pytest.raises(InputError, match="line 3: 'zib' is decided otherwise on line 2"):
        import_sheet(model, table)


def test_a_row_whose_word_was_moved_is_refused(model, sheet, sure):
    write_sheet(model, sheet)
    edit(sheet, {sure[0].word: {"word": sure[1].word}})
    with pytest.raises(InputError, match="was written for"):
        import_sheet(model, sheet)


def test_in_an_exported_lexicon_only_changed_cells_count(model, sheet, sure):
    edited, corrected, contested, accepted = sure[:4]
    model.reviews.accept(accepted)
    export(model, sheet, all=True)
    assert not Sheet(sheet).preview(model).changes
    for entry in corrected, contested:
        model.reviews.define(entry.word, "what ben found", reviewer="ben")
    edit(sheet, {entry.word: {"meaning": "what ana found"} for entry in (edited, contested, accepted)})
    changes = Sheet(sheet).preview(model, "ana").changes
    assert {c.word: "by ben" in c.conflict for c in changes} == {edited.word: 0, contested.word: 1, accepted.word: 0}
    assert {d.word for d in import_sheet(model, sheet, "ana", skip_conflicts=True)} == {edited.word, accepted.word}
    assert [model.explain(entry.word).meaning.text for entry in (corrected, contested)] == ["what ben found"] * 2


@pytest.mark.parametrize("kept", ["word verdict category meaning kind count confidence", "word meaning"])
def test_in_a_sheet_that_lost_its_revisions_only_changed_cells_count(model, tmp_path, sure, kept):
    write_sheet(model, sheet := tmp_path / "sheet.csv")
    edit(sheet, {sure[0].word: {"meaning": "something else"}})
    keep_columns(sheet, kept.split())
    assert [(d.word, d.meaning) for d in import_sheet(model, sheet)] == [(sure[0].word, "something else")]


def test_a_guess_of_another_build_is_not_taken_for_an_edit(model, tmp_path, sure):
    export(model, sheet := tmp_path / "lexicon.csv")
    older = {"meaning": "an older guess", "confidence": "0.01"}
    edit(sheet, {sure[0].word: older, sure[1].word: older | {"word": "nolongerlisted"}})
    assert ["another build" in change.conflict for change in Sheet(sheet).preview(model).changes] == [True, True]
    assert import_sheet(model, sheet, skip_conflicts=True) == []


def test_ones_own_list_confirms_a_meaning_that_the_model_also_gives(model, tmp_path, sure):
    (table := tmp_path / "mine.csv").write_text(f"word,meaning\n{sure[0].word},{sure[0].meaning.text}\n")
    import_sheet(model, table)
    assert model.explain(sure[0].word).meaning.source == "reviewed"


def test_mending_an_imported_sheet_is_no_conflict_but_an_older_sheet_is(model, tmp_path, sure):
    older, newer, word = tmp_path / "older.csv", tmp_path / "newer.csv", sure[0].word
    write_sheet(model, older)
    for meaning, name in ("a tpyo", "Ana"), ("a typo", "ana"):
        edit(older, {word: {"meaning": meaning}})
        assert len(import_sheet(model, older, name)) == 1
    write_sheet(model, newer)
    edit(newer, {word: {"meaning": "a better one"}})
    import_sheet(model, newer, "ana")
    with pytest.raises(InputError, match="didn't show"):
        import_sheet(model, older, "ana")


def test_the_command_previews_an_import_and_undoes_it_whole(model, tmp_path, sure, cli):
    def run(command, *more):
        return cli("reviews", command, model.path, *more, "--reviewer", "ana")

    write_sheet(model, sheet := tmp_path / "sheet.csv")
    edit(sheet, {entry.word: {"verdict": "reject"} for entry in sure[:3]})
    model.reviews.define(sure[0].word, "what ben found", reviewer="ben")
    rows = [json.loads(line) for line in run("import", sheet, "--preview", "--format", "jsonl").out.splitlines()]
    assert ["what ben found" in row["before"] for row in rows if row["conflict"]] == [True] and len(rows) == 3
    assert "--overwrite or --skip-conflicts" in run("import", sheet).err and len(model.reviews.log()) == 1

    assert "Changed 3 words" in run("import", sheet, "--overwrite").err
    model.reviews.reject("later", reviewer="ana")
    model.reviews.recategorize(sure[1].word, "name", reviewer="ben")
    assert "later" in run("undo").err
    assert "Took back import 1 (sheet.csv, by ana): 3 words" in run("undo").err
    assert {word: review.reviewer for word, review in model.reviews.current().items()} == dict.fromkeys(
        [sure[0].word, sure[1].word], "ben"
    )
    assert json.loads(cli("reviews", "imports", model.path, "--format", "jsonl").out)["standing"] == 0
    assert run("undo", "--import", "1").code == 1
    assert [d.word for d in import_sheet(model, sheet, "ana", skip_conflicts=True)] == [sure[2].word]


def test_reviews_that_were_carried_over_can_be_undone_and_imported_again(model, tmp_path):
    model.reviews.define("glorpy", "sticky", reviewer="ana")
    write_sheet(model, sheet := tmp_path / "sheet.csv", reviewed_only=True)
    (model.path / "reviews.sqlite").unlink()
    for _ in range(2):
        assert len(import_sheet(model, sheet, "ben")) == 1
        write_sheet(model, shown := tmp_path / "shown.csv", reviewed_only=True, replace=True)
        model.reviews.undo_import(reviewer="ben")
        assert not model.reviews.current() and import_sheet(model, shown, "ben") == []


def test_a_sheet_defines_each_word_as_the_lexicon_does(model, cli, tmp_path):
    ran = cli("reviews", "export", model.path, "-o", tmp_path / "sheet.csv")
    assert "definition, pos, labels" in " ".join(ran.err.split())
    with open(tmp_path / "sheet.csv", encoding="utf-8-sig", newline="") as file:
        shown = {row["word"]: row["defined_as"] for row in csv.DictReader(file)}
    assert any(entry.meanings and entry.meanings[0].definition != entry.definition.text for entry in model.words())
    assert all(shown[entry.word].endswith(entry.definition.text) for entry in model.words())
