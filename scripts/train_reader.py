"""Measure how far the glossary can be trusted, then train the reader, and write both to src/neolex/senses/data.

Each labelled use is read as each model sees it, with the glossary and without, so that one reader serves them all.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from labelled_uses import Label, real_uses, written_uses
from scipy.optimize import minimize
from training_inputs import reader_inputs

import neolex
from neolex.english.wordnet import wordnet
from neolex.labels import PARAPHRASES
from neolex.learning.boosting import Examples, chances, fit
from neolex.lexicon.terms import inferred_term
from neolex.meanings.glossary import USAGES, glossary
from neolex.meanings.meaning import Meaning
from neolex.senses import labelled, reader, trust
from neolex.senses.candidates import Candidate, Term
from neolex.text.case import LOWER, MIXED, TITLE, UPPER, case_of

TREES, DEPTH, STEP = 700, 7, 0.12
WITHOUT_GLOSSARY = 0.3  # the share of the labels that are also read with the glossary off
OTHER_MODELS = 0.45  # and with each other model
UNLABELLED = 0.3  # the share that are read as if their word had no other label
EDITED_USES, EDITED_NUMBERS = 6, 30  # the most that are taken of each
PRIOR_USES = 10  # what a usage's overall share counts for, in one of its cells
CASES = {"lower": (LOWER,), "title": (TITLE,), "upper": (UPPER, MIXED), "any": (LOWER, TITLE, UPPER, MIXED)}


def measure_trust(labels, model):
    """Each sense counts once, by the share of its word's uses, in its own letter case, that have it."""
    by_word = defaultdict(list)
    for label in labels:
        by_word[label.word].append(label)
    words = [word for word in by_word if word in glossary()]
    shares = defaultdict(list)
    for word, record in model.lexicon.stored_records(words).items():
        for sense in glossary()[word]:
            candidate = Candidate(Meaning(sense.text, 1, sense.kind, labels=sense.labels), sense.category, sense.usage)
            uses = [use for use in by_word[word] if case_of(use.text[use.start : use.end]) in CASES[sense.case]]
            verdicts = [verdict for use in uses if (verdict := use.verdict(candidate)) is not None]
            if verdicts and (candidate.can_replace or candidate.is_rival or "established" in sense.labels):
                shares[sense.usage, trust.support(sense, inferred_term(record, {}))].append(np.mean(verdicts))
    table = {}
    for usage in USAGES:
        cells = {support: shares[usage, support] for support in ("agrees", "silent", "doubts")}
        overall = np.mean(np.concatenate(list(cells.values())))
        table[usage] = {
            support: round(float(sum(its) + PRIOR_USES * overall) / (len(its) + PRIOR_USES), 3)
            for support, its in cells.items()
        }
        print(usage, table[usage], {support: len(its) for support, its in cells.items()})
    return table


def examples_of(labels, model, draw):
    """A use is described by the labels of its word that come before it, so that its own answer doesn't show."""
    questions = model.lexicon.reader.questions([use.text for use in labels], [use.community for use in labels], True)
    columns = [questions.names.index(name) for name in labelled.SIGNALS]
    earlier, kept, right, first = defaultdict(list), [], [], 0
    places = zip(questions.posts.tolist(), questions.starts.tolist(), questions.ends.tolist(), strict=True)
    for term, (post, start, end) in zip(questions.terms, places, strict=True):
        use = labels[post]
        if (start, end) == (use.start, use.end):
            knows = model.glossary and draw.random() > UNLABELLED
            counts = labelled.tally(earlier[term.word] if knows else ())
            verdicts = [use.verdict(candidate) for candidate in term.candidates]
            is_open = None in verdicts and True not in verdicts
            for row, (candidate, verdict) in enumerate(zip(term.candidates, verdicts, strict=True), first):
                questions.rows[row, columns] = labelled.tally_row(counts, candidate)
                if verdict is not None and not is_open:
                    kept.append(row)
                    right.append(verdict)
            if use.corpus not in ("written", "wordnet"):
                earlier[term.word].append((use.is_lower, use.answers))
        first += len(term.candidates)
    return questions.names, Examples(
        questions.rows[kept], questions.starting_scores()[kept], questions.owners[kept], np.array(right)
    )


