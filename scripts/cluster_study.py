"""Rerun Hwang et al.'s study: every algorithm with each set of vectors, on Brown fiction and TwitterAAE.

Prints Markdown tables, which docs/quality.md sums up, and draws two figures.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import neolex
from neolex.clusters.build import cluster_vocabulary
from neolex.clusters.cluster import Clusters
from neolex.clusters.judgments import read_judgments
from neolex.clusters.methods import cluster_words
from neolex.corpus.build import corpus_of
from neolex.corpus.phrases import find_phrases
from neolex.corpus.pieces import learn_pieces
from neolex.corpus.store import Corpus
from neolex.evaluate.clusters import resources, score_clusters, share_with_synonym
from neolex.evaluate.splits import batch_rows, cluster_rows, in_batches, rank_correlation
from neolex.report.figures import plot_sizes, plot_splits
from neolex.settings import Settings
from neolex.tables import read_table, read_word_list
from neolex.text.tokens import WORDLIKE
from neolex.vectors.build import train_space
from neolex.vectors.files import read_vectors
from neolex.vectors.space import Space

K = 900
NAMES = {"kmeans": "k-means", "agglomerative": "agglomerative"}


def table(title: str, rows: list[dict[str, object]]) -> None:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.3f}"
        return f"{value:,}" if isinstance(value, int) else str(value or "")

    align = ["---" if isinstance(value, str) else "--:" for value in rows[0].values()]
    lines = [list(rows[0]), align, *(map(cell, row.values()) for row in rows)]
    print(f"\n### {title}\n", *("| " + " | ".join(line) + " |" for line in lines), sep="\n", flush=True)


def clusterings(
    corpus: Corpus, words: list[str], settings: Settings, glove: Path, start: Space
) -> Iterator[tuple[str, str, Clusters]]:
    """The method, the vectors and the result of each run. Only the stages of a build that clusters need are run."""
    folder = corpus.folder.parent
    phrases = find_phrases(corpus, settings, folder / "phrases")
    pieces = learn_pieces(corpus, settings, folder / "pieces")
    recipes = {
        "GloVe": (replace(settings, vectors=str(glove)), None),
        "ours, from the corpus alone": (settings, None),
        "ours, from a larger model": (settings, start),
    }
    stored = None
    for number, (name, (recipe, base)) in enumerate(recipes.items()):
        space = train_space(corpus, phrases, pieces, recipe, folder / f"vectors{number}", base)
        stored = stored or cluster_vocabulary(corpus, space, settings, folder / "clusters")
        for method, label in NAMES.items():
            yield label, name, cluster_words(space, stored, settings, words, method, K)
    yield "Brown", "none", cluster_words(space, stored, settings, words, "brown", K)


def study(name: str, corpus: Corpus, words: list[str], settings: Settings, given: argparse.Namespace) -> dict:
    """Print the corpus's scores and coverage, and return the sizes of each run's clusters."""
    start = neolex.load(given.start).space
    tables: dict[str, list[dict[str, object]]] = {}
    sizes = {}
    for method, vectors, found in clusterings(corpus, words, settings, given.glove, start):
        groups = [cluster.words for cluster in found]
        sizes[method, vectors] = list(map(len, groups))
        scores = score_clusters(groups, found.missing, given.conceptnet)
        for resource in dict.fromkeys(score["resource"] for score in scores):
            row: dict[str, object] = {"Method": method, "Vectors": vectors}
            for score in (score for score in scores if score["resource"] == resource):
                for measure in ("precision", "recall"):
                    row[f"{score['level'].title()} {measure}"] = (
                        f"{score[measure]:.3f} ({score[f'chance_{measure}']:.3f})"
                    )
            if resource == "WordNet":
                row["Beside a synonym"] = f"{share_with_synonym(groups):.1%}"
            row |= {"Largest": scores[0]["largest"], "Unclustered": len(found.missing)}
            tables.setdefault(resource, []).append(row)
    for resource, rows in tables.items():
        table(f"{name}: against {resource}, with chance in brackets", rows)

    held = {"GloVe": set(read_vectors(given.glove)[0]), "the larger model": set(start.index)}
    lacking = {f"Not in {source}": len(set(words) - has) for source, has in held.items()}
    for resource, related in resources(words, given.conceptnet).items():
        lacking[f"Not in {resource}"] = sum(not related[word] for word in words)
        lacking[f"No relative in {resource}"] = sum(related[word] <= {word} for word in words)
    shares = {column: f"{count:,} ({count / len(words):.1%})" for column, count in lacking.items()}
    table(f"{name}: coverage", [{"Words": len(words)} | shares])
    return sizes


def human_evaluation(authors: Path, figure: Path) -> None:
    crowd = in_batches(read_judgments([authors / "mturk_scores.csv"]).judgments, sorted(authors.glob("batch?.csv")))
    clusters = cluster_rows(crowd)
    expert = batch_rows(cluster_rows(read_judgments([authors / "experimental_wrf_clusters.csv"]).judgments))
    judges = [("crowd", row) for row in batch_rows(clusters)] + [("expert", row) for row in expert[:-1]]
    columns = ("batch", "clusters", "judgments", "mean_score", "kappa")
    table("The authors' judgments", [{"judges": who} | {name: row[name] for name in columns} for who, row in judges])

    theirs = read_table(authors / "kmeans_glove_brown_clusters.csv", "precision_cn")
    precisions = {
        "WordNet": [cluster["wordnet_precision"] for cluster in clusters],
        "ConceptNet": [float(theirs[cluster["cluster"]]["precision_cn"]) for cluster in clusters],
    }
    scores, sizes = ([cluster[name] for cluster in clusters] for name in ("score", "size"))
    rows: list[dict[str, object]] = [
        {
            "Precision against": resource,
            "All clusters": rank_correlation(found, scores),
            "Clusters of equal size": rank_correlation(found, scores, sizes),
        }
        for resource, found in precisions.items()
    ]
    table("Rank correlation with the Cluster Split Score", rows)
    plot_splits(precisions, scores, sizes, figure, replace=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brown", type=Path, required=True, help="the Brown Corpus's fiction, a sentence a line")
    parser.add_argument("--twitteraae", type=Path, required=True, help="TwitterAAE posts")
    parser.add_argument("--glove", type=Path, required=True, help="GloVe Twitter vectors")
    parser.add_argument("--authors", type=Path, required=True, help="the files of ahwang16/senior-thesis-2019")
    parser.add_argument("--start", type=Path, help="the larger model; by default, the built-in one")
    parser.add_argument("--conceptnet", type=Path, help="ConceptNet's assertions dump")
    parser.add_argument("--figures", type=Path, default=Path())
    parser.add_argument("--workers", type=int, default=2)
    given = parser.parse_args()

    human_evaluation(given.authors, given.figures / "cluster-splits.svg")
    with TemporaryDirectory() as scratch:
        settings = Settings(workers=given.workers, min_count=1)
        corpus = corpus_of(given.brown, Path(scratch) / "brown" / "corpus", settings)
        words = read_word_list(given.authors / "kmeans_glove_brown_words.csv")
        sizes = study("Brown fiction", corpus, words, settings, given)
        drawn = {
            method if method == "Brown" else f"{method}, {vectors.partition(',')[0]}": found
            for (method, vectors), found in sizes.items()
            if "alone" not in vectors
        }
        plot_sizes(drawn, given.figures / "cluster-sizes.svg", replace=True)

        settings = Settings(workers=given.workers, min_count=5)
        corpus = corpus_of(given.twitteraae, Path(scratch) / "twitteraae" / "corpus", settings)
        vocabulary = corpus.vocabulary
        counted = zip(vocabulary.words, vocabulary.counts, vocabulary.types, strict=True)
        words = [word for word, count, kind in counted if count >= settings.min_count and kind in WORDLIKE]
        study("TwitterAAE", corpus, words, settings, given)


if __name__ == "__main__":
    main()
