"""A setting or argument of the wrong type or range gets one clear line."""

import datetime
import inspect
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

import neolex
from neolex import InputError
from neolex.cli.build import build as build_command
from neolex.export.formats import export
from neolex.settings import Settings

NAMES = [field.name for field in fields(Settings)]


def test_builds_signature_names_every_setting():
    assert set(NAMES) <= set(inspect.signature(neolex.build).parameters)


@pytest.mark.parametrize("name", NAMES)
def test_every_setting_has_a_type(name, tmp_path):
    with pytest.raises(InputError, match=f"^{name} is .*; give "):
        neolex.build(["a post"], tmp_path / "model", **{name: object()})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("min_confidence", 5),
        ("min_confidence", float("nan")),
        ("phrase_threshold", "x"),
        ("phrase_min_count", 0),
        ("neighbours", -1),
        ("canonical_words", 0),
        ("seed", 2**64),
        ("workers", True),
        ("min_count", 2.5),
        ("private", "no"),
        ("score_weights", (1, 1)),
        ("score_weights", (0, 0, 0)),
        ("score_weights", "abc"),
        ("preset", "best"),
    ],
)
def test_a_setting_out_of_range(name, value):
    with pytest.raises(InputError, match=f"^{name} is "):
        Settings.of(**{name: value})


def test_values_as_people_have_them():
    given = Settings.of(
        seed=np.int64(3),
        min_confidence=1,
        score_weights=[np.float32(1), 2, 0],
        exclude=Path("words.txt"),
        communities={"nba"},
        since=datetime.date(2024, 1, 2),
        until=2025,
    )
    assert given == Settings(
        seed=3,
        min_confidence=1.0,
        score_weights=(1.0, 2.0, 0.0),
        exclude=("words.txt",),
        communities=("nba",),
        since="2024-01-02",
        until="2025",
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.explain(None),
        lambda model: model.explain("tmrw", context=5),
        lambda model: model.words(limit=-1),
        lambda model: model.words(limit="3"),
        lambda model: model.normalize(None),
        lambda model: model.normalize("tmrw", min_confidence="high"),
        lambda model: model.normalize_many(None),
        lambda model: model.cluster(k="3"),
        lambda model: model.cluster(k=0),
    ],
)
def test_a_wrong_argument(demo, call):
    with pytest.raises(InputError):
        call(demo)


def test_the_build_command_passes_on_each_of_its_options(cli, monkeypatch):
    passed = {}

    def build(source, out, **options):
        passed.update(options)
        raise InputError("that is enough")

    monkeypatch.setattr(neolex, "build", build)
    cli("build", "posts.txt", "-o", "model")
    options = {name.removeprefix("no_") for name in inspect.signature(build_command).parameters}
    assert options - passed.keys() == {"inputs", "out", "community", "llm", "llm_model"} and "communities" in passed


@pytest.mark.parametrize(
    "call",
    [
        lambda model: neolex.load(5),
        lambda model: neolex.load(b"model"),
        lambda model: model.normalize("u", keep=5),
        lambda model: model.normalize("u", keep=["u", None]),
        lambda model: model.search("rizz", community=5),
        lambda model: model.words(category=5),
        lambda model: model.words(sort=5),
        lambda model: model.tune([("u", "you")], 5),
        lambda model: export(model, 5, "csv"),
        lambda model: export(model, "words.txt", 5),
        lambda model: export("model", "words.csv"),
    ],
)
def test_an_argument_of_the_wrong_type(demo, call):
    with pytest.raises(InputError):
        call(demo)


def test_a_byte_that_isnt_utf8_finds_no_question_marks(demo):
    assert len(demo.search("?")) and not len(demo.search("\udcff"))
