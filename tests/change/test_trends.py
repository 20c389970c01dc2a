import json
import random
import subprocess
import sys
from collections import Counter
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2

from neolex.change import significance
from neolex.change.mix import Mix
from neolex.change.rises import find_changes
from neolex.change.rows import trend_rows, why_empty
from neolex.change.significance import bars, compiled_scan
from neolex.change.terms import Terms, table_of
from neolex.change.untracked import records_of
from neolex.corpus.periods import Calendar, day_of
from neolex.corpus.posts import Posts
from neolex.corpus.search import Uses
from neolex.errors import InputError


def test_a_new_word_is_dated_to_its_month(change):
    trend = change.trend("glorpy")
    assert (trend.first_seen, trend.takeoff, trend.status) == (date(2020, 4, 1), date(2020, 4, 1), "emerging")
    assert trend.unit == "month"
    assert trend.sparkline.startswith("▁▁▁") and trend.sparkline[-1] in "▆▇█"


def test_more_posts_are_not_a_rise(change):
    trend = change.trend("steadyword")
    assert (trend.takeoff, trend.status) == (None, "established")
    assert trend.periods[-1].uses == 3 * trend.periods[0].uses


def test_a_word_that_fell_out_of_use_is_fading(change):
    trend = change.trend("oldhat")
    assert (trend.status, trend.takeoff, trend.peak.year, trend.recent_rate) == ("fading", None, 2019, 0)


def test_one_thread_makes_no_trend(change):
    trend = change.trend("threadword")
    assert (trend.takeoff, trend.status) == (None, "too little data")
    assert sum(period.uses for period in trend.periods) == 24


def test_an_earlier_burst_does_not_date_a_word(change):
    trend = change.trend("rizzle")
    assert (trend.first_seen, trend.takeoff) == (date(2020, 12, 1), date(2021, 3, 1))


def test_a_bot_that_varies_its_message_makes_no_trend(change):
    assert change.count("zorbotted") > 100
    assert change.trend("zorbotted").takeoff is None


def test_a_burst_in_a_corpus_without_communities_makes_no_trend(posts, rebuild):
    change = rebuild([{"text": post["text"], "created": post["created"]} for post in posts])
    assert change.trend("threadword").takeoff is None
    assert change.trend("glorpy").takeoff == date(2020, 4, 1)
    assert change.communities("glorpy") is None


def test_rare_and_unseen_words(change):
    assert change.trend("rareword").first_seen == date(2019, 3, 1)
    assert "Too few" in change.trend("rareword").summary
    assert change.trends(["neverseen", "", "glorpy"])[:2] == [None, None]


def test_counts_are_exact_in_any_order_and_across_shards(posts, rebuild, change, monkeypatch):
    monkeypatch.setattr("neolex.change.tally._BLOCK_USES", 700)
    monkeypatch.setattr("neolex.change.tally._USES_PER_READ", 1)  # so that common words are read in pieces
    monkeypatch.setattr(
        "neolex.corpus.build._merged",
        lambda batches: (b[n : n + 2000] for b in batches for n in range(0, len(b), 2000)),
    )
    shuffled = rebuild(random.Random(1).sample(posts, len(posts)), workers=1)
    for word in ("glorpy", "rizzle", "threadword", "touch grass", "the"):
        expected = Counter()
        for post in posts:
            expected[post["created"]] += f" {post['text']} ".replace(" ", "  ").count(f" {word.replace(' ', '  ')} ")
        assert {period.start.isoformat(): period.uses for period in shuffled.trend(word).periods} == dict(expected)
        assert shuffled.trend(word) == change.trend(word)
        assert shuffled.communities(word).count == change.communities(word).count


def test_intervals_are_poisson_and_wide_for_a_burst(change):
    period = change.trend("steadyword").periods[-1]
    exact = chi2.ppf([0.025, 0.975], [18, 20]) / 2 * period.rate / 9
    assert period.uses == 9
    assert [period.low, period.high] == pytest.approx(exact, rel=0.12)
    [burst] = [period for period in change.trend("threadword").periods if period.uses]
    assert burst.low < burst.rate / 10 and burst.damped == 0


def test_permuted_months_give_no_takeoffs(posts, rebuild):
    months = sorted({post["created"] for post in posts})
    moved = dict(zip(months, random.Random(2).sample(months, len(months)), strict=True))
    change = rebuild([post | {"created": moved[post["created"]]} for post in posts])
    assert [row["word"] for row in trend_rows(change, all=True) if row["takeoff"]] == []


def test_false_discoveries_stay_near_the_stated_rate():
    rng = np.random.default_rng(0)
    words = rng.integers(50_000, 400_000, 60)
    rates = np.exp(rng.uniform(-14, -9, (4000, 1))) * rng.gamma(2, 0.5, (4000, 60))
    rates[:300, 35:] *= 8
    counts = rng.poisson(rates * words).astype(np.float32)
    mix, leanings = Mix.pooled(words), np.ones((len(counts), 1), np.float32)
    changes = find_changes(counts, mix.volumes(leanings), compiled_scan)
    found = changes["rise"] >= bars(changes, significance.tested_rows(counts, leanings, changes), mix, 0, 1)[0]
    assert found[:300].mean() > 0.7
    assert found[300:].sum() < 0.1 * found.sum()


