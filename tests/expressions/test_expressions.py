import shutil

import pytest

import neolex
from neolex.expressions.second_senses import SecondSense
from neolex.meanings.drafts import Draft
from neolex.meanings.meaning import Meaning


@pytest.mark.parametrize(("term", "person"), [("slippery oscar", "Oscar Lindgren"), ("darkjorie", "Marjorie Keller")])
def test_a_nickname_is_listed_with_its_referent(listed, term, person):
    meaning = listed[term].meaning
    assert (meaning.text, meaning.kind, meaning.labels) == (person, "nickname", ("nickname",))


@pytest.mark.parametrize("term", ["oscar lindgren", "senator foster", "marjory", "mighty madrid"])
def test_full_names_titles_and_misspellings_are_no_nicknames(model, term):
    assert not any("nickname" in meaning.labels for meaning in model.explain(term).meanings)


@pytest.mark.parametrize("term", ["middle east", "golden oscar"])
def test_an_established_phrase_or_the_name_of_a_thing_is_no_nickname(listed, term):
    assert term not in listed


def test_a_word_that_a_tokenizer_split_is_normalized_but_not_listed(path):
    model = neolex.load(path)
    assert not {"do n't", "gon na"} & {entry.word for entry in model.words()}
    assert model.normalize("i do n't know").text == "i don't know"


def test_emotes_are_told_by_their_fixed_spelling(listed):
    emotes = {word for word, entry in listed.items() if entry.meaning and "emote" in entry.meaning.labels}
    assert emotes == {"otterclap", "wombo"}
    assert [meaning.text for meaning in listed["otterclap"].meanings] == ["emote"]


def test_an_emote_is_never_replaced(model):
    assert model.normalize("nice one OtterClap", paraphrase=True).text == "nice one OtterClap"


def test_a_catchphrase_is_listed_but_not_a_formula_a_topic_or_an_advertisement(listed):
    assert {word for word in listed if " " in word} == {"butter the moon", "slippery oscar"}
    assert listed["butter the moon"].count == 40
    assert listed["butter the moon"].related


def test_a_second_sense_is_listed_where_the_posts_have_it(path, listed):
    with_glossary = {entry.word: entry for entry in neolex.load(path).words()}
    assert with_glossary["flexing"].meaning.text == "showing off"
    assert with_glossary["flexing"].examples[0].endswith("flexing")
    assert not {"based", "cooked"} & set(with_glossary)
    assert "flexing" not in listed


def test_a_second_sense_has_its_own_count_and_citations(path, cli):
    entry = neolex.load(path).explain("cause")
    assert (entry.meaning.text, entry.sense_count, entry.count) == ("because", 8, 20)
    assert entry.citations and not any("the cause of" in use for use in (*entry.citations, *entry.brief_citations()))
    assert "8 of 20 uses" in cli("explain", "cause", "-m", path).out
    assert "8 of 20" in cli("words", path).out
    assert entry.row().cells()["second_sense"]


def test_an_accepted_second_sense_keeps_its_citations(path, tmp_path):
    model = neolex.load(shutil.copytree(path, tmp_path / "model"))
    before = model.explain("flexing")
    model.reviews.accept(before)
    for after in (model.explain("flexing"), next(entry for entry in model.words() if entry.word == "flexing")):
        assert (after.meaning.source, after.examples, after.keyness) == ("reviewed", before.examples, before.keyness)
    model.reviews.reject("flexing", "standard")
    assert "flexing" not in [entry.word for entry in model.words()]


def test_a_shifted_word_shows_its_draft_and_stays_listed_when_a_guess_is_rejected(path, tmp_path):
    model = neolex.load(shutil.copytree(path, tmp_path / "model"))
    shifted = SecondSense("harbour", "coinage", 0.7, 2.0, "A new sense.", Meaning("ferry", 0.3, "novel"), (0,))
    model.parts.second_senses = [shifted]  # a real shift takes years of posts
    model.drafts.add([Draft("harbour", "tiny", "", Meaning("pub", 0.8, "novel", source="llm", definition="A pub."))])
    assert model.explain("harbour").definition.text == "A pub."
    model.reviews.reject_meaning("harbour", "pub")
    [entry] = [entry for entry in model.words() if entry.word == "harbour"]
    assert [meaning.text for meaning in entry.meanings] == ["ferry"]


def test_a_second_sense_changes_no_text_and_makes_no_search_synonym(path, tmp_path, cli):
    assert neolex.load(path).normalize("try flexing your knee").text == "try flexing your knee"
    assert cli("export", path, "--to", "solr", "-o", tmp_path / "synonyms.txt").code == 0
    rules = (tmp_path / "synonyms.txt").read_text()
    assert "darkjorie" in rules
    assert "flexing" not in rules


@pytest.mark.parametrize(("term", "category"), [("oscar lindgren", "name"), ("😂", "standard"), ("%%", "junk")])
def test_a_phrase_or_an_emoji_is_no_junk(model, term, category):
    assert model.explain(term).category == category


def test_the_built_in_models_words_come_last_and_are_marked(model, path, cli):
    entry = model.explain("bread")
    for words, borrowed in ((entry.related, entry.borrowed), (entry.cluster.words, entry.cluster.borrowed)):
        assert borrowed == words[-len(borrowed) :] == tuple(word for word in words if not model.posts.count(word))
    assert f"from the built-in model: {entry.borrowed[0]}" in " ".join(cli("explain", "bread", "-m", path).out.split())


def test_a_draft_can_say_what_an_emote_means(path, tmp_path):
    model = neolex.load(shutil.copytree(path, tmp_path / "model"), glossary=False)
    meaning = Meaning("applause", 0.8, "novel", (), "llm", definition="Used to applaud.")
    model.drafts.add([Draft("otterclap", "tiny", "2030-01-01", meaning)])
    assert model.explain("otterclap").definition.text == "Used to applaud."
    assert model.normalize("nice one OtterClap", paraphrase=True).text == "nice one OtterClap"
