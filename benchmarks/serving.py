"""The HTTP API and the explorer's pages, on loopback, and whether 20 clients at once get errors.

Each round begins with a review and asks about another word, so no answer comes from a warm repeat.
"""

import random
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import quote

import httpx

from benchmarks.bench import LINE, texts_of, timed
from benchmarks.publishing import duration, small_and_large

CLIENTS, ROUNDS, BATCH = 20, 10, 1_000
QUESTIONS = [
    "/api/model",
    "/api/words?q={part}",
    "/api/explain?word={word}",
    "/api/explain?word={word}zorp",
    "/api/clusters",
    "/api/trends?since={year}",
    "/api/senses",
    "/api/queue",
    "/api/audit",
    "/api/annotations?annotator=me",
    "/api/splits?judge=me",
]
FILES = ["/api/sheet", "/api/export"]  # asked for once, as are the parts that fill in after a page has appeared
PARTS = [
    "/word/senses?w=the",
    "/search/lines?q={word}",
    "/search/lines?q=the&sort=left",
    "/search/counts?q={word}",
    "/compare/terms?a={community}",
    "/expand/suggestions?seeds={word}",
]
PAGES = [
    "/",
    "/?q={part}&category=all",
    "/?status=unsure&sort=count&page={number}",
    "/?community={community}",
    "/?since={year}",
    "/word?w={word}",
    "/word?w={word}blorp",
    "/word?w=the",
    "/search?q={word}",
    "/compare?a={community}",
    "/expand?seeds={word}",
    "/clusters?page={number}",
    "/clusters?w={word}",
    "/trends",
    "/trends?community={community}",
    "/trends?since={year}",
    "/senses",
    "/normalize?text=idk+why+ppl+say+{word}+or+{word}zz,+c+u+tmrw",
    "/review",
    "/audit",
    "/audit/posts",
    "/annotate",
    "/split",
    "/history",
    "/sheets",
    "/docs",
]


def table(bench):
    texts = texts_of(bench.given.fresh[0])
    (small, _), (large, crowd) = (_measure(build.model, bench.scratch, texts) for build in (bench.small, bench.large))
    return f"{small_and_large('Request', small, large)}\n\n{crowd}"


def _measure(model, scratch, texts):
    with _serving(model, scratch) as (address, starting), _client(address, "alone") as client:
        seconds = {"Starting `neolex serve`": starting}
        about = client.get("/api/model").json()
        words = [entry["word"] for entry in client.get("/api/words?limit=1000").json()["items"]]

        def visit(seed):
            with _client(address, seed) as visitor:
                requests = _requests(about, words, random.Random(seed))
                return [(name, *timed(visitor.request, *request, json=body)) for name, *request, body in requests]

        times = defaultdict(list)
        for name, taken, response in (answer for seed in range(ROUNDS) for answer in visit(seed)):
            response.raise_for_status()
            times[name].append(taken)
        for first in range(0, ROUNDS * BATCH, BATCH):
            taken, response = timed(client.post, "/api/normalize/batch", json={"texts": texts[first : first + BATCH]})
            response.raise_for_status()
            times[f"`POST /api/normalize/batch`, {BATCH:,} posts"].append(taken)
        names = {"word": quote(words[0]), "community": quote(next(iter(about["communities"]), ""))}
        for path in FILES + [part for part in PARTS if "community" not in part or len(about["communities"]) > 1]:
            taken, response = timed(client.get, path.format(**names))
            response.raise_for_status()
            times[f"`GET {path}`"].append(taken)
        pages = [taken for path in PAGES for taken in times.pop(f"`GET {path}`", ())]
        seconds |= {name: statistics.median(its) for name, its in times.items()}
        seconds |= {f"The median of {len(PAGES)} pages": statistics.median(pages), "The slowest page": max(pages)}

        with ThreadPoolExecutor(CLIENTS) as pool:
            taken, answers = timed(lambda: sum(pool.map(visit, range(ROUNDS, ROUNDS + CLIENTS)), []))
    errors = sum(not response.is_success for *_, response in answers)
    crowd = f"{CLIENTS} clients at once sent the large model {len(answers)} requests in {duration(taken)}"
    return seconds, f"{crowd}; {errors or 'none'} failed."


def _requests(about, words, chance):
    """Each one's name, method, path and body."""
    word = chance.choice(words)
    values = {"word": word, "part": word[:2], "number": chance.randint(1, 10), "year": chance.randrange(2012, 2024)}
    values["community"] = chance.choice(about["communities"][:50] or [""])
    review = {"word": word, "action": "accept", "category": "coinage"}
    for path, body in ("/api/reviews", review), ("/api/normalize", {"text": f"{LINE} {word}"}):
        yield f"`POST {path}`", "POST", path, body
    for path in QUESTIONS + PAGES:
        yield f"`GET {path}`", "GET", path.format(**{key: quote(str(value)) for key, value in values.items()}), None


def _client(address, name):
    return httpx.Client(base_url=address, cookies={"neolex-name": f"client-{name}"}, timeout=300, trust_env=False)


@contextmanager
def _serving(model, scratch):
    """The address of a server, and its seconds to start. It has a copy of the model, since reviews are saved."""
    copy = scratch / "served"
    shutil.copytree(model, copy)
    command = [sys.executable, "-m", "neolex", "serve", copy, "--port", "0"]
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            if not (address := re.search(r"http://\S+", line := server.stderr.readline())):
                sys.exit(line + server.stderr.read())
            ThreadPoolExecutor(1).submit(shutil.copyfileobj, server.stderr, sys.stderr)
            yield address[0], time.perf_counter() - start
        finally:
            server.terminate()
    shutil.rmtree(copy)
