"""A real language model behind a real server. It is too small to be right, so only the exchange is tested."""

import json
import os
import socket
import subprocess
import time

import httpx
import pytest

LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
PATIENCE = 600  # seconds, which include downloading the model

pytestmark = pytest.mark.slow


@pytest.fixture
def address(tmp_path):
    if not (program := os.environ.get("NEOLEX_TEST_TRANSFORMERS")):
        pytest.skip("`make test-slow` installs the server")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "serve", LLM, "--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    log, deadline = tmp_path / "server.log", time.monotonic() + PATIENCE
    with open(log, "wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            while not is_up(f"http://127.0.0.1:{port}/health"):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def is_up(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


def test_a_real_model_drafts_definitions(model, address, cli):
    words = ["sourd", "tbh", "idk"]
    ran = cli("define", model.path, *words, "--llm", address, "--llm-model", LLM, "--timeout", 300, "--format", "jsonl")
    assert ran.code == 0, ran.err
    rows = [json.loads(line) for line in ran.out.splitlines()]
    assert [(row["word"], row["llm"]) for row in rows] == [(word, LLM) for word in words]
    drafted = [row for row in rows if row["definition"]]
    assert drafted, ran.err
    for row in drafted:
        [meaning] = [meaning for meaning in model.explain(row["word"]).meanings if meaning.source == "llm"]
        assert meaning.definition == row["definition"] and LLM in meaning.evidence[0]
