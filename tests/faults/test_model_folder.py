"""The model folder under faults, with parts of a few bytes. test_commands.py repeats them on real builds."""

import errno
import json
import os
import subprocess
import sys

import pytest

from neolex.errors import InputError, ModelError
from neolex.settings import Settings
from neolex.storage.atomic import replacing
from neolex.storage.folder import open_model, read_manifest
from neolex.storage.manifest import Input, Manifest, PostsRead
from neolex.storage.staging import building


def build(out, content="one", fingerprint=None, stop_at=None, error=KeyboardInterrupt):
    """Returns the stages that were reused."""
    with building(out, fingerprint) as work:
        for name in ("corpus", "vectors", "lexicon"):

            def make(folder, name=name):
                (folder / "data").write_text(content)
                if name == "corpus":
                    work.read = PostsRead(inputs=[Input(content)])
                if name == stop_at:
                    raise error

            work.stage(name, make, lambda folder: None)
        work.commit(Manifest(version="0", settings=Settings(), inputs=work.read.inputs), content, drop=["corpus"])
    return work.resumed


def content_of(out):
    return (open_model(out)[1] / "lexicon" / "data").read_text()


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def model(tmp_path):
    build(tmp_path / "model")
    return tmp_path / "model"


def test_a_rebuild_replaces_only_its_own_files(model):
    (model / "parts-7").mkdir()
    mine = {"reviews.sqlite": b"work", "notes.txt": b"mine", "parts-7/draft": b"also mine"}
    for name, data in mine.items():
        (model / name).write_bytes(data)
    reviews = (model / "reviews.sqlite").stat().st_ino
    build(model, "two")
    assert content_of(model) == "two" and (model / "reviews.sqlite").stat().st_ino == reviews
    assert mine.items() <= files_in(model).items()
    assert not any(b"one" in data for data in files_in(model.parent).values())
    assert os.listdir(model.parent) == ["model"] and not (open_model(model)[1] / "corpus").exists()


def test_a_first_build_appears_whole_or_not_at_all(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        build(tmp_path / "model", stop_at="lexicon")
    assert os.listdir(tmp_path) == []


def test_an_interrupted_build_resumes_if_nothing_changed(model):
    before = files_in(model)
    for fingerprint, resumed in (("a", ["corpus", "vectors"]), ("b", []), (None, [])):
        with pytest.raises(KeyboardInterrupt):
            build(model, "two", "a", stop_at="lexicon")
        assert files_in(model) == before
        assert build(model, "three", fingerprint) == resumed
        assert open_model(model)[0].inputs[0].name == ("two" if resumed else "three")
        before = files_in(model)


def test_a_damaged_stage_is_made_again_with_those_after_it(model):
    with pytest.raises(KeyboardInterrupt):
        build(model, "two", "a", stop_at="lexicon")
    next(model.parent.glob(".model*/parts/corpus/data")).write_text("")
    assert build(model, "two", "a") == []


KILLED = """
import os, sys
from neolex.settings import Settings
from neolex.storage.manifest import Manifest
from neolex.storage.staging import building
steps = int(sys.argv[2])
def die(event, arguments):
    global steps
    if event in ("os.rename", "os.remove", "os.rmdir"):
        steps -= 1
        steps or os._exit(9)
with building(sys.argv[1]) as work:
    work.stage("lexicon", lambda folder: (folder / "data").write_text("two"), None)
    sys.addaudithook(die)
    work.commit(Manifest(version="0", settings=Settings()), "two")
    os._exit(0)
"""


@pytest.mark.parametrize("earlier", ["nothing", "an empty folder", "a model"])
@pytest.mark.slow
def test_a_kill_at_each_step_of_the_commit(tmp_path, earlier):
    for steps in range(3, 20):
        out = tmp_path / str(steps) / "model"
        if earlier != "nothing":
            build(out) if earlier == "a model" else out.mkdir(parents=True)
        code = subprocess.run([sys.executable, "-c", KILLED, out, str(steps)]).returncode
        if earlier == "a model" or (out / "manifest.json").exists():
            assert content_of(out) in ("one", "two")
        else:
            assert out.exists() == (earlier != "nothing")
        build(out, "three")
        assert content_of(out) == "three" and len(os.listdir(out)) == 3 and os.listdir(out.parent) == ["model"]
        if code == 0:
            break
    assert code == 0 and steps > 3


def test_a_second_build_is_refused_and_harms_nothing(tmp_path):
    with building(tmp_path / "model") as work:
        work.stage("lexicon", lambda folder: (folder / "data").write_text("first"), None)
        with pytest.raises(ModelError, match="another build"):
            build(tmp_path / "model")
        work.commit(Manifest(version="0", settings=Settings()), None)
    assert content_of(tmp_path / "model") == "first"


def test_someone_elses_folder_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"name": "my app", "format_version": 1}')
    with pytest.raises(ModelError, match="isn't a neolex model"):
        build(tmp_path)
    with pytest.raises(ModelError, match="this is a file"):
        build(tmp_path / "manifest.json")
    with pytest.raises(ModelError, match="can't be written"):
        build(tmp_path / "manifest.json" / "model")
    with pytest.raises(ModelError, match="isn't a neolex model"):
        open_model(tmp_path)
    with pytest.raises(ModelError, match="no such model"):
        open_model(tmp_path / "missing")
    assert os.listdir(tmp_path) == ["manifest.json"]


