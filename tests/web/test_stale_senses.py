"""Changes to senses that are sent from a page which no longer shows how things stand."""

import html
import re

import pytest

import neolex

NICKNAME = "a nickname"


@pytest.fixture
def model(folder):
    return neolex.load(folder)


def form_of(client, action):
    """The hidden fields of the last such form on the entry's page, as it is now."""
    *_, form = re.findall(
        rf'<form method="post" action="{action}".*?</form>', client.get("/word?w=rizz").text, re.DOTALL
    )
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    return {name: html.unescape(value) for name, value in fields} | {"reviewer": "Ann"}


def split_off(client, model):
    asked = {"post": model.search("rizz").posts[:2].tolist(), "meaning": NICKNAME}
    assert client.post("/word/move", data=form_of(client, "/word/move") | asked).status_code == 200
    return asked


def test_a_move_or_merge_does_not_undo_what_a_colleague_did_meanwhile(client, model):
    early = form_of(client, "/word/move")
    asked = split_off(client, model)
    refused = client.post("/word/move", data=early | asked | {"meaning": "a pet", "reviewer": "Bo"})
    assert refused.status_code == 409 and "Ann has decided" in refused.text

    merging = form_of(client, "/word/merge") | {"sense": NICKNAME, "to": "general"}
    model.reviews.define("rizz", "a friend's name", reviewer="Bo", sense=NICKNAME)
    assert client.post("/word/merge", data=merging).status_code == 409
    assert set(model.lexicon.sense_keys("rizz")) == {"general", NICKNAME}


def test_nothing_is_saved_for_a_sense_or_a_build_that_is_gone(client, model):
    asked = split_off(client, model)
    moving = form_of(client, "/word/move") | asked
    assert "was rebuilt" in client.post("/word/move", data=moving | {"meaning": "a pet", "build": "earlier"}).text
    for taken in "A  nickname", "general":
        assert "already has the sense" in client.post("/word/move", data=moving | {"meaning": taken}).text

    merging = form_of(client, "/word/merge") | {"sense": NICKNAME, "to": "general"}
    assert client.post("/word/merge", data=merging).status_code == 200
    defining = {"word": "rizz", "sense": NICKNAME, "action": "define", "meaning": "a pet", "reviewer": "Bo"}
    refused = client.post("/review", data=defining)
    assert refused.status_code == 422 and 'value="a pet"' in refused.text
    assert len(model.reviews.log()) == 2
    model.reviews.decide("rizz", "clear", sense=NICKNAME)
    assert not model.reviews.of_senses()


def test_editing_a_senses_definition_keeps_the_kind_that_a_reviewer_gave_it(client, model):
    split_off(client, model)
    sense = {"word": "rizz", "sense": NICKNAME, "meaning": NICKNAME}
    form = sense | {"action": "define", "reviewer": "Ann", "next": "/"}
    client.post("/review", data=form | {"kind": "blend"})
    assert client.get("/api/reviews/kind", params=sense).json()["kind"] == "blend"
    client.post("/review", data=form | {"kind": "", "definition": "A pet name.", "pos": "noun"})
    assert model.reviews.log("rizz")[-1].summary == f"defined as “{NICKNAME}” (blend): A pet name; noun"


def test_emptying_the_definition_and_the_labels_removes_them(client, model):
    form = {"word": "rizz", "action": "define", "meaning": "charisma", "reviewer": "Ann", "next": "/"}
    client.post("/review", data=form)
    assert model.explain("rizz").definition.text and model.explain("rizz").definition.labels
    client.post("/review", data=form | {"had_definition": "yes", "had_labels": "yes", "definition": "", "labels": ""})
    definition = model.explain("rizz").definition
    assert (definition.text, definition.labels) == ("", ())