def test_since(change):
    assert change.since("2021") == ["rizzle"]
    assert {"glorpy", "touch grass", "threadword"} <= set(change.since(2020))
    assert not {"steadyword", "oldhat", "rareword"} & set(change.since(date(2020, 1, 1)))
    assert [row["word"] for row in trend_rows(change, since="2021-02")] == ["rizzle"]


@pytest.mark.parametrize("when", ["soon", "2020-13", "20", "2020-02-30"])
def test_a_bad_date_is_named(change, when):
    with pytest.raises(InputError, match="is not a date"):
        change.since(when)


def test_expressions_are_whole_and_are_neither_names_nor_collocations(change):
    assert sorted(change.expressions()) == ["let him cook", "touch grass"]
    assert change.trend("let him cook").takeoff == change.trend("marla quenby").takeoff == date(2020, 4, 1)


@pytest.mark.parametrize(
    ("days", "posts_a_day", "unit"),
    [
        (range(30), 5000, "day"),
        (range(700), 1000, "week"),
        (range(700), 3, "month"),
        (range(0, 700, 31), 20_000, "month"),
        (range(3650), 500, "month"),
        (range(36_500), 10, "year"),
    ],
)
def test_the_period_suits_the_span_and_volume(days, posts_a_day, unit):
    posts = np.full(len(days), posts_a_day)
    assert Calendar.of(np.array(days), posts, posts * 20).unit == unit


def test_a_stray_date_changes_neither_the_period_nor_the_sparkline():
    days = np.append(0, day_of("2020") + np.arange(24))
    posts = np.append(1, np.full(24, 2000))
    calendar = Calendar.of(days, posts, posts)
    assert calendar.unit == "day"
    assert calendar.sparklines(calendar.words[None].astype(np.float32)) == ["█" * 24]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(0, 5), max_size=60), st.sets(st.lists(st.integers(1, 5), max_size=5).map(tuple)))
def test_runs_are_found_wherever_they_occur(ids, runs):
    runs = sorted(runs)
    expected = {
        (n, at) for n, run in enumerate(runs) for at in range(len(ids)) if run and tuple(ids[at : at + len(run)]) == run
    }
    found, positions = Terms(table_of(runs), 6).find(np.array(ids, np.int32))
    assert sorted(zip(found.tolist(), positions.tolist(), strict=True)) == sorted(expected)


def test_undated_posts(posts, rebuild):
    change = rebuild([post["text"] for post in posts[:400]])
    assert not change.dated and change.trend("steadyword") is None and change.expressions() == []
    assert trend_rows(change) == [] and "no dates" in why_empty(change)
    with pytest.raises(InputError, match="no dates"):
        change.since("2020")


def test_too_few_dates(posts, rebuild):
    change = rebuild(posts[:400])
    assert change.trend("steadyword").status == "too little data"
    assert trend_rows(change) == [] and "Too little data" in why_empty(change)


@pytest.mark.parametrize("text", ["hello", "?!", "😂 😂"])
def test_a_single_post(rebuild, text):
    change = rebuild([{"text": text, "created": "2020-01-05", "community": "a"}])
    assert trend_rows(change) == trend_rows(change, senses=True) == []
    assert change.senses("hello") == ()


def test_without_examples_no_post_or_rare_word_is_kept(posts, rebuild):
    change = rebuild(posts, examples=False)
    assert change.expressions() and all((change.tables[name]["posts"] < 0).all() for name in ("senses", "shifts"))
    assert not any(b"rareword" in file.read_bytes() for file in change.folder.iterdir())


def test_the_result_is_the_same_with_one_worker(posts, rebuild, change):
    again = rebuild(posts, workers=1)
    assert {f.name: f.read_bytes() for f in again.folder.iterdir()} == {
        f.name: f.read_bytes() for f in change.folder.iterdir()
    }


def test_queries_import_nothing_heavy(change):
    code = (
        "import sys; from neolex.change.rows import *;"
        f"trend_rows(Change.load({str(change.folder)!r}));"
        "assert not {'numba', 'scipy', 'pyarrow'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_nearly_empty_months_neither_hide_a_rise_nor_make_a_peak(posts, rebuild):
    early = [
        {"text": f"steadyword {word}", "created": f"{year}-{month:02}-01", "community": "town1"}
        for year in range(2012, 2019)
        for month, word in enumerate(["soup", "oven", "rice", "drum", "tire", "rose", "loan", "fog"], 1)
    ]
    change = rebuild(early + posts)
    assert change.trend("glorpy").takeoff == date(2020, 4, 1)
    assert change.trend("threadword").takeoff is None
    steady = change.trend("steadyword")
    assert steady.first_seen.year == 2012 and steady.peak.year >= 2019
    assert sum(period.uses for period in steady.periods) == change.count("steadyword")


def test_a_term_that_was_not_tracked_is_judged_as_the_tracked_ones_are(built, change):
    store = Posts(built[0].folder.parent / "posts")
    summary = json.loads((change.folder / "change.json").read_text())
    bars = Mix.from_lists(summary["mix"]), *summary["bars"]
    for term in ("glorpy", "oldhat", "threadword", "rizzle", "touch grass"):
        [own], [tracked] = records_of(Uses.of(store, term), *bars).terms, change.tables["terms"][[change.number(term)]]
        for field in ("uses", "posts", "first_day", "first_community", "communities", "status", "takeoff"):
            assert own[field] == tracked[field], (term, field)
