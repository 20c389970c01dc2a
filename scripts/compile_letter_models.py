"""Count the letter trigram models in src/neolex/spelling/data from SCOWL and wordfreq.

Needs Debian's `scowl` and the `train` extra.
"""

import argparse
from pathlib import Path

import numpy as np
import wordfreq
from compile_wordlists import FAMILIES, lines

from neolex.english.wordlists import wordlists
from neolex.spelling import letters

WORDS_PER_LANGUAGE = 10_000
PRIOR = 10  # a context's counts are smoothed with this many letters drawn from the shorter context


def surprises(words):
    counts = np.bincount(letters.trigrams(sorted(words))[0], minlength=letters.SYMBOLS**3)
    counts = counts.reshape((letters.SYMBOLS,) * 3)
    chances = 1 / letters.SYMBOLS
    for level in counts.sum(axis=(0, 1)), counts.sum(axis=0), counts:
        chances = (level + PRIOR * chances) / (level.sum(axis=-1, keepdims=True) + PRIOR)
    return np.minimum(np.rint(-np.log(chances) * letters.SCALE), 255).astype(np.uint8).ravel()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scowl", type=Path, default="/usr/share/dict/scowl")
    scowl, lists = parser.parse_args().scowl, wordlists()
    name_lists = [*scowl.glob("english-upper.*"), *scowl.glob("english-proper-names.*")]
    languages = " ".join(FAMILIES).split()
    sources = {
        "dictionary": lists.standard,
        "names": {word.lower() for path in name_lists for word in lines(path) if word.isalpha()},
        "foreign": {word for language in languages for word in wordfreq.top_n_list(language, WORDS_PER_LANGUAGE)},
        "unlisted": {
            word
            for word in wordfreq.iter_wordlist("en")
            if word.isalpha() and not lists.level(word) and not lists.name_level(word)
        },
    }
    np.save(letters.MODELS, np.stack([surprises(sources[name]) for name in letters.SOURCES]))


if __name__ == "__main__":
    main()