def test_a_full_disk(model):
    with pytest.raises(ModelError, match="No space left on device"):
        build(model, "two", stop_at="vectors", error=OSError(errno.ENOSPC, "full"))
    assert content_of(model) == "one" and os.listdir(model.parent) == ["model"]


def edit_manifest(model, **changes):
    (model / "manifest.json").write_text(json.dumps(read_manifest(model) | changes))


@pytest.mark.parametrize(
    "damage",
    [
        lambda model, data: data.unlink(),
        lambda model, data: data.write_text("on"),
        lambda model, data: data.write_text("eno"),
        lambda model, data: data.with_name("link").symlink_to(model.parent),
        lambda model, data: (model / "manifest.json").write_text("{"),
        lambda model, data: (model / "manifest.json").unlink(),
        lambda model, data: edit_manifest(model, parts="../elsewhere", files={}),
        lambda model, data: edit_manifest(model, files={"../report.html": [3, 0]}),
    ],
    ids=["missing", "cut", "changed", "link", "cut manifest", "no manifest", "parts outside", "file outside"],
)
def test_a_damaged_model_is_refused_and_can_be_rebuilt(model, damage):
    damage(model, open_model(model)[1] / "lexicon" / "data")
    with pytest.raises(ModelError, match="the model is damaged"):
        open_model(model)
    build(model, "two")
    assert content_of(model) == "two"


def test_a_newer_model_is_neither_opened_nor_replaced(model):
    edit_manifest(model, format_version=99)
    for action in (open_model, build):
        with pytest.raises(ModelError, match="newer neolex.*upgrade"):
            action(model)


def test_parts_can_be_copied_into_a_new_model_or_the_same(model):
    for out in (model.parent / "tuned", model):
        with building(out) as work:
            work.copy_parts(open_model(model)[1])
            work.stage("tuning", lambda folder: (folder / "data").write_text("new"), None)
            work.commit(open_model(model)[0], None)
        assert content_of(out) == "one" and "tuning/data" in open_model(out)[0].files


def test_an_output_file_is_replaced_whole_or_not_at_all(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    path.chmod(0o600)
    with pytest.raises(InputError, match="out.txt: can't be written"), replacing(path) as file:
        file.write("half")
        raise OSError(errno.ENOSPC, "full")
    assert files_in(tmp_path) == {"out.txt": b"old"}
    with replacing(path) as file:
        file.write("new\r\né")
    assert files_in(tmp_path) == {"out.txt": "new\r\né".encode()} and path.stat().st_mode & 0o777 == 0o600
