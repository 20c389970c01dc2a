"""How right the reader is on the labelled uses of the held-out corpora, as Markdown tables.

Those uses were drawn from the first release's edits, at random and by distinct word, so they are the ones at risk.
"""

import argparse
from pathlib import Path

import numpy as np
from labelled_uses import real_uses

import neolex
from neolex.senses.reader import Use

BANDS = (0.0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.97, 1.01)


def print_calibration(model, labels):
    readings = model.lexicon.reader.read([Use(use.text, use.start, use.end, use.community) for use in labels])
    rows = np.array(
        [
            (chance, verdict, candidate.meaning.source == "glossary")
            for use, reading in zip(labels, readings, strict=True)
            if reading
            for candidate, chance in zip(reading.term.candidates, reading.chances, strict=True)
            if (verdict := use.verdict(candidate)) is not None and not candidate.is_rival
        ]
    )
    print("| Confidence | Senses | Stated | Right | The glossary's | Stated | Right |\n|---|--:|--:|--:|--:|--:|--:|")
    for low, high in zip(BANDS, BANDS[1:], strict=False):
        band = rows[(rows[:, 0] >= low) & (rows[:, 0] < high)]
        cells = [
            f"{len(its)} | {its[:, 0].mean():.1%} | {its[:, 1].mean():.1%}" for its in (band, band[band[:, 2] > 0])
        ]
        print(f"| {low} to {min(high, 1)} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", help="default: the built-in model")
    arguments = parser.parse_args()
    print_calibration(neolex.load(arguments.model), real_uses("uses_held_out.tsv", arguments.corpora))


if __name__ == "__main__":
    main()
