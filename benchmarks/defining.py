"""neolex's own share of `define`, against the tests' stand-in server, which answers at once on loopback."""

import shutil
import threading
import time

import httpx

import neolex
from benchmarks.bench import in_new_process, timed
from benchmarks.publishing import small_and_large
from tests.define.conftest import StandIn

TERMS = 100


def table(bench):
    small, large = (in_new_process(measure, build.model, bench.scratch) for build in (bench.small, bench.large))
    return small_and_large("`define`, without the language model's time", small, large)


def measure(path, scratch):
    """The model is a copy, since drafts are saved. The baseline only sends the same requests again."""
    copy = shutil.copytree(path, scratch / "defined")
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        model, told = neolex.load(copy), []
        start = time.perf_counter()
        drafts = model.define(llm=server.url, limit=TERMS, say=lambda line: told.append(time.perf_counter()))
        if not any(draft.meaning for draft in drafts):
            raise SystemExit(f"define accepted none of the stand-in's replies: {drafts[0].fault}")
        sending, _ = timed(_send, server.url, [request.body for request in server.requests])
        server.shutdown()
    shutil.rmtree(copy)
    return {
        f"Opening the model, choosing up to {TERMS} terms and writing the questions": told[0] - start,
        "Asking about a term, checking its draft and saving it": (told[-1] - told[0]) / len(drafts),
        "All of it, for each term": (told[-1] - start) / len(drafts),
        "Baseline: only sending a term's requests with httpx": sending / len(drafts),
    }


def _send(url, bodies):
    with httpx.Client(base_url=url, trust_env=False) as client:
        for body in bodies:
            client.post("/chat/completions", json=body).raise_for_status().json()
