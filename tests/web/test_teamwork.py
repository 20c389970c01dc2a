"""People's work in a real Chromium: nothing is lost or falsified, alone or in a team."""

import json
import re

import openpyxl
import pytest

from neolex.export.sheets import write_sheet
from neolex.web import holds


@pytest.fixture(scope="module")
def tabs(browser, module_server):
    """Two, in browser profiles that share nothing. A script error, or anything that is blocked, is an error."""
    faults, pages = [], [browser.new_page(base_url=module_server.address) for _ in range(2)]
    for page in pages:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    yield pages
    assert not faults


@pytest.fixture
def visitor(tabs, shared):
    """Opens a page in the next browser, under a name or without one."""
    unused = iter(tabs)

    def visit(path, name=None):
        page = next(unused)
        page.context.clear_cookies()
        if name:
            page.request.post("/name", form={"name": name}, max_redirects=0)
        page.goto(path)
        return page

    return visit


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def answer(page, text):
    page.locator("input:focus").fill(text)  # autofocus may come after the page has loaded
    press(page, "Enter")


def current(page):
    return page.inner_text("#current h2")


def text(page):
    return " ".join(page.text_content("main").split())


def edit(path, word, column, value):
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.rows
    [row] = [row for row in rows if row[0].value == word]
    row[[cell.value for cell in header].index(column)].value = value
    book.save(path)


def preview(page, path):
    with page.expect_navigation():
        page.set_input_files("[type=file]", path)


def test_two_reviewers_get_different_words_and_a_stale_decision_asks(visitor, shared):
    ana, ben = visitor("/review", "Ana"), visitor("/review", "Ben")
    word = current(ana)
    assert word != current(ben)
    ben.goto(f"/review?w={word}")
    assert "Ana has this word open too" in text(ben)
    ana.keyboard.press("m")
    answer(ana, "what ana found")

    press(ben, "a")
    assert "what ana found" in ben.inner_text(".sides") and "accepted as" in ben.inner_text(".sides")
    press(ben, "k")
    assert shared.model.explain(word).meaning.text == "what ana found"
    assert "what ana found" in ben.inner_text("#colleagues") and current(ben) != current(ana)

    shared.model.reviews.define(word := current(ben), "what cy found", reviewer="Cy")
    press(ben, "r")
    press(ben, "o")
    assert shared.model.explain(word).category == "junk"


def test_a_name_is_asked_for_and_nobody_undoes_anothers_decision(visitor, shared):
    first, second = visitor("/word?w=cheugy"), visitor("/review")
    first.get_by_text("Review this entry").click()
    first.get_by_label("Write the meaning").focus()
    answer(first, "out of fashion")
    assert not shared.model.reviews.log()
    answer(first, "Zoë")
    assert first.url.endswith("/word?w=cheugy") and shared.model.reviews.current()["cheugy"].reviewer == "Zoë"

    assert not second.locator("#current").count()
    answer(second, "Ben")
    second.keyboard.press("u")
    for page, name, undos in (second, "Ben", 0), (first, "Zoë", 1):
        page.goto("/history")
        assert page.inner_text(".signed b") == name and "out of fashion" in text(page)
        assert page.get_by_role("button", name="Undo").count() == undos
    assert second.request.post("/review/undo", form={"id": 1}).status == 422
    assert shared.model.explain("cheugy").meaning.text == "out of fashion"
    click(first, "Undo")
    assert not shared.model.reviews.current()


def test_skipping_and_undoing_miss_no_word_and_repeat_none(visitor, shared):
    page = visitor("/review", "Ana")
    queue = [entry["word"] for entry in page.request.get("/api/queue").json()["items"]]
    press(page, "s")
    shared.model.reviews.reject(queue[0], reviewer="Ben")
    press(page, "5")
    assert current(page) == queue[2] and shared.model.explain(queue[1]).category == "name"
    press(page, "u")
    assert current(page) == queue[1]
    for word in queue[2:4]:
        press(page, "s")
        assert current(page) == word
    press(page, "u")
    assert current(page) == queue[2] and list(shared.model.reviews.current()) == [queue[0]]


