"""The reader, through `explain` and `normalize`."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neolex.senses.reader import Use


def use(text, word):
    return Use(text, text.index(word), text.index(word) + len(word))


@pytest.mark.parametrize(
    ("word", "informal", "as_written"),
    [
        ("ion", "ion even care no more", "a sodium ion has lost an electron"),
        ("wit", "come wit me to the store", "she is known for her wit and charm"),
        ("rn", "im so tired rn", "my aunt works as an RN in the hospital"),
        ("2", "i want 2 see it", "it weighs 2 pounds"),
    ],
)
def test_context_tells_an_informal_use_from_one_that_is_right_as_written(model, word, informal, as_written):
    written = word if word in as_written else word.upper()
    one, other = model.lexicon.reader.read([use(informal, word), use(as_written, written)])
    assert one.as_written < 0.3 and other.as_written > 0.7


def test_explain_and_normalize_give_one_chance(model):
    text = "ion know what you mean"
    [edit] = model.normalize(text).edits
    best = model.explain("ion", context=text).meanings[0]
    assert (best.text, best.confidence) == (edit.replacement, pytest.approx(edit.confidence, abs=0.02))


def test_a_name_is_read_as_a_name(model):
    entry = model.explain("mtg", context="we played MTG with my new deck of cards")
    assert (entry.category, entry.meaning.text) == ("name", "Magic: The Gathering")


def test_the_glossarys_confidence_follows_what_was_measured(model):
    usual, occasional = model.explain("tmrw").meanings[0], model.explain("doe").meanings[0]
    assert usual.source == occasional.source == "glossary"
    assert usual.confidence > 0.9 > occasional.confidence


WORDS = st.sampled_from(["u", "ur", "2", "ion", "RN", "the", "going", "dog", "no cap", "to morrow", ".", "\n"])


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(WORDS, max_size=12).map(" ".join))
def test_a_uses_chances_are_a_distribution(model, text):
    for reading in model.lexicon.reader.read_posts([text]):
        assert min(reading.chances) >= 0 and sum(reading.chances) <= 1 + 1e-6
        assert " ".join(text[reading.start : reading.end].lower().split()) == reading.term.word


def test_an_article_is_changed_to_agree_and_changed_back(model):
    result = model.normalize("she bought an mp3 and is an rly good singer")
    assert result.text == "she bought an mp3 and is a really good singer"
    assert [edit.original for edit in result.edits] == ["an", "rly"]
    assert result.undo() == "she bought an mp3 and is an rly good singer"


def test_a_phrase_is_found_without_the_apostrophe_of_its_dropped_g(model):
    assert model.explain("Lyin Ted").word == "lyin' ted"
    assert model.explain("cabin door").word == "cabin door"
