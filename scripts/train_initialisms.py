"""Train and measure the model that says what an initialism stands for in one community.

The labels are subreddits' own glossaries (Lucy and Bamman 2021), as a CSV of subreddit, term and description. Only
subreddits before M are read; the rest are kept for testing. A glossary has only words that do stand for something
local, so a model-labelled sample of other communities' words is added. Every figure is from weights that were fitted
without the subreddit.
"""

import argparse
import csv
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize

import neolex
from neolex.corpus.build import stored_corpus
from neolex.english.function_words import function_words
from neolex.learning.boosting import chances
from neolex.metrics.matching import relaxed
from neolex.senses.communities import community_batches, read_communities
from neolex.senses.initialisms import FEWEST_POSTS, WEIGHTS, Proposer
from neolex.senses.store import LocalMeaning
from neolex.senses.topics import Topics
from neolex.text.case import MIXED, UPPER

RIDGE = 2.0
FOLDS = 8
SAMPLE = Path(__file__).parent.parent / "training" / "community_initialisms.tsv"


@dataclass
class Example:
    subreddit: str
    word: str
    accepted: set[str]
    texts: list[str]
    rows: np.ndarray
    right: np.ndarray
    is_own: bool  # from the subreddit's glossary


def expansions(term, description):
    """The phrases of a description whose initials spell the term, with or without their small words."""
    words = re.findall(r"[a-z0-9]+(?:'[a-z]+)?", description.lower().replace("’", "'").replace("&", " and "))
    small, found = function_words("optional_in_phrase"), set()
    for start in range(len(words)):
        spelt = {""}
        for end, word in enumerate(words[start : start + 8], start + 1):
            spelt = {so_far + word[0] for so_far in spelt} | (spelt if word in small else set())
            if term in spelt and word != term and end - start > 1:
                found.add(relaxed(" ".join(words[start:end])))
    return found


def read_glossaries(path):
    """Each subreddit's short terms, with their descriptions."""
    terms = defaultdict(dict)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            subreddit, term = row["subreddit"].strip().lower(), row["term"].strip().lower()
            if subreddit < "m" and re.fullmatch("[a-z]{2,6}", term):
                terms[subreddit][term] = f"{terms[subreddit].get(term, '')} {row['description']}"
    return terms


def is_used(word, community, vocabulary):
    """A dictionary word counts only in capitals."""
    if word not in vocabulary.index:
        return False
    cases = community.case[community.ids == vocabulary.index[word]]
    return np.isin(cases, (UPPER, MIXED)).any() if vocabulary.standard[vocabulary.index[word]] else len(cases) > 0


def general_answer(model, example):
    """The first meaning when no community is given."""
    meanings = model.explain(example.word).meanings
    return (meanings[0].confidence, relaxed(meanings[0].text) in example.accepted) if meanings else (0, False)


def read_sample():
    """The accepted meanings of each community's sampled words. A word that stands for nothing has none."""
    labels = defaultdict(dict)
    for row in csv.DictReader(SAMPLE.read_text("utf-8").splitlines(), delimiter="\t"):
        labels[row["community"]][row["word"]] = {relaxed(text) for text in row["meanings"].split("|") if text}
    return labels


def gather(model, corpus, terms):
    """The examples, and the names of their features."""
    inferred = {record.word: (record.category, record.meanings) for record in model.parts.store.all()}
    vocabulary, sample = corpus.vocabulary, read_sample()
    proposer = Proposer(vocabulary, Topics.of(vocabulary, model.space), inferred)
    examples, names = [], []
    for batch in community_batches(corpus, model.posts, FEWEST_POSTS):
        for community in read_communities(corpus, model.posts, batch):
            name = community.name.lower()
            if not (name in terms or name in sample) or not (proposals := proposer.propose(community)):
                continue
            names = list(proposals.features)
            table = np.column_stack(list(proposals.features.values())).astype(float)
            own = {word: expansions(word, description) for word, description in terms.get(name, {}).items()}
            own = {
                word: accepted for word, accepted in own.items() if accepted and is_used(word, community, vocabulary)
            }
            for word, accepted in (own or sample.get(name, {})).items():
                rows = np.flatnonzero(proposals.words[proposals.owners] == vocabulary.index.get(word))
                texts = [proposer.text(phrase) for phrase in proposals.phrases[rows]]
                right = [relaxed(text) in accepted for text in texts]
                examples.append(Example(name, word, accepted, texts, table[rows], np.array(right, bool), word in own))
    return examples, names


