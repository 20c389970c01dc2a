"""`normalize` beside symspellpy, on posts that no cache has seen.

python benchmarks/normalizing.py POSTS [--model MODEL] [--posts 50000]

Warm rows compare CPU time on one core, after both sides have seen 2,000 other posts. symspellpy is given each post's
lower-cased words ready split, and looks for the top suggestion within two edits. Whole processes compare the least
wall-clock time of several runs.
"""

import argparse
import re
import subprocess
import sys
import time
from importlib.resources import files
from itertools import islice

from symspellpy import SymSpell, Verbosity
from threadpoolctl import threadpool_limits

import neolex
from neolex.posts.read import ReadReport, read_posts
from neolex.settings import Settings

DICTIONARY = str(files("symspellpy") / "frequency_dictionary_en_82_765.txt")
LOAD_PEER = f"from symspellpy import SymSpell; SymSpell(2, 7).load_dictionary({DICTIONARY!r}, 0, 1)"
LINE = "u prolly shoulda told me b4, i was definatly gonna recieve ur mesage tmrw"
WARM_UP, SHORT_POSTS, RUNS = 2_000, 1_000, 3


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def process_seconds(*arguments, text=""):
    def once():
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], input=text, text=True, capture_output=True, check=True)
        return time.perf_counter() - start

    return min(once() for _ in range(RUNS))


def measure(path, model_path=None, posts=50_000):
    """Rows of job, peer, the peer's seconds, ours, and the ratio aimed for."""
    batches = read_posts(path, Settings(), ReadReport())
    texts = (text for batch in batches for text in batch["text"].to_pylist())
    warm_up = list(islice(texts, WARM_UP))
    short = list(islice((text for text in texts if 5 <= len(text.split()) <= 20), SHORT_POSTS))
    bulk = list(islice(texts, posts))
    words = [word for text in bulk for word in re.findall(r"[^\W\d_]+(?:'[a-z]+)?", text.lower())]

    model, peer = neolex.load(model_path), SymSpell(2, 7)
    peer.load_dictionary(DICTIONARY, 0, 1)
    with threadpool_limits(1):
        list(model.normalize_many(warm_up))
        for text in warm_up[:100]:
            peer.lookup_compound(text[:200], 2)
        one_peer = cpu_seconds(lambda: [peer.lookup_compound(text, 2) for text in short])
        one = cpu_seconds(lambda: [model.normalize(text) for text in short])
        many_peer = cpu_seconds(lambda: sum(len(peer.lookup(word, Verbosity.TOP, 2)) for word in words))
        peer = None  # its million lists would slow our garbage collection
        many = cpu_seconds(lambda: sum(len(result.edits) for result in model.normalize_many(bulk)))

    chosen = ["-m", str(model_path)] if model_path else []
    start = "starting Python and loading its dictionary", process_seconds("-c", LOAD_PEER)
    return [
        (f"`normalize_many`, {len(words):,} words", "`lookup` per word", many_peer, many, 4),
        (f"`normalize`, {len(short):,} short posts in turn", "`lookup_compound`", one_peer, one, 5),
        ("`neolex explain WORD`", *start, process_seconds("-m", "neolex", "explain", "prolly", *chosen), 2),
        ("`neolex normalize`, one line", *start, process_seconds("-m", "neolex", "normalize", *chosen, text=LINE), 2),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", help="posts that the model wasn't built from")
    parser.add_argument("--model", help="default: the built-in model")
    parser.add_argument("--posts", type=int, default=50_000)
    arguments = parser.parse_args()
    print("| Job | symspellpy | Its seconds | Ours | Times as fast | Goal |\n|---|---|--:|--:|--:|--:|")
    for job, peer, theirs, ours, goal in measure(arguments.path, arguments.model, arguments.posts):
        print(f"| {job} | {peer} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f} | {goal} |")


if __name__ == "__main__":
    main()
