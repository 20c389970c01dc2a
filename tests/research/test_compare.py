import json
import math
import random
import re
import subprocess
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from fastapi.testclient import TestClient
from scipy import stats

import neolex
from neolex.errors import InputError, ModelError
from neolex.research import compare_sides
from neolex.research.compare import compare
from neolex.research.compare_odds import false_discovery_rates, odds, tally
from neolex.research.compare_sides import Side
from neolex.web.app import create_app

ROOT = Path(__file__).parents[2]
CAMPS = "tramnow", "keepitmoving"


@pytest.fixture(scope="module")
def debate(tmp_path_factory):
    return neolex.build(ROOT / "examples" / "debate.jsonl", tmp_path_factory.mktemp("debate") / "model", workers=1)


@pytest.fixture(scope="module")
def every(debate):
    return debate.compare(*CAMPS, all=True)


def test_each_side_opens_with_its_slogan(debate):
    rows = debate.compare(*CAMPS)
    assert [side[0]["word"] for side in rows.top(1)] == ["fair fares", "bridge tax"]
    assert [row["z"] for row in rows] == sorted((row["z"] for row in rows), reverse=True)
    assert all(row["q"] <= 0.05 and row["low"] * row["high"] >= 0 for row in rows)
    assert {row["word"]: row["part_of"] for row in rows}["tax"] == "bridge tax"


def test_swapping_the_sides_turns_the_signs(debate, every):
    swapped = {row["word"]: -row["z"] for row in debate.compare(*CAMPS[::-1], all=True) if row["kind"] == "word"}
    assert swapped == pytest.approx({row["word"]: row["z"] for row in every if row["kind"] == "word"}, abs=0.002)


def test_a_loud_author_and_a_pasted_line_are_counted_but_not_listed(every):
    rows = {row["word"]: row for row in every}
    assert rows["monorail"]["count_b"] > 60 and rows["monorail"]["authors_b"] == 1
    assert not rows["monorail"]["distinctive"] and abs(rows["monorail"]["z"]) < 2
    assert not any("petition" in word for word in rows)


@pytest.mark.parametrize("most_words", [3000, compare_sides.MOST_WORDS])
def test_counts_are_those_of_a_search_even_if_the_test_takes_a_sample(debate, monkeypatch, most_words):
    monkeypatch.setattr(compare_sides, "MOST_WORDS", most_words)
    rows = debate.compare(*CAMPS, all=True)
    assert {row["kind"] for row in rows} == {"word", "phrase", "hashtag"}
    for row in rows:
        uses = debate.search(row["word"], "tramnow")
        assert (row["count_a"], row["posts_a"], row["authors_a"]) == (
            len(uses),
            len(uses.firsts),
            len(set(uses.authors)),
        )


def test_the_statistics_agree_with_a_slow_calculation():
    rng, terms = np.random.default_rng(0), 30
    sides, slow = [], []
    for voices in (40, 25):
        words = rng.integers(50, 900, voices).astype(float)
        uses = rng.poisson(words[:, None] * rng.gamma(0.6, 0.005, (voices, terms)))
        voice, term = (np.repeat(index.ravel(), uses.ravel()) for index in np.indices(uses.shape))
        sides.append(tally(term, voice, words, terms))

        def from_the_others(counts, words=words):
            return [words[v] * np.delete(counts, v).sum() / np.delete(words, v).sum() for v in range(len(words))]

        capped = [np.minimum(column, 2 + 3 * np.array(from_the_others(column))) for column in uses.T]
        slow.append([(its.sum(), ((its - from_the_others(its)) ** 2).sum(), words.sum()) for its in capped])
    found = odds(*sides, np.arange(terms))
    for term, ((a, spread_a, size_a), (b, spread_b, size_b)) in enumerate(zip(*slow, strict=True)):
        of_difference = (max(spread_a / a, 1) / size_a + max(spread_b / b, 1) / size_b) / (1 / size_a + 1 / size_b)
        effect = max((spread_a + spread_b) / (a + b), of_difference)
        a, b, size_a, size_b = (value / effect for value in (a, b, size_a, size_b))
        prior = (size_a + size_b) / (a + b)
        log_odds = math.log((a + 1) / (size_a + prior - a - 1)) - math.log((b + 1) / (size_b + prior - b - 1))
        g = stats.power_divergence([a, b], [size_a / prior, size_b / prior], lambda_="log-likelihood").statistic
        assert (found.log_odds[term], found.z[term] ** 2) == pytest.approx((log_odds, g))
    p = rng.random(200) ** 3
    assert false_discovery_rates(p) == pytest.approx(stats.false_discovery_control(p))


def test_log_odds_are_close_to_those_of_the_plain_counts(every):
    posts = [json.loads(line) for line in (ROOT / "examples" / "debate.jsonl").read_text().splitlines()]
    a, b = (
        Counter(re.findall(r"[#\w']+", " ".join(post["text"].lower() for post in posts if post["community"] == camp)))
        for camp in CAMPS
    )
    pasted = next(post["text"] for post in posts if "petition" in post["text"]).split()
    rows = [row for row in every if row["kind"] == "word" and row["distinctive"] and row["word"] not in pasted]
    plain = [math.log((a[row["word"]] + 1) / a.total() * b.total() / (b[row["word"]] + 1)) for row in rows]
    assert len(rows) > 40 and [row["log_odds"] for row in rows] == pytest.approx(plain, abs=0.35)