def edited_uses(draw):
    """WordNet's definitions are edited prose, so an ordinary word or number in them is right as written."""
    shortened = {word for word in glossary() if any(sense.kind not in PARAPHRASES for sense in glossary()[word])}
    ordinary = {word for word in shortened if Term(word, "standard", 0).is_ordinary}
    labels, counts = [], Counter()
    for synset in draw.sample(range(len(wordnet())), len(wordnet()) // 2):
        text = wordnet().definition(synset)
        for match in re.finditer(r"(?<!\S)\w+(?![\w'.-])", text):
            if match[0] in ordinary and counts[match[0]] < (EDITED_NUMBERS if match[0].isdigit() else EDITED_USES):
                counts[match[0]] += 1
                labels.append(Label(text, *match.span(), None, match[0], "standard", (), (), "wordnet"))
    return labels


def with_glossary(path):
    """The model as if it had been built with the glossary, on which nothing that it stores depends."""
    model = neolex.load(path)
    manifest = msgspec.structs.replace(model.manifest, settings=replace(model.settings, glossary=True))
    return neolex.Model(model.path, manifest, model.folder)


def joined(parts):
    numbers, first = [], 0
    for part in parts:
        numbers.append(first + np.unique(part.questions, return_inverse=True)[1])
        first = numbers[-1][-1] + 1
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))._replace(questions=np.concatenate(numbers))


def calibrate(labels, model):
    """The slope and intercept under which the verdicts on edits are likeliest. The trees saw none of these uses."""
    questions = model.normalizer.reader(False).questions([use.text for use in labels])
    rows, right, first = [], [], 0
    places = zip(questions.posts.tolist(), questions.starts.tolist(), questions.ends.tolist(), strict=True)
    for term, (post, start, end) in zip(questions.terms, places, strict=True):
        use = labels[post]
        for row, candidate in enumerate(term.candidates if (start, end) == (use.start, use.end) else (), first):
            if candidate.meaning.text.lower() in (*use.right, *use.wrong):
                rows.append(row)
                right.append(bool(use.right))
        first += len(term.candidates)
    scores = questions.raw_scores()

    def loss(line):
        predicted = chances(line[0] * scores + line[1], questions.owners)[rows].clip(1e-4, 1 - 1e-4)
        return -np.log(np.where(right, predicted, 1 - predicted)).mean()

    return minimize(loss, [1.0, 0.0], method="Nelder-Mead", options={"initial_simplex": [[1, 0], [1.2, 0], [1, 0.3]]}).x


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of the corpora that training/uses.tsv refers to")
    parser.add_argument("models", type=Path, nargs="*", help="models to read the uses with, beside the built-in one")
    arguments = parser.parse_args()
    draw = random.Random(0)
    real = real_uses("uses.tsv", arguments.corpora)
    labels = real + written_uses() + edited_uses(draw)

    by_word = defaultdict(list)
    for use in real:
        by_word[use.word].append((use.is_lower, use.answers))
    labelled.LABELLED.write_text(
        json.dumps({word: labelled.tally(by_word[word]) for word in sorted(by_word)}, separators=(",", ":"))
    )
    trust.TRUST.write_text(json.dumps(measure_trust(real, neolex.load()), indent=1) + "\n")

    views = [(neolex.load(), 1), (neolex.load(glossary=False), WITHOUT_GLOSSARY)]
    views += [(with_glossary(path), OTHER_MODELS) for path in arguments.models]
    parts = []
    for model, share in views:
        names, examples = examples_of(draw.sample(labels, round(share * len(labels))), model, draw)
        parts.append(examples)
    examples = joined(parts)
    print(f"{examples.questions[-1] + 1:,} questions, {len(examples.rows):,} candidates and {len(names)} signals")
    forest = fit(names, examples, TREES, DEPTH, STEP, seed=0)
    replace(forest, inputs=reader_inputs()).save(reader.FOREST)
    line = calibrate(real_uses("edits.tsv", arguments.corpora), neolex.load())
    reader.CALIBRATION.write_text(json.dumps(line.round(3).tolist()) + "\n")


if __name__ == "__main__":
    main()
