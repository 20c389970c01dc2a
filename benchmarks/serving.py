"""How long each of the explorer's pages takes, and whether 20 clients at once get errors.

python benchmarks/serving.py MODEL

It serves a copy of the model on loopback, since it saves reviews. Each kind of page is asked for with different words,
from the first request after start-up on, and each round begins with a review, so no answer comes from a warm repeat.
"""

import argparse
import random
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import httpx

CLIENTS = 20
PAGES = {
    "Lexicon": "/",
    "Lexicon, searched": "/?q={part}&category=all",
    "Lexicon, filtered and sorted": "/?status=unsure&sort=count&page={number}",
    "Lexicon of a community": "/?community={community}",
    "Lexicon since a date": "/?since={year}",
    "Word": "/word?w={word}",
    "Word, unseen": "/word?w={word}zorp",
    "Cluster map": "/clusters?page={number}",
    "Cluster map, at a word": "/clusters?w={word}",
    "Trends": "/trends",
    "Trends of a community": "/trends?community={community}",
    "Trends since a date": "/trends?since={year}",
    "Senses": "/senses",
    "Normalize": "/normalize?text=idk+why+ppl+say+{word}+or+{word}zz,+c+u+tmrw",
    "Review queue": "/review",
    "Audit of entries": "/audit",
    "Audit of posts": "/audit/posts",
    "Annotation": "/annotate",
    "Splitting": "/split",
    "API reference": "/docs",
}


def visit(address, about, words, seed, rounds):
    """Each request's name, seconds and success."""
    chance, visits = random.Random(seed), []
    with httpx.Client(
        base_url=address, cookies={"neolex-name": f"client-{seed}"}, timeout=300, trust_env=False
    ) as client:

        def ask(name, method, path, **more):
            start = time.perf_counter()
            try:
                succeeded = client.request(method, path, **more).is_success
            except httpx.HTTPError:
                succeeded = False
            visits.append((name, time.perf_counter() - start, succeeded))

        for number in range(1, rounds + 1):
            word = chance.choice(words)
            ask(
                "Saving a review",
                "POST",
                "/api/reviews",
                json={"word": word, "action": "accept", "category": "coinage"},
            )
            values = {"word": word, "part": word[:2], "number": number, "year": chance.randrange(2012, 2024)}
            values["community"] = chance.choice(about["communities"][:50] or [""])
            for name, path in PAGES.items():
                if about["dated"] or "{year}" not in path:
                    ask(name, "GET", path.format(**{key: quote(str(value)) for key, value in values.items()}))
    return visits


def measure(address, rounds):
    about = httpx.get(f"{address}api/model", trust_env=False, timeout=300).json()
    words = [entry["word"] for entry in httpx.get(f"{address}api/words?limit=1000", trust_env=False).json()["items"]]
    alone = visit(address, about, words, 0, rounds)
    by_page = defaultdict(list)
    for name, seconds, _ in alone:
        by_page[name].append(1000 * seconds)
    print(f"{about['words']:,} words from {about['posts']:,} posts; {rounds} requests for each page.\n")
    print("| Page | Median, ms | Slowest, ms |\n|---|--:|--:|")
    for name, times in by_page.items():
        print(f"| {name} | {statistics.median(times):.0f} | {max(times):.0f} |")

    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        together = sum(pool.map(lambda seed: visit(address, about, words, seed, 1), range(1, CLIENTS + 1)), [])
    rate = len(together) / (time.perf_counter() - start)
    errors = [sum(not succeeded for _, _, succeeded in visits) for visits in (alone, together)]
    print(f"\nOne client: {errors[0]} errors in {len(alone)} requests.")
    print(f"{CLIENTS} clients at once: {errors[1]} errors in {len(together)} requests, {rate:.0f} a second.")
    return any(errors)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("--rounds", type=int, default=10)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        copy = shutil.copytree(arguments.model, Path(folder) / "model")
        command = [sys.executable, "-m", "neolex", "serve", copy, "--port", "0"]
        start = time.perf_counter()
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                if not (address := re.search(r"http://\S+", line := server.stderr.readline())):
                    sys.exit(line + server.stderr.read())
                print(f"Start-up: {time.perf_counter() - start:.1f} s.")
                ThreadPoolExecutor(1).submit(shutil.copyfileobj, server.stderr, sys.stderr)
                sys.exit(measure(address[0], arguments.rounds))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
