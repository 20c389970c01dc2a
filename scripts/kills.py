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

# Each says when its imports are done, so that the kills fall on the work itself.
REBUILD = """
import sys, neolex, neolex.pipeline
print("ready", flush=True)
neolex.build(sys.argv[1], sys.argv[2], seed=int(sys.argv[3]), workers=2)
"""
REVIEW = """
import itertools, sys, neolex
reviews = neolex.load(sys.argv[1]).reviews
print("ready", flush=True)
for number in itertools.count():
    print(reviews.define("glorp", f"meaning {sys.argv[2]} {number}", "novel").meaning, flush=True)
"""


def run(program: str, *arguments: object, kill_after: float | None = None) -> tuple[list[str], float]:
    """The whole lines that it printed, and how long it worked."""
    command = [sys.executable, "-c", program, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "ready\n"
        start = time.monotonic()
        if kill_after is not None:
            time.sleep(kill_after)
            process.kill()
        printed = process.stdout.read().split("\n")[:-1]
    assert process.returncode in (0, -9), "it failed by itself"
    return printed, time.monotonic() - start


def kill_rebuilds(posts: Path, out: Path, kills: int, chance: random.Random) -> Counter[str]:
    """Builds alternate between two seeds, so that a mix of two models would show."""
    expected = {}
    for seed in (0, 1):
        _, seconds = run(REBUILD, posts, out, seed)
        expected[seed] = answers(out)
    neolex.load(out).reviews.define("zorp", "a thing", "novel")
    log, outcomes = neolex.load(out).reviews.log(), Counter()
    for _ in range(kills):
        seed = 1 - neolex.load(out).settings.seed
        run(REBUILD, posts, out, seed, kill_after=chance.uniform(0, seconds))
        model = neolex.load(out)
        assert answers(out) == expected[model.settings.seed] and model.reviews.log() == log
        if model.settings.seed == seed:
            outcomes["had finished"] += 1
            continue
        model = neolex.build(posts, out, seed=seed, workers=2)
        assert answers(out) == expected[seed], "a resumed build differs from an unbroken one"
        assert model.reviews.log() == log and os.listdir(out.parent) == [out.name]
        outcomes["resumed" if model.manifest["resumed"] else "started again"] += 1
    return outcomes


def answers(out: Path) -> tuple[list[dict], bytes]:
    model = neolex.load(out)
    return [entry.as_dict() for entry in model.words(all=True) if entry.word != "zorp"], model.space.matrix.tobytes()


def kill_reviewers(out: Path, kills: int, chance: random.Random) -> int:
    """Returns how many decisions were confirmed, each of which must still be there."""
    confirmed: list[str] = []
    for number in range(kills):
        confirmed += run(REVIEW, out, number, kill_after=chance.uniform(0.02, 0.3))[0]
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