def test_random_halves_hardly_differ(debate):
    store, found = debate.posts, 0
    for seed in range(10):
        half = (np.random.default_rng(seed).random(store.authors.max() + 1) < 0.5)[store.authors]
        camp = store.within("keepitmoving")
        sides = Side.of(store, "one", camp & half), Side.of(store, "other", camp & ~half)
        found += bool(compare(store, debate.space, *sides, None, False, 0))
    assert found <= 1


def test_new_keeps_the_entries_of_the_lexicon(debate):
    found = {row["word"] for row in debate.compare(*CAMPS, new=True)}
    assert "tramtrum" in found and found <= {entry.word for entry in debate.words()}


@pytest.mark.parametrize(
    ("a", "b", "posts"),
    [
        ("TramNow", None, (510, 540)),
        (["tramnow"], "r/keepitmoving", (510, 540)),
        ("2023-01", "2023-02..2023-02-28", (80, 80)),
        ("..2023-02", None, (160, 890)),
        ("tramnow,keepitmoving:2023-01", "tramnow:2023-05..", (80, 320)),
        ("tramnow:2023-01", "tramnow", (40, 470)),
    ],
)
def test_sides(debate, a, b, posts):
    rows = debate.compare(a, b)
    assert (rows.a.posts, rows.b.posts) == posts


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ("tramnw", None, "nearest are tramnow"),
        ("tramnow", "TRAMNOW", "same posts"),
        ("2023", None, "no rest"),
        ("1999", None, "no posts in 1999"),
        ("2023-13..", None, "not a date"),
        ("2023-06..2023-01", None, "ends before it starts"),
        ("june..july", None, "not a period"),
        ("", None, "not a side"),
        (None, None, "not a side"),
    ],
)
def test_bad_sides(debate, a, b, message):
    with pytest.raises(InputError, match=message):
        debate.compare(a, b)


def test_a_model_without_posts():
    with pytest.raises(ModelError, match="holds no posts"):
        neolex.load().compare("nba")


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    """Two days of two rooms that talk of the same things, but in one of which "kettle" is a planet."""
    topics = [
        "soup onion butter garlic oven bread pepper rice noodle kettle",
        "guitar piano drum chorus melody album singer violin concert rhythm",
        "loan tax budget wage rent invoice debt pension salary profit",
        "planet comet orbit rocket galaxy lunar meteor nebula telescope eclipse",
    ]
    rng, posts = random.Random(0), []
    for number in range(2400):
        room, text = "ab"[number % 2], " ".join(rng.choices(rng.choice(topics).split(), k=8))
        if room == "b":
            text = text.replace("kettle", "soup").replace("comet", "kettle")
        when = f"2024-03-0{1 + number // 1200}T{10 + number % 1200 // 200}:30:00"
        if number >= 1800 and rng.random() < 0.2:
            text = rng.choice(["I WAS HERE", "i was here 🔥", "poor Zed's cat", "poor Zed"])
        posts.append({"text": text, "created": when, "community": room})
    return neolex.build(posts, tmp_path_factory.mktemp("chat") / "model", workers=1)


def test_what_is_new_in_a_chat_without_authors(chat):
    rows = {row["word"]: row for row in chat.compare("2024-03-02")}
    assert rows["i was here"]["count_b"] == 0 and rows["i was here"]["authors_a"] is None
    assert "was here" not in rows and rows["🔥"]["kind"] == "emoji"
    assert rows["poor zed"]["count_a"] == len(chat.search("poor zed")) > len(chat.search("zed"))


def test_a_word_in_two_senses(chat):
    [row] = chat.compare("a", "b").senses
    assert row["word"] == "kettle" and "kettle" in row["example_a"] and "kettle" in row["example_b"]
    assert "garlic" in row["like_a"] or "onion" in row["like_a"]
    assert "nebula" in row["like_b"] or "meteor" in row["like_b"]
    assert chat.compare("2024-03-01").senses == []


def test_a_short_span_is_followed_by_the_hour(chat, cli):
    trend = chat.explain("here").trend
    assert (trend.unit, trend.takeoff.isoformat(), len(trend.periods)) == ("hour", "2024-03-02T13:00:00", 12)
    assert chat.search("i was here").by("hour") == chat.search("i was here").by("period")
    assert "2024-03-02 13:00" in cli("trends", chat.path).out
    with TestClient(create_app(chat.path), base_url="http://127.0.0.1") as client:
        assert client.get("/api/explain?word=here").json()["trend"]["takeoff"] == "2024-03-02T13:00:00"
        assert "2024-03-02 13:00" in client.get("/trends").text
        assert client.get("/word?q=here").status_code == 200


