import csv
import io
import json
import random

import pytest

import neolex
from neolex.english.offensive import is_slur
from neolex.export.formats import export


@pytest.fixture(scope="module")
def inferred():
    return neolex.load(glossary=False)


def test_a_glossary_sense_keeps_its_own_definition():
    entry = neolex.load().explain("tbh")
    assert (entry.definition.basis, entry.definition.sure) == ("glossary", True)
    assert entry.definition.text == entry.meaning.definition and "to be honest" in entry.definition.formation


def test_a_full_form_brings_its_gloss_and_part_of_speech(inferred):
    meaning = inferred.explain("awsome").meaning
    assert "“awesome”" in meaning.definition and "inspiring awe" in meaning.definition
    assert meaning.basis == "wordnet"
    assert [inferred.explain(word).definition.pos for word in ("prolly", "becuase")] == ["adverb", "conjunction"]


@pytest.mark.parametrize(
    ("sentence", "said", "pos"),
    [
        ("We fished from the bank of the river, by the water.", "land", "noun"),
        ("The bank lent us money.", "financial", "noun"),
    ],
)
def test_the_sentence_chooses_among_a_dictionarys_senses(inferred, sentence, said, pos):
    definition = inferred.explain("bank", sentence).definition
    assert said in definition.text and definition.pos == pos and not definition.sure


def test_a_plural_phrase_is_defined_in_the_plural(inferred):
    assert inferred.explain("purple lamps", "We sell purple lamps.").definition.text.startswith("Lamps that are purple")


@pytest.mark.parametrize("phrase", ["popular vote", "herd immunity", "police brutality"])
def test_a_definition_that_only_restates_a_phrase_isnt_sure(inferred, phrase):
    definition = inferred.explain(phrase).definition
    assert not (definition.sure and ("that is" in definition.text or "associated with" in definition.text))


def test_an_adverb_isnt_the_object_of_a_phrases_head(inferred):
    assert "of now" not in inferred.explain("now playing", "The now playing screen froze.").definition.text


def test_a_compound_that_isnt_used_like_its_parts_gets_no_definition_from_them(inferred):
    entry = inferred.explain("batshit")
    assert entry.meanings[0].text == "bat shit" and entry.meanings[0].formation == "bat + shit"
    assert entry.definition.text.startswith("Used like") and not entry.definition.sure
    assert "obscene" in entry.definition.labels


@pytest.mark.parametrize(
    ("term", "sentence"), [("lamp tax", "They charge a lamp tax."), ("frogmilk", "I hate frogmilk.")]
)
def test_one_sentence_cant_show_that_a_compound_means_its_parts(inferred, term, sentence):
    assert not inferred.explain(term, sentence).definition.sure


@pytest.mark.parametrize(
    ("word", "sentence", "said", "pos", "formation"),
    [
        ("sofaless", "Our flat is still sofaless.", "no sofa", "adjective", "sofa + -less"),
        ("cheeseflation", "I blame cheeseflation.", "Inflation", "noun", "cheese + -flation"),
        ("overgarnished", "They overgarnished it.", "To garnish too much", "verb", "over- + garnish + -ed"),
        ("puzzleaholics", "We are puzzleaholics.", "addicted to puzzle", "noun", "puzzle + -aholic + -s"),
    ],
)
def test_an_affix_defines_a_word_that_was_never_seen(inferred, word, sentence, said, pos, formation):
    meaning = inferred.explain(word, sentence).meaning
    assert said in meaning.definition and (meaning.basis, meaning.pos, meaning.formation) == ("affix", pos, formation)


def test_a_capitalized_name_isnt_taken_apart(inferred):
    assert not inferred.explain("Bridgeless", "We met Anna Bridgeless there.").definition.sure


