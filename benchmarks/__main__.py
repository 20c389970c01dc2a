"""Run the benchmark, and write its tables into docs/speed.md and its chart to docs/speed.svg.

Each part replaces its own table when it ends. On the Reddit corpus and two cores, all of them take over an hour, half
of it for `scaling`, which also needs 25 GB of scratch space.
"""

import argparse
import compileall
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import neolex
from benchmarks import (
    building,
    calls,
    clustering,
    commands,
    comparing,
    defining,
    distributing,
    expanding,
    normalizing,
    publishing,
    scaling,
    searching,
    serving,
    skipgram,
    tokenizing,
    updating,
)
from benchmarks.bench import Bench

PARTS = {
    "building": building.table,
    "updating": updating.table,
    "distributing": distributing.table,
    "tokenizing": tokenizing.table,
    "skipgram": skipgram.table,
    "normalizing": normalizing.table,
    "searching": searching.table,
    "comparing": comparing.table,
    "expanding": expanding.table,
    "defining": defining.table,
    "clustering": clustering.table,
    "commands": commands.table,
    "python": calls.table,
    "http": serving.table,
    "scaling": scaling.table,
}


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)

    def file(name, help, **more):
        parser.add_argument(name, type=lambda path: Path(path).absolute(), help=help, **{"required": True} | more)

    file("--posts", "a large corpus of dated posts")
    file("--fresh", "files of posts that neither it nor the built-in model holds", nargs="+")
    file("--pairs", "annotated text, for `tune`")
    file("--splits", "judgments of clusters, for `evaluate splits`")
    file("--men", "the MEN word similarity set, in lemma form")
    file("--wcluster", "the binary of percyliang/brown-cluster; without it, that row is left out", required=False)
    file("--released", "a checkout of neolex 0.1.0; without it, that row is left out", required=False)
    file("--meanings", "labelled meanings of words in --posts, to score an update", required=False)
    file("--scratch", "where to work; default: the system's temporary folder", required=False)
    parser.add_argument("--sides", nargs=2, default=["nba", "nfl"], help="two communities of --posts, to compare")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--times", type=int, default=10, help="how many times larger the corpus of `scaling` is")
    given = parser.parse_args()
    compileall.compile_dir(Path(neolex.__file__).parent, quiet=2)  # as installing does
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or after an install by uv, every process would compile NumPy
    with TemporaryDirectory(dir=given.scratch) as scratch:
        bench = Bench(given, Path(scratch))
        for part in given.parts:
            publishing.publish(part, PARTS[part](bench))


if __name__ == "__main__":
    main()
