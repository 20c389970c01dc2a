"""Make all shipped data from nothing. Each step reads only the corpora, the labels, and what earlier steps made.

Needs Debian's `scowl` and `wordnet-base`, and the `train` extra. A run that was interrupted reuses the stages of the
full model that it finished.
"""

import argparse
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import neolex

CORPORA = ["reddit/*.zst", "twitteraae.*", "tweeteval.*", "sentiment140_100k.*", "semeval2017.*", "reddit_top2013.*"]
FIRST_TRAINED_STAGE = "meanings"
"""The stages of a build before this one use no trained weights."""


class Paused(Exception):
    pass


def build_full_model(given, pause_before=None):
    @contextmanager
    def progress(stage):
        if stage == pause_before:
            raise Paused
        yield

    files = [path for pattern in CORPORA for path in sorted(given.corpora.glob(pattern))]
    with suppress(Paused):
        neolex.build(files, given.model, builtin=False, glossary=False, all_meanings=True, workers=2, progress=progress)


def script(name, *arguments):
    """In a process of its own, so that it reads the data that earlier steps wrote."""
    subprocess.run([sys.executable, Path(__file__).with_name(name), *arguments], check=True)


def word_lists(given):
    script("compile_wordlists.py")
    script("compile_letter_models.py")


def vectors(given):
    build_full_model(given, pause_before=FIRST_TRAINED_STAGE)


def weights(given):
    paused_parts = given.model.with_name(f".{given.model.name}.neolex-build") / "parts"
    gold = ["--gold", given.gold] if given.gold else []
    script("train.py", paused_parts, given.corpora, *gold)


def full_model(given):
    build_full_model(given)


def builtin(given):
    script("build_builtin.py", given.model)


def reader(given):
    script("train_reader.py", given.corpora, given.model)


STEPS = {step.__name__: step for step in (word_lists, vectors, weights, full_model, builtin, reader)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help=f"the folder that holds {', '.join(CORPORA)}")
    parser.add_argument("model", type=Path, help="a folder for the full model, which the built-in one is cut from")
    parser.add_argument("--gold", type=Path, help="more labels for the classifier: `word` and `label`")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=list(STEPS))
    given = parser.parse_args()
    if missing := [pattern for pattern in CORPORA if not any(given.corpora.glob(pattern))]:
        parser.error(f"{given.corpora} has no {', '.join(missing)}")
    for name, step in STEPS.items():
        if name in given.steps:
            start = time.perf_counter()
            step(given)
            print(f"{name}: {time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
