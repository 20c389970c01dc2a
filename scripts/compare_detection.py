"""Score the simple rule and the given models against labelled words, as a Markdown table.

    python scripts/compare_detection.py categories.tsv paper=MODEL

The default detector learns from the labels that it would be scored on here: train_detector.py cross-validates it.
"""

import argparse

import neolex
from neolex.english.wordlists import wordlists
from neolex.evaluate.words import evaluate_words, read_categories
from neolex.labels import LISTED
from neolex.metrics.detection import Detection


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("gold")
    parser.add_argument("models", nargs="*", metavar="NAME=MODEL")
    given = parser.parse_args()
    labels = read_categories(given.gold)
    positive = [label in LISTED for label in labels.values()]
    scores = {"Not in the dictionary": Detection.of(positive, [not wordlists().is_standard(word) for word in labels])}
    for name, _, path in (model.partition("=") for model in given.models):
        scores[name] = evaluate_words(neolex.load(path, glossary=False), labels).listed
    print("| Method | Precision | Recall | F1 |\n|---|--:|--:|--:|")
    for name, score in scores.items():
        print(f"| {name} | {score.precision:.2f} | {score.recall:.2f} | {score.f1:.2f} |")


if __name__ == "__main__":
    main()
