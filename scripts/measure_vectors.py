"""How good a model's vectors are: word similarity, and how near each labelled word lies to its meaning.

python scripts/measure_vectors.py MODEL... --men MEN.dev --simlex SimLex-999.txt --meanings meanings.jsonl
"""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import neolex

RARE = 30


def men_pairs(path):
    """MEN's words carry a part of speech, as in "berry-n"."""
    return [(a[:-2], b[:-2], float(score)) for a, b, score in map(str.split, Path(path).read_text().splitlines())]


def simlex_pairs(path):
    return [(row[0], row[1], float(row[3])) for row in map(str.split, Path(path).read_text().splitlines()[1:])]


def agreement(pairs, index, matrix):
    """Spearman's correlation between people's scores and cosines, over the pairs whose words both have vectors."""
    left, right, scores = zip(*((index[a], index[b], s) for a, b, s in pairs if a in index and b in index), strict=True)
    left, right = matrix[list(left)], matrix[list(right)]
    cosines = (left * right).sum(axis=1) / np.linalg.norm(left, axis=1) / np.linalg.norm(right, axis=1)
    return spearmanr(cosines, scores).statistic


def meaning_ranks(space, path):
    """For each labelled word with a one-word meaning: its uses, and that meaning's rank among all other words."""
    uses, ranks = [], []
    for row in map(json.loads, Path(path).read_text().splitlines()):
        word = row["word"].lower()
        meanings = space.ids(text for text in map(str.lower, row["normalizations"]) if " " not in text and text != word)
        if word in space.index and (meanings >= 0).any():
            cosines = space.matrix[: space.word_count] @ space.vector(word)
            uses.append(space.counts[space.index[word]])
            ranks.append(np.count_nonzero(cosines > cosines[meanings[meanings >= 0]].max()))
    return np.array(uses), np.array(ranks)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="+", type=Path)
    for name in ("men", "simlex", "meanings"):
        parser.add_argument(f"--{name}", required=True)
    given = parser.parse_args()
    print(f"| Vectors | MEN | SimLex | Meaning nearest | In the 10 nearest | The same, under {RARE} uses |")
    print("|---|--:|--:|--:|--:|--:|")
    for folder in given.models:
        space = neolex.load(folder).space
        men = agreement(men_pairs(given.men), space.index, space.matrix)
        simlex = agreement(simlex_pairs(given.simlex), space.index, space.matrix)
        uses, ranks = meaning_ranks(space, given.meanings)
        shares = [f"{hits.mean():.0%} of {len(hits)}" for hits in (ranks <= 1, ranks <= 10, ranks[uses < RARE] <= 10)]
        print(f"| {folder} | {men:.3f} | {simlex:.3f} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
