"""The whole build beside gensim's skip-gram alone, and tokenizing beside NLTK.

python benchmarks/building.py POSTS... --out MODEL

The build is the `neolex build` command, in a process of its own, with the memory of its workers counted in. gensim is
timed for one epoch over the same words, already tokenized, and that time is multiplied by five.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from nltk import TweetTokenizer
from skipgram import gensim_epoch_seconds

import neolex
from neolex.corpus.build import corpus_of
from neolex.settings import Settings

EPOCHS = 5
NLTK_POSTS = 30_000


def timed_build(posts, out, workers):
    """Seconds, and the peak memory in bytes."""
    started, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "neolex", "build", *posts, "-o", out, "--workers", str(workers)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as build:
        while build.poll() is None:
            try:
                peak = max(peak, sum(each.memory_info().rss for each in [build, *build.children(recursive=True)]))
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.2)
    if build.returncode:
        raise SystemExit(f"{' '.join(command)} failed")
    return time.perf_counter() - started, peak


def nltk_rate(corpus):
    tokenize, texts = TweetTokenizer().tokenize, corpus.shards[0].texts()[:NLTK_POSTS].to_pylist()
    started = time.perf_counter()
    return sum(len(tokenize(text)) for text in texts) / (time.perf_counter() - started)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", nargs="+")
    parser.add_argument("--out", required=True)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    seconds, peak = timed_build(arguments.posts, arguments.out, arguments.workers)
    stages = neolex.load(arguments.out).manifest["seconds"]
    with TemporaryDirectory() as scratch:
        started = time.perf_counter()
        corpus = corpus_of(list(map(Path, arguments.posts)), Path(scratch), Settings(workers=1))
        rate, peer_rate = (corpus.tokens + corpus.repeated_tokens) / (time.perf_counter() - started), nltk_rate(corpus)
        peer = EPOCHS * gensim_epoch_seconds(corpus.folder, arguments.workers)
    print("| Job | neolex | Peer | Ratio |\n|---|--:|--:|--:|")
    print(f"| The whole build | {seconds:.0f} s, {peak / 1e9:.1f} GB | {peer:.0f} s | {peer / seconds:.1f} |")
    print(f"| Reading and tokenizing | {rate:,.0f} tokens/s | {peer_rate:,.0f} tokens/s | {rate / peer_rate:.1f} |")
    print("\nSeconds by stage: " + ", ".join(f"{stage} {taken:.0f}" for stage, taken in stages.items()))


if __name__ == "__main__":
    main()
