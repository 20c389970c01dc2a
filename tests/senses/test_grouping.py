"""A word's uses fall into senses, each with its own count, citations, history and meaning."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from datetime import date

import numpy as np
import pytest

import neolex
from neolex.corpus.vocabulary import Vocabulary
from neolex.lexicon import regrouping
from neolex.senses.initials import Initials, code_of
from neolex.senses.store import Senses
from neolex.text.tokens import WORD

TOPICS = {
    "ballpark": "pitcher inning dugout bullpen homer batter umpire fastball shortstop catcher outfield strikeout",
    "crushes": "flirting crush dating texting girlfriend awkward charming compliment prom blush romance shy",
    "gridiron": "quarterback tackle touchdown linebacker coverage receiver interception blitz punt fumble roster draft",
    "cockpit": "runway airport joystick landing altitude pilot autopilot cockpit airline throttle aircraft takeoff",
    "cocina": "comida casa familia amigos ciudad trabajo noche semana hermanos gente cocina dinero",
}
ENGLISH = "the {} and the {} were good but {} with that {} after a {}"
SPANISH = "pero cuando los {} tienen {} porque {} siempre {} también están {}"


def write_posts():
    chance, posts = random.Random(0), []

    def add(community, count, middle=None, years=range(2016, 2024)):
        for _ in range(count):
            words = chance.sample(TOPICS[community].split(), 5)
            text = (SPANISH if community == "cocina" else ENGLISH).format(*words[:2], middle or words[2], *words[3:])
            day = date(chance.choice(years), chance.randint(1, 12), 1)
            posts.append({"text": text, "created": day.isoformat(), "community": community})

    for community in TOPICS:
        add(community, 200)
        add(community, 8, "lmao")
    add("ballpark", 14, "Glizz", range(2016, 2019))
    add("ballpark", 2, "glizz", [2016])
    add("crushes", 60, "he has no glizz", [2022, 2023])
    add("crushes", 25, "that is so sus")
    add("cocina", 20, "sus")
    add("gridiron", 25, "our FS")
    add("gridiron", 12, "our Free Safety")
    add("cockpit", 25, "my FS")
    add("cockpit", 12, "my Flight Simulator")
    add("cockpit", 6, "a lithium ion battery", [2016])
    add("crushes", 6, "lol ion even know why", [2021])
    chance.shuffle(posts)
    return posts


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    built = neolex.build(write_posts(), tmp_path_factory.mktemp("senses") / "model", workers=1)
    return neolex.load(built.path, glossary=False)


@pytest.fixture
def own(model, tmp_path):
    """A copy to review."""
    return neolex.load(shutil.copytree(model.path, tmp_path / "model"), glossary=False)


def test_a_name_does_not_date_the_slang(model):
    entry = model.explain("glizz")
    slang, name = entry.senses
    assert (slang.count, name.count, name.category, name.case) == (60, 16, "name", "title") and slang.listed
    assert slang.first_use.date.year == 2022 and name.first_use.date.year == 2016
    assert entry.trend.first_seen == slang.trend.first_seen == slang.first_use.date
    assert (slang.communities.first, name.communities.first) == ("crushes", "ballpark")
    assert "glizz" in [found.word for found in model.words(since=2021)]
    assert "glizz" not in [found.word for found in model.words(community="ballpark")]
    [row] = [row for row in model.trends() if row["word"] == "glizz"]
    assert row["first_seen"] == slang.first_use.date.isoformat() and row["count"] == entry.count


def test_an_entry_cites_only_the_senses_that_it_is_listed_for(model):
    narrowed = [entry for entry in model.words() if entry.is_narrowed]
    assert narrowed
    for entry in narrowed:
        texts = {use.text for sense in entry.senses if sense.listed for use in sense.uses}
        assert entry.citations and {*entry.citations, *entry.brief_citations()} <= texts


def test_a_word_of_two_languages_is_listed_for_its_english_sense(model):
    english, spanish = model.explain("sus").senses
    assert (english.count, spanish.count, spanish.category) == (25, 20, "foreign")
    assert {use.community for use in spanish.examples} == {"cocina"} and not spanish.meanings
    assert "sus" in [entry.word for entry in model.words()]


def test_a_word_that_everyone_uses_alike_has_one_sense(model):
    entry = model.explain("lmao")
    [sense] = entry.senses
    assert (sense.count, sense.share, sense.meanings, sense.trend) == (40, 1, entry.meanings, entry.trend)
    assert sense.first_use.date == entry.trend.first_seen


def test_every_use_is_in_one_sense(model):
    for entry in model.words(all=True):
        if not entry.senses[0].estimated:
            assert sum(sense.count for sense in entry.senses) == entry.count == len(model.search(entry.word))


def test_an_initialism_has_a_sense_in_each_community(model):
    senses = {sense.communities.first: sense for sense in model.explain("fs").senses}
    assert senses["gridiron"].meanings[0].text == "free safety" and senses["gridiron"].count == 25
    assert senses["cockpit"].meanings[0].text == "flight simulator"


def test_a_community_or_a_post_chooses_the_meaning(model, cli):
    assert model.explain("fs", community="r/Gridiron").meaning.text == "free safety"
    assert (
        "flight simulator  (initialism"
        in cli("explain", "fs", "-m", model.path, "--no-glossary", "--community", "cockpit").out
    )
    assert model.explain("fs", "my FS crashed on the runway", "cockpit").meanings[0].text == "flight simulator"
    assert model.explain("fs", community="nowhere").meanings == model.explain("fs").meanings
    entry = model.explain("glizz", community="ballpark")
    assert entry.category == "name" and entry.senses == model.explain("glizz").senses


def test_the_reader_is_given_every_sense(model):
    [term] = model.lexicon.terms(["fs"])
    confidences = {candidate.meaning.text: candidate.communities for candidate in term.candidates}
    assert confidences["free safety"]["gridiron"] > 0.6 > confidences["free safety"]["cockpit"]
    assert confidences["flight simulator"]["cockpit"] > 0.6


def test_a_word_is_listed_while_one_of_its_senses_is(own):
    own.reviews.define("glizz", "charm", sense="general")
    assert own.explain("glizz").meaning.text == "charm" and own.explain("glizz").senses[1].category == "name"
    assert own.normalize("he has no glizz with his crush", paraphrase=True).text == "he has no charm with his crush"
    assert not own.normalize("a homer by Glizz in the inning", paraphrase=True, community="ballpark").edits
    own.reviews.reject("glizz", sense="general")
    assert "glizz" not in [entry.word for entry in own.words()]
    own.reviews.recategorize("glizz", "coinage", sense="name")
    assert "glizz" in [entry.word for entry in own.words()]


def test_the_reader_finds_the_glossarys_sense_of_a_dictionary_word(model):
    slang, *others = neolex.load(model.path).explain("ion").senses
    assert (slang.meaning.text, slang.count, slang.first_use.date.year) == ("I don't", 6, 2021)
    assert sum(sense.count for sense in others) == 6 and not any(sense.listed for sense in others)


def test_the_command_shows_senses(model, cli):
    assert "[name] name, 16 uses" in cli("explain", "glizz", "-m", model.path).out
    row = json.loads(cli("explain", "glizz", "-m", model.path, "--format", "jsonl").out)
    assert [sense["first_use"]["date"][:4] for sense in row["senses"]] == ["2022", "2016"]


def test_a_review_of_one_sense_leaves_the_others(own, cli):
    assert (
        "glizz [name]: foreign"
        in cli("reviews", "set", own.path, "glizz", "--sense", "name", "--category", "foreign").err
    )
    slang, other = own.explain("glizz").senses
    assert (other.category, other.reviewed, slang.reviewed, slang.listed) == ("foreign", True, False, True)
    own.reviews.define("glizz", "charm")
    assert [sense.meaning and sense.meaning.text for sense in own.explain("glizz").senses] == ["charm", None]
    own.reviews.undo(id=1)
    cli("reviews", "set", own.path, "glizz", "--sense", "name", "--accept")
    assert own.explain("glizz").senses[1].category == "name"
    with pytest.raises(neolex.InputError, match="choose one of general, name"):
        own.reviews.reject("glizz", sense="verb")


def test_each_sense_has_its_own_uses_and_a_merge_joins_them(own):
    entry = own.explain("glizz")
    slang, name = entry.senses
    assert (len(slang.uses), len(name.uses)) == (slang.count, name.count)
    assert sorted([*slang.uses.posts, *name.uses.posts]) == own.search("glizz").posts.tolist()
    assert entry.search(charted=True).posts.tolist() == slang.uses.posts.tolist()
    merged = regrouping.merge(own.parts, own.reviews, "glizz", name.key, slang.key)
    assert [(sense.key, sense.count) for sense in own.explain("glizz").senses] == [(slang.key, entry.count)]
    own.reviews.undo(id=merged.id)
    assert own.explain("glizz").senses == entry.senses


def test_reviews_of_format_1_apply_to_the_word_and_take_more(own):
    own.reviews.define("glizz", "charm")
    file = own.path / "reviews.sqlite"
    with closing(sqlite3.connect(file)) as database:
        added = ("sense", "batch", "definition", "pos", "labels", "uses")
        dropping = "".join(f"ALTER TABLE decisions DROP COLUMN {column}; " for column in added)
        dropping += "".join(f"DROP TABLE {table}; " for table in ("imports", "skips", "withdrawals"))
        database.executescript(dropping + "PRAGMA user_version = 1")
    before, opened = file.read_bytes(), neolex.load(own.path)
    assert opened.explain("glizz").meaning.text == "charm" and file.read_bytes() == before
    opened.reviews.reject("glizz", sense="name")
    assert [decision.sense for decision in opened.reviews.log()] == ["", "name"]


def test_a_compact_copy_keeps_cues_and_case_but_no_post_or_date(model, tmp_path):
    model.parts.senses.save_compact(tmp_path, {"glizz", *TOPICS["ballpark"].split()})
    slang, name = Senses(tmp_path).split.pop("glizz")
    assert name.case == "title" and name.cues and set(name.cues) <= set(TOPICS["ballpark"].split()) and not slang.cues
    assert not (name.posts or name.first_post or name.history)


def test_phrases_are_found_by_their_initials_as_a_plain_search_finds_them():
    words = ["</s>", "area", "of", "effect", "the", "end-game", "every", "orc"]
    ways = [[], ["a"], ["o", ""], ["e"], ["t", ""], ["e", "eg"], ["e"], ["o"]]
    size, sought = len(words), ["ae", "aoe", "eg", "toe", "eeoa"]
    counts = np.full(size, 9)
    types = np.array([-1] + [WORD] * (size - 1))
    initials = Initials.of(Vocabulary(words, counts, counts, types, np.zeros((size, 4)), np.ones(size, bool)))
    ids = np.random.default_rng(0).integers(0, size, 2000).astype(np.int32)
    expected = set()
    for start in range(len(ids)):
        spelt = {""}
        for length, token in enumerate(ids[start : start + 6], 1):
            spelt = {so_far + way for so_far in spelt for way in ways[token]} - {""}
            if words[token] not in ("of", "the"):
                expected |= {(start, length, sought.index(word)) for word in spelt & set(sought)}
    found = initials.find(ids, np.array([code_of(word) for word in sought]))
    assert set(zip(*(column.tolist() for column in found), strict=True)) == expected
