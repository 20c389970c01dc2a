"""The quality of `normalize` and `tune`, as a Markdown table.

python scripts/measure_normalize.py train.norm dev.norm brown_fiction.txt [--model MODEL]

Scores are on the second file, without the rows whose gold is a slur. The third is edited standard English, where
nearly every edit is a needless one.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import neolex
from neolex.evaluate.normalize import Outcome, evaluate_normalize
from neolex.metrics.normalization import TokenScores
from neolex.normalize.annotations import read_annotations


def tokens(path):
    return [(post.text[row.start : row.end], row.normal) for post in read_annotations(path) for row in post.rows]


def most_frequent_replacement(train, dev):
    counts = defaultdict(Counter)
    for raw, normal in tokens(train):
        counts[raw][normal] += 1
    usual = {raw: normals.most_common(1)[0][0] for raw, normals in counts.items()}
    outcomes = (Outcome(raw, gold, usual.get(raw, raw)) for raw, gold in tokens(dev))
    return TokenScores.of(outcome for outcome in outcomes if not outcome.is_slur_row)


def changed(model, lines, **options):
    edits = (edit for result in model.normalize_many(lines, **options) for edit in result.edits)
    return f"{sum(len(edit.original.split()) for edit in edits) / sum(len(line.split()) for line in lines):.2%}"


def print_row(name, scores, standard=""):
    figures = " | ".join(f"{100 * share:.1f}" for share in (scores.err, scores.precision, scores.recall, scores.f1))
    print(f"| {name} | {figures} | {standard} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "train", "dev", "standard":
        parser.add_argument(name, type=Path)
    parser.add_argument("--model", help="default: the built-in model")
    arguments = parser.parse_args()
    lines, keep = arguments.standard.read_text("utf-8").splitlines(), ["initialism"]

    print("| System | ERR | Precision | Recall | F1 | Standard tokens changed |\n|---|--:|--:|--:|--:|--:|")
    print_row("Most frequent replacement", most_frequent_replacement(arguments.train, arguments.dev))
    for name, glossary in ("Untuned, no glossary", False), ("Untuned", True):
        model = neolex.load(arguments.model, glossary)
        scores = evaluate_normalize(model, arguments.dev, keep).without_slurs
        print_row(f"{name}, `--keep initialism`", scores, changed(model, lines, keep=keep))
    print_row("Untuned", evaluate_normalize(model, arguments.dev).without_slurs, changed(model, lines))
    with TemporaryDirectory() as folder:
        tuned = model.tune(arguments.train, Path(folder, "tuned"))
        print_row("Tuned", evaluate_normalize(tuned, arguments.dev).without_slurs, changed(tuned, lines))


if __name__ == "__main__":
    main()
