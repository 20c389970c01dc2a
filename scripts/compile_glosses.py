"""Compile WordNet 3.0's commoner senses, and the words that are typical of each part of speech.

Needs Debian's `wordnet-base`.
"""

import argparse
import re
from collections import Counter, defaultdict
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from neolex.definitions.dictionary import pos_shares
from neolex.definitions.parts_of_speech import DATA
from neolex.english.glosses import GLOSSES, SHELVES, glosses, shelf_of
from neolex.english.wordlists import wordlists

PARTS = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}
NUMBERED_PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
LABELS = {"obscenity": "obscene", "ethnic_slur": "insult", "disparagement": "insult"}
PERSON = "18"  # the lexicographer file noun.person
TYPICAL_WORDS = {"noun": 900, "verb": 400, "adjective": 600, "adverb": 150}
TYPICAL_SHARE, COMMONEST_SKIPPED = 0.93, 200
MOST_SENSES, MOST_KIN = 4, 4
LEAST_ZIPF, LEAST_ZIPF_IN_PHRASE = 2.5, 3.6


def lines(path):
    return [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("  ")]


def read_synsets(path):
    """By offset: the lexicographer file, lemmas, pointers and gloss."""
    synsets = {}
    for line in lines(path):
        head, gloss = line.split("|", 1)
        offset, file, _, count, *rest = head.split()
        lemmas = [re.sub(r"\(\w+\)$", "", lemma) for lemma in rest[: 2 * int(count, 16) : 2]]
        text = re.split(r'[;:] *"|; ', gloss)[0].strip()
        synsets[offset] = file, lemmas, re.findall(r" (@i?|&|;u) (\d{8}) ", head), text
    return synsets


def is_common(lemma):
    words = lemma.replace("-", "_").split("_")
    return min(map(wordlists().zipf, words)) >= (LEAST_ZIPF if len(words) == 1 else LEAST_ZIPF_IN_PHRASE)


def write_typical_words():
    """The commonest lemmas that are nearly always one part of speech."""
    words = defaultdict(list)
    for word in wordlists().by_frequency[COMMONEST_SKIPPED:]:
        for pos, share in pos_shares(word).items():
            is_lemma = glosses(word) and not word.endswith(("s", "ed", "ing"))
            if is_lemma and share >= TYPICAL_SHARE and len(words[pos]) < TYPICAL_WORDS.get(pos, 0):
                words[pos].append(word)
    rows = [f"typical\t{pos}\t{' '.join(words[pos])}\n" for pos in TYPICAL_WORDS]
    (DATA / "typical_words.tsv").write_text("# Written by scripts/compile_glosses.py.\n" + "".join(rows), "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordnet", type=Path, default="/usr/share/wordnet")
    folder = parser.parse_args().wordnet
    tagged = Counter()
    for key, number, count in map(str.split, lines(folder / "cntlist.rev")):
        lemma, code = key.split("%")
        tagged[lemma, NUMBERED_PARTS[code[0]], int(number)] = int(count)
    synsets = {part: read_synsets(folder / f"data.{part}") for part in PARTS}
    rows = defaultdict(list)
    for part, pos in PARTS.items():
        for lemma, _, count, *rest in map(str.split, lines(folder / f"index.{part}")):
            if not is_common(lemma):
                continue
            for number, offset in enumerate(rest[-int(count) :][:MOST_SENSES], 1):
                file, lemmas, pointers, text = synsets[part][offset]
                written = next(other for other in lemmas if other.lower() == lemma)
                above = [synsets[part][to][1][0] for sign, to in pointers if sign != ";u"]
                kin = [other for other in dict.fromkeys([*lemmas, *above]) if other != written and other.isalpha()]
                usages = [synsets["noun"][to][1][0] for sign, to in pointers if sign == ";u"]
                cells = (
                    "" if written == lemma else written.replace("_", " "),
                    "name" if any(sign == "@i" for sign, _ in pointers) else pos,
                    str(tagged[lemma, part, number]),
                    "p" if file == PERSON else "",
                    next((LABELS[usage] for usage in usages if usage in LABELS), ""),
                    " ".join(kin[:MOST_KIN]).lower(),
                    text,
                )
                rows[lemma.replace("_", " ")].append("\t".join(cells))
    shelves = {str(number): "\n\n" for number in range(SHELVES)}
    for lemma in sorted(rows):
        shelves[shelf_of(lemma)] += "\n".join([lemma, *rows[lemma]]) + "\n\n"
    with ZipFile(GLOSSES, "w") as archive:
        for name, text in shelves.items():
            archive.writestr(ZipInfo(name), text, ZIP_DEFLATED, 9)
    write_typical_words()


if __name__ == "__main__":
    main()