def test_labels_neither_overlap_nor_leave_the_plot(every):
    [axes] = every.plot(labels=40).axes
    boxes, frame = [text.get_window_extent() for text in axes.texts], axes.get_window_extent()
    assert len(boxes) > 25 and {"fair fares", "bridge tax"} <= {text.get_text() for text in axes.texts}
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(frame.contains(*box.min) and frame.contains(*box.max) for box in boxes)


@pytest.mark.filterwarnings("error")
def test_figures_of_emoji_and_of_nothing(chat, tmp_path):
    chat.compare("2024-03-02").plot(tmp_path / "emoji.svg")
    assert "[fire]" in (tmp_path / "emoji.svg").read_text()
    chat.compare("a:2024-03-01", "b:2024-03-01", new=True).plot(tmp_path / "empty.png")
    chat.timelines(["$never$"], by="year").plot(tmp_path / "never.pdf")
    assert (tmp_path / "empty.png").read_bytes()[1:4] == b"PNG" and (tmp_path / "never.pdf").read_bytes()[:4] == b"%PDF"


def test_timelines_have_a_searchs_counts_and_one_authors_uses_widen_the_interval(debate):
    rows = debate.timelines(["bridge tax", "monorail"], "keepitmoving", by="quarter")
    counted = debate.search("bridge tax", "keepitmoving").by("quarter")
    fields = "period", "uses", "posts", "words", "rate"
    assert [[row[name] for name in fields] for row in rows[:4]] == [[row[name] for name in fields] for row in counted]
    slogan, monorail = rows[3], rows[7]
    assert slogan["low"] > slogan["rate"] / 2 and monorail["low"] < monorail["rate"] / 20


def test_an_interval_that_runs_off_a_panel_ends_in_an_arrowhead(debate):
    rows = debate.timelines("monorail", "keepitmoving", by="quarter")
    [axes] = rows.plot().axes
    top = axes.get_ylim()[1]
    [arrowheads] = [drawn for drawn in axes.collections if type(drawn).__name__ == "PathCollection"]
    assert arrowheads.get_offsets()[:, 1].tolist() == [top] * sum(row["high"] > top for row in rows)


def test_a_span_written_backwards_is_put_right(debate):
    with pytest.raises(InputError, match=r"2023-02\.\.2023-06"):
        debate.compare("tramnow:2023-06..2023-02")


def test_the_commands_refuse_what_they_cannot_do(debate, cli, tmp_path):
    (tmp_path / "mine.svg").write_text("my drawing")
    assert "--replace" in cli("compare", debate.path, "tramnow", "--chart", tmp_path / "mine.svg").err
    assert (tmp_path / "mine.svg").read_text() == "my drawing"
    assert ".pdf or .png" in cli("search", debate.path, "tram", "--chart", tmp_path / "a.gif").err
    assert "over time" in cli("search", debate.path, "tram", "--by", "community", "--chart", tmp_path / "a.svg").err
    assert '"bridge tax"' in cli("search", debate.path, "bridge", "tax").err
    assert "no times of day" in cli("search", debate.path, "tram", "--by", "hour").err
    assert "mixes of communities" in cli("compare", debate.path, "2023-01", "tramnow:2023-02").err


def test_the_api_gives_the_same_rows(debate):
    with TestClient(create_app(debate.path), base_url="http://127.0.0.1") as client:
        answer, rows = client.get("/api/compare?a=tramnow&limit=2").json(), debate.compare("tramnow")
        assert (answer["items"], answer["total"], answer["b"]["posts"]) == (rows[:2] + rows[-2:], len(rows), 540)
        assert client.get("/api/timelines?term=tram&by=month").json()["items"] == debate.timelines("tram", by="month")
        assert client.get("/api/compare/senses?a=tramnow").json()["items"] == rows.senses
        assert client.get("/api/compare?a=nowhere").status_code == 422


def test_comparing_imports_nothing_heavy(debate):
    code = "import sys, neolex; neolex.load(sys.argv[1]).compare('tramnow').senses; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code, debate.path], capture_output=True, text=True, check=True)
    assert not {"numba", "scipy", "pyarrow", "matplotlib"} & set(loaded.stdout.split())


@pytest.mark.parametrize("share", [0.02, 0.6])
def test_the_tokens_of_some_posts_are_those_of_their_texts(debate, share):
    store = debate.posts
    chosen = np.random.default_rng(0).random(len(store)) < share
    [(ids, posts)] = store.tokens_of(chosen)
    found = [[store.words[word] for word in ids[posts == post] if word] for post in np.flatnonzero(chosen)]
    assert found == store.keys(np.flatnonzero(chosen))


def test_a_few_talkative_authors_against_many_make_few_false_discoveries():
    rng, terms, sides = np.random.default_rng(0), 400, []
    for voices, size in (20, 10_000), (4_000, 500):
        uses = rng.poisson(size * rng.gamma(1, 0.001, (voices, terms)))
        voice, term = (np.repeat(index.ravel(), uses.ravel()) for index in np.indices(uses.shape))
        sides.append(tally(term, voice, np.full(voices, float(size)), terms))
    assert (odds(*sides, np.arange(terms)).q <= 0.05).sum() <= 12
