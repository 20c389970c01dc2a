"""Measure `neolex define`, and fit its confidence. Give it a copy of a model, to which it adds drafts.

    python scripts/measure_define.py ask MODEL GOLD --llm URL     draft the unsure gold words, and random entries
    python scripts/measure_define.py fit MODEL GOLD [--save]      cross-validate on them; --save writes the weights
    python scripts/measure_define.py sample MODEL GOLD --llm URL  draft other random entries, which no fit sees
    python scripts/measure_define.py judge MODEL GOLD             score those

GOLD is a file for `neolex evaluate meanings`. A gold word's draft is right if its text is an accepted one. The verdicts
on random entries are in training/drafts.tsv: `usable` is for the definition, and `right` also needs a text that isn't
wrong. `fit` and `judge` print any drafts that lack a verdict, and stop. The glossary is off throughout. Drafting can be
stopped and resumed, and the other steps use the words that it reached.
"""

import argparse
import csv
import json
import random
from dataclasses import replace
from itertools import islice, pairwise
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
SAMPLE, FOR_FITTING, SEED, FOLDS = 100, 80, 2, 10
FURTHER = 150  # few drafts are sure, so more entries are drafted, and only their sure drafts are judged
PENALTY = 0.3  # scikit-learn's C, on standardized signals
AGAINST = ("rival",)  # every other signal speaks for a draft
BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1)


def can_ask(entry):
    return not entry.sure and not is_slur(entry.word) and bool(entry.uses(1))


def samples_of(inferred, gold):
    """Unsure entries at random, other than the gold words: the sample, those to fit on, and the further ones."""
    labelled = {row.word for row in gold}
    entries = sorted((e for e in inferred.listed() if not e.sure and e.word not in labelled), key=lambda e: e.word)
    random.Random(SEED).shuffle(entries)
    words = [entry.word for entry in islice(filter(can_ask, entries), SAMPLE + FOR_FITTING + FURTHER)]
    return words[:SAMPLE], words[SAMPLE:-FURTHER], words[-FURTHER:]


def read_verdicts():
    with open(VERDICTS, encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {(row["word"], row["text"], row["definition"]): row for row in rows}


def print_sheet(model, drafts):
    """Without the confidences, so that they can't sway a verdict."""
    for word, draft in drafts.items():
        print(f"{word}\t{draft.text}\t{draft.definition}")
        for use in model.explain(word).uses(3):
            print(f"    {use.community}: {' '.join(use.text[max(use.start - 50, 0) : use.end + 50].split())}")


def verdicts_on(model, words):
    current, verdicts = model.drafts.current(), read_verdicts()
    rows = {w: verdicts.get((w, current[w].text, current[w].definition)) for w in words if w in current}
    if unjudged := {word: current[word] for word, row in rows.items() if row is None}:
        print_sheet(model, unjudged)
        raise SystemExit(f"add verdicts on these drafts to {VERDICTS}")
    return rows


def judge(model, sample, further):
    """A term without a draft counts as one without a usable definition."""
    asked, drafts = {draft.word for draft in model.drafts.all()}, model.drafts.current()
    sure = {word for word in sample + further if (best := model.explain(word).meaning) and best.source == "llm"}
    rows = verdicts_on(model, sample + [word for word in further if word in sure])
    for name in ("usable", "right"):
        good = {word for word, row in rows.items() if row[name] == "1"}
        print(f"{name}: {len(good & set(sample))} of {len(asked & set(sample))} in the sample")
        for part, words in (("sample", asked & set(sample)), ("further entries", asked & set(further))):
            print(f"  {len(good & sure & words)} of the {len(sure & words)} that are sure in the {part} ({len(words)})")
        drafted = [word for word in sample if word in drafts]
        print_bands([drafts[word].confidence for word in drafted], [word in good for word in drafted])


def print_bands(confidences, right):
    confidences, right = np.array(confidences), np.array(right)
    for low, high in pairwise(BANDS):
        band = right[(confidences >= low) & (confidences < high)]
        print(f"  confidence {low} to {high}: {band.sum()} of {len(band)}")
    print(f"  AUC {roc_auc_score(right, confidences):.2f}")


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


def score(model, inferred, gold, for_fitting, save):
    drafts = {draft.word: draft for draft in model.drafts.all() if draft.meaning}
    meanings = {word: draft.meaning for word, draft in drafts.items()}
    asked, checker = {draft.word for draft in model.drafts.all()}, Checker(model.parts)
    outcomes = {r.word: is_right(r.word, meanings[r.word].text, r.accepted) for r in gold if r.word in drafts}
    print(f"gold words: {sum(outcomes.values())} of {len(outcomes)} drafts are right")
    outcomes |= {word: row["right"] == "1" for word, row in verdicts_on(model, for_fitting).items()}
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
    print_bands(confidences, right)
    for name in checks[0].signals:
        print(f"  {name} alone: {roc_auc_score(right, [check.signals[name] for check in checks]):.2f}")
    if save:
        WEIGHTS.write_text(json.dumps(fit(checks, right), indent=2) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["ask", "fit", "sample", "judge"])
    parser.add_argument("model")
    parser.add_argument("gold")
    parser.add_argument("--llm")
    parser.add_argument("--save", action="store_true")
    given = parser.parse_args()

    model, gold = neolex.load(given.model, glossary=False), read_meanings(given.gold)
    inferred = model.lexicon.inferred_only()
    sample, for_fitting, further = samples_of(inferred, gold)
    if given.step == "ask":
        model.define([row.word for row in gold if can_ask(inferred.entry(row.word))] + for_fitting, llm=given.llm)
    elif given.step == "fit":
        score(model, inferred, gold, for_fitting, given.save)
    elif given.step == "sample":
        model.define(sample + further, llm=given.llm)
    else:
        judge(model, sample, further)


if __name__ == "__main__":
    main()
