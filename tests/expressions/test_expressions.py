import pytest


@pytest.mark.parametrize(("term", "person"), [("slippery oscar", "Oscar Lindgren"), ("darkjorie", "Marjorie Keller")])
def test_a_nickname_is_listed_with_its_referent(listed, term, person):
    meaning = listed[term].meaning
    assert (meaning.text, meaning.kind, meaning.labels) == (person, "nickname", ("nickname",))


@pytest.mark.parametrize("term", ["oscar lindgren", "senator foster", "marjory"])
def test_full_names_titles_and_misspellings_are_no_nicknames(model, term):
    assert not any("nickname" in meaning.labels for meaning in model.explain(term).meanings)


def test_emotes_are_told_by_their_fixed_spelling(listed):
    emotes = {word for word, entry in listed.items() if entry.meaning and "emote" in entry.meaning.labels}
    assert emotes == {"otterclap", "wombo"}
    assert [meaning.text for meaning in listed["otterclap"].meanings] == ["emote"]


def test_an_emote_is_never_replaced(model):
    assert model.normalize("nice one OtterClap", paraphrase=True).text == "nice one OtterClap"


def test_a_catchphrase_is_listed_but_not_a_formula_a_topic_or_an_advertisement(listed):
    assert {word for word in listed if " " in word} == {"butter the moon", "slippery oscar"}
    assert listed["butter the moon"].count == 40
