import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neolex
from neolex.meanings.hashtags import WEIGHTS, HashtagSplitter


@pytest.fixture(scope="module")
def model():
    return neolex.load(glossary=False)


@pytest.fixture(scope="module")
def splitter(model):
    return HashtagSplitter(model.language_model)


@pytest.mark.parametrize(
    ("tag", "words"),
    [
        ("#whatimissaboutsummer", "what i miss about summer"),
        ("#dontwakeme", "don't wake me"),
        ("#top10gardens", "top 10 gardens"),
        ("#visitreykjavik", "visit reykjavik"),
        ("#GoZorbtonGo", "go zorbton go"),
        ("#rainy_day_soup", "rainy day soup"),
        ("#ChooseSpain", "choose spain"),
        ("#ChoosesPain", "chooses pain"),
        ("#NHLPlayoffs", "nhl playoffs"),
        ("#NHLplayoffs", "nhl playoffs"),
        ("#iPadCase", "ipad case"),
        ("#PaintthetownRed", "paint the town red"),
        ("#newspaper", "newspaper"),
    ],
)
def test_a_hashtag_is_split_into_its_words(model, tag, words):
    assert model.explain(tag).meanings[0].text == words


def test_the_capitals_may_come_from_the_post(model):
    best = model.explain("#choosespain", context="he always #ChoosesPain at the gym").meanings[0]
    assert best.text == "chooses pain" and "the writer marks" in best.evidence[-1]


def test_a_corpus_splits_by_its_writers_capitals(tmp_path):
    posts = [f"what a {thing} #GlorpZibble" for thing in ("day", "game", "night")]
    assert neolex.build(posts, tmp_path / "model", workers=1).explain("#glorpzibble").meanings[0].text == "glorp zibble"


@pytest.mark.parametrize("tag", ["#zorbtla", "#qwbfa", "#xkcdq"])
def test_an_unknown_word_is_not_cut_into_scraps(model, tag):
    assert model.explain(tag).meanings[0].text == tag[1:]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("aeinstAST19_İ", max_size=30))
def test_a_split_keeps_every_letter(splitter, body):
    found = splitter.meanings(f"#{body.lower()}", [body])
    assert all(m.text.replace(" ", "").replace("'", "") == body.lower().replace("_", "") for m in found)
    assert sum(meaning.confidence for meaning in found) <= 1


@pytest.mark.parametrize("tag", ["dontwakeme", "NBAFinals2016", "go_Zorbton4ever"])
def test_the_search_scores_a_split_by_the_signals_that_were_fitted(splitter, tag):
    weights = json.loads(WEIGHTS.read_bytes())
    assert len(splits := splitter.splits(tag)) > 1
    for score, words in splits:
        assert score == pytest.approx(
            sum(weights[name] * value for name, value in splitter.signals(tag, words).items())
        )
