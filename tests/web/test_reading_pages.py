"""The entry, search, compare, expand and normalize pages, used in a real Chromium."""

import csv
import re
import runpy
import threading
from pathlib import Path

import pytest

from neolex.web.llm import Llm


@pytest.fixture(scope="module")
def tab(browser, module_server):
    """A script error, or anything that the security policy blocks, is an error."""
    faults = []
    context = browser.new_context(base_url=module_server.address, permissions=["clipboard-read", "clipboard-write"])
    page = context.new_page()
    page.set_default_timeout(15_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.request.post("/name", form={"name": "Zoë"}, max_redirects=0)
    yield page
    assert not faults


@pytest.fixture
def page(tab, shared):
    return tab


@pytest.fixture
def llm():
    """The stand-in for a language model that drafting is tested with."""
    with runpy.run_path(str(Path(__file__).parents[1] / "define" / "conftest.py"))["StandIn"]() as stand_in:
        threading.Thread(target=stand_in.serve_forever, args=(0.01,), daemon=True).start()
        yield stand_in
        stand_in.shutdown()


def filled(page):
    page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")


def visit(page, address):
    page.goto(address)
    filled(page)


def follow(page, target):
    with page.expect_navigation():
        target.click()
    filled(page)


def enter(page, key="Enter"):
    with page.expect_navigation():
        page.keyboard.press(key)
    filled(page)


def downloaded(page, act):
    with page.expect_download() as download:
        act()
    return download.value.path().read_text("utf-8-sig")


def table(page, target):
    return list(csv.DictReader(downloaded(page, target.click).splitlines(keepends=True)))


def number(text):
    return int(re.search(r"[\d,]+", text)[0].replace(",", ""))


def total(page):
    return number(page.inner_text("#total"))


def test_search_sorts_pages_counts_and_downloads(page, shared):
    uses = shared.model.search("the")
    visit(page, "/search")
    page.keyboard.type("the")
    enter(page)
    assert total(page) == len(uses) > 50 == page.locator(".citation").count()
    follow(page, page.get_by_role("link", name="latest first"))
    follow(page, page.get_by_role("link", name="Next"))
    dates = sorted((str(use.date) for use in uses), reverse=True)
    assert page.locator(".citation time").all_text_contents() == dates[50:100]

    rows = table(page, page.get_by_role("link", name="Download the uses"))
    assert [(row["use"].lower(), row["date"]) for row in rows] == [("the", date) for date in dates]
    first = uses.by("community")[0]
    assert table(page, page.locator("#by-community h3 a"))[0]["uses"] == str(first["uses"])
    follow(page, page.locator("#by-community td a").first)
    assert (page.input_value("[name=community]"), total(page)) == (first["community"], first["uses"])

    bar = page.locator("#periods svg a").last
    stated = number(bar.locator("title").text_content().split(": ")[1])
    follow(page, bar)
    assert total(page) == stated

    visit(page, "/search?q=the&community=pawpal")
    assert "the nearest are pawpals" in page.locator("[role=alert]").inner_text()  # said once


def test_an_entrys_counts_and_chart_lead_to_their_posts(page, shared):
    entry = next(entry for entry in shared.model.words() if entry.variants and entry.word == entry.headword)
    for at, count in enumerate((entry.count, entry.headword_count)):
        visit(page, f"/word?w={entry.word}")
        follow(page, page.locator("#count a").nth(at))
        assert total(page) == count
    visit(page, "/word?w=rizz")
    rizz = shared.model.explain("rizz")
    assert rizz.definition.text in page.inner_text("#sense-1 .definition")
    assert page.inner_text("#sense-1 > blockquote p") == rizz.senses[0].first_use
    follow(page, page.locator(".plot a").last)
    assert total(page) == [period.uses for period in rizz.trend.periods if period.uses][-1]


def test_a_reviewer_splits_defines_moves_merges_and_undoes(page, shared):
    def senses():
        return {sense.key: sense.count for sense in shared.model.explain("rizz").senses}

    def edit(sense, button):
        page.click(f"#sense-{sense} > details > summary")
        return page.locator(f"#sense-{sense} form", has=page.get_by_role("button", name=button))

    count = shared.model.explain("rizz").count
    visit(page, "/word?w=rizz")
    page.check(".citation input >> nth=0")
    page.check(".citation input >> nth=1")
    edit(1, "Move").locator("[name=meaning]").fill("<b>a nickname</b>")
    enter(page)
    assert senses() == {"general": count - 2, "<b>a nickname</b>": 2}
    assert (page.inner_text("#sense-2 .gloss"), page.locator("#sense-2 .citation").count()) == ("<b>a nickname</b>", 2)

    form = edit(2, "Save the definition")
    for field, text in ("definition", "What friends call Rizzo."), ("pos", "noun"), ("labels", "fond, rare"):
        form.locator(f"[name={field}]").fill(text)
    enter(page)
    assert page.inner_text("#sense-2 .definition").startswith("noun fond rare What friends call Rizzo.")

    page.check("#sense-1 .citation input >> nth=0")
    form = edit(1, "Move")
    form.locator("[name=to]").select_option(index=1)
    follow(page, form.get_by_role("button"))
    follow(page, page.locator("#sense-2 a.count"))
    assert total(page) == 3

    visit(page, "/word?w=rizz")
    follow(page, edit(2, "Merge").get_by_role("button"))
    assert senses() == {"general": count}
    follow(page, page.get_by_role("button", name="Undo").first)
    assert senses() == {"general": count - 3, "<b>a nickname</b>": 3}


def test_a_draft_goes_only_where_the_command_line_said(page, shared, llm):
    asked = {"word": "cheugy", "llm": llm.url, "url": llm.url}
    visit(page, "/word?w=cheugy")
    assert page.locator("#draft").count() == 0
    assert page.request.post("/word/draft", form=asked).status == 422
    assert not llm.requests

    shared.served.llm = Llm.at(llm.url)
    try:
        visit(page, "/word?w=cheugy")
        assert llm.url in page.inner_text("#draft") and not llm.requests
        follow(page, page.get_by_role("button", name="Draft a definition"))
    finally:
        shared.served.llm = None
    assert llm.asked == ["cheugy"]
    assert "a thing of some kind" in page.inner_text("#draft").lower()
    shared.model.drafts.path.unlink()


def test_a_point_of_a_comparison_opens_its_uses_on_each_side(page, shared):
    found = shared.model.compare("pawpals")
    visit(page, "/compare")
    page.keyboard.type("pawpals")
    enter(page)
    assert page.locator(".scatter circle").count() == sum(not row["part_of"] for row in found)
    label = page.locator(".scatter .wide text").first
    row = next(row for row in found if row["word"] == label.text_content())
    label.click()
    page.wait_for_selector("#uses.open")
    assert page.locator("#uses section").nth(0).locator("mark").first.inner_text().lower() == row["word"]
    page.keyboard.press("Escape")

    term = page.locator(".terms .word").first
    term.press("Enter")
    page.wait_for_selector("#uses.open")
    assert page.evaluate("document.activeElement.id") == "uses"
    page.keyboard.press("Escape")
    assert term.evaluate("link => link === document.activeElement")
    assert [row["word"] for row in table(page, page.get_by_text("Download them"))] == [row["word"] for row in found]

    term.press("Enter")
    row = next(row for row in found if row["word"] == term.inner_text())
    follow(page, page.locator("#uses h3 a").first)
    assert total(page) == row["count_a"]


def test_a_list_grows_by_keyboard(page, shared):
    first, second, third = (row["word"] for row in shared.model.expand(["doggo", "=1+1"])[:3])
    visit(page, "/expand")
    page.keyboard.type("doggo, =1+1")
    enter(page)
    for key in "araujk":
        page.keyboard.press(key)
    assert page.inner_text("#tally") == "1 accepted, 1 rejected"
    assert max(text.count("used like") for text in page.locator(".suggestion").all_inner_texts()) == 1
    assert page.evaluate("document.activeElement.ariaLabel") == third
    enter(page, "s")
    again = shared.model.expand(["doggo", "=1+1"], [first], [second])
    assert page.locator(".suggestion .meaning .word").all_inner_texts() == [row["word"] for row in again]
    assert downloaded(page, lambda: page.keyboard.press("d")).splitlines() == ["doggo", "=1+1", first]
    decisions = table(page, page.get_by_text("Download all decisions"))
    assert [tuple(row.values()) for row in decisions[1:]] == [
        ("'=1+1", "seed"),
        (first, "accepted"),
        (second, "rejected"),
    ]


def test_normalized_text_is_copied_without_stars_and_says_why_it_left_a_word(page, rough):
    visit(page, f"/normalize?text=idk+why+ppl+say+{rough.slur}+tmrw&keep=ppl")
    assert "You asked to leave it alone" in page.locator(".edits tr", has_text="ppl").inner_text()
    assert rough.slur not in page.inner_text("#normalized")
    page.keyboard.press("c")
    page.get_by_text("Copied").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.endswith(f"ppl say {rough.slur} tomorrow")

    page.evaluate("navigator.clipboard.writeText('')")
    page.locator("#normalized").select_text()
    page.keyboard.press("ControlOrMeta+c")
    assert page.evaluate("navigator.clipboard.readText()") == copied


def test_the_map_labels_the_chosen_word_and_its_list_is_near(page, shared):
    word = shared.model.clusters.of("rizz").words[-1]
    visit(page, f"/clusters?w={word}")
    assert page.text_content(".map .wide text.chosen") == word
    for key in "Tab", "Enter", "Tab", "Enter", "Tab":
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.closest('#in-view') !== null")


def test_the_reports_filter_knows_forms_and_says_when_nothing_matches(page, shared):
    entry = next(entry for entry in shared.model.words() if set(entry.folded_forms) - {entry.word})
    page.goto((shared.path / "report.html").as_uri())
    page.fill("#filter", max(entry.folded_forms, key=len))
    assert entry.word in page.locator(".entry:visible > summary > .word").all_inner_texts()
    assert page.is_hidden("#unmatched")
    page.fill("#filter", "glossary")
    assert page.is_visible("#unmatched")


def test_the_new_pages_fit_a_phone_and_keep_markup_as_text(page, rough):
    page.set_viewport_size({"width": 360, "height": 700})
    for address in "/compare?a=pawpals", "/expand?seeds=cheugy,<img src=x>", "/search?q=cheugy":
        visit(page, address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
        assert page.locator("main :is(script, img), td b, cite b").count() == 0
    assert all(text in page.text_content("main") for text in [rough.hostile[0], *rough.hostile[2:], "<b>bold</b>"])
    page.set_viewport_size({"width": 1280, "height": 720})
