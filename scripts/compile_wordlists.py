"""Compile SCOWL, WordNet 3.0 and wordfreq into src/neolex/english/data.

Needs Debian's `scowl` and `wordnet-base`, and the `train` extra.
"""

import argparse
import gzip
import lzma
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import wordfreq

from neolex.english import wordlists as lists
from neolex.text.tokens import key_of

# Close relatives share many words, so they vote together.
FAMILIES = ["es pt ca it ro", "fr", "de nl", "da nb sv is", "cs sk pl sh sl", "id ms fil", "tr", "fi hu lt lv", "vi"]
LEAST_ENGLISH_ZIPF, LEAST_FOREIGN_ZIPF = 1.3, 3.0
WORDNET_LEVEL = 70
PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
NOT_AMONG_SCOWLS_WORDS = ["ok", "i'm", "i'd", "i'll", "i've", "app", "apps", "mr", "mrs", "etc", "tv", "vs"]


def lines(path):
    return [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("  ")]


def princeton(offset, part):
    """Debian's two corrections to WordNet moved the synsets after them; other resources use the original offsets."""
    at = int(offset)
    return f"{at - (18 if part == 'v' and 613036 <= at < 2422967 else 1 if part == 'a' and at >= 1681478 else 0):08d}"


def compile_wordnet(folder):
    """Write the synsets and irregular forms, and return the lemmas."""
    rank, synsets, irregular = {}, [], []
    for name, part in PARTS.items():
        for line in lines(folder / f"index.{name}"):
            fields = line.split()
            for position, offset in enumerate(fields[-int(fields[2]) :]):
                rank[fields[0], part, offset] = position
        irregular += ["\t".join([part, *line.split()]).replace("_", " ") for line in lines(folder / f"{name}.exc")]
        for line in lines(folder / f"data.{name}"):
            head, gloss = line.split("|", 1)
            offset, _, kind, count, *rest = head.split()
            lemmas = [re.sub(r"\(\w+\)$", "", lemma) for lemma in rest[: 2 * int(count, 16) : 2]]
            above = re.findall(r" @i? (\d{8}) (\w)", head)
            synsets.append((offset, part, kind, lemmas, above, gloss.split('; "')[0].strip()))
    number = {(offset, part): index for index, (offset, part, *_) in enumerate(synsets)}
    rows = [
        "\t".join(
            [
                f"{princeton(offset, part)}-{kind}",
                "|".join(lemmas).replace("_", " "),
                " ".join(str(rank[lemma.lower(), part, offset]) for lemma in lemmas),
                " ".join(str(number[pointer]) for pointer in above),
                definition,
            ]
        )
        for offset, part, kind, lemmas, above, definition in synsets
    ]
    text = "\n".join(rows) + "\n\n" + "\n".join(irregular)
    (lists.DATA / "wordnet.tsv.xz").write_bytes(lzma.compress(text.encode()))
    return {lemma for synset in synsets for lemma in synset[3] if lemma.isalpha()}


def zipfs(language, least):
    for centibels, words in enumerate(wordfreq.get_frequency_list(language)):
        if (zipf := 9 - centibels / 100) >= least:
            yield from ((word, round(zipf * lists.ZIPF_SCALE)) for word in words)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scowl", type=Path, default="/usr/share/dict/scowl")
    parser.add_argument("--wordnet", type=Path, default="/usr/share/wordnet")
    folders = parser.parse_args()
    facts = defaultdict(lambda: [0] * 6)

    def note(word, column, level):
        row = facts[key_of(word)]
        row[column] = min(row[column] or level, level)

    for path in sorted(folders.scowl.iterdir()):
        level = int(path.suffix[1:])
        if "variant_3" in path.name or "special" in path.name:
            level = max(level, WORDNET_LEVEL)
        for word in lines(path):
            if "contractions" in path.name or not word.endswith("'s"):
                named = word != word.lower() and "contractions" not in path.name
                short = "abbreviations" in path.name
                note(word, lists.ABBREVIATION if short else lists.NAME_LEVEL if named else lists.LEVEL, level)
    for lemma in compile_wordnet(folders.wordnet):
        note(lemma, lists.LEVEL if lemma.islower() else lists.NAME_LEVEL, WORDNET_LEVEL)
    for word in NOT_AMONG_SCOWLS_WORDS:
        note(word, lists.LEVEL, 40)
    for word, zipf in zipfs("en", LEAST_ENGLISH_ZIPF):
        facts[word][lists.ZIPF] = zipf
    for family, languages in enumerate(FAMILIES, 1):
        for language in languages.split():
            for word, zipf in zipfs(language, LEAST_FOREIGN_ZIPF):
                if zipf > facts[word][lists.FOREIGN_ZIPF]:
                    facts[word][lists.FOREIGN_ZIPF], facts[word][lists.FAMILY] = zipf, family

    informal = {word for line in lines(lists.DATA / "informal.txt") if line[0] != "#" for word in line.split()}
    words = sorted(facts, key=lambda word: (-facts[word][lists.ZIPF], word))
    standard = [word for word in words if 0 < facts[word][lists.LEVEL] <= lists.DICTIONARY_LEVEL]
    text = "\n".join(word for word in standard if word not in informal)
    (lists.DATA / "dictionary.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    hashes, commonest = np.unique(np.array([lists.word_hash(word) for word in words], np.uint32), return_index=True)
    np.save(lists.DATA / "word_hashes.npy", hashes)
    np.save(lists.DATA / "word_facts.npy", np.array([facts[words[index]] for index in commonest], np.uint8))
    print(f"{len(standard):,} dictionary words; facts for {len(hashes):,}")


if __name__ == "__main__":
    main()
