"""Train the category classifier, print its cross-validated scores, and save it in the package.

    python scripts/train_detector.py reddit=MODEL tweets=MODEL twitteraae=MODEL --gold categories.tsv

Each name is a value in the `corpus` column of training/categories.tsv. The gold file's words belong to the first.
Needs the `train` extra.
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from boosting import to_forest
from catboost import CatBoostClassifier

import neolex
from neolex.detect.classifier import Classifier, matrix
from neolex.detect.detector import COMPACT_WORDS
from neolex.detect.evidence import GROUPS, Evidence
from neolex.detect.signals import all_signals
from neolex.detect.spelling import speller
from neolex.metrics.detection import Detection
from neolex.posts.tables import read_table
from neolex.settings import CATEGORIES, LISTED
from neolex.text.wordlists import wordlists

LABELS = Path(__file__).parent.parent / "training" / "categories.tsv"
BOOSTING = {"iterations": 500, "depth": 6, "learning_rate": 0.1, "l2_leaf_reg": 5, "border_count": 24, "rsm": 0.3}
FEW_USES = (1, 2, 2, 3, 3, 4, 5, 8, 15)
WINDOW = 10  # about how many tokens an `among_` signal is a share of
GOLD_WEIGHT = 2.5  # the gold file sets the conventions that our own labels imitate
HEAVIEST = 15  # the easy strata were sampled so thinly that their true weights would be mostly noise
VIEWS = {
    "full": "all uses",
    "pooled": "1 to 15 uses, and the built-in evidence",
    "thin": "1 to 15 uses alone",
    "unseen": "no uses",
}


@dataclass(frozen=True)
class Examples:
    """A row for each labelled word in each of the VIEWS."""

    names: list[str]
    rows: np.ndarray
    labels: np.ndarray
    words: np.ndarray
    views: np.ndarray
    corpora: np.ndarray
    gold: np.ndarray
    stands_for: np.ndarray  # how many of the corpus's words


def thinned(evidence, random):
    """The evidence that a few of each word's uses would have given, in a corpus too small for rates and vectors."""
    known, everyone = {name: np.nan_to_num(column) for name, column in evidence.columns().items()}, slice(None)
    uses = np.minimum(random.choice(FEW_USES, len(evidence.keys)), known["uses"].astype(int))
    thin = Evidence.blank(evidence.keys)
    thin.counts[:, 0] = uses

    def part(trials, of, whole):
        return random.binomial(trials, np.clip(of / np.maximum(whole, 1e-9), 0, 1))

    def redraw(group, weights, trials):
        sizes = {
            s: trials * (WINDOW if s.startswith("among_") and s != "among_lower_case" else 1) for s in GROUPS[group]
        }
        thin.record(group, everyone, weights, {s: part(n, known[s], 1) / np.maximum(n, 1) for s, n in sizes.items()})

    redraw("uses", uses, uses)
    redraw("repeated", np.maximum(uses - 1, 0), uses * (uses - 1) // 2)
    placed = uses * (known["placed"] > 0) * (random.random(len(uses)) < 0.4)
    redraw("placed", np.maximum(placed - 1, 0), placed * (placed - 1) // 2)

    cased = part(uses, known["cased"], known["uses"]) * (random.random(len(uses)) > 0.15)  # some corpora have no case
    title = part(cased, known["title"], 1)
    upper = part(cased - title, known["upper"], 1 - known["title"])
    mixed = part(cased - title - upper, known["mixed"], 1 - known["title"] - known["upper"])
    counts = {"title": title, "upper": upper, "mixed": mixed}
    thin.record("cased", everyone, cased, {name: count / np.maximum(cased, 1) for name, count in counts.items()})
    careful = known["careful"] / np.maximum(known["cased"], 1)
    careful_lower = 1 - known["careful_title"] - known["careful_upper"]
    lower = part(cased - title - upper - mixed, careful * careful_lower, 1 - sum(known[name] for name in counts))
    title = part(title, careful * known["careful_title"], known["title"])
    upper = part(upper + mixed, careful * known["careful_upper"], known["upper"] + known["mixed"])
    careful = lower + title + upper
    shares = {"careful_title": title / np.maximum(careful, 1), "careful_upper": upper / np.maximum(careful, 1)}
    thin.record("careful", everyone, careful, shares)
    return thin


def views_of(evidence, base, random):
    pooled = thinned(evidence, random).take(evidence.keys.argsort()).pooled(base).of(evidence.keys)
    return {
        "full": evidence,
        "pooled": pooled,
        "thin": thinned(evidence, random),
        "unseen": Evidence.blank(evidence.keys),
    }


def gather(labelled, sources):
    """`sources` gives, for each corpus, its Detector and a function from words to their meanings."""
    random, parts = np.random.default_rng(0), []
    first = next(iter(sources.values()))[0].evidence
    base = first.commonest(first.keys, COMPACT_WORDS)
    for corpus, (detector, meanings_of) in sources.items():
        chosen = [
            row for row in labelled if row["corpus"] == corpus and not wordlists().is_standard(row["word"].lstrip("#"))
        ]
        words = [row["word"] for row in chosen]
        kin, found = [speller().kin(word.removeprefix("#")) for word in words], meanings_of(words)
        for view, evidence in views_of(detector.evidence_for(words), base, random).items():
            # Meanings inferred from few uses are poorer than these, so half of those rows must do without.
            kept = random.random(len(words)) < (0.5 if view in ("thin", "unseen") else 0.95)
            meanings = [
                found.get(word, ()) if keep or view == "full" else () for word, keep in zip(words, kept, strict=True)
            ]
            signals = all_signals(words, kin, evidence, meanings)
            names = sorted(signals)
            labels = [CATEGORIES.index(row["label"]) for row in chosen]
            gold, weights = [row["gold"] for row in chosen], [float(row["weight"]) for row in chosen]
            parts.append(
                (matrix(signals, names), labels, words, [view] * len(words), [corpus] * len(words), gold, weights)
            )
    return Examples(names, *map(np.concatenate, zip(*parts, strict=True)))


def fit(examples, chosen, threads):
    """The strata were drawn by signals that a full view shows, so only the other views need their weights."""
    corrected = np.minimum(examples.stands_for, HEAVIEST) / 8
    weights = np.where(np.isin(examples.views, ("full", "pooled")), np.where(examples.gold, GOLD_WEIGHT, 1), corrected)
    weights = weights * np.where(examples.views == "full", 1, 0.5)
    model = CatBoostClassifier(
        loss_function="MultiClass", thread_count=threads, verbose=False, allow_writing_files=False, **BOOSTING
    )
    model.fit(examples.rows[chosen], examples.labels[chosen], sample_weight=weights[chosen])
    forest = to_forest([model], examples.names)
    return Classifier(replace(forest, leaves=forest.leaves.astype(np.float16).astype(np.float32)), 0.5)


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
        f"own, {name}": [r for r in labelled if not r["gold"] and r["corpus"] == name]
        for name in dict.fromkeys(examples.corpora)
    }
    for name, rows in groups.items():
        for view, described in VIEWS.items() if rows else ():
            chosen = (examples.views == view) & (examples.corpora == rows[0]["corpus"])
            said = dict(zip(examples.words[chosen], predicted[chosen], strict=True))
            pairs = [(row["label"], said.get(row["word"], "standard")) for row in rows]
            score = Detection.of((gold in LISTED for gold, _ in pairs), (found in LISTED for _, found in pairs))
            figures = (score.precision, score.recall, score.f1, np.mean([gold == found for gold, found in pairs]))
            print(f"| {name} | {described} | {len(rows):,} | " + " | ".join(f"{x:.3f}" for x in figures) + " |")


def train(labelled, sources, folds, threads):
    examples = gather(labelled, sources)
    probabilities = cross_validate(examples, folds, threads)
    own = (examples.views == "full") & (examples.corpora == next(iter(sources))) & ~examples.gold
    chances, positive = probabilities[own, : len(LISTED)].sum(axis=1), examples.labels[own] < len(LISTED)
    threshold = best_threshold(chances, positive, np.minimum(examples.stands_for[own], HEAVIEST))
    trained = replace(fit(examples, slice(None), threads), threshold=threshold)
    report(examples, np.array(CATEGORIES)[trained.decide(probabilities)], labelled)
    print(f"\nThreshold {threshold}, chosen on our own labels; {folds} folds.")
    return trained


def read_labels(own, gold, corpus):
    rows = [
        row | {"corpus": corpus, "weight": HEAVIEST, "gold": True}
        for path in gold
        for row in read_table(path, "word", "label")
    ]
    return rows + [row | {"gold": False} for row in read_table(own, "word", "label", "corpus", "weight")]


def source_of(path):
    model = neolex.load(path, glossary=False)

    def meanings_of(words):
        stored = {word: record.meanings for word, record in model.store.records(words).items()}
        return stored | model.interpreter.meanings([word for word in words if word not in stored], {})

    return model.detector, meanings_of


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="+", metavar="NAME=MODEL")
    parser.add_argument("--labels", type=Path, default=LABELS)
    parser.add_argument("--gold", type=Path, action="append", default=[], help="more labels: `word` and `label`")
    parser.add_argument("--folds", type=int, default=4)
    parser.add_argument("--threads", type=int, default=2)
    given = parser.parse_args()
    sources = {name: source_of(path) for name, _, path in (model.partition("=") for model in given.models)}
    labelled = read_labels(given.labels, given.gold, next(iter(sources)))
    train(labelled, sources, given.folds, given.threads).save()


if __name__ == "__main__":
    main()
