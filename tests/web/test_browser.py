"""The explorer and the report, used in a real Chromium."""

from urllib.parse import urlencode

import pytest
from starlette.responses import HTMLResponse

import neolex
from neolex.web.pages.layout import TEMPLATES

PAGES = ["/", "/word?w=cheugy", "/clusters?w=rizz", "/trends", "/senses", "/normalize?text=c+u+tmrw", "/docs"]
PAGES += ["/review", "/audit", "/audit/posts", "/annotate", "/split", "/sheets", "/history"]


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def sign(page, name):
    page.fill("[name=name]", name)
    press(page, "Enter")


def test_marks_stay_on_their_words_after_an_emoji(page):
    page.goto("/normalize")
    page.fill("textarea", "\U0001f525 this rizz")
    press(page, "Control+Enter")
    assert page.locator("mark").all_inner_texts() == ["rizz"]

    text = "\n\U0001f9d1\u200d\U0001f680 see  you\ntmrw \U0001f44d\U0001f3ff ppl"
    page.fill("textarea", text)
    click(page, "Normalize")
    assert page.locator("mark").all_inner_texts() == ["tmrw", "ppl"]
    assert page.input_value("textarea") == page.text_content("#written") == text
    assert page.text_content("#normalized") == text.replace("tmrw", "tomorrow").replace("ppl", "people")

    page.goto("/word?w=bussin")
    assert set(page.locator("mark").all_text_contents()) == {"bussin"}


def test_markup_formulas_and_sql_stay_text(page, folder, rough):
    def shown():
        assert page.evaluate("window.ran") is None
        assert page.locator("main :is(script, img), cite b").count() == 0
        return page.text_content("main")

    page.goto("/review")
    sign(page, rough.hostile[1])
    page.goto("/word?w=cheugy")
    assert all(
        text in shown() for text in [rough.hostile[0], *rough.hostile[2:], "<b>bold</b>"]
    )  # reading drops an img
    everything = " ".join(rough.hostile)
    page.get_by_text("Review this entry").click()
    page.locator("input[name=meaning][required]:visible").fill(everything)
    press(page, "Enter")
    assert neolex.load(folder).explain("cheugy").meaning.text == everything
    page.goto("/review")
    assert everything in shown()
    assert page.text_content(".signed b") == rough.hostile[1]

    text = f"</textarea> {everything}"
    for path, field in (("/", "q"), ("/normalize", "text"), ("/clusters", "w")):
        page.goto(f"{path}?{urlencode({field: text})}")
        assert text in shown()
    page.goto((folder / "report.html").as_uri())
    assert sum(text in shown() for text in rough.hostile) >= 2  # of the three citations that the report gives


def test_slurs_are_masked_until_the_reader_asks(page, folder, rough):
    for address in ("/word?w=bussin", (folder / "report.html").as_uri()):
        page.goto(address)
        assert rough.slur not in page.text_content("html")
        page.click("#slurs")
        assert rough.slur in page.text_content("main")
        page.click("#slurs")
        assert "w*******" in page.text_content("main")


def test_a_starred_suggestion_gives_the_communitys_real_name(page, rough):
    name = f"anti_{rough.slur}"
    form = TEMPLATES.render("compare.html", lack=None, a="", b="", new=False, communities=[name], path="/", name="")
    page.route("**/compare", lambda route: route.fulfill(body=form, content_type="text/html"))
    page.goto("/compare")
    suggested = page.locator("#communities option").evaluate("option => option.value")
    assert suggested == "anti_w*******"
    page.fill("[name=a]", suggested)
    assert page.input_value("[name=a]") == name


def test_the_report_works_offline(page, folder):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (folder / "report.html").as_uri())
    page.fill("#filter", "tomorrow")
    assert "tmrw" in (left := page.locator(".entry:visible > summary > .word").all_inner_texts())
    assert "rizz" not in left
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.click("#theme")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    assert requests == [address]


@pytest.mark.slow
def test_every_page_fits_a_phone(page, folder):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("/split")
    sign(page, "one")
    for address in [*PAGES, "/word?w=" + "long" * 50, (folder / "report.html").as_uri()]:
        assert page.goto(address).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address


def test_another_site_can_neither_read_nor_post_nor_frame(browser, site, listen, folder):
    other = f"""<form method=post action={site}/review><input name=word value=rizz><input name=action value=reject>
        <button>Send</button></form><iframe src={site}/></iframe><a href={site}/>Link</a>"""

    async def other_site(scope, receive, send):
        if scope["type"] == "http":
            await HTMLResponse(other)(scope, receive, send)

    page = browser.new_page()
    page.goto(address := listen(other_site))
    assert page.evaluate("url => fetch(url).then(() => 'read', () => 'refused')", f"{site}/api/words") == "refused"
    assert page.frames[1].locator(".lexicon").count() == 0
    click(page, "Send")
    assert "other web sites" in page.text_content("body")
    assert not neolex.load(folder).reviews.current()

    page.goto(address)
    page.get_by_text("Link").click()
    page.locator(".lexicon").wait_for()
    page.close()
