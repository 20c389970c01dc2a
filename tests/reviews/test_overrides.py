"""Reviews through the command line and the model."""

import json
from pathlib import Path

import pytest

import neolex
from neolex.lexicon.queue import doubt, review_queue
from neolex.meanings.meaning import guess_kind


def test_a_review_overrides_words_explain_and_normalize(model, cli):
    assert model.normalize("see you tmrw").text == "see you tomorrow"
    assert cli("reviews", "set", model.path, "tmrw", "--meaning", "the day after", "--kind", "respelling").code == 0
    assert model.normalize("see you tmrw").text == "see you the day after"
    meaning = model.explain("TMRW").meaning
    assert (meaning.text, meaning.confidence, meaning.source) == ("the day after", 1, "reviewed")
    assert "tmrw" in [entry.word for entry in model.words()]

    cli("reviews", "set", model.path, "tmrw", "--reject", "--category", "name")
    assert model.normalize("see you tmrw").text == "see you tmrw"
    assert "tmrw" not in [entry.word for entry in model.words()]

    assert [cli("reviews", "undo", model.path).code for _ in range(3)] == [0, 0, 1]
    assert model.normalize("see you tmrw").text == "see you tomorrow"
    log = cli("reviews", "list", model.path, "--log", "--format", "jsonl").out.splitlines()
    assert [json.loads(line)["action"] for line in log] == ["undo", "undo", "reject", "define"]


def test_setting_a_category_does_not_make_a_guess_sure(model):
    entry = next(e for e in model.words() if e.meanings and e.meanings[0].confidence < 0.3)
    model.reviews.recategorize(entry.word, "variant")
    assert not model.normalize(f"that was so {entry.word} today", paraphrase=True).edits


def test_reviews_survive_a_rebuild_from_other_posts(model):
    entry = next(entry for entry in model.words() if entry.meaning)
    model.reviews.accept(entry)
    rebuilt = neolex.build(["nothing new is said in this post"], model.path, workers=1, replace=True)
    (kept,) = rebuilt.words()
    assert (kept.word, kept.category, kept.meaning.text) == (entry.word, entry.category, entry.meaning.text)


def test_the_queue_puts_doubt_and_use_first_and_drops_what_is_settled(model, cli):
    queue = review_queue(model.lexicon)
    assert {entry.word for entry in model.words()} <= {entry.word for entry in queue}
    for earlier, later in zip(queue, queue[1:], strict=False):
        assert doubt(earlier) >= doubt(later) or earlier.count > later.count
    first, second = [entry for entry in queue if entry.listed and entry.meanings][:2]
    model.reviews.accept(first)
    model.reviews.reject_meaning(second.word, second.meanings[0].text)
    waiting = [
        json.loads(line)["word"] for line in cli("reviews", "queue", model.path, "--format", "jsonl").out.splitlines()
    ]
    assert first.word not in waiting and second.word in waiting


@pytest.mark.parametrize("options", [[], ["--accept", "--reject"], ["--kind", "blend"], ["--category", "slang"]])
def test_an_unclear_command_is_one_line(model, cli, options):
    ran = cli("reviews", "set", model.path, "tmrw", *options)
    assert ran.code == 1 and ran.err.count("\n") == 1
    assert not Path(model.path, "reviews.sqlite").exists()


def test_a_definition_alone_is_told_what_it_goes_with(model, cli):
    assert "add --meaning or --accept" in cli("reviews", "set", model.path, "tmrw", "--definition", "none").err
    assert cli("reviews", "set", model.path, "tmrw", "--accept", "--definition", "none").code == 0


def test_accepting_an_unsure_word_fixes_no_meaning(model):
    entry = next(entry for entry in model.words() if entry.meanings and not entry.meaning)
    assert model.reviews.accept(entry).meaning is None
    assert model.explain(entry.word).meaning is None


def test_a_meaning_without_a_kind_takes_that_of_the_models_guess(model):
    guess = model.explain("rewatch").meanings[0]
    assert guess_kind("rewatch", guess.text) != guess.kind
    assert model.reviews.define("rewatch", guess.text).kind == guess.kind == "affixed"
