from datetime import date

import pytest

from neolex.change.rows import trend_rows
from neolex.errors import InputError


def test_a_second_sense_ranks_first_and_is_dated(change, music):
    first = trend_rows(change, senses=True)[0]
    assert (first["word"], first["against"], first["since"]) == ("lawn", "time", "2020-07-01")
    assert set(first["related"]) <= music and not set(first["usual"]) & music
    assert trend_rows(change, senses=True, since="2021") == []


def test_uses_are_grouped_with_examples_and_shares(built, change, music):
    garden, musical = sorted(change.senses("lawn"), key=lambda sense: sense.related[0] in music)
    assert garden.share + musical.share == pytest.approx(1, abs=0.01)
    assert max(era.share for era in musical.over_time if era.start < date(2020, 4, 1)) < 0.1
    assert 0.35 < musical.over_time[-1].share < 0.65
    for sense in (garden, musical):
        texts = [set(built[0].text(post).split()) for post in sense.posts]
        assert texts and all("lawn" in text and bool(text & music) == (sense is musical) for text in texts)


@pytest.mark.parametrize("word", ["onion", "guitar", "mortgage", "neverseen"])
def test_a_word_with_one_sense_has_no_groups_and_no_shift(change, word):
    assert change.senses(word) == ()
    assert not [shift for shift in change.shifts(word) if shift.against in ("time", "community")]


def test_a_sense_local_to_a_community(change):
    [row] = trend_rows(change, senses=True, community="chess")
    assert row["word"] == "kettle" and "In Chess" in row["summary"]


def test_without_dates_a_word_is_compared_with_the_base_and_wordnet(stages, built, posts, music):
    texts = [post["text"].replace("sonnet", "").replace("piano", "sonnet") for post in posts]
    change = stages(texts, base=built[2])[-1]
    assert trend_rows(change, against="builtin")[0]["word"] == "sonnet"
    assert {shift.against for shift in change.shifts("sonnet")} == {"builtin", "wordnet"}
    assert all(set(shift.related) <= music | {"lawn"} for shift in change.shifts("sonnet"))
    assert change.shifts("onion") == ()


def test_contradictory_or_unknown_comparisons(change):
    with pytest.raises(InputError, match="one way at a time"):
        trend_rows(change, senses=True, since="2020", community="chess")
    with pytest.raises(InputError, match="choose one of"):
        trend_rows(change, against="moon")
