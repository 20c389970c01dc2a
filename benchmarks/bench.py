"""What the parts of the benchmark share: the inputs, the models built from them, and ways to time things."""

import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cached_property
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

from neolex.corpus.build import corpus_of
from neolex.posts.read import read_posts
from neolex.posts.report import ReadReport
from neolex.settings import Settings

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "examples" / "posts.jsonl"
LINE = "u prolly shoulda told me b4, i was definatly gonna recieve ur mesage tmrw"


class Race(NamedTuple):
    """One job, done by neolex and by a peer."""

    job: str
    peer: str
    ours: float  # seconds
    theirs: float
    note: str = ""

    @property
    def ratio(self):
        return self.theirs / self.ours


class Build(NamedTuple):
    model: Path
    seconds: float
    peak: int  # bytes


class Bench:
    def __init__(self, given, scratch):
        self.given, self.scratch, self.workers = given, scratch, given.workers

    @cached_property
    def small(self):
        self.build(SAMPLE, "small")  # compiles, if nothing has yet
        return self.build(SAMPLE, "small")

    @cached_property
    def large(self):
        self.small  # noqa: B018
        return self.build(self.given.posts, "large")

    @cached_property
    def corpus(self):
        return corpus_of(self.given.posts, self.scratch / "corpus", Settings(workers=self.workers))

    def build(self, posts, name, *options, **environment):
        """`neolex build` with default settings. The peak adds up the resident memory of all its processes."""
        arguments = "-m", "neolex", "build", posts, "-o", self.scratch / name, "--workers", self.workers, *options
        peak = 0

        def watch(process):
            nonlocal peak
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, sum(its.memory_info().rss for its in [process, *process.children(True)]))
                time.sleep(0.25)  # looking takes time from the build

        seconds = process_seconds(*arguments, watch=watch, **environment)
        return Build(self.scratch / name, seconds, peak)


def texts_of(path):
    return [text for batch in read_posts(path, Settings(), ReadReport()) for text in batch["text"].to_pylist()]


def timed(function, *arguments, clock=time.perf_counter, **named):
    """Seconds, and the result."""
    start = clock()
    result = function(*arguments, **named)
    return clock() - start, result


def process_seconds(*arguments, text="", watch=None, **environment):
    """The time of a whole Python process, with `text` on its standard input."""
    command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
    with TemporaryFile("w+") as messages:
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": messages}
        with psutil.Popen(command, text=True, env=os.environ | environment, **streams) as process:
            process.stdin.write(text)
            process.stdin.close()
            if watch:
                watch(process)
        seconds = time.perf_counter() - start
        if process.returncode:
            messages.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{messages.read()}")
    return seconds


def in_new_process(function, *arguments):
    """So that no cache is warm. It is the fork server's child, since this process's would inherit its peak memory."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as fresh:
        return fresh.submit(function, *arguments).result()
