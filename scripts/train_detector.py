"""Training the classifier of categories, and printing its cross-validated scores."""

from dataclasses import replace

import numpy as np
from boosting import fit as boost
from detector_examples import Source, doubtful_rows, gather
from training_inputs import CATEGORY_LABELS

from neolex.corpus.sampling import sample_posts
from neolex.detect.classifier import Classifier, matrix
from neolex.detect.evidence import keys_of
from neolex.detect.neighbours import add_neighbours
from neolex.detect.signals import all_signals
from neolex.detect.usage import candidates, usage_evidence
from neolex.evaluate.words import read_categories
from neolex.labels import CATEGORIES, LISTED, Category
from neolex.meanings.sighting import Sighting
from neolex.metrics.detection import Detection
from neolex.spelling.speller import speller
from neolex.tables import read_table

FOLDS = 4
BOOSTING = {"border_count": 24, "l2_leaf_reg": 3}
FIRST = {"loss_function": "MultiClass", "iterations": 200, "learning_rate": 0.2}
FOREST = {"loss_function": "MultiClass", "iterations": 400, "learning_rate": 0.14, "l2_leaf_reg": 5}
SPECIALIST = {"iterations": 1200, "learning_rate": 0.03}
GOLD_WEIGHT = 2.5  # the gold file sets the conventions that our own labels imitate
LESSER_VIEW = 0.45  # the share of the poorer views' rows that is used, so that they don't outweigh the full one
HEAVIEST = 15  # the easy strata were sampled so thinly that their true weights would be mostly noise
REPORTED_VIEWS = {
    "full": "all uses",
    "plain": "all uses, no vectors",
    "pooled": "a part of the corpus, and the built-in evidence",
    "thin": "a part of the corpus alone",
    "once": "one post",
    "unseen": "no uses",
}


def fit(examples, chosen, first):
    """The strata were drawn by signals that plentiful evidence shows, so only views without it need their weights."""
    weights = np.where(examples.gold, GOLD_WEIGHT, 1.0)
    blind = np.isin(examples.views, ("thin", "once", "unseen"))
    weights[blind] = np.clip(examples.stands_for[blind], 2, HEAVIEST) / HEAVIEST * GOLD_WEIGHT
    drawn = np.random.default_rng(0).random(len(weights)) < LESSER_VIEW
    full = examples.views == "full"

    def boosted(rows, labels, settings):
        return boost(examples.rows[rows], labels[rows], examples.names, weights[rows], **BOOSTING | settings)

    has_vector = examples.rows[:, examples.names.index("embedded")] > 0
    return Classifier(
        first,
        boosted(
            chosen & (full | drawn | np.isin(examples.views, ("new", "new once", "constructed"))),
            examples.labels,
            FOREST,
        ),
        boosted(chosen & full & has_vector, (examples.labels < len(LISTED)).astype(int), SPECIALIST),
        threshold=0.5,
    )


def cross_validate(examples):
    """Each row's probabilities from a classifier that saw no view of its word."""
    distinct, number = np.unique(examples.words, return_inverse=True)
    fold = (np.random.default_rng(0).permutation(len(distinct)) % FOLDS)[number]
    probabilities = np.zeros((len(fold), len(CATEGORIES)))
    for held_out in range(FOLDS):
        signals = dict(zip(examples.names, examples.rows[fold == held_out].T, strict=True))
        probabilities[fold == held_out] = fit(examples, fold != held_out, None).probabilities(signals)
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


def report_new_words(examples, predicted):
    column = dict(zip(examples.names, examples.rows.T, strict=True))
    coined = (examples.labels == CATEGORIES.index(Category.COINAGE)) & (column["lower"] == 1)
    said = predicted[coined & (examples.views == "new once")]
    print(f"\nOf {len(said):,} coinages, each in lower case in one post and with no general frequency: ", end="")
    print(f"{np.isin(said, LISTED).mean():.1%} are listed, and {np.mean(said == Category.NAME):.1%} are called names.")


def read_labels(gold, corpus):
    """Where both have a word, the gold label stands."""
    given = read_categories(gold) if gold else {}
    rows = [
        {"word": w, "label": label, "corpus": corpus, "weight": HEAVIEST, "gold": True} for w, label in given.items()
    ]
    ours = read_table(CATEGORY_LABELS, "word", "label", "corpus", "weight")
    return rows + [row | {"gold": False} for row in ours if row["word"] not in given]


def source_of(corpus, rows):
    index = corpus.vocabulary.index
    posts = sample_posts(corpus, [index[row["word"]] for row in rows if row["word"] in index], 1, seed=0)
    texts = {}
    for shard, local in corpus.locate([post for found in posts.values() for post in found]):
        texts.update(zip((local + shard.first_post).tolist(), shard.texts().take(local).to_pylist(), strict=True))
    sightings = {corpus.vocabulary.words[i]: Sighting(post=texts[found[0]]) for i, found in posts.items() if found}
    return Source(usage_evidence(corpus, candidates(corpus.vocabulary), seed=0, workers=2), sightings)


def fit_first_opinion(rows, evidence):
    """From usage and spelling alone, so that it needs no earlier classifier."""
    words, kin = [row["word"] for row in rows], [speller().kin(row["word"].removeprefix("#")) for row in rows]
    signals = all_signals(words, kin, evidence.of(keys_of(words)), [()] * len(words))
    names, labels = sorted(signals), [CATEGORIES.index(row["label"]) for row in rows]
    return boost(matrix(signals, names), labels, names, **BOOSTING | FIRST)


def train_detector(labelled, corpora, interpreter, meanings):
    """`corpora` has one for each value in the labels' `corpus` column. `interpreter` knows the first."""
    sources = {name: source_of(corpus, doubtful_rows(labelled, name)) for name, corpus in corpora.items()}
    main = next(iter(corpora))
    corpus, evidence = corpora[main], sources[main].evidence
    first = fit_first_opinion(doubtful_rows(labelled, main), evidence)
    least = interpreter.settings.count_threshold(corpus.tokens)
    add_neighbours(evidence, corpus.vocabulary, interpreter.space, least, first)
    return fit_and_report(gather(labelled, sources, meanings), labelled, main, first)


def fit_and_report(examples, labelled, main, first):
    probabilities = cross_validate(examples)
    whole = (examples.views == "full") & (examples.corpora == main)
    chances, positive = probabilities[whole, : len(LISTED)].sum(axis=1), examples.labels[whole] < len(LISTED)
    threshold = best_threshold(chances, positive, np.minimum(examples.stands_for[whole], HEAVIEST))
    trained = replace(fit(examples, True, first), threshold=threshold)
    predicted = np.array(CATEGORIES)[trained.decide(probabilities)]
    report(examples, predicted, labelled)
    report_new_words(examples, predicted)
    print(f"Threshold {threshold}; {FOLDS} folds.", flush=True)
    return trained
