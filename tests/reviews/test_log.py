"""The log itself, without a model."""

import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from neolex import InputError, Meaning, ModelError
from neolex.reviews.decisions import Conflict
from neolex.reviews.logbook import Logbook
from neolex.reviews.reviews import Reviews

GUESSES = (Meaning("finland", 0.7, "clipping"), Meaning("fixing to", 0.2, "respelling", ("sounds alike",)))
PRELUDE = (
    "import os, sys, pathlib; from neolex.reviews.reviews import Reviews; r = Reviews(pathlib.Path(sys.argv[1]))\n"
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "odd ?#% name.sqlite"


@pytest.fixture
def reviews(path):
    return Reviews(path)


def start(path, code):
    return subprocess.Popen([sys.executable, "-c", PRELUDE + code, path])


def test_reading_makes_no_file(reviews, path):
    assert not reviews.current() and not reviews.log() and not path.exists()


def test_the_built_in_model_takes_no_reviews():
    assert not Reviews(None).current()
    with pytest.raises(InputError, match="built-in model"):
        Reviews(None).reject("finna")


def test_a_written_meaning_is_certain_and_alone(reviews):
    reviews.define("Finna", " fixing  to ", "Respelling")
    category, meanings = reviews.current()["finna"].apply("name", GUESSES)
    assert category == "variant"
    assert meanings == (
        Meaning("fixing to", 1.0, "respelling", ("confirmed by a reviewer", "sounds alike"), "reviewed"),
    )


def test_a_definition_lasts_as_long_as_its_meaning(reviews):
    def described():
        _, (meaning,) = reviews.current()["finna"].apply("variant", GUESSES)
        return meaning.definition, meaning.pos, meaning.labels

    reviews.decide("finna", "define", None, "going to", definition="About to.", pos="Verb", labels="aae,, Informal")
    reviews.define("finna", "going to", "respelling")
    reviews.recategorize("finna", "coinage")
    assert described() == ("About to.", "verb", ("aae", "informal"))
    reviews.define("finna", "finland")
    assert described() == ("", None, ())
    with pytest.raises(InputError, match="goes with a meaning"):
        reviews.decide("finna", "reject", definition="About to.")


def test_what_was_accepted_stands_whatever_the_model_says_later(reviews):
    reviews.decide("finna", "accept", "variant", "going to", "respelling")
    category, (meaning,) = reviews.current()["finna"].apply("foreign", GUESSES)
    assert (category, meaning.text, meaning.source) == ("variant", "going to", "reviewed")


def test_rejecting_a_word_and_rejecting_a_meaning_differ(reviews):
    reviews.reject_meaning("finna", "Finland")
    assert reviews.current()["finna"].apply("variant", GUESSES) == ("variant", GUESSES[1:])
    reviews.reject("finna")
    assert reviews.current()["finna"].apply("variant", GUESSES) == ("junk", ())
    reviews.define("finna", "finland", "clipping")
    review = reviews.current()["finna"]
    assert review.apply("coinage", ())[0] == "coinage" and not review.wrong


def test_decisions_on_different_things_combine_and_undo_apart(reviews):
    first = reviews.define("finna", "going to", "respelling", reviewer="ana")
    reviews.recategorize("finna", "coinage", reviewer="ben")
    assert reviews.current()["finna"].verdict[:2] == ("coinage", "going to")
    assert reviews.undo(reviewer="ana") == first
    assert reviews.current()["finna"].verdict[:2] == ("coinage", None)
    reviews.decide("finna", "clear")
    assert not reviews.current()
    assert [reviews.undo("finna").action for _ in range(2)] == ["clear", "recategorize"]
    assert not reviews.current() and len(reviews.log()) == 6
    with pytest.raises(InputError, match="no decision"):
        reviews.undo(id=first.id)


@pytest.mark.parametrize(
    ("decision", "cause"),
    [
        ((" ", "reject"), "empty"),
        (("@sam", "reject"), "handle"),
        (("x\0y", "reject"), "control"),
        (("x", "undo"), "no action"),
        (("x", "recategorize", "slang"), "no category"),
        (("x", "reject", "coinage"), "rejected word"),
        (("x", "define", None, ""), "empty"),
        (("x", "define", None, "X"), "itself"),
        (("x", "define", "name", "y"), "no meaning"),
        (("x", "define", None, "y" * 500), "shorten"),
        (("x", "define", None, "y", "pun"), "no kind"),
        (("bundle", "define", None, "a faggot"), "slur"),
        (("bundle", "accept", "coinage", "a faggot"), "slur"),
    ],
)
def test_a_bad_decision_saves_nothing(reviews, path, decision, cause):
    with pytest.raises(InputError, match=cause):
        reviews.decide(*decision)
    assert not path.exists()


def test_the_kind_comes_from_the_new_meaning_and_not_the_guess_that_it_corrects(path):
    guesses = {"qanon": [Meaning("canon", 0.6, "respelling")], "finna": GUESSES}
    reviews = Reviews(path, lambda word: guesses.get(word, ()))
    expected = {
        ("qanon", "a conspiracy movement"): "novel",
        ("qanon", "conspiracy theory"): "novel",
        ("finna", "marks what is about to happen"): "novel",
        ("finna", "Fixing to"): "respelling",  # one of the model's own guesses
        ("karen", "a manager"): "novel",
        ("alil", "a little"): "respelling",
        ("sus", "suspicious in some small way"): "novel",
        (":/", "doubt"): "novel",
    }
    assert {pair: reviews.define(*pair).kind for pair in expected} == expected


def test_a_decision_on_a_stale_view_is_refused_only_if_it_changes_something_unseen(reviews):
    earlier = reviews.define("finna", "finland", "clipping", reviewer="cy")
    seen = reviews.latest
    reviews.undo(id=reviews.reject("finna", reviewer="ana").id)  # it left nothing to see
    reviews.reject("other", reviewer="ana")
    reviews.undo(id=reviews.decide("finna", "recategorize", "coinage", seen=seen).id)

    corrected = reviews.define("finna", "going to", "respelling", reviewer="ana")
    with pytest.raises(Conflict, match="ana has decided on 'finna'") as raised:
        reviews.decide("finna", "accept", "variant", "finland", "clipping", "ben", seen=seen)
    assert raised.value.unseen == [corrected] and reviews.current()["finna"].meaning == "going to"
    agreed = reviews.decide("finna", "define", None, "going to", "respelling", "ben", seen=seen)

    for decision in (agreed, corrected, earlier):
        reviews.undo(id=decision.id)
    with pytest.raises(Conflict, match="undone"):
        reviews.decide("finna", "accept", "variant", "finland", "clipping", "ben", seen=seen)


def test_a_name_is_one_persons_in_any_letter_case(reviews):
    made = reviews.reject("one", reviewer="Zoë  Straße")
    reviews.skip("two", "zoe\u0308 strasse")
    assert reviews.own("ZOË STRASSE") == [made] and not reviews.skips("ben")
    with pytest.raises(InputError, match="ben has no answer"):
        reviews.undo_skip("ben", reviews.skips("Zoë Straße")[0].id)
    reviews.undo_skip("Zoë Straße")
    assert reviews.undo(reviewer="zoë straße") == made and not reviews.skips("Zoë Straße")


def test_current_is_the_same_object_until_another_process_writes(reviews, path):
    reviews.reject("one")
    before = reviews.current()
    reviews.logbook.add("audited_posts", "digest", "[]", "ana")
    assert reviews.current() is before
    assert start(path, "r.reject('two')").wait() == 0
    assert set(reviews.current()) == {"one", "two"} and set(before) == {"one"}


def test_a_change_is_seen_on_a_disk_with_a_coarse_clock(reviews, path, monkeypatch):
    reviews.reject("one")
    monkeypatch.setattr(Logbook, "stamp", lambda self: (1, 2, 3))
    reviews.current()
    Reviews(path).reject("two")
    assert "two" in reviews.current()


def test_reviewers_at_once_lose_nothing(reviews, path):
    others = [start(path, f"for n in range(10): r.reject(f'{name}{{n}}')") for name in "pq"]
    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda n: reviews.reject(f"t{n}").word in reviews.current(), range(30)))
    assert [other.wait() for other in others] == [0, 0] and all(seen)
    assert len(reviews.current()) == 50


