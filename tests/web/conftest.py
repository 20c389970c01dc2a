import json
import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
import uvicorn
from fastapi.testclient import TestClient

import neolex
from neolex.web.app import create_app
from neolex.web.holds import Holds

POSTS = Path(__file__).parents[2] / "examples" / "posts.jsonl"
SLUR = "wetbacks"
HOSTILE = ["<script>window.ran=1</script>", '"><img src=x onerror=window.ran=1>', "=1+1", "'; --", "{{7*7}}"]


@pytest.fixture(scope="session")
def rough(tmp_path_factory):
    """A model of the sample posts and some with markup, a formula, SQL and a slur, from a file with a bad row."""
    folder = tmp_path_factory.mktemp("rough") / "private-project"
    folder.mkdir()
    openings = ["honestly", "well", "today", "again", "somehow"]
    texts = [f"{opening} the cheugy {text} came up" for opening, text in zip(openings, HOSTILE, strict=True)]
    texts = [text.replace("<img", "&lt;img") for text in texts]  # a build drops such a tag, but keeps its escaped form
    texts += ["\U0001f525\U0001f525 such a bussin\r\nof a day", f"he called that bussin {SLUR} and got banned"]
    texts += [f"nobody should say {SLUR} here", f"why is {SLUR} not filtered"]
    rows = [json.dumps({"text": text, "created": "2023-05-01", "community": "<b>bold</b>"}) for text in texts]
    (folder / "posts.jsonl").write_text(POSTS.read_text("utf-8") + "\n".join([*rows, '{"text": "cut']) + "\n", "utf-8")
    path = neolex.build(folder / "posts.jsonl", folder / "model", workers=1).path
    return SimpleNamespace(path=path, slur=SLUR, hostile=HOSTILE)


@pytest.fixture
def folder(rough, tmp_path):
    """A copy of that model, to change."""
    return Path(shutil.copytree(rough.path, tmp_path / "model"))


@pytest.fixture
def connect():
    with ExitStack() as stack:
        yield lambda *model, **settings: stack.enter_context(
            TestClient(create_app(*model, **settings), "http://127.0.0.1:8000")
        )


@pytest.fixture
def client(connect, folder):
    return connect(folder)


@contextmanager
def listening(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def listen():
    """Serves an application on loopback for this test, and gives its address."""
    with ExitStack() as stack:
        yield lambda app: stack.enter_context(listening(app))


@pytest.fixture
def site(listen, folder):
    return listen(create_app(folder))


@pytest.fixture(scope="module")
def module_server(rough, tmp_path_factory):
    path = Path(shutil.copytree(rough.path, tmp_path_factory.mktemp("shared") / "model"))
    app = create_app(path)
    with listening(app) as address:
        yield SimpleNamespace(path=path, address=address, served=app.state.served, model=neolex.load(path))


@pytest.fixture
def shared(module_server):
    """One server for a whole module, with its `address`, `path` and `model`. Each test finds no one's work there."""
    for name in ("reviews.sqlite", "splits.jsonl"):
        (module_server.path / name).unlink(missing_ok=True)
    module_server.served.holds = Holds()
    return module_server


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright

    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, site):
    """A tab on the explorer. A script error, or anything that the security policy blocks, fails the test."""
    faults = []
    with browser.new_context(base_url=site) as context:
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        yield tab
    assert not faults
