"""A model that neolex 0.1.0 built, reviewed and tuned. format1/make.py made it."""

import json
import runpy
import shutil
import tarfile
from pathlib import Path

import pytest

import neolex
from neolex import ModelError
from neolex.corpus.build import stored_corpus

FIXTURE = Path(__file__).parent / "format1"
EXPECTED = json.loads((FIXTURE / "expected.json").read_text())
POSTS = runpy.run_path(str(FIXTURE / "make.py"))["posts"]()
NEW = [{"text": f"my {n}th cake came out so glorpy", "created": "2024-02-01", "community": "Bakers"} for n in range(5)]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def old_path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format1")
    with tarfile.open(FIXTURE / "model.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "model"


@pytest.fixture(scope="module")
def updated(old_path, tmp_path_factory):
    path = shutil.copytree(old_path, tmp_path_factory.mktemp("updated") / "model")
    return neolex.build([*NEW, *POSTS[::-3]], path, update=True)


def assert_peoples_work_is_whole(model):
    assert model.explain("glorpy").meaning.text == "gloopy" and model.explain("zorbish").category == "junk"
    assert [decision.reviewer for decision in model.reviews.log()] == ["ada", "ada"]
    assert model.normalize("blick at that").text == "look at that"
    assert model.annotations.progress() == {"ada": 1}
    assert [estimate.summary for estimate in model.audits.results()][-1] == EXPECTED["audits"][-1]


def test_it_opens_whole_and_is_not_written_to(old_path, tmp_path, cli):
    path = shutil.copytree(old_path, tmp_path / "model")
    before = contents(path)
    for file in [path, *path.rglob("*")]:
        file.chmod(0o555 if file.is_dir() else 0o444)
    model = neolex.load(path)
    assert_peoples_work_is_whole(model)
    assert {entry.word: entry.count for entry in model.words(all=True)} == EXPECTED["counts"]
    entry = model.explain("tmrw")
    assert list(entry.examples) == EXPECTED["examples"]
    first_seen, _, takeoff = EXPECTED["trend"].split("; ")  # the peak is worked out anew, from the stored counts
    assert entry.trend.summary.startswith(first_seen) and entry.trend.summary.endswith(takeoff)
    assert model.audits.next_post() == EXPECTED["next_post"]
    assert [estimate.summary for estimate in model.audits.results()] == EXPECTED["audits"]
    assert [task.cluster for task in model.splits.answers("ada")] == [EXPECTED["split"]]
    assert not any("555-0188" in post or "hunter2" in post for post in model.parts.random_posts())
    for command in (["words"], ["trends"], ["cluster"], ["export", "-o", tmp_path / "words.csv"]):
        assert cli(command[0], path, *command[1:]).code == 0
    assert contents(path) == before


def test_its_peoples_work_can_be_added_to_and_undone(old_path, tmp_path):
    model = neolex.load(shutil.copytree(old_path, tmp_path / "model"))
    assert not model.reviews.imports() and not model.reviews.skips("ada")
    model.reviews.skip("tmrw", "ada")
    assert_peoples_work_is_whole(model)
    model.annotations.undo("Ada")
    model.splits.undo("Ada")
    assert not model.annotations.progress() and not model.splits.answers("ada")


def test_it_says_that_it_cannot_search(old_path):
    model = neolex.load(old_path)
    assert model.explain("came out so").count is None
    with pytest.raises(ModelError, match="--update"):
        model.search("glorpy")


def test_an_update_keeps_everything_and_counts_overlapping_posts_once(updated):
    assert json.loads((updated.path / "manifest.json").read_text())["format_version"] == 2
    assert_peoples_work_is_whole(updated)
    assert updated.manifest.posts == len(POSTS) + len(NEW)
    assert len(updated.search("glorpy")) == updated.explain("glorpy").count == EXPECTED["counts"]["glorpy"] + len(NEW)
    assert {row["community"] for row in updated.search("glorpy").by("community")} == {"bakers", "cats"}
    assert updated.audits.next_post() == EXPECTED["next_post"]
    assert "hunter2" not in " ".join(updated.posts.texts(range(len(updated.posts))))


def test_a_post_whose_text_was_not_kept_is_counted_but_not_quoted(updated):
    written = {post["text"] for post in POSTS}
    uses = updated.search("filler number")
    assert len(uses) == 1000 and not all(use.verbatim for use in uses)
    assert all((use.text in written) == use.verbatim for use in uses)
    assert all(use.text.endswith("says Hello .") for use in uses if not use.verbatim)
    assert set(updated.explain("filler number").examples) <= written


def test_a_later_update_still_knows_the_first_posts(updated, tmp_path):
    again = neolex.build(POSTS, shutil.copytree(updated.path, tmp_path / "model"), update=True)
    assert again.manifest.posts == updated.manifest.posts


def test_a_corpus_is_made_from_its_archive(old_path, tmp_path):
    model = neolex.load(old_path)
    corpus = stored_corpus(model.folder, tmp_path)
    assert (corpus.posts, corpus.vocabulary.count("tmrw")) == (len(POSTS), EXPECTED["counts"]["tmrw"])


def test_other_posts_under_the_same_name_dont_replace_it(old_path, tmp_path):
    others = [{"text": f"nothing like the old post {number}"} for number in range(len(POSTS))]
    with pytest.raises(ModelError, match="--update"):
        neolex.build(others, shutil.copytree(old_path, tmp_path / "model"))
