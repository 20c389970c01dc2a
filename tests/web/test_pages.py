"""What the pages and the report hold, for models of each kind."""

import datetime
import html
import re
import shutil

import pytest

import neolex
from neolex.change.findings import Period, Trend
from neolex.model import BUILTIN
from neolex.report.charts import trend_chart
from neolex.report.masking import mask_page

PAGES = ["/", "/word?w=finna", "/clusters", "/trends", "/senses", "/normalize?text=tmrw", "/docs"]
PAGES += ["/search?q=rizz", "/compare?a=pawpals", "/expand?seeds=doggo"]
PARTS = ["/search/lines?q=rizz", "/search/counts?q=rizz", "/compare/terms?a=pawpals", "/word/senses?w=the"]
PARTS += ["/word/spread?w=the", "/word?w=rizz&context=no+rizz&community=pawpals"]
PARTS += ["/compare/uses?a=pawpals&term=doggo", "/compare/senses?a=pawpals", "/expand/suggestions?seeds=doggo"]
PAGES += ["/review", "/audit", "/audit/posts", "/annotate", "/split", "/sheets", "/history", "/name"]


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def test_every_link_leads_somewhere(client):
    client.post("/name", data={"name": "one"})
    links = set()
    for path in [*PAGES, *PARTS, "/clusters?w=rizz&zoom=2", "/trends?community=pawpals", "/?category=all"]:
        response = client.get(path)
        assert response.status_code == 200
        assert "default-src 'none'" in response.headers["content-security-policy"]
        links |= set(map(html.unescape, re.findall(r'(?:href|src|data-fill|data-opens)="([^"#]+)"', response.text)))
    assert all(link.startswith(("/", "data:")) for link in links)
    by_shape = {re.sub(r"=[^&]*", "", link): link for link in sorted(links) if link.startswith("/")}
    parts = {link.replace("/search?", "/search/lines?") for link in by_shape.values()}
    by_shape |= dict(zip(parts, parts, strict=True))
    assert dict.fromkeys(by_shape.values(), 200) == {link: client.get(link).status_code for link in by_shape.values()}


def test_any_string_has_a_page(client):
    client.post("/name", data={"name": "one"})
    for word in ("w/o", "r&d", "#tbt", "?!", "no cap", "..", "100%", "\U0001f525", "=1+1", "'; --", "jalapeño"):
        page = client.get("/word", params={"w": word}).text
        assert text_of(re.search("<h1>.*?</h1>", page)[0]) == word
    for word in ("", " ", "\0", "@someone", "x" * 5000):
        for path in ("/word", "/clusters", "/review"):
            assert client.get(path, params={"w": word}).status_code == 200


def test_a_doubtful_meaning_is_marked_and_a_sure_one_is_not(client, folder):
    entries = [entry for entry in neolex.load(folder).words() if entry.meanings]
    for sure in (True, False):
        word = next(entry.word for entry in entries if bool(entry.meaning) == sure)
        row = client.get("/", params={"q": word}).text.split("<tr><td>")[1]
        assert ("unsure" in row) != sure


def test_mistakes_are_explained_on_a_page(client):
    assert "the nearest are pawpals" in client.get("/?community=pawpal").text
    assert "write one" in client.post("/review", data={"word": "rizz", "action": "define", "reviewer": "a"}).text
    for path, status in (
        ("/nowhere", 404),
        ("/clusters?zoom=nan", 422),
        ("/trends?since=soon", 422),
        ("/?page=999", 200),
    ):
        response = client.get(path)
        assert (response.status_code, response.headers["content-type"]) == (status, "text/html; charset=utf-8")


def test_no_page_shows_a_slur(client, rough):
    client.post("/name", data={"name": "one"})
    for path in ("/word?w=", "/clusters?w=", "/review?w=", "/?category=all&q=", "/?community="):
        shown = text_of(client.get(path + rough.slur).text)
        assert rough.slur not in shown
        assert "w*******" in shown


def test_masking_spares_what_forms_send(rough):
    kept = f'<input value="{rough.slur}"><textarea>{rough.slur}</textarea>'
    assert mask_page(kept) == kept
    assert rough.slur not in mask_page(
        f'<a title="{rough.slur}"><option>{rough.slur}</option><text>{rough.slur}</text>'
    )


def test_a_rebuild_is_noticed_and_keeps_the_work(client, folder):
    client.post("/api/reviews", json={"word": "cheugy", "action": "define", "meaning": "sticky"})
    task = client.get("/api/splits?judge=one").json()[0]
    client.post("/api/splits", json={"cluster": task["cluster"], "groups": [task["words"]], "judge": "one"})
    posts = [f"my {thing} is cheugy and the walrus knows it" for thing in ("hat", "soup", "desk", "garden")]
    neolex.build(posts, folder, examples=False, workers=1, replace=True)

    assert client.get("/api/model").json()["posts"] == 4
    assert client.get("/api/explain?word=cheugy").json()["meaning"]["text"] == "sticky"
    assert len(client.get("/api/splits/judgments").text.splitlines()) == 1
    client.post("/name", data={"name": "one"})
    pages = [client.get(path).raise_for_status().text for path in [*PAGES, "/word?w=cheugy"]]
    assert "built without examples" in pages[-1]
    for page in [*pages, (folder / "report.html").read_text("utf-8")]:
        assert "walrus knows" not in text_of(page)

    shutil.rmtree(folder)
    assert client.get("/").status_code == 503


@pytest.mark.skipif(not BUILTIN.exists(), reason="the built-in model hasn't been made")
def test_the_builtin_model_says_what_it_lacks(connect):
    client = connect()
    pages = {path: client.get(path).raise_for_status().text for path in PAGES}
    for path in ("/", "/word?w=finna", "/trends", "/review", "/split"):
        assert "built-in model" in pages[path]
    assert "tomorrow" in pages["/normalize?text=tmrw"]
    assert client.post("/api/reviews", json={"word": "finna", "action": "reject"}).status_code == 422


def test_the_report_accounts_for_the_input_without_its_folders(rough):
    report = (rough.path / "report.html").read_text("utf-8")
    assert re.search(r"posts\.jsonl</td><td[^>]*>419</td>", report)  # the row that was cut short
    assert "private-project" not in report
    assert rough.slur not in report
    assert all(part in text_of(report) for part in ("charisma", "First seen", "pawpals", "unsure"))


def test_a_chart_breaks_its_line_where_there_are_no_posts():
    months = [datetime.date(2020, month, 1) for month in (1, 2, 3, 11, 12)]
    periods = tuple(Period(start, 1, 0, 0, 0, 0, 1, rate, rate / 2, 1e6) for rate, start in enumerate(months, 1))
    chart = trend_chart(Trend(months[0], months[3], months[4], "emerging", 1, 1, 2, "month", "", "", periods))
    assert chart.line.count("M") == 2
    assert [text for _, text in chart.rates] == ["0", "4", "8"]  # a thin period's huge interval doesn't set the scale
    assert chart.takeoff == 91.0
