"""Trends that come only from who was collected, or from one person."""

import json
import random
from datetime import date

import pytest

from neolex.change.rows import trend_rows


@pytest.fixture(scope="module")
def mixed(rebuild, posts):
    """Two officials write for two years. The public, which is far larger, is collected from the 17th month."""
    rng, texts, made = random.Random(0), iter(post["text"] for post in posts if "zugzwang" not in post["text"]), []
    texts = [text for text in texts if "lawn" not in text and "glorpy" not in text and "Your" not in text]

    def write(month, community, author, count, planted=""):
        for _ in range(count):
            words = rng.choice(texts).split()
            words.insert(rng.randrange(len(words)), planted)
            rng.shuffle(words)
            created = date(2020 + month // 12, month % 12 + 1, 1).isoformat()
            made.append({"text": " ".join(words), "created": created, "community": community, "author": author})

    for month in range(24):
        for official in ("mayor", "rival"):
            write(month, official, official, 40)
        write(month, "mayor", "mayor", 5, "thankee")
        write(month, "rival", "rival", 8 * (month >= 12), "crookedy")
        for person in range(60 * (month >= 16)):
            write(month, "public", f"person{person}", 4)
            write(month, "public", f"person{person}", person % 2, "viavia")
        write(month, "public", "person7", 25 * (month >= 20), "hobbyhorse")
        for person in range(25 * (month >= 20)):
            write(month, "public", f"person{person}", 1, "crowdword")
    return rebuild(made)


def test_a_community_that_joins_makes_no_trend_and_hides_none(mixed):
    takeoffs = {row["word"]: row["takeoff"] for row in trend_rows(mixed)}
    assert takeoffs == {"crookedy": "2021-01-01", "crowdword": "2021-09-01"}
    assert mixed.trend("viavia").status == mixed.trend("thankee").status == "established"


def test_one_person_makes_no_trend(mixed):
    assert (mixed.count("hobbyhorse"), mixed.trend("hobbyhorse").status) == (100, "too little data")


def test_untracked_terms_are_judged_in_the_same_way(mixed, monkeypatch):
    words = ["crookedy", "crowdword", "viavia", "thankee", "hobbyhorse"]
    tracked = [(trend.status, trend.takeoff) for trend in mixed.trends(words)]
    monkeypatch.setattr(mixed, "number", lambda word: -1)
    assert [(trend.status, trend.takeoff) for trend in mixed.trends(words)] == tracked


def test_files_that_follow_one_another_are_not_a_mix(rebuild, posts):
    change = rebuild([post | {"community": post["created"][:4]} for post in posts])
    assert json.loads((change.folder / "change.json").read_text())["mix"]["communities"] == []
    assert change.trend("oldhat").status == "fading"
