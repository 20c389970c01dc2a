import json
import shutil
from contextlib import contextmanager

import pytest

import neolex


@pytest.fixture(scope="module")
def old_path(halves, tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    neolex.build(shutil.copy(halves[0], folder), folder / "model", workers=2)
    (folder / "old.jsonl").unlink()
    return folder / "model"


@pytest.fixture
def path(old_path, tmp_path):
    return shutil.copytree(old_path, tmp_path / "model")


def findings(model):
    return [(e.word, e.count, e.category, e.meanings, e.trend, e.communities) for e in model.words(all=True)]


@pytest.mark.slow
def test_an_update_finds_what_a_whole_build_does(path, halves, demo, cli):
    earlier = neolex.load(path).manifest.posts
    done = cli("build", halves[1], "-o", path, "--update")
    assert done.code == 0 and "new.jsonl" in done.err and "old.jsonl" not in done.err
    model = neolex.load(path)
    assert findings(model) == findings(demo)
    assert [entry.name for entry in model.manifest.inputs] == ["old.jsonl", "new.jsonl"]
    for name in ("posts", "tokens", "repeated_tokens", "settings"):
        assert getattr(model.manifest, name) == getattr(demo.manifest, name)
    assert all(entry.examples for entry in model.words())
    assert model.parts.examples.random() == demo.parts.examples.random()
    assert min(model.parts.examples.random()) < earlier <= max(model.parts.examples.random())

    again = neolex.build(list(halves), path, update=True)
    assert findings(again) == findings(demo)
    assert again.manifest.last_update.left_out["already in the model"] == demo.manifest.posts


def test_reviews_tuning_and_settings_stay(path, halves, tmp_path, cli):
    tuned = neolex.load(path, glossary=False).tune([("zorp", "goodbye")] * 3, tmp_path / "tuned")
    word = tuned.words()[0].word
    tuned.reviews.reject(word)
    model = neolex.build(halves[1], tuned.path, update=True)
    assert model.explain(word).reviewed and not model.settings.glossary
    assert model.normalize("ok zorp").text == "ok goodbye"


def test_a_failed_update_leaves_the_model_and_resumes(path, halves, demo):
    @contextmanager
    def failing(stage):
        if stage == "ngrams":
            raise KeyboardInterrupt
        yield

    before = neolex.load(path).manifest
    with pytest.raises(KeyboardInterrupt):
        neolex.build(halves[1], path, update=True, progress=failing)
    assert neolex.load(path).manifest == before
    model = neolex.build(halves[1], path, update=True)
    assert "corpus" in model.manifest.resumed and findings(model) == findings(demo)


def test_refusals(path, halves, tmp_path, cli):
    private = tmp_path / "toots.jsonl"
    toot = {"content": "<p>just between us</p>", "visibility": "direct", "account": {"acct": "a"}, "spoiler_text": ""}
    private.write_text(json.dumps(toot | {"created_at": "2024-01-01T00:00:00Z"}))
    assert "private" in cli("build", private, "-o", path, "--update").err
    assert "no such model" in cli("build", halves[1], "-o", tmp_path / "none", "--update").err
    assert "preset" in cli("build", halves[1], "-o", path, "--update", "--preset", "paper").err


def test_a_model_without_examples_has_no_store_and_warns_of_annotations(path, halves, cli):
    annotations = neolex.load(path).annotations
    annotations.add(annotations.next("Ada"), ["something"], "Ada")
    assert "reviews.sqlite quotes the posts" in cli("build", halves[0], "-o", path, "--no-examples").err
    assert not (neolex.load(path).folder / "posts").exists()
    refused = cli("build", halves[1], "-o", path, "--update")
    assert refused.code == 1 and "--no-examples" in refused.err