def test_an_inflected_glossary_word_is_defined_by_its_base():
    definition = neolex.load().explain("copypastas", "It was all copypastas.").definition
    assert definition.text.startswith("The plural of “copypasta”") and definition.sure


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Florping means leaving a party early.", "Leaving a party early."),
        ("“Florping” is a slang term for leaving early, and I do it.", "Leaving early."),
        ("Florping, the habit of leaving parties early, is rude.", "The habit of leaving parties early."),
        ("He is known for florping (leaving a party early) these days.", "Leaving a party early."),
        ("Florping is when you leave early.", "When you leave early."),
        ("Guests leave early, a trend known as florping.", "The trend in which guests leave early."),
        ("Florping means paying $3.50 for tea. It is new.", "Paying $3.50 for tea."),
        ("Florping means moving to the U.S. for work.", "Moving to the U.S. for work."),
        ("Florping is a term for acting like Dr. Phil.", "Acting like Dr. Phil."),
        ("Florping means doing anything but work.", "Doing anything but work."),
    ],
)
def test_the_given_sentence_may_say_what_it_means(inferred, sentence, expected):
    meaning = inferred.explain("florping", sentence).meaning
    assert (meaning.definition, meaning.basis) == (expected, "context")


@pytest.mark.parametrize(
    "sentence",
    [
        "Florping is a scam.",
        "Florping means we can go home.",
        "All this florping means trouble for hosts.",
        "I like florping, or so they say.",
        "Florping means writing to ann@example.com about it.",
        "After florping, the rest of us went home.",
        "Florping (see page 4 of the report) is up.",
        "Florping means a lot to me.",
        "I don't think florping is a term for leaving early.",
        "She keeps florping (lol what a joke) all day.",
        "Florping means going to https://example.org/a for fun.",
        "Florping means paying $3.50 for tea?",
    ],
)
def test_an_opinion_or_a_consequence_is_no_definition(inferred, sentence):
    assert inferred.explain("florping", sentence).definition.basis != "context"


def test_another_expansion_doesnt_define_a_known_one(inferred):
    assert "love" not in inferred.explain("lol", "lol means lots of love").meanings[0].definition


def test_a_hashtag_of_a_glossary_word_has_its_definition(inferred):
    definition = neolex.load().explain("#fml", "Missed the bus #fml").definition
    assert definition.text.startswith("A hashtag of “fml”: ") and definition.basis == "glossary"
    assert inferred.explain("#fml").definition.basis != "glossary"


def test_a_hashtag_is_described_by_its_words_and_not_its_letters(inferred):
    assert "obscene" not in inferred.explain("#whorepresents").definition.labels
    formed = [inferred.explain(tag).definition.formation for tag in ("#dontstop", "#wellness")]
    assert formed == ["don't + stop", ""]


def test_the_sentence_tells_a_new_words_part_of_speech(inferred):
    sentences = ("I want to blorf it.", "She bought a blorf for me.", "It was very blorf and nice.")
    assert [inferred.explain("blorf", text).definition.pos for text in sentences] == ["verb", "noun", "adjective"]


def test_what_writers_say_is_quoted_unless_an_export_holds_no_examples(own, tmp_path):
    definition = own.explain("zibbing").definition
    assert (definition.text, definition.basis) == ("Drinking coffee or tea with breakfast.", "writers")
    for examples in (True, False):
        export(own, path := tmp_path / f"{examples}.jsonl", all=True, examples=examples)
        assert ("coffee or tea with" in path.read_text("utf-8")) == examples


def test_composing_changes_no_meaning_of_a_lexicon(demo):
    for entry in demo.words(all=True):
        assert [(m.text, m.confidence) for m in entry.meanings] == [(m.text, m.confidence) for m in entry.proposed]
        assert all(meaning.pos for meaning in entry.meanings if entry.listed)
        assert is_slur(entry.word) or not is_slur(entry.definition.text)


def test_any_string_in_any_sentence_gets_an_answer(inferred):
    draw = random.Random(0)
    pieces = ["un", "cat", "less", "core", "s", "ing", " ", "-", "'", "#", "🔥", "é", "(", "\\", "is", "9", "{a}"]
    for _ in range(60):
        word = "".join(draw.choices(pieces, k=draw.randint(0, 4)))
        entry = inferred.explain(word, draw.choice([None, "", word, f"{word} means {word} {word}", "no such word"]))
        assert entry.definition.text or not entry.definition.sure


