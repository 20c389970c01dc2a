import json
import re
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

import neolex

SENSE = {"means": "something else", "pos": "noun", "definition": "a thing of some kind", "label": "none"}
LINE = '"It" is short for "{means}". ({pos}, {label}) {definition}'


def completion(content, finish_reason="stop"):
    content = LINE.format(**SENSE | content) if isinstance(content, dict) else content
    return 200, {"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}]}


class StandIn(ThreadingHTTPServer):
    """An OpenAI-compatible server. `answer` takes a request's JSON, and gives (status, body) and perhaps headers."""

    completion = staticmethod(completion)

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.models, self.requests, self.senses = ["tiny-1"], [], {}
        self.answer = self.usual

    def usual(self, body):
        return completion(SENSE | self.senses.get(self.term_in(body), {}))

    def term_in(self, body):
        return re.findall(r'^What does "(.*)" ', body["messages"][-1]["content"], re.MULTILINE)[-1]

    def first(self, *answers):
        """These answers in turn, and then the usual ones."""
        waiting = list(answers)
        self.answer = lambda body: waiting.pop(0) if waiting else self.usual(body)

    @property
    def asked(self):
        return [self.term_in(request.body) for request in self.requests]

    def handle_error(self, request, address):
        """A client that timed out has hung up."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        listed = {"data": [{"id": name} for name in self.server.models]}
        self._reply(*((200, listed) if self.path == "/v1/models" else (404, "Not Found")))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
        found = self.path.startswith("/v1/chat/completions")
        if answer := self.server.answer(body) if found else (404, "Not Found"):
            self._reply(*answer)

    def _reply(self, status, body, headers=()):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in [("Content-Length", len(data)), *dict(headers).items()]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("NEOLEX_LLM_KEY", raising=False)
    with StandIn() as stand_in:
        threading.Thread(target=stand_in.serve_forever, args=(0.01,), daemon=True).start()
        yield stand_in
        stand_in.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    """The waits between tries, which then take no time."""
    waited = []
    monkeypatch.setattr("neolex.define.server.time", SimpleNamespace(sleep=waited.append, monotonic=time.monotonic))
    return waited


@pytest.fixture
def model(demo_path, tmp_path):
    return neolex.load(shutil.copytree(demo_path, tmp_path / "model"), glossary=False)