def test_a_word_on_a_page_left_open_goes_to_somebody_else(monkeypatch):
    held = holds.Holds()
    assert [held.take("review", name, "abc", str) for name in ("Ana", "Ben", "ana")] == ["a", "b", "a"]
    monkeypatch.setattr(holds, "HOLD", -1)
    held.hold("review", "Ana", "a")
    assert held.take("review", "Cy", "abc", str) == "a"


def test_a_paraphrase_is_no_respelling_and_a_refused_meaning_is_kept(visitor, shared):
    assert shared.model.explain("tmrw").meaning.kind == "respelling"
    page = visitor("/review?w=tmrw", "Ana")
    page.keyboard.press("m")
    answer(page, "TMRW")
    assert "the word itself" in text(page) and page.input_value("[name=meaning]") == "TMRW"
    page.fill("[name=meaning]", "the next day")
    page.get_by_text("Kind: novel. Normalize will leave the word as written.").wait_for()
    press(page, "Enter")
    assert "defined as “the next day” (novel)" in text(page)
    assert shared.model.normalize("see you tmrw").text == "see you tmrw"


def test_a_review_is_not_scored_as_the_models_answer(visitor, shared, cli, tmp_path):
    page = visitor("/review?w=cheugy", "Ana")
    page.keyboard.press("m")
    answer(page, "walrus")
    shared.model.reviews.reject("tmrw")
    for command, gold, score, expected in (
        ("meanings", "word,meaning\ncheugy,walrus\n", "accuracy", 0),
        ("words", "word,label\ntmrw,variant\n", "recall", 1),
    ):
        (tmp_path / "gold.csv").write_text(gold)
        scores = cli("evaluate", command, tmp_path / "gold.csv", "-m", shared.path, "--format", "jsonl")
        assert json.loads(scores.out.splitlines()[0])[score] == expected


def test_an_empty_token_is_refused(shared, cli, monkeypatch):
    taken = shared.address.rpartition(":")[2]  # so that a server that did start would stop at once
    assert "the token is empty" in cli("serve", shared.path, "--port", taken, "--token", "").err
    monkeypatch.setenv("NEOLEX_TOKEN", "")
    assert "the token is empty" in cli("serve", shared.path, "--port", taken).err


def test_one_changed_cell_of_the_lexicon_is_previewed_imported_once_and_undone(visitor, shared, tmp_path):
    page, sheet = visitor("/sheets", "Ana"), tmp_path / "lexicon.xlsx"
    sheet.write_bytes(page.request.get("/api/export?to=xlsx").body())
    edit(sheet, "tmrw", "meaning", "tomorow")
    preview(page, sheet)
    assert "would change 1 word." in text(page) and not shared.model.reviews.log()
    form = page.evaluate("Object.fromEntries(new FormData(document.getElementById('preview')))")
    page.request.post("/sheets/import", form=form)  # the first of two clicks
    click(page, "Import")
    assert "lexicon.xlsx changed 1 word." in page.inner_text("[role=status]")
    assert [decision.word for decision in shared.model.reviews.log()] == ["tmrw"]

    edit(sheet, "tmrw", "meaning", "tomorrow morning")
    edit(sheet, "rizz", "category", "name")
    preview(page, sheet)
    assert not page.locator(".conflict").count()
    click(page, "Import")
    assert len(shared.model.reviews.current()) == 2
    click(page, "Undo the import")
    assert {word: review.meaning for word, review in shared.model.reviews.current().items()} == {"tmrw": "tomorow"}


