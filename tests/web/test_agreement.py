"""The page, the API, the command and the report say the same, and what a count links to has that many posts."""

import html
import json
import re
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

import neolex
from neolex.change.rows import trend_row
from neolex.corpus.concordance import in_order
from neolex.corpus.periods import label
from neolex.errors import InputError
from neolex.lexicon import regrouping
from neolex.lexicon.listing import folded
from neolex.report.masking import mask_page
from neolex.web.app import create_app
from neolex.web.served import Desk

TOP = 25


@pytest.fixture(scope="module")
def model(rough):
    return neolex.load(rough.path)


@pytest.fixture(scope="module")
def client(rough):
    with TestClient(create_app(rough.path), "http://127.0.0.1:8000") as opened:
        yield opened


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def first(pattern, markup):
    found = re.search(pattern, markup, re.DOTALL)
    return found and text_of(found[1])


def facts(count, category, peak):
    return int(str(count).replace(",", "")), category.rstrip("?"), peak or None


def test_counts_categories_and_peaks_agree_everywhere(client, model, cli):
    peak, tag = r"; peak ([^;]+);", r'class="tag(?: (?!unsure)\w*|(?= unsure" title) unsure)"[^>]*>(\w+)'
    words = [entry.word for entry in folded(model.words())[:TOP]]
    rows = {row["word"]: row for row in map(json.loads, cli("words", model.path, "--format", "jsonl").out.splitlines())}
    printed = cli("words", model.path).out
    listed = client.get("/").text.split("<tr><td>")[1:]
    reported = (model.path / "report.html").read_text("utf-8").split('<details class="entry"')[1:]
    peaks = set()
    for word, line, details in zip(words, listed, reported, strict=False):
        api = client.get("/api/explain", params={"word": word}).json()
        stated = model.explain(word).trend.peak
        assert api["trend"]["peak"] == (stated and stated.isoformat()) == rows[word]["trend"]["peak"]
        expected = facts(api["headword_count"], api["category"], stated and label(stated, model.change.unit))
        page = client.get("/word", params={"w": word}).text
        counts = re.findall(r"[\d,]*\d", first(r'id="count">(.*?)</span>', page))

        assert facts(counts[-1], first(tag, page), first(peak, page)) == expected
        assert facts(first(r'"number">([\d,]+)', details), first(tag, details), first(peak, details)) == expected
        assert facts(first(r'"number">(.*?)</td>', line), first(tag, line), expected[2]) == expected
        assert re.search(rf"^\W*{re.escape(word)}\b.*?\b{expected[0]}\W+{expected[1]}", printed, re.MULTILINE)
        assert (rows[word]["count"], rows[word]["category"]) == (api["count"], api["category"])
        assert int(counts[0]) == api["count"] == client.get("/api/search", params={"q": word}).json()["total"]
        peaks.add(stated)
    assert len(peaks) > 2


def test_the_stated_peak_is_the_highest_point_of_the_chart(client, model):
    trends = [(entry.word, entry.trend) for entry in model.words() if entry.trend and entry.trend.peak]
    assert trends
    for word, trend in trends:
        highest = max(period.level for period in trend.periods)
        assert [period.level for period in trend.periods if period.start <= trend.peak][-1] == highest
        page = client.get("/word", params={"w": word}).text
        heights = re.findall(r"\d+ (\d+)", first(r'class="line" d="(.*?)"', page))
        assert abs(10 * float(first(r'class="peak".*?cy="(.*?)%', page)) - min(map(int, heights))) <= 1


def test_a_communitys_tables_are_the_commands(client, model, cli):
    community = "pawpals"
    printed = cli("trends", model.path, "--community", community).out
    page = client.get("/trends", params={"community": community}).text
    totals = {title.strip(): total for title, total in re.findall(r"^(.+) \(\d+ of (\d+)\)", printed, re.MULTILINE)}
    assert dict(re.findall(r'<h3>(.+?) <span class="quiet">(?:\d+ of )?(\d+)', page)) == totals != {}
    for row in model.trends(community=community)[:5]:
        assert f'term={row["word"].replace(" ", "+")}&amp;community={community}">{row["posts"]}<' in page


