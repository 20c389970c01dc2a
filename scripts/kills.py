"""Kill rebuilds and reviewers at random moments, check that nothing is lost, and print a Markdown table.

python scripts/kills.py examples/posts.jsonl --kills 20
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import neolex

LAST_STEP = 1.0  # seconds, for the report and the commit, which the manifest can't time

# Each prints a line at each step. A kill falls at a random time after a random step, so that quick stages get theirs.
REBUILD = """
import contextlib, sys, neolex
def progress(stage):
    print(stage, flush=True)
    return contextlib.nullcontext()
neolex.build(sys.argv[1], sys.argv[2], seed=int(sys.argv[3]), workers=2, progress=progress)
"""
REVIEW = """
import itertools, sys, neolex
reviews = neolex.load(sys.argv[1]).reviews
for number in itertools.count():
    print(reviews.define("glorp", f"meaning {sys.argv[2]} {number}", "novel").meaning, flush=True)
"""


def run(program: str, *arguments: object, kill: tuple[int, float] | None = None) -> list[str]:
    """The whole lines that it printed. `kill` is how many lines to wait for, and then how many seconds."""
    command = [sys.executable, "-c", program, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        printed = ""
        if kill:
            printed = "".join(process.stdout.readline() for _ in range(kill[0]))
            time.sleep(kill[1])
            process.kill()
        printed += process.stdout.read()
    assert process.returncode in (0, -9), "it failed by itself"
    return printed.split("\n")[:-1]


def kill_rebuilds(posts: Path, out: Path, kills: int, chance: random.Random) -> Counter[str]:
    """Builds alternate between two seeds, so that a mix of two models would show."""
    expected = {}
    for seed in (0, 1):
        stages = run(REBUILD, posts, out, seed)
        expected[seed] = answers(out)
    neolex.load(out).reviews.define("zorp", "a thing", "novel")
    seconds = neolex.load(out).manifest.seconds
    log, outcomes = neolex.load(out).reviews.log(), Counter()
    for _ in range(kills):
        seed = 1 - neolex.load(out).settings.seed
        step = chance.randrange(len(stages))
        run(REBUILD, posts, out, seed, kill=(step + 1, chance.uniform(0, seconds.get(stages[step], LAST_STEP))))
        model = neolex.load(out)
        assert answers(out) == expected[model.settings.seed] and model.reviews.log() == log
        if model.settings.seed == seed:
            outcomes["had finished"] += 1
            continue
        model = neolex.build(posts, out, seed=seed, workers=2)
        assert answers(out) == expected[seed], "a resumed build differs from an unbroken one"
        assert model.reviews.log() == log and os.listdir(out.parent) == [out.name]
        outcomes["resumed" if model.manifest.resumed else "started again"] += 1
    return outcomes


def answers(out: Path) -> tuple[list[dict], bytes]:
    model = neolex.load(out)
    return [entry.row() for entry in model.words(all=True) if entry.word != "zorp"], model.space.matrix.tobytes()


def kill_reviewers(out: Path, kills: int, chance: random.Random) -> int:
    """Returns how many decisions were confirmed, each of which must still be there."""
    confirmed: list[str] = []
    for number in range(kills):
        confirmed += run(REVIEW, out, number, kill=(chance.randint(1, 10), chance.uniform(0, 0.05)))
        assert set(confirmed) <= {decision.meaning for decision in neolex.load(out).reviews.log()}
    return len(confirmed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("posts", type=Path)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as folder:
        outcomes = kill_rebuilds(options.posts, Path(folder, "model"), options.kills, chance)
        confirmed = kill_reviewers(Path(folder, "model"), options.kills, chance)
    print("| Killed during | Kills | Result |\n|---|--:|---|")
    afterwards = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    print(f"| a rebuild | {options.kills} | model and reviews whole each time; {afterwards} |")
    print(f"| reviewing | {options.kills} | all {confirmed:,} confirmed decisions kept |")


if __name__ == "__main__":
    main()
