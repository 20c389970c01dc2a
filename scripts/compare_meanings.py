"""Print the accuracy of meanings by kind for several models, with the glossary off, beside SymSpell.

    python scripts/compare_meanings.py meanings.jsonl default=MODEL paper=MODEL baseline=MODEL

Needs the `peers` extra.
"""

import argparse
from importlib.resources import files

from symspellpy import SymSpell

import neolex
from neolex.evaluate.meanings import evaluate_meanings, read_meanings, score_meanings
from neolex.meanings.meaning import Meaning


def symspell(gold):
    """Its compound-aware look-up, which also splits words, with both of its dictionaries."""
    speller = SymSpell(2, 7)
    speller.load_dictionary(files("symspellpy") / "frequency_dictionary_en_82_765.txt", 0, 1)
    speller.load_bigram_dictionary(files("symspellpy") / "frequency_bigramdictionary_en_243_342.txt", 0, 2)
    return score_meanings(
        gold, lambda row: [Meaning(s.term, 0, "respelling") for s in speller.lookup_compound(row.word, 2)]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold")
    parser.add_argument("models", nargs="+", metavar="NAME=MODEL", help="an empty MODEL is the built-in one")
    arguments = parser.parse_args()
    gold = read_meanings(arguments.gold)
    named = (model.split("=", 1) for model in arguments.models)
    tables = {name: evaluate_meanings(neolex.load(path or None, glossary=False), gold).rows() for name, path in named}
    tables["SymSpell"] = symspell(gold).rows()
    print(f"| Kind | Words | {' | '.join(tables)} |\n|---|--:|{'--:|' * len(tables)}")
    for rows in zip(*tables.values(), strict=True):
        accuracies = " | ".join(f"{row['accuracy']:.1%}" for row in rows)
        print(f"| {rows[0]['kind']} | {rows[0]['words']} | {accuracies} |")
    print("| BLEU, all | | " + " | ".join(str(rows[0]["bleu"]) for rows in tables.values()) + " |\n")
    for name, (overall, *_) in tables.items():
        if overall["sure_share"]:
            print(f"{name}: {overall['sure_share']:.1%} reach confidence 0.8; {overall['sure_accuracy']:.1%} are right")


if __name__ == "__main__":
    main()