def fit(examples):
    """The weights under which the right candidates, or none where none is right, are likeliest."""
    examples = [example for example in examples if len(example.rows)]
    rows, right = np.vstack([e.rows for e in examples]), np.concatenate([e.right for e in examples])
    owners = np.repeat(np.arange(len(examples)), [len(e.rows) for e in examples])
    scale = np.where(rows.std(axis=0) > 0, np.maximum(rows.std(axis=0), 0.2), 10)
    rows, answerable = rows / scale, np.bincount(owners, right) > 0

    def loss(weights):
        predicted = chances(rows @ weights, owners)
        of_right = np.bincount(owners, predicted * right)
        likelihood = np.where(answerable, of_right, 1 - np.bincount(owners, predicted)).clip(1e-12)
        wanted = predicted * right / likelihood[owners]
        return RIDGE * weights @ weights - np.log(likelihood).sum(), 2 * RIDGE * weights + (predicted - wanted) @ rows

    return minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x / scale


def folds(examples):
    """Each fold's subreddits, with the weights that were fitted without them."""
    subreddits = sorted({example.subreddit for example in examples})
    for fold in range(FOLDS):
        held = set(subreddits[fold::FOLDS])
        yield held, fit([example for example in examples if example.subreddit not in held])


def answer_in_a_post(model, example, confidences):
    """What `explain` says of a use in the subreddit, if the model had these confidences in place of its own."""
    uses = model.search(example.word, community=example.subreddit)
    some = uses.take(uses.best(50))
    use = next((use for use in some if not use.text[use.start : use.end].islower()), some[0])
    ranked = sorted(zip(confidences.tolist(), example.texts, strict=True), reverse=True)[:3]
    held_out = {example.subreddit: [LocalMeaning(text, chance, "initialism", 1) for chance, text in ranked]}
    with patch.object(model.parts.senses, "local", return_value={example.word: held_out} if ranked else {}):
        meanings = model.explain(example.word, use.text, example.subreddit).meanings
    return (meanings[0].confidence, relaxed(meanings[0].text) in example.accepted) if meanings else (0, False)


def report(title, answers, sure):
    """`answers` are the confidence and the verdict of each first answer."""
    confidence, right = np.array(answers, float).T
    chosen = confidence >= sure
    print(f"{title}: {len(right)}; first answer right {right.mean():.1%}; ", end="")
    print(f"{chosen.sum()} sure, of which right {right[chosen].mean():.1%}")
    for low, high in ((0, 0.2), (0.2, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 1.01)):
        if (band := (confidence >= low) & (confidence < high)).any():
            print(f"  stated {confidence[band].mean():.0%}, right {right[band].mean():.0%} of {band.sum()}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model of Reddit comments")
    parser.add_argument("glossaries", type=Path)
    parser.add_argument("--save", action="store_true", help="replace the shipped weights")
    arguments = parser.parse_args()
    model = neolex.load(arguments.model, glossary=False)
    with TemporaryDirectory() as scratch:
        corpus = stored_corpus(model.folder, Path(scratch))
        examples, names = gather(model, corpus, read_glossaries(arguments.glossaries))

    answers, with_glossary = defaultdict(list), neolex.load(arguments.model)
    for held, weights in folds(examples):
        for example in (example for example in examples if example.subreddit in held):
            confidences = chances(example.rows @ weights, np.zeros(len(example.rows), int))
            answer = general_answer(model, example)
            if example.is_own:
                answers["Own initialisms, without the community"].append(answer)
                answers["Own initialisms, in a post"].append(answer_in_a_post(model, example, confidences))
                answers["The same with the glossary"].append(answer_in_a_post(with_glossary, example, confidences))
            if len(confidences):
                answer = confidences.max(), example.right[confidences.argmax()]
            answers["Own initialisms" if example.is_own else "Sampled words (model-labelled)"].append(answer)
    for title, found in answers.items():
        report(title, found, model.settings.min_confidence)
    print("Right answer among the candidates:", np.mean([e.right.any() for e in examples if e.is_own]))
    if arguments.save:
        weights = dict(zip(names, fit(examples).round(4).tolist(), strict=True))
        WEIGHTS.write_text(json.dumps({"weights": weights}, indent=1) + "\n")


if __name__ == "__main__":
    main()
