"""Measure `neolex define`, and fit its confidence. Give it a copy of a model, to which it adds drafts.

    python scripts/measure_define.py ask MODEL GOLD --llm URL   draft the unsure gold words and a random sample
    python scripts/measure_define.py sheet MODEL GOLD           print the sample's drafts that have no verdict
    python scripts/measure_define.py score MODEL GOLD [--save]  cross-validate the confidence; --save writes its weights

GOLD is a file for `neolex evaluate meanings`. A gold word's draft is right if its text is an accepted one. A sampled
entry's is right if training/drafts.tsv says so: its definition is usable, and its text isn't wrong. The glossary is off
throughout. `ask` can be stopped and resumed, and the other steps use the words that it has reached.
"""

import argparse
import csv
import json
import random
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

import neolex
from neolex.define.checks import WEIGHTS, Checker
from neolex.define.drafting import as_text
from neolex.define.prompt import Question
from neolex.define.replies import Reply
from neolex.english.offensive import is_slur
from neolex.evaluate.meanings import MeaningScores, read_meanings, score_meanings
from neolex.metrics.matching import is_right

VERDICTS = Path(__file__).parent.parent / "training" / "drafts.tsv"
SAMPLE, SEED, FOLDS = 100, 1, 10
PENALTY = 0.3  # scikit-learn's C, on standardized signals
AGAINST = ("rival", "circular")  # every other signal speaks for a draft
BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1)


def can_ask(entry):
    return not entry.sure and not is_slur(entry.word) and bool(entry.uses(1))


def sample_of(inferred, gold):
    """Unsure entries at random, other than the gold words."""
    labelled = {row.word for row in gold}
    entries = sorted((e for e in inferred.listed() if not e.sure and e.word not in labelled), key=lambda e: e.word)
    random.Random(SEED).shuffle(entries)
    return [entry.word for entry in entries[: 2 * SAMPLE] if can_ask(entry)][:SAMPLE]


def read_verdicts():
    with open(VERDICTS, encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {(row["word"], row["text"], row["definition"]): row for row in rows}


def print_sheet(model, sample):
    """Without the confidences, so that they can't sway a verdict."""
    verdicts, drafts = read_verdicts(), model.drafts.current()
    for word in sample:
        if (draft := drafts.get(word)) and (word, draft.text, draft.definition) not in verdicts:
            print(f"{word}\t{draft.text}\t{draft.definition}")
            for use in model.explain(word).uses(3):
                print(f"    {use.community}: {' '.join(use[max(use.start - 50, 0) : use.end + 50].split())}")


def check_again(checker, inferred, word, draft):
    entry = inferred.entry(word)
    reply = Reply("" if draft.text == as_text(draft.definition) else draft.text, draft.definition, draft.pos, ())
    return checker.check(Question.of(entry), reply, entry.proposed)


def fit(checks, right):
    """A signal whose weight has the wrong sign is left out, since that is noise."""
    names = list(checks[0].signals)
    signals = np.array([[check.signals[name] for name in names] for check in checks])
    scaler = StandardScaler().fit(signals)
    scaled, signs = scaler.transform(signals), np.array([-1 if name in AGAINST else 1 for name in names])
    while True:
        regression = LogisticRegression(C=PENALTY).fit(scaled, right)
        weights = regression.coef_[0] / scaler.scale_
        if (weights * signs >= 0).all():
            break
        scaled[:, weights * signs < 0] = 0
    bias = regression.intercept_[0] - weights @ scaler.mean_
    return {name: round(float(weight), 4) for name, weight in zip(["bias", *names], [bias, *weights], strict=True)}


def cross_validate(checks, right):
    """Each draft's confidence, from weights that were fitted without it."""
    confidences = np.zeros(len(checks))
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=SEED).split(right, right):
        weights = fit([checks[number] for number in train], right[train])
        confidences[test] = [checks[number].confidence(weights) for number in test]
    return confidences


def score(model, inferred, gold, sample, save):
    drafts, verdicts = {draft.word: draft for draft in model.drafts.all() if draft.meaning}, read_verdicts()
    meanings = {word: draft.meaning for word, draft in drafts.items()}
    asked = {draft.word for draft in model.drafts.all()}
    sample = [word for word in sample if word in asked]
    judged = {w: verdicts[w, meanings[w].text, meanings[w].definition] for w in sample if w in drafts}
    usable = {word: row["usable"] == "1" for word, row in judged.items()}
    matching = {r.word: is_right(r.word, meanings[r.word].text, r.accepted) for r in gold if r.word in drafts}
    outcomes, checker = matching | {word: row["right"] == "1" for word, row in judged.items()}, Checker(model.parts)
    checks = [check_again(checker, inferred, word, meanings[word]) for word in outcomes]
    right = np.array(list(outcomes.values()))
    confidences = cross_validate(checks, right)
    model.drafts.add(
        msgspec.structs.replace(drafts[word], meaning=replace(meanings[word], confidence=float(confidence)))
        for word, confidence in zip(outcomes, confidences, strict=True)
    )

    for name, lexicon in (("ranker alone", inferred), ("with drafts", model.lexicon)):
        scores = score_meanings(gold, lambda row, lexicon=lexicon: lexicon.entry(row.word, row.text).meanings)
        print(name, scores.rows()[0])
        reached = [answer for answer in scores.answers if answer[0].word in asked]
        print(f"  of the {len(reached)} that were asked about: {MeaningScores(reached, 0).accuracy:.3f}")
    print(f"gold words: {sum(matching.values())} of {len(matching)} drafts are right")
    sure = [word for word in usable if (best := model.explain(word).meaning) and best.source == "llm"]
    print(f"sample: {sum(usable.values())} of {len(sample)} usable; {sum(map(usable.get, sure))} of {len(sure)} sure")
    for low, high in zip(BANDS, BANDS[1:], strict=False):
        band = right[(confidences >= low) & (confidences < high)]
        print(f"confidence {low} to {high}: {band.sum()} of {len(band)} right")
    print(f"AUC {roc_auc_score(right, confidences):.2f}")
    for name in checks[0].signals:
        print(f"  {name} alone: {roc_auc_score(right, [check.signals[name] for check in checks]):.2f}")
    if save:
        WEIGHTS.write_text(json.dumps(fit(checks, right), indent=2) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["ask", "sheet", "score"])
    parser.add_argument("model")
    parser.add_argument("gold")
    parser.add_argument("--llm")
    parser.add_argument("--save", action="store_true")
    given = parser.parse_args()

    model, gold = neolex.load(given.model, glossary=False), read_meanings(given.gold)
    inferred = model.lexicon.inferred_only()
    sample = sample_of(inferred, gold)
    if given.step == "ask":
        unsure = [row.word for row in gold if can_ask(inferred.entry(row.word))]
        model.define([word for pair in zip_longest(unsure, sample) for word in pair if word], llm=given.llm)
    elif given.step == "sheet":
        print_sheet(model, sample)
    else:
        score(model, inferred, gold, sample, given.save)


if __name__ == "__main__":
    main()
