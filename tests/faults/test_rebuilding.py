"""Building into a folder that already holds a model."""

import gc
import json
import os
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

import neolex

POSTS = Path(__file__).parents[2] / "examples" / "posts.jsonl"


@pytest.fixture
def model(demo_path, tmp_path):
    return shutil.copytree(demo_path, tmp_path / "model")


@pytest.fixture
def later(tmp_path):
    path = tmp_path / "later.txt"
    path.write_text("".join(f"that was so glorpy, all {number} times\n" for number in range(20)))
    return path


def test_a_forgotten_update_stops_before_anything_is_replaced(model, later, cli, demo):
    ran = cli("build", later, "-o", model)
    assert ran.code == 1 and "--update" in ran.err and "--replace" in ran.err and "vectors" not in ran.err
    with pytest.raises(neolex.ModelError, match="replace=True"):
        neolex.build(["one new post"], model)
    assert "one or the other" in cli("build", later, "-o", model, "--update", "--replace").err
    assert neolex.load(model).manifest == demo.manifest and set(os.listdir(model.parent)) == {"model", later.name}


class Passed(Exception):
    """Ends a build that got past the check."""


def is_allowed(source, model, **options):
    def progress(stage):
        if stage != "corpus":
            raise Passed
        return nullcontext()

    with pytest.raises((Passed, neolex.ModelError)) as ended:
        neolex.build(source, model, progress=progress, **options)
    return ended.type is Passed


def test_posts_are_known_by_their_text_and_not_their_files_name(model, later, tmp_path):
    lines = POSTS.read_text("utf-8").splitlines(keepends=True)
    (tmp_path / "renamed.jsonl").write_text("".join(reversed(lines[50:])), "utf-8")
    (tmp_path / POSTS.name).write_text("".join(lines[:50]), "utf-8")
    assert is_allowed([tmp_path / "renamed.jsonl", later], model)
    assert not is_allowed(tmp_path / POSTS.name, model)
    assert is_allowed(POSTS, model, communities=json.loads(lines[0])["community"])
    assert is_allowed(POSTS, model, since="2024-12") and is_allowed(POSTS, model, text_field="community")


@pytest.mark.parametrize("option", [{"private": True}, {"text_field": "text"}, {"since": 2023}, {"since": 2030}])
def test_another_option_doesnt_let_another_file_of_the_same_name_through(model, tmp_path, option):
    (tmp_path / POSTS.name).write_text('{"text": "all of this is new", "created": "2030-01-01"}\n')
    assert not is_allowed(tmp_path / POSTS.name, model, **option)


def test_a_model_without_posts_is_known_by_its_files(model, later):
    (neolex.load(model).folder / "posts" / "posts.json").unlink()
    assert is_allowed(POSTS, model) and not is_allowed(later, model)


@pytest.fixture
def in_use(monkeypatch):
    """Collects the files that this process has open or mapped under a folder when that is moved or deleted."""
    psutil = pytest.importorskip("psutil")
    if not hasattr(psutil.Process, "memory_maps"):
        pytest.skip("this system doesn't list mapped files")
    found = set()

    def watched(action):
        def run(folder, *arguments, **options):
            process = psutil.Process()
            held = [file.path for file in (*process.open_files(), *process.memory_maps())]
            found.update(path for path in held if Path(path).is_relative_to(folder))
            return action(folder, *arguments, **options)

        return run

    monkeypatch.setattr(Path, "rename", watched(Path.rename))
    monkeypatch.setattr(shutil, "rmtree", watched(shutil.rmtree))
    gc.disable()  # so that nothing is closed by luck
    yield found
    gc.enable()


@pytest.mark.slow
def test_tuning_stays_and_nothing_is_open_when_it_moves(model, later, in_use):
    """Windows refuses to move or delete a folder with an open or mapped file."""
    neolex.load(model).tune([("zorp", "goodbye")] * 3, model)
    assert neolex.build(later, model, update=True).normalize("ok zorp").text == "ok goodbye"
    (neolex.load(model).folder / "clusters" / "clusters.npz").unlink()
    rebuilt = neolex.build(later, model, replace=True)
    assert rebuilt.manifest.posts == 20 and rebuilt.manifest.tuning.word_pairs == 3
    assert rebuilt.normalize("ok zorp").text == "ok goodbye"
    assert in_use == set()


@pytest.mark.skipif(sys.platform != "linux", reason="others refuse such names")
def test_paths_that_are_not_utf8(tmp_path, later, cli):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    model, out = folder / os.fsdecode(b"mod\xe8le"), folder / os.fsdecode(b"r\xe9sultat")
    for arguments in (
        ["build", later, "-o", model],
        ["reviews", "set", model, "glorpy", "--meaning", "good", "--kind", "respelling"],
        ["explain", "glorpy", "-m", model],
        ["normalize", later, "-m", model, "-o", f"{out}.txt", "--edits", f"{out}.jsonl"],
        ["export", model, "-o", f"{out}.xml"],
        ["export", model, "-o", f"{out}.xlsx"],
        ["reviews", "export", model, "-o", f"{out}.csv"],
        ["reviews", "export", model, "-o", f"{out}.csv"],
    ):
        assert cli(*arguments).code == 0
    assert "so good" in Path(f"{out}.txt").read_text()


def test_damage_in_the_middle_of_an_archive_of_arrays(model, cli):
    """The manifest's checksums cover only the ends of a file."""
    path = neolex.load(model).folder / "clusters" / "clusters.npz"
    data = bytearray(path.read_bytes())
    middle = len(data) // 2
    data[middle : middle + 64] = bytes(64)
    path.write_bytes(data)
    ran = cli("cluster", model)
    assert ran.code == 1 and "the model is damaged" in ran.err


def test_inputs_without_a_name_are_not_taken_for_the_same_file(model):
    """Every private chat is listed as "a personal file", and every list as "the posts given"."""
    stored = json.loads((model / "manifest.json").read_bytes())
    stored["inputs"][0]["name"] = "the posts given"
    (model / "manifest.json").write_text(json.dumps(stored))
    assert not is_allowed([{"body": "one new post"}], model, text_field="body")


def test_a_given_bar_for_edits_holds_even_if_it_equals_the_default(later, tmp_path):
    def bar(**options):
        return neolex.build(later, tmp_path / "small", workers=1, **options).normalizer.min_confidence

    assert [bar(), bar(update=True), bar(min_confidence=0.6), bar(update=True)] == [0.9, 0.9, 0.6, 0.6]


@pytest.mark.parametrize("damaged", ["{", '{"format": "neolex", "format_version": 2}'])
def test_a_corrupt_manifest_doesnt_let_the_posts_be_discarded(model, later, damaged):
    (model / "manifest.json").write_text(damaged)
    assert not is_allowed(later, model)
    with pytest.raises(neolex.ModelError, match="manifest is damaged"):
        neolex.load().tune([("zorp", "goodbye")], model)
    assert is_allowed(POSTS, model) and is_allowed(later, model, replace=True)


def test_rows_that_an_update_reads_again_are_left_out_once(tmp_path):
    def left_out(numbers, **options):
        rows = [{"text": f"glorpy post {n}" if n % 5 else "", "id": f"t1_k7x{n}"} for n in numbers]
        counts = neolex.build(rows, tmp_path / "small", workers=1, **options).manifest.left_out
        return sum(count for why, count in counts.items() if why != "already in the model")

    assert [left_out(range(20)), left_out(range(30), update=True), left_out(range(30, 40), update=True)] == [4, 6, 8]
