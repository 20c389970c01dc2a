"""Run the benchmark, and write its tables into docs/speed.md and its chart to docs/speed.svg.

Each part replaces its own tables when it ends. On the Reddit corpus and two cores, `peers` and `interfaces` take about
ten minutes each, and `scaling` half an hour and 25 GB of scratch space.
"""

import argparse
import compileall
from pathlib import Path
from tempfile import TemporaryDirectory

import neolex
from benchmarks import building, calls, clustering, commands, normalizing, publishing, scaling, serving, skipgram
from benchmarks.bench import Bench


def peers(bench):
    parts = building.races, skipgram.races, normalizing.races, clustering.races
    races = [race for part in parts for race in part(bench)]
    publishing.draw(races)
    return {"peers": publishing.table_of(races), "clustering": clustering.memory(bench)}


def interfaces(bench):
    return {"commands": commands.table(bench), "python": calls.table(bench), "http": serving.table(bench)}


def scaled(bench):
    return {"scaling": scaling.table(bench)}


PARTS = {"peers": peers, "interfaces": interfaces, "scaling": scaled}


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
    file("--scratch", "where to work; default: the system's temporary folder", required=False)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--times", type=int, default=10, help="how many times larger the corpus of `scaling` is")
    given = parser.parse_args()
    compileall.compile_dir(Path(neolex.__file__).parent, quiet=2)  # as installing does
    with TemporaryDirectory(dir=given.scratch) as scratch:
        bench = Bench(given, Path(scratch))
        for part in given.parts:
            publishing.write(PARTS[part](bench))


if __name__ == "__main__":
    main()