def test_a_crash_keeps_what_was_saved_and_drops_what_was_half_written(reviews, path):
    code = """
r.reject('saved')
with r.logbook.writing() as database:
    database.execute('PRAGMA cache_size = 1')
    for n in range(300):
        database.execute("INSERT INTO decisions (word, action, note, reviewer, time) VALUES (?, 'reject', ?, '', '')",
                         (f'half{n}', 'x' * 2000))
    os._exit(9)
"""
    assert start(path, code).wait() == 9
    assert os.path.exists(f"{path}-journal")
    assert list(reviews.current()) == ["saved"]
    assert reviews.reject("later").id == 2


def test_at_rest_it_is_one_file_that_reading_leaves_alone(reviews, path):
    reviews.reject("one")
    before = path.read_bytes(), path.parent.stat().st_mtime_ns
    assert list(Reviews(path).current()) == ["one"]
    assert (path.read_bytes(), path.parent.stat().st_mtime_ns) == before and os.listdir(path.parent) == [path.name]


def test_a_newer_or_damaged_file_is_refused_and_left_alone(reviews, path):
    reviews.reject("one")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    for content, cause in (path.read_bytes(), "upgrade neolex"), (b"<html>" * 100, "damaged"):
        path.write_bytes(content)
        for use in Reviews(path).current, lambda: Reviews(path).reject("two"):
            with pytest.raises(ModelError, match=cause):
                use()
        assert path.read_bytes() == content


def test_adopting_merges_two_logs_by_time(reviews, tmp_path):
    copy = Reviews(tmp_path / "copy.sqlite")
    copy.adopt(Reviews(None))
    assert not (tmp_path / "copy.sqlite").exists()
    reviews.define("both", "older")
    copy.define("both", "newer")
    copy.reject("own")
    reviews.reject("undone")
    reviews.logbook.add("audited_posts", "digest", "[]", "ana")
    copy.adopt(reviews)
    reviews.undo("undone")
    for _ in range(2):
        copy.adopt(reviews)
    assert {word: review.meaning for word, review in copy.current().items()} == {"both": "newer", "own": None}
    assert len(copy.log()) == 5 and len(copy.logbook.rows("SELECT * FROM audited_posts")) == 1


def test_a_clock_that_was_set_back_loses_no_decision(reviews, monkeypatch):
    reviews.define("finna", "first")
    monkeypatch.setattr("neolex.reviews.reviews.now", lambda: "2001-01-01T00:00:00.000000+00:00")
    reviews.define("finna", "second")
    assert reviews.current()["finna"].meaning == "second"
