"""What a large model skips and keeps. The sizes from which it does so are lowered to those of the sample posts."""

import shutil

import numpy as np
import pytest

import neolex

NEWS = [
    {"text": f"{opening} the new kayakcation was {ending}", "created": "2030-01-05", "community": "paddling"}
    for opening, ending in [
        ("honestly", "the best week of my year"),
        ("my sister said", "far too cold for her"),
        ("we all agree that", "worth every penny"),
        ("not gonna lie", "a lot of work"),
    ]
]


@pytest.fixture(scope="module", autouse=True)
def as_if_large():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("neolex.pipeline.reuse._FEWEST_TOKENS", 0)
        patch.setattr("neolex.pipeline.meanings._FEW_WORDS", 0)
        yield


@pytest.fixture(scope="module")
def old(rows, tmp_path_factory):
    return neolex.build(rows[:-15], tmp_path_factory.mktemp("old") / "model", workers=2)


@pytest.fixture(scope="module")
def updated(old, rows, tmp_path_factory):
    path = shutil.copytree(old.path, tmp_path_factory.mktemp("updated") / "model")
    return neolex.build(rows[-15:] + NEWS, path, update=True)


@pytest.fixture(scope="module")
def whole(rows, tmp_path_factory):
    return neolex.build(rows + NEWS, tmp_path_factory.mktemp("whole") / "model", workers=2, all_meanings=True)


def test_counts_trends_and_posts_are_those_of_a_whole_build(old, updated, whole):
    def facts(model):
        return {e.word: (e.count, e.trend, e.communities) for e in model.words(all=True) if " " not in e.word}

    assert updated.manifest.trained_tokens == old.manifest.tokens < updated.manifest.tokens
    assert facts(updated) == facts(whole)
    assert [use.text for use in updated.search("the")] == [use.text for use in whole.search("the")]


def test_meanings_are_nearly_those_of_a_whole_build(updated, whole):
    sure = [entry for entry in whole.words() if entry.meaning]
    same = [entry for entry in sure if updated.explain(entry.word).meanings[0].text == entry.meanings[0].text]
    assert len(same) >= 0.9 * len(sure) > 20


def test_a_new_word_gets_a_vector_a_meaning_and_a_cluster(old, updated, whole):
    assert old.space.vector("kayakcation") is None
    assert updated.space.vector("kayakcation") @ whole.space.vector("kayakcation") > 0.8
    assert updated.explain("kayakcation").meanings[0].text == whole.explain("kayakcation").meanings[0].text
    assert "kayakcation" in updated.clusters.index


def test_words_without_new_uses_keep_their_vectors_and_meanings(old, updated):
    same = [
        entry for entry in old.words() if updated.explain(entry.word).count == entry.count and " " not in entry.word
    ]
    assert len(same) > 20
    for entry in same:
        assert updated.explain(entry.word).meanings == entry.meanings
        assert np.allclose(updated.space.vector(entry.word), old.space.vector(entry.word), atol=0.01)


@pytest.mark.parametrize("change", ["many posts", "another seed"])
def test_a_large_update_or_a_new_setting_trains_again(old, rows, tmp_path, change):
    more = [row | {"text": " ".join(reversed(row["text"].split()))} for row in rows[:200]]
    posts, options = (more, {}) if change == "many posts" else (NEWS, {"seed": 1})
    model = neolex.build(posts, shutil.copytree(old.path, tmp_path / "model"), update=True, **options)
    assert model.manifest.trained_tokens == model.manifest.tokens


def test_an_unranked_name_has_its_meanings_everywhere_once_a_reviewer_lists_it(updated, tmp_path):
    model = neolex.load(shutil.copytree(updated.path, tmp_path / "model"))
    unranked = (entry.word for entry in model.words(category="name") if not entry.proposed)
    word = next(word for word in unranked if model.explain(word).meanings)
    model.reviews.recategorize(word, "variant")
    [listed] = [entry for entry in model.words() if entry.word == word]
    assert listed.meanings == model.explain(word).meanings != ()
    assert model.lexicon.stored_records([word])[word].meanings == listed.proposed


def test_a_name_that_the_build_did_not_rank_is_ranked_when_it_is_explained(updated):
    unranked = [entry for entry in updated.words(all=True) if entry.category == "name" and not entry.meanings]
    assert unranked and any(updated.explain(entry.word).meanings for entry in unranked)
    assert all(updated.explain(entry.word).category == "name" for entry in unranked)


def update(old, tmp_path, *batches, community="paddling"):
    path = shutil.copytree(old.path, tmp_path / "model")
    for day, texts in enumerate(batches, 1):
        posts = [{"text": text, "created": f"2030-02-{day:02}", "community": community} for text in texts]
        model = neolex.build(posts, path, update=True)
    assert model.manifest.trained_tokens == old.manifest.trained_tokens
    return model


def test_a_word_from_an_update_can_be_the_meaning_of_another(old, tmp_path):
    things = ["dog", "song", "hat", "game", "car", "cake", "film", "joke", "house", "book"]
    texts = [f"that {thing} is so skibidoodle today" for thing in things]
    texts += [f"my {thing} was skibidoodel again" for thing in things[:3]]
    assert update(old, tmp_path, texts).explain("skibidoodel").meanings[0].text == "skibidoodle"


def test_uses_from_several_updates_add_up_to_move_a_vector(old, tmp_path):
    word = max(old.words(), key=lambda entry: entry.count * (" " not in entry.word)).word
    each = int(old.space.support[old.space.index[word]]) // 7 + 1
    batches = [[f"{n} bakers {verb} {word} loaves" for n in range(each)] for verb in ("sell", "knead")]
    once, twice = update(old, tmp_path / "once", batches[0]), update(old, tmp_path / "twice", *batches)
    assert np.allclose(once.space.vector(word), old.space.vector(word), atol=0.002)
    assert not np.allclose(twice.space.vector(word), old.space.vector(word), atol=0.002)


def test_a_new_initialism_gets_its_meaning_in_a_community_that_has_hardly_grown(rows, tmp_path):
    posts = [row | {"community": "paddling" if number < 290 else "other"} for number, row in enumerate(rows)]
    old = neolex.build(posts, tmp_path / "old")
    days = ["monday", "tuesday", "friday", "saturday", "sunday"]
    texts = [f"the VKG meets on {day}" for day in days] + [f"on {day} I left the Violet Kettle Guild" for day in days]
    best = update(old, tmp_path, texts).explain("vkg", community="paddling").meanings[0]
    assert best.text.lower() == "violet kettle guild" and any("paddling" in line for line in best.evidence)