def test_a_refused_sheet_is_mended_and_its_conflicts_show_both_sides(visitor, shared, tmp_path):
    page, sheet = visitor("/sheets", "Ana"), tmp_path / "review.xlsx"
    sheet.touch()
    page.set_input_files("[type=file]", sheet)
    page.get_by_text("review.xlsx: the file is empty").wait_for()
    write_sheet(shared.model, sheet, replace=True)
    edit(sheet, "tmrw", "verdict", "maybe")
    preview(page, sheet)
    assert re.search(r"review.xlsx, line \d+: there is no verdict 'maybe'", text(page))
    for word in ("tmrw", "rizz"):
        edit(sheet, word, "verdict", "reject")
    preview(page, sheet)

    for word in ("tmrw", "rizz"):
        shared.model.reviews.define(word, "what ben found", reviewer="Ben")
    click(page, "Import")
    assert "changed after your preview" in text(page) and len(shared.model.reviews.log()) == 2
    conflict = page.locator(".conflict", has_text="tmrw")
    assert all(side in conflict.inner_text() for side in ("“what ben found”", "not a new word"))
    conflict.get_by_label("Take the sheet's").check()
    click(page, "Import")
    assert (shared.model.explain("tmrw").category, shared.model.explain("rizz").meaning.text) == (
        "junk",
        "what ben found",
    )


def test_a_name_in_lower_case_is_the_same_annotator_who_can_undo(visitor, shared):
    upper, lower = visitor("/annotate", "Ana"), visitor("/annotate", "ana")
    word = upper.inner_text("#current mark")
    answer(upper, "one thing")
    answer(lower, "a slip")
    assert shared.model.annotations.progress() == {"Ana": 1}
    lower.keyboard.press("Escape")
    press(lower, "u")
    assert [row["annotations"] for row in shared.model.annotations.gold()] == [[["one thing"]]]
    click(lower, "Undo")
    assert lower.inner_text("#current mark") == word and not shared.model.annotations.gold()


def test_auditors_get_different_entries_and_undo_a_wrong_key(visitor):
    ana, ben = visitor("/audit", "Ana"), visitor("/audit", "Ben")
    word = current(ana)
    assert word != current(ben)
    press(ben, "y")
    assert "a colleague's open page" in text(ben)
    press(ana, "n")
    assert "1 of 2 random entries are new words" in text(ana)
    press(ana, "u")
    assert current(ana) == word
    press(ana, "y")
    assert "2 of 2 random entries are new words" in text(ana)

    ana.goto("/audit/posts")
    post = ana.inner_text(".choices")
    ana.keyboard.press("Space")
    ana.focus("[name=expressions]")
    answer(ana, "not in it")
    assert ana.input_value("[name=expressions]") == "not in it" and ana.locator(".choices :checked").count() == 1
    ana.fill("[name=expressions]", "")
    press(ana, "Enter")
    assert "1 of 1 random posts hold a new word" in text(ana)
    press(ana, "u")
    assert ana.inner_text(".choices") == post and "1 of 1" not in text(ana)


def test_splitting_goes_on_past_a_half_written_line(visitor, shared, cli):
    page, file = visitor("/split", "one"), shared.path / "splits.jsonl"
    shown = page.locator("#groups .word").evaluate_all("words => words.map(word => word.value)")
    page.keyboard.press("Space")
    assert page.is_disabled("#splitting .primary")
    page.keyboard.press("g")
    press(page, "n")
    assert json.loads(file.read_text())["groups"] == [shown[1:], shown[:1]]

    file.write_text(file.read_text() + file.read_text()[:40])
    scores = cli("evaluate", "splits", file)
    assert scores.code == 0 and "splits.jsonl, line 2" in scores.err
    page.reload()
    assert "passed over: line 2" in text(page) and "Cluster 2 of" in text(page)
    press(page, "n")
    assert len(shared.model.splits.answers("one")) == 2
    press(page, "u")
    assert "Cluster 2 of" in text(page) and len(shared.model.splits.answers("one")) == 1


def test_a_mistake_in_an_address_is_told_in_plain_words(visitor):
    assert "“page” in the address is “x”, but it must be a whole number" in text(visitor("/?page=x"))
