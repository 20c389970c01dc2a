"""Train the category classifier, print its cross-validated scores, and save it in the package.

    python scripts/train_detector.py reddit=MODEL tweets=MODEL twitteraae=MODEL --gold categories.tsv

Each name is a value in the `corpus` column of training/categories.tsv. The gold file's words belong to the first.
Needs the `train` extra.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from boosting import to_forest
from catboost import CatBoostClassifier
from detector_examples import gather

import neolex
from neolex.detect.classifier import Classifier, classifier
from neolex.evaluate.words import read_categories
from neolex.labels import CATEGORIES, LISTED
from neolex.metrics.detection import Detection
from neolex.tables import read_table

LABELS = Path(__file__).parent.parent / "training" / "categories.tsv"
BOOSTING = {"depth": 6, "border_count": 24, "rsm": 0.25, "verbose": False, "allow_writing_files": False}
FOREST = {"loss_function": "MultiClass", "iterations": 450, "learning_rate": 0.13, "l2_leaf_reg": 5}
SPECIALIST = {"iterations": 1000, "learning_rate": 0.035}
GOLD_WEIGHT = 2.5  # the gold file sets the conventions that our own labels imitate
LESSER_VIEW = 0.45  # the share of the poorer views' rows that is used, so that they don't outweigh the full one
HEAVIEST = 15  # the easy strata were sampled so thinly that their true weights would be mostly noise
REPORTED_VIEWS = {
    "full": "all uses",
    "plain": "all uses, no vectors",
    "pooled": "a part of the corpus, and the built-in evidence",
    "thin": "a part of the corpus alone",
    "unseen": "no uses",
}


def fit(examples, chosen, threads):
    """The strata were drawn by signals that plentiful evidence shows, so only views without it need their weights."""
    weights = np.where(examples.gold, GOLD_WEIGHT, 1.0)
    blind = np.isin(examples.views, ("thin", "unseen"))
    weights[blind] = np.clip(examples.stands_for[blind], 2, HEAVIEST) / HEAVIEST * GOLD_WEIGHT
    drawn = np.random.default_rng(0).random(len(weights)) < LESSER_VIEW
    full = examples.views == "full"

    def boosted(rows, labels, settings):
        model = CatBoostClassifier(thread_count=threads, **BOOSTING, **settings)
        forest = to_forest([model.fit(examples.rows[rows], labels[rows], sample_weight=weights[rows])], examples.names)
        return replace(forest, leaves=forest.leaves.astype(np.float16).astype(np.float32))  # halves the file

    has_vector = examples.rows[:, examples.names.index("embedded")] > 0
    return Classifier(
        boosted(chosen & (full | drawn | (examples.views == "new")), examples.labels, FOREST),
        boosted(chosen & full & has_vector, (examples.labels < len(LISTED)).astype(int), SPECIALIST),
        classifier().threshold,
    )


def cross_validate(examples, folds, threads):
    """Each row's probabilities from a classifier that saw no view of its word."""
    distinct, number = np.unique(examples.words, return_inverse=True)
    fold = (np.random.default_rng(0).permutation(len(distinct)) % folds)[number]
    probabilities = np.zeros((len(fold), len(CATEGORIES)))
    for held_out in range(folds):
        signals = dict(zip(examples.names, examples.rows[fold == held_out].T, strict=True))
        probabilities[fold == held_out] = fit(examples, fold != held_out, threads).probabilities(signals)
    return probabilities


def best_threshold(chances, positive, weights):
    """The middle of the thresholds within half a point of the best F1, which is steadier than the best itself."""
    thresholds = np.arange(0.2, 0.7, 0.01)
    found = chances > thresholds[:, None]
    f1 = 2 * (found & positive) @ weights / (found @ weights + positive @ weights)
    return round(float(thresholds[f1 > f1.max() - 0.005].mean()), 2)


def report(examples, predicted, labelled):
    print("| Labels | Evidence | Words | Precision | Recall | F1 | Category right |\n|---|---|--:|--:|--:|--:|--:|")
    groups = {"gold": [row for row in labelled if row["gold"]]}
    groups |= {
        f"own, {name}": [r for r in labelled if not r["gold"] and r["corpus"] == name and float(r["weight"])]
        for name in dict.fromkeys(examples.corpora)
    }
    for name, rows in groups.items():
        for view, described in REPORTED_VIEWS.items() if rows else ():
            chosen = (examples.views == view) & (examples.corpora == rows[0]["corpus"])
            said = dict(zip(examples.words[chosen], predicted[chosen], strict=True))
            pairs = [(row["label"], said.get(row["word"], "standard")) for row in rows]
            score = Detection.of((gold in LISTED for gold, _ in pairs), (found in LISTED for _, found in pairs))
            figures = (score.precision, score.recall, score.f1, np.mean([gold == found for gold, found in pairs]))
            print(f"| {name} | {described} | {len(rows):,} | " + " | ".join(f"{x:.3f}" for x in figures) + " |")


def train(labelled, sources, folds, threads):
    examples = gather(labelled, sources)
    trained = fit(examples, True, threads)
    if folds:
        probabilities = cross_validate(examples, folds, threads)
        first = (examples.views == "full") & (examples.corpora == next(iter(sources)))
        chances, positive = probabilities[first, : len(LISTED)].sum(axis=1), examples.labels[first] < len(LISTED)
        weights = np.minimum(examples.stands_for[first], HEAVIEST)
        trained = replace(trained, threshold=best_threshold(chances, positive, weights))
        report(examples, np.array(CATEGORIES)[trained.decide(probabilities)], labelled)
        print(f"\nThreshold {trained.threshold}; {folds} folds.")
    return trained


def read_labels(own, gold, corpus):
    """Where both have a word, the gold label stands."""
    given = {word: label for path in gold for word, label in read_categories(path).items()}
    rows = [
        {"word": w, "label": label, "corpus": corpus, "weight": HEAVIEST, "gold": True} for w, label in given.items()
    ]
    ours = read_table(own, "word", "label", "corpus", "weight")
    return rows + [row | {"gold": False} for row in ours if row["word"] not in given]


def source_of(path):
    model = neolex.load(path, glossary=False)

    def meanings_of(words):
        stored = {word: record.meanings for word, record in model.parts.store.records(words).items()}
        return stored | model.parts.interpreter.meanings([word for word in words if word not in stored], {})

    return model.parts.detector, meanings_of


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="+", metavar="NAME=MODEL")
    parser.add_argument("--labels", type=Path, default=LABELS)
    parser.add_argument("--gold", type=Path, action="append", default=[], help="more labels: `word` and `label`")
    parser.add_argument("--folds", type=int, default=4, help="0 skips the scores and keeps the threshold")
    parser.add_argument("--threads", type=int, default=2)
    given = parser.parse_args()
    sources = {name: source_of(path) for name, _, path in (model.partition("=") for model in given.models)}
    labelled = read_labels(given.labels, given.gold, next(iter(sources)))
    train(labelled, sources, given.folds, given.threads).save()


if __name__ == "__main__":
    main()
