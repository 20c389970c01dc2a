"""Real commands under real faults. scripts/kills.py does the same at twenty random moments."""

import json
import os
import pickle
import random
import runpy
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import neolex
from neolex.storage.folder import open_model, read_manifest
from neolex.storage.staging import building

ROOT = Path(__file__).parents[2]
POSTS = ROOT / "examples" / "posts.jsonl"
NEOLEX = [sys.executable, "-c", "from neolex.cli.app import main; main()"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture
def model(demo_path, tmp_path):
    """A copy of the sample model, with a review."""
    shutil.copytree(demo_path, tmp_path / "model")
    neolex.load(tmp_path / "model").reviews.define("zorp", "a thing", "novel")
    return tmp_path / "model"


def contents(path):
    return {file.relative_to(path): file.read_bytes() for file in path.rglob("*") if file.is_file()}


def assert_one_line(ran, cause):
    assert ran.code == 1 and cause in ran.err.splitlines()[-1] and "Traceback" not in ran.err


@posix
@pytest.mark.slow
def test_a_stopped_rebuild_changes_nothing_and_resumes(model, cli, demo):
    before, arguments = contents(model), ["build", str(POSTS), "-o", str(model), "--workers", "2"]
    for sent, stage, status in ((signal.SIGKILL, "phrases", -9), (signal.SIGINT, "language model", 130)):
        with subprocess.Popen([*NEOLEX, *arguments], stderr=subprocess.PIPE, text=True) as process:
            next(line for line in process.stderr if stage in line)
            process.send_signal(signal.SIGSTOP)
            second = cli(*arguments)
            process.send_signal(sent)
            process.send_signal(signal.SIGCONT)
            assert "Traceback" not in process.stderr.read()
        assert_one_line(second, "another build")
        assert process.returncode == status and contents(model) == before

    assert cli(*arguments).code == 0
    resumed = neolex.load(model)
    assert "corpus" in resumed.manifest.resumed and resumed.explain("zorp").meanings[0].text == "a thing"
    assert [e.row() for e in resumed.words() if e.word != "zorp"] == [e.row() for e in demo.words()]
    assert os.listdir(model.parent) == ["model"]


@posix
def test_a_killed_reviewer_loses_no_confirmed_decision(model):
    kills = runpy.run_path(ROOT / "scripts" / "kills.py")
    confirmed = kills["kill_reviewers"](model, 2, random.Random(0))
    assert len(neolex.load(model).reviews.log()) > confirmed >= 2


@posix
def test_a_full_disk(model, cli, tmp_path):
    """A limit on the size of files makes writes fail as a full disk does."""
    import resource

    before, limits = contents(model), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        built = cli("build", POSTS, "-o", model)
        normalized = cli("normalize", POSTS, "-m", model, "-o", tmp_path / "out.jsonl")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_one_line(built, "can't be written")
    assert_one_line(normalized, "out.jsonl: can't be written")
    assert contents(model) == before and os.listdir(tmp_path) == ["model"]


def test_questions_write_nothing_so_a_model_may_be_read_only(model, cli):
    def times():
        return {path: path.stat().st_mtime_ns for path in [model, *model.rglob("*")]}

    before = times()
    for arguments in (["words"], ["trends"], ["explain", "finna", "-m"], ["normalize", "-m"]):
        assert cli(*arguments, model, input="tmrw").code == 0
    assert times() == before


def test_kernels_load_where_no_cache_can_be_written():
    """With only this locator and no folder for it, numba is as badly off as in a read-only container."""
    nowhere = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    program = "import neolex.pipeline.build, neolex.clusters.brown, neolex.clusters.methods"
    ran = subprocess.run([sys.executable, "-c", program], env=nowhere, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")


@posix
def test_a_closed_pipe_ends_quietly(demo_path):
    reader, writer = os.pipe()
    os.close(reader)
    for arguments in (["words", demo_path, "--format", "jsonl"], ["normalize", POSTS, "-m", demo_path]):
        ran = subprocess.run([*NEOLEX, *arguments], stdout=writer, stderr=subprocess.PIPE)
        assert ran.returncode in (1, 141) and ran.stderr == b""
    os.close(writer)


def test_any_cut_file_is_named(model, cli):
    for path in open_model(model)[1].rglob("*"):
        if path.is_file() and (data := path.read_bytes()):
            path.write_bytes(data[: len(data) // 2])
            assert_one_line(cli("words", model), path.name)
            path.write_bytes(data)


@pytest.mark.parametrize(
    ("change", "cause"), [({"format_version": 99}, "upgrade neolex"), ({"settings": None}, "damaged")]
)
def test_a_newer_or_edited_manifest(model, cli, change, cause):
    (model / "manifest.json").write_text(json.dumps(read_manifest(model) | change))
    assert_one_line(cli("words", model), cause)


class Payload:
    def __init__(self, trace):
        self.trace = trace

    def __reduce__(self):
        return os.mkdir, (str(self.trace),)


@pytest.mark.parametrize("in_array", [False, True])
def test_a_strangers_model_runs_no_code(model, cli, tmp_path, in_array):
    """Every array is swapped for a pickle, and the stranger's manifest vouches for it."""
    payload = Payload(tmp_path / "ran")
    manifest, parts = open_model(model)
    with building(tmp_path / "theirs") as work:
        work.copy_parts(parts)
        for path in work.parts.rglob("*.npy"):
            np.save(path, np.array([payload])) if in_array else path.write_bytes(pickle.dumps(payload))
        work.commit(manifest, None)
    for arguments in (["explain", "glorpy", "-m"], ["normalize", "-m"], ["cluster"]):
        assert_one_line(cli(*arguments, tmp_path / "theirs", input="u there tmrw"), "damaged")
    assert not (tmp_path / "ran").exists()


def test_a_rebuild_without_examples_leaves_no_post(model, cli, found_in):
    posts = [json.loads(line)["text"].encode() for line in POSTS.read_text("utf-8").splitlines()]
    posts = [post for post in posts if len(post) > 40]
    assert found_in(model.parent, posts)
    assert cli("build", POSTS, "-o", model, "--no-examples").code == 0
    assert not found_in(model.parent, posts)


@pytest.mark.parametrize("content", ["", "\n  \n", "id,text\n1,\n", '{"body": "[deleted]", "subreddit": "a"}\n'])
def test_no_posts_is_a_clear_message(cli, tmp_path, content):
    assert_one_line(cli("build", "-", "-o", tmp_path / "model", input=content), "no posts")
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    "content",
    [
        "see you tmrw\n",
        "\U0001f602\U0001f602\n\U0001f525\n" * 3,
        "no sé por qué hablas siempre con los amigos de mi hermana\n今日はいい天気ですね\nПривет, как дела\n" * 3,
    ],
    ids=["one post", "only emoji", "no English"],
)
def test_posts_with_no_new_word_give_a_model_that_answers(cli, tmp_path, content):
    out = tmp_path / "model"
    assert cli("build", "-", "-o", out, input=content).code == 0
    assert {entry.word for entry in neolex.load(out).words()} <= {"tmrw"}
    assert cli("normalize", "-m", out, input="see you tmrw").out == "see you tomorrow"
    assert cli("explain", "finna", "-m", out).code == 0
    for command in ("trends", "cluster"):
        ran = cli(command, out)
        assert ran.code == 0 or ran.err.splitlines()[-1].startswith("neolex: ")
