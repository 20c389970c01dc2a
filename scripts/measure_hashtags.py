"""Print the share of hashtags that a model splits right, with the writer's capitals and without.

    python scripts/measure_hashtags.py hashtags.csv [MODEL]

Each line of the file is a hashtag without its #, a comma, and its words.
"""

import argparse
import csv

import numpy as np

import neolex
from neolex.labels import Kind


def split_of(model, tag):
    """A hashtag whose first meaning isn't a split stays whole."""
    best = next(iter(model.explain(f"#{tag}").meanings), None)
    if best is None or best.kind != Kind.COMPOUND:
        return tag.lower(), 0
    return best.text.lower().replace("'", ""), best.confidence


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold")
    parser.add_argument("model", nargs="?")
    given = parser.parse_args()
    model = neolex.load(given.model, glossary=False)
    with open(given.gold, encoding="utf-8", newline="") as file:
        gold = [(tag, words.lower()) for tag, words in csv.reader(file)]
    several = np.array([" " in words for _, words in gold])
    print("| Hashtags | All | Of several words | Sure | Of those, right |\n|---|--:|--:|--:|--:|")
    for name, write in (("As written", str), ("In lower case", str.lower)):
        splits = [split_of(model, write(tag)) for tag, _ in gold]
        right = np.array([split == words for (split, _), (_, words) in zip(splits, gold, strict=True)])
        sure = np.array([confidence >= 0.8 for _, confidence in splits])
        shares = (right.mean(), right[several].mean(), sure.mean(), right[sure].mean())
        print(f"| {name} | " + " | ".join(f"{share:.1%}" for share in shares) + " |")


if __name__ == "__main__":
    main()
