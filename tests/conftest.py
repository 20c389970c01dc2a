import io
import os
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import pytest

import neolex
from neolex.cli.app import main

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