def test_citations_start_with_the_earliest_and_dont_repeat(demo):
    entry = max(demo.words(), key=lambda entry: entry.count)
    dates = [use.date for use in demo.search(entry.word)]
    assert entry.citations[0].date == min(dates) and len(set(entry.citations)) == 5
    assert all(use[use.start : use.end].lower() == entry.word for use in entry.citations)


def test_the_commands_show_definitions(cli, demo, demo_path):
    definition = demo.explain("tbh").definition
    assert f"({definition.pos}" in (shown := cli("explain", "tbh", "-m", demo_path).out) and definition.text in shown
    assert definition.origin in shown and "earliest" in shown
    rows = {row["word"]: row for row in csv.DictReader(io.StringIO(cli("words", demo_path, "--format", "csv").out))}
    assert (rows["tbh"]["definition"], rows["tbh"]["definition_basis"]) == (definition.text, "glossary")
    row = json.loads(cli("explain", "tbh", "-m", demo_path, "--format", "jsonl").out)
    assert row["definition"]["pos"] == row["senses"][0]["definition"]["pos"] == definition.pos and row["citations"]


@pytest.mark.parametrize("opening", ["\n", "\t", "Look\n", "“"])
def test_a_capital_that_opens_a_line_makes_no_name(inferred, opening):
    definition = inferred.explain("unsnorkelable", f"{opening}Unsnorkelable water is everywhere.").definition
    assert definition == inferred.explain("unsnorkelable", "Unsnorkelable water is everywhere.").definition


@pytest.mark.parametrize("word", ["intro", "fuckn", "digi", "loooove"])
def test_a_full_form_with_several_senses_is_given_no_gloss(inferred, word):
    assert inferred.explain(word).definition.text.endswith("”.")


def test_an_inflection_has_the_senses_of_the_verb_that_spells_it(inferred):
    assert "dye" not in inferred.explain("dying", "He was dying in the hospital.").definition.text


@pytest.mark.parametrize(
    ("word", "formation"),
    [("legit", "a clipping"), ("bio", "a clipping"), ("tbh", "the initials of “to be honest”")],
)
def test_a_formation_names_only_a_source_that_has_the_words_letters(word, formation):
    assert formation in [meaning.formation for meaning in neolex.load().explain(word).meanings]


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("rebrandable", "be rebranded"),
        ("overcaffeinate", "caffeinate too much"),
        ("puzzleholic", "addicted to"),
        ("meetingphobia", "Fear of"),
    ],
)
def test_a_derived_word_in_lower_case_is_a_coinage_with_a_definition(inferred, word, said):
    entry = inferred.explain(word, f"My {word} gets worse on Mondays." if "phobia" in word else f"They say {word} now.")
    assert said in entry.definition.text and entry.category != "name"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "My florp, the pile of clothes on my bedroom floor, keeps growing.",
            "the pile of clothes on my bedroom floor",
        ),
        ("She took a florp, a few months off between jobs.", "a few months off between jobs"),
        ("My florp, the cat from next door, and the dog all left.", None),
        ("I bought a florp, a bag of rice and a pear.", None),
    ],
)
def test_an_apposition_gives_a_whole_meaning_but_a_list_doesnt(inferred, sentence, expected):
    stated = [meaning.text for meaning in inferred.explain("florp", sentence).meanings if meaning.basis == "context"]
    assert stated == ([expected] if expected else [])


def test_a_definition_that_these_posts_belie_isnt_sure(demo):
    for entry in demo.words():
        meaning = entry.meaning
        if meaning and meaning.source == "inferred" and len(entry.word) < 3 and not meaning.stated:
            assert not entry.definition.sure


def test_one_writers_joke_does_not_outrank_a_well_known_term(tmp_path):
    things = ["hats", "rallies", "voters", "signs", "crowds", "flags"]
    posts = [f"I saw the MAGA {thing} downtown" for thing in things] + ["MAGA stands for mushrooms are growing again"]
    model = neolex.build(posts, tmp_path / "model", workers=1)
    assert model.explain("maga").meaning.text == "Make America Great Again"