def test_a_word_of_the_trends_is_a_name_only_if_its_entry_says_so(connect, folder):
    client, model = connect(folder), neolex.load(folder)
    word = next(row["word"] for row in model.trends(community="pawpals") if "category" in row)
    for category in ("name", "coinage"):
        model.reviews.recategorize(word, category)
        assert (f">{word}</a>" in client.get("/trends?community=pawpals&names=no").text) == (category == "coinage")


def test_a_word_with_no_evidence_has_a_doubtful_category_and_no_headline(client):
    page = client.get("/word?w=Florbix").text
    assert first(r"</h1>\s*<span class=\"tag unsure\"[^>]*>(.*?)<", page).endswith("?")
    assert 'class="gloss"' not in page and 'name="context"' in page


def test_a_slur_inside_a_communitys_name_is_masked(rough):
    for name in (f"No{rough.slur.title()}Here", f"{rough.slur}watch", f"anti_{rough.slur}"):
        assert rough.slur not in text_of(mask_page(f"<td>{name}</td><option>{name}</option>")).lower()
    assert mask_page("<p>Scunthorpe raccoons TrashRaccoons</p>") == "<p>Scunthorpe raccoons TrashRaccoons</p>"


@pytest.mark.parametrize("order", ["left", "right", "community"])
def test_a_concordance_is_sorted(model, order):
    uses = model.search("the")
    keys = []
    for use in uses.take(in_order(uses, order)):
        left, right = (
            re.search(r"(?:^| )([a-z]+) $", use.text[: use.start]),
            re.match(r" ([a-z]+) ", use.text[use.end :]),
        )
        key = {"left": left and left[1], "right": right and right[1], "community": use.community}[order]
        keys += [key] if key else []
    assert keys == sorted(keys) and len(set(keys)) > 3


def test_moved_citations_outlast_a_rebuild_that_renumbers_the_posts(rough, folder, tmp_path):
    model = neolex.load(folder)
    uses = model.search("rizz")
    regrouping.move(model.parts, model.reviews, "rizz", posts=uses.posts[:2].tolist(), meaning="a nickname")
    for faulty in ({"posts": [10**30]}, {"community": "pawpals", "sense": "other"}, {}):
        with pytest.raises(InputError):
            regrouping.move(model.parts, model.reviews, "rizz", to="a nickname", **faulty)
    moved = {use.text for use in uses[:2]}
    lines = (rough.path.parent / "posts.jsonl").read_text("utf-8").split("\n")[:-2]
    (tmp_path / "posts.jsonl").write_text("\n".join(lines[::-1]), "utf-8")
    rebuilt = neolex.build(tmp_path / "posts.jsonl", folder, workers=1, replace=True)
    assert {use.text for use in rebuilt.explain("rizz").search("a nickname")} == moved


def test_a_paged_table_gives_its_total_and_tags_a_name_that_has_no_entry(client, model, monkeypatch):
    trend = replace(model.explain("rizz").trend, status="emerging")
    rows = [trend_row(f"word{number}", trend, 1.0, 5, 1, name=True) for number in range(130)]
    monkeypatch.setattr(Desk, "trends", lambda *arguments: rows)
    page = text_of(client.get("/trends?only=emerging&page=2").text)
    assert "Emerging 30 of 130" in page and "word129 capitalized" in page


def test_a_comparison_accounts_for_the_terms_that_it_does_not_show(client, model):
    found = model.compare("<b>bold</b>")
    page = client.get("/compare/terms", params={"a": "<b>bold</b>"}).text
    hidden = len(found) - page.count("<circle")
    assert hidden and f"leave out {hidden} term" in text_of(page)
