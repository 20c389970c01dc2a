"""Hwang et al.'s automatic evaluation: clusters against WordNet's synonyms and ConceptNet's related words."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any

from neolex.clusters.judgments import listed_words
from neolex.clusters.paths import ROW, read_paths
from neolex.english.wordlists import stem
from neolex.english.wordnet import wordnet
from neolex.errors import InputError
from neolex.evaluate.conceptnet import related_words
from neolex.metrics.clusters import chance_overlap, overlap
from neolex.tables import read_table
from neolex.tables.files import open_input
from neolex.text.tokens import key_of

Related = Mapping[str, Set[str]]


def resources(words: Collection[str], conceptnet: Path | None = None) -> dict[str, Related]:
    """Under each resource's name, what it relates each word to; nothing, if it lacks the word."""
    return {"WordNet": synonyms(words)} | ({"ConceptNet": related_words(conceptnet, words)} if conceptnet else {})


def synonyms(words: Iterable[str]) -> dict[str, set[str]]:
    """The lemmas of all of a word's synsets, found through its base forms. As in the paper, they keep their case."""
    net = wordnet()
    return {word: {lemma for synset in net.synsets(word) for lemma in net.lemmas(synset)} for word in words}


def as_keys(clusters: Iterable[Iterable[str]]) -> list[list[str]]:
    return [list(dict.fromkeys(map(key_of, words))) for words in clusters]


def score_clusters(
    clusters: Iterable[Iterable[str]], unclustered: Iterable[str] = (), conceptnet: Path | None = None
) -> list[dict[str, Any]]:
    """The paper's tables 2 and 3: a row for each resource and level, which also counts the words that it lacks."""
    groups = as_keys(clusters)
    if not groups:
        raise InputError("there are no clusters to score")
    clustered = {word for words in groups for word in words}
    words = clustered | set(map(key_of, unclustered))
    rows = []
    for name, related in resources(words, conceptnet).items():
        found, chance = overlap(groups, related), chance_overlap(groups, related)
        levels = {"word": (found.by_word(), chance.by_word()), "cluster": (found.by_cluster(), chance.by_cluster())}
        for level, ((precision, recall), (chance_precision, chance_recall)) in levels.items():
            rows.append(
                {
                    "resource": name,
                    "level": level,
                    "precision": precision,
                    "chance_precision": chance_precision,
                    "recall": recall,
                    "chance_recall": chance_recall,
                    "clusters": len(groups),
                    "largest": max(map(len, groups)),
                    "words": len(words),
                    "unclustered": len(words) - len(clustered),
                    "missing_from_resource": sum(not related[word] for word in words),
                    "with_no_relative": sum(related[word] <= {word} for word in words),  # the paper's "missing"
                }
            )
    return rows


def share_with_synonym(clusters: Iterable[Iterable[str]]) -> float:
    """The share of words whose cluster holds a WordNet synonym of another stem: a hit that spelling can't explain."""
    beside = [
        any(stem(other) != stem(word) for other in related.intersection(words))
        for words in as_keys(clusters)
        for word, related in synonyms(words).items()
    ]
    return sum(beside) / len(beside)


def read_clusters(path: Path) -> list[Sequence[str]]:
    """From a `paths` file, or from a table with a cluster's `words` on each row, as `neolex cluster` writes."""
    with open_input(path) as file:
        first = next((line for line in file if line.strip()), "")
    if not ROW.fullmatch(first):
        rows = read_table(path, "words", optional=["k"])
        if len({row["k"] for row in rows}) > 1:
            raise InputError("this file holds several cuts; write one with a single k", path)
        return [listed_words(row["words"]) for row in rows if row["words"]]
    groups: dict[str, list[str]] = {}
    for leaf in read_paths(path):
        groups.setdefault(leaf.path, []).append(leaf.word)
    return list(groups.values())
