"""Train the ranker of meanings, and write it to src/neolex/meanings/data.

The model must have been built with --keep-corpus. Labelled words are tried as its corpus shows them, in a small corpus
cut from it, and with no posts at all, so that the ranker learns how sure it may be when evidence is thin.
"""

import argparse
import json
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np
from boosting import to_forest
from catboost import CatBoostClassifier

import neolex
from neolex.corpus.sampling import sample_posts
from neolex.corpus.store import Corpus
from neolex.labels import KINDS
from neolex.meanings.candidates import Observed
from neolex.meanings.observations import observe
from neolex.meanings.ranking import ranker
from neolex.meanings.ranking.features import Table
from neolex.metrics.matching import relaxed
from neolex.tables import read_table, read_word_list

TRAINING = Path(__file__).parent.parent / "training"
WRONG_KEPT = 0.3  # of the screen's negative rows
UNSEEN_SHARE = 0.5  # of the words, also tried without posts
GLIMPSED_SHARE = 0.15  # and with one use
SMALL_POSTS, SMALL_USES = 12_000, 4


def read_labels(paths):
    """Each word's kind and accepted meanings. A word in a .txt file has none."""
    labels = {}
    for path in map(Path, paths):
        if path.suffix == ".txt":
            labels |= dict.fromkeys(read_word_list(path), (None, set()))
            continue
        for row in read_table(path, "word", "kind", "meanings|normalizations"):
            given = json.loads(row["meanings"]) if row["meanings"][:1] == "[" else row["meanings"].split("|")
            labels[row["word"]] = (row["kind"] or None, set(map(relaxed, filter(None, given))))
    return labels


def share_of(word):
    """A number in [0, 1) that is fixed for each word."""
    return crc32(word.encode()) / 2**32


def views(corpus, interpreter, words, unseen):
    index = corpus.vocabulary.index
    ids = np.array(sorted(index[word] for word in words if word in index and corpus.vocabulary.counts[index[word]] > 1))
    observed = {word: seen for batch in observe(corpus, ids, interpreter) for word, seen in batch.items()}
    yield observed
    if unseen:
        few = [word for word in observed if share_of(word) > 1 - GLIMPSED_SHARE]
        glimpsed = {word: Observed(1, windows=observed[word].windows[:1]) for word in few}
        yield {word: Observed() for word in words if share_of(word) < UNSEEN_SHARE} | glimpsed


def examples(interpreter, observed, labels):
    """Batches of (words, their places, their candidates, the language model), with each candidate's answer."""
    for words, table in interpreter.tables(observed):
        accepted = [labels[word][1] for word in words]
        owners = table.owners.tolist()
        right = np.array([relaxed(text) in accepted[owner] for text, owner in zip(table.texts, owners, strict=True)])
        table = Table(table.owners, table.texts, table.candidates, table.features | {"right": right})
        yield words, [observed[word].windows for word in words], table, interpreter.language_model


def fit(rows, answers, names, seed=0, **options):
    options = {"border_count": 48, "rsm": 0.25, "l2_leaf_reg": 10, "bootstrap_type": "Bernoulli"} | options
    model = CatBoostClassifier(random_seed=seed, verbose=False, allow_writing_files=False, **options)
    return to_forest([model.fit(rows, answers)], names)


def train(batches, labels):
    """The three forests. The later two see screen scores from folds that the screen didn't train on."""
    names = [name for name in batches[0][2].features if name != "right"]
    folds = [np.array([share_of(word + "/") < 0.5 for word in words])[t.owners] for words, _, t, _ in batches]
    random = np.random.default_rng(0)
    kept = [t.features["right"] | (random.random(len(t.texts)) < WRONG_KEPT) for _, _, t, _ in batches]
    rows = np.vstack([t.matrix(names)[keep] for (_, _, t, _), keep in zip(batches, kept, strict=True)])
    right = np.concatenate([t.features["right"][keep] for (_, _, t, _), keep in zip(batches, kept, strict=True)])
    fold = np.concatenate([side[keep] for side, keep in zip(folds, kept, strict=True)])
    quick = {"iterations": 160, "depth": 6, "learning_rate": 0.2}
    halves = [fit(rows[fold != side], right[fold != side], names, **quick) for side in (False, True)]
    screen = replace(
        halves[0],
        features=np.hstack([half.features for half in halves]),
        borders=np.hstack([half.borders for half in halves]),
        leaves=np.vstack([half.leaves for half in halves]) / 2,
    )

    tables, kinds = [], []
    for (words, places, table, model), side in zip(batches, folds, strict=True):
        matrix = table.matrix(names)
        scores = np.where(side, halves[1].scores(matrix)[:, 0], halves[0].scores(matrix)[:, 0])
        tables.append(ranker.survivors(table, scores, places, model))
        kinds += [KINDS.index(labels[words[owner]][0] or "novel") for owner in tables[-1].owners.tolist()]
    names = [name for name in tables[0].features if name != "right"]
    rows = np.vstack([table.matrix(names) for table in tables])
    right = np.concatenate([table.features["right"] for table in tables])
    confidence = fit(rows, right, names, iterations=1600, depth=6, learning_rate=0.05, rsm=0.15)
    options = {"iterations": 120, "depth": 5, "learning_rate": 0.25, "loss_function": "MultiClass"}
    return {
        "screen": screen,
        "confidence": confidence,
        "kinds": fit(rows[right], np.array(kinds)[right], names, **options),
    }


def small_model(corpus, words, folder):
    """A model of a few posts for each word that the built-in model lacks, among posts drawn at random."""
    index, known = corpus.vocabulary.index, neolex.load().space.index
    uses = sample_posts(corpus, [index[word] for word in words if word in index and word not in known], SMALL_USES, 0)
    posts = [*np.random.default_rng(0).choice(corpus.posts, SMALL_POSTS).tolist(), *chain(*uses.values())]
    texts = [text for shard, local in corpus.locate(posts) for text in shard.texts().take(local).to_pylist()]
    return neolex.build(texts, folder, keep_corpus=True, min_count=2), [corpus.vocabulary.words[i] for i in uses]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    own = [TRAINING / "no_meaning.txt", *sorted(TRAINING.glob("meanings*.tsv"))]
    parser.add_argument("--labels", nargs="+", default=own)
    arguments = parser.parse_args()
    labels, model = read_labels(arguments.labels), neolex.load(arguments.model)
    corpus = Corpus.load(model.folder / "corpus")
    batches = []
    for observed in views(corpus, model.parts.interpreter, labels, unseen=True):
        batches += examples(model.parts.interpreter, observed, labels)
    with TemporaryDirectory() as scratch:
        small, words = small_model(corpus, labels, Path(scratch, "model"))
        [observed] = views(Corpus.load(small.folder / "corpus"), small.parts.interpreter, words, unseen=False)
        batches += examples(small.parts.interpreter, observed, labels)
        forests = train(batches, labels)
    for name, forest in forests.items():
        forest.save(ranker.DATA / f"{name}.npz")
    print(f"Trained on {len(labels):,} labelled words and {sum(len(t.texts) for _, _, t, _ in batches):,} candidates.")


if __name__ == "__main__":
    main()
