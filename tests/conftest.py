import io
import os
import shutil
import sys
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import pytest
import zstandard

import neolex
from neolex.cli.app import main
from neolex.corpus.blocks import Blocks

POSTS = Path(__file__).parent.parent / "examples" / "posts.jsonl"


@pytest.fixture(scope="session", autouse=True)
def cache_folder(tmp_path_factory):
    """Keeps the outputs' receipts out of the developer's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def demo_path(tmp_path_factory):
    """A model of the sample posts. Copy it before changing it."""
    path = tmp_path_factory.mktemp("demo") / "model"
    neolex.build(POSTS, path, workers=2)
    return path


@pytest.fixture(scope="session")
def demo(demo_path):
    return neolex.load(demo_path)


@pytest.fixture(scope="session")
def program():
    """Finds a program by any of its names. Without it the test is skipped, or fails if that is asked for."""

    def find(*names):
        if path := next(filter(None, map(shutil.which, names)), None):
            return path
        if os.environ.get("NEOLEX_REQUIRE_BROWSER"):
            pytest.fail(f"NEOLEX_REQUIRE_BROWSER is set, but there is no {names[0]} on PATH")
        return pytest.skip(f"there is no {names[0]} on PATH")

    return find


def readable(path):
    """A file's bytes, and whatever they unpack to."""
    data = path.read_bytes()
    yield data
    yield data.replace(b"\0", b"")  # NumPy's strings take four bytes a character
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(path) as archive:
            yield from (archive.read(name).replace(b"\0", b"") for name in archive.namelist())
    elif path.with_suffix(".offsets.npy").exists() and path.suffix == ".zst":
        blocks = Blocks(path.with_suffix(""))
        yield from blocks.read(range(len(blocks)))
    elif path.suffix == ".zst":
        yield zstandard.decompress(data)


@pytest.fixture(scope="session")
def found_in():
    """Seeks byte strings in every file of a folder, whatever their letter case, and gives each with its file's name."""

    def find(folder, wanted):
        files = [path for path in folder.rglob("*") if path.is_file()]
        return {
            (secret, path.name)
            for path in files
            for data in map(bytes.lower, readable(path))
            for secret in wanted
            if secret.lower() in data
        }

    return find


@pytest.fixture
def cli(monkeypatch):
    """Runs the command line in this process, and gives its .code, .out and .err."""

    def run(*arguments, input=None):
        data = input.encode() if isinstance(input, str) else input or b""
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)), "utf-8"))
        out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return SimpleNamespace(code=ended.value.code or 0, out=out.buffer.getvalue().decode(), err=err.getvalue())

    return run
