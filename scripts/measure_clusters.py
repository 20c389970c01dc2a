"""Measure how well k-means groups a model's vectors, and print a Markdown table."""

import argparse
import json
import re
from pathlib import Path
from statistics import fmean

import numpy as np

import neolex
from neolex.clusters.cluster import MEAN_SIZE
from neolex.clusters.kmeans import kmeans
from neolex.evaluate.clusters import score_clusters, share_with_synonym
from neolex.tables import read_word_list
from neolex.vectors.space import Space

PAPER_K = 900


def against_wordnet(space: Space, words: list[str], seed: int, workers: int) -> dict[str, float]:
    """Words with no vector (punctuation) make one of the 900 clusters, so that every word is scored."""
    vectors = {word: vector for word in words if (vector := space.embed(word)) is not None}
    rest = [word for word in words if word not in vectors]
    labels = kmeans(np.array(list(vectors.values())), PAPER_K - bool(rest), seed, workers)
    clusters = [np.array(list(vectors))[labels == label].tolist() for label in range(labels.max() + 1)]
    clusters += [rest] if rest else []
    scores = score_clusters(clusters)[0]
    return {
        "Word-level WordNet precision": scores["precision"],
        "The same by chance": scores["chance_precision"],
        "Share beside a WordNet synonym of another stem": share_with_synonym(clusters),
        f"Largest of the {PAPER_K} clusters": scores["largest"],
        "Listed words placed by spelling alone": sum(word not in space.index for word in vectors),
        "Listed words with no vector": len(rest),
    }


def beside_meanings(space: Space, meanings: dict[str, set[str]], seed: int, workers: int) -> dict[str, float]:
    """A labelled word that the vocabulary lacks counts as a miss."""
    words = space.words
    labels = kmeans(space.rows(np.arange(len(words))), round(len(words) / MEAN_SIZE), seed, workers)
    homes = dict(zip(words, labels.tolist(), strict=True))
    hits = [word in homes and homes[word] in map(homes.get, found) for word, found in meanings.items()]
    return {
        "Share of labelled words beside their one-word meaning": fmean(hits),
        "Labelled words with a one-word meaning": len(hits),
        "Words in the vocabulary": len(words),
        "Largest cluster of the vocabulary": int(np.bincount(labels).max()),
    }


def one_word_meanings(path: Path) -> dict[str, set[str]]:
    rows = map(json.loads, path.read_text("utf-8").strip().split("\n"))
    meanings = {
        row["word"]: {text.lower() for text in row["normalizations"] if not re.search("[ -]", text)} - {row["word"]}
        for row in rows
    }
    return {word: found for word, found in meanings.items() if found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--words", type=Path, help="Hwang et al.'s kmeans_glove_brown_words.csv")
    parser.add_argument("--meanings", type=Path, help="JSON Lines with `word` and `normalizations`")
    parser.add_argument("--seeds", type=int, default=1, help="average over this many runs")
    parser.add_argument("--workers", type=int, default=1)
    given = parser.parse_args()

    space = neolex.load(given.model).space
    runs: list[dict[str, float]] = [{} for _ in range(given.seeds)]
    for seed, run in enumerate(runs):
        if given.words:
            run |= against_wordnet(space, read_word_list(given.words), seed, given.workers)
        if given.meanings:
            run |= beside_meanings(space, one_word_meanings(given.meanings), seed, given.workers)
    print("| Measure | Result |\n|---|--:|")
    for name, first in runs[0].items():
        values = [run[name] for run in runs]
        print(f"| {name} | {max(values):,} |" if isinstance(first, int) else f"| {name} | {fmean(values):.3f} |")


if __name__ == "__main__":
    main()
