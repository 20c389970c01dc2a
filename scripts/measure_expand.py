"""Measures `expand`, for docs/quality.md.

`planted POSTS` disguises words in a copy of some real posts, builds a model of them, and looks for the disguises.
`related MODEL` judges the top 20 terms for ten lists of seeds by training/expand_fields.tsv, beside the plain nearest
neighbours of the seeds' mean. It lists the terms that the file doesn't judge yet.
"""

from __future__ import annotations

import argparse
import random
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import neolex
from neolex.english.wordlists import read_rows, wordlists
from neolex.posts.read import read_posts
from neolex.posts.report import ReadReport
from neolex.settings import Settings

FIELDS = Path(__file__).parents[1] / "training" / "expand_fields.tsv"
TOP = 20
WORDS, AT_ONCE = 60, 5

Disguiser = Callable[[str, random.Random], str]


def swapping(pairs: str, share: float) -> Disguiser:
    """`pairs` is each letter with what may stand for it. At least one letter is swapped, if any can be."""
    table = {pair[0]: pair[1:] for pair in pairs.split()}

    def disguise(word: str, rng: random.Random) -> str:
        places = [at for at, letter in enumerate(word) if letter in table]
        chosen = rng.sample(places, max(1, round(share * len(places)))) if places else []
        return "".join(rng.choice(table[letter]) if at in chosen else letter for at, letter in enumerate(word))

    return disguise


def inserting(marks: str) -> Disguiser:
    def disguise(word: str, rng: random.Random) -> str:
        at = rng.randrange(1, len(word))
        return word[:at] + rng.choice(marks) + word[at:]

    return disguise


def starring(star: str, most: int) -> Disguiser:
    def disguise(word: str, rng: random.Random) -> str:
        stars = rng.randint(1, min(most, len(word) // 2))
        at = rng.randrange(1, len(word) - stars)
        return word[:at] + star * stars + word[at + stars :]

    return disguise


def stretching(word: str, rng: random.Random) -> str:
    at = rng.randrange(len(word))
    return word[:at] + word[at] * rng.randint(2, 6) + word[at:]


def styling(*names: str) -> Disguiser:
    def disguise(word: str, rng: random.Random) -> str:
        name = rng.choice(names)
        return "".join(unicodedata.lookup(f"{name} {letter.upper()}") for letter in word)

    return disguise


def joining(*marks: str) -> Disguiser:
    return lambda word, rng: rng.choice(marks).join(word)


def both(first: Disguiser, second: Disguiser) -> Disguiser:
    return lambda word, rng: second(first(word, rng), rng)


DIGITS = "a4 e3 i1 o0 s5 t7 l1 g9 b8"
CYRILLIC = "aа cс eе iі oо pр sѕ xх yу hһ jј"
KINDS: dict[str, Disguiser] = {
    "One digit": swapping(DIGITS, 0),
    "Every vowel a digit": swapping("a4 e3 i1 o0", 1),
    "Symbols": swapping("a@ s$ i! e€ l| t+ c¢", 0.4),
    "Stars": starring("*", 3),
    "Stars escaped for Markdown": starring("\\*", 2),
    "Spaced": joining(" "),
    "Dotted": joining(".", "-", "_", "/", "·", "~", ". ", " - "),
    "Emoji between letters": joining("👏", "✨", "🔥"),
    "One mark inside": inserting(".-_"),
    "One space inside": inserting(" "),
    "Cyrillic": swapping(CYRILLIC, 0.6),
    "Greek and Armenian": swapping("aα oοօ iι vν uυս nո pρ kκ", 0.5),
    "Accents": swapping("aáàä eéèê iíï oóöø uúü nñ cç", 0.5),
    "Full-width": styling("FULLWIDTH LATIN SMALL LETTER"),
    "Styled": styling("MATHEMATICAL BOLD SMALL", "MATHEMATICAL MONOSPACE SMALL", "CIRCLED LATIN SMALL LETTER"),
    "Invisible characters": inserting("\u200b\u200c\u200d\u2060\xad\ufeff"),
    "Stretched": stretching,
    "Digit and stretched": both(swapping(DIGITS, 0), stretching),
    "Digit and spaced": both(swapping(DIGITS, 0), joining(" ", ".")),
    "Cyrillic and invisible": both(swapping(CYRILLIC, 0.5), inserting("\u200b")),
}


def planted(source: Path, seed: int) -> None:
    """Each of some random words is disguised once in each way, where it stands in a post of its own."""
    rng = random.Random(seed)
    texts = [text for batch in read_posts(source, Settings(), ReadReport()) for text in batch["text"].to_pylist()]
    texts = list(dict.fromkeys(texts))
    places: dict[str, list[tuple[int, int]]] = {}
    for post, text in enumerate(texts):
        for match in re.finditer(r"(?<!\S)[a-z]{4,10}(?=[\s,.!?]|$)", text):
            places.setdefault(match[0], []).append((post, match.start()))
    lists = wordlists()
    common = [
        w for w, its in places.items() if len(its) >= 2 * len(KINDS) and w in lists.standard and lists.zipf(w) < 5
    ]
    words, plants, used = rng.sample(sorted(common), min(WORDS, len(common))), [], set[int]()
    for word in words:
        free = (place for place in places[word] if place[0] not in used)
        for (kind, disguise), (post, start) in zip(KINDS.items(), free, strict=False):
            if (form := disguise(word, rng)) != word:
                used.add(post)
                texts[post] = texts[post][:start] + form + texts[post][start + len(word) :]
                plants.append((kind, word, form))

    with TemporaryDirectory() as scratch:
        model = neolex.build(texts, Path(scratch) / "model", workers=1)
        rounds = [model.expand(words[at : at + AT_ONCE], limit=0) for at in range(0, len(words), AT_ONCE)]
    found = {(row["seed"], row["word"]): row["count"] for rows in rounds for row in rows}
    wanted = Counter((word, form) for _, word, form in plants)
    print("| Disguise | Planted | Found | Missed, for example |\n|---|--:|--:|---|")
    for name in [*KINDS, "All"]:
        its = [(word, form) for kind, word, form in plants if name in (kind, "All")]
        missed = [form for word, form in its if (word, form) not in found]
        print(f"| {name} | {len(its):,} | {1 - len(missed) / len(its):.0%} | {', '.join(missed[:5])} |")
    exact = sum(found[key] == count for key, count in wanted.items() if key in found)
    print(f"\n{exact:,} of the {len(wanted.keys() & found.keys()):,} forms that were found have the planted count.")
    print("Found but not planted:", ", ".join(form for word, form in found if (word, form) not in wanted))


def related(path: Path) -> None:
    model = neolex.load(path)
    space, totals = model.space, np.zeros(2)
    print("| Field | Seeds | `expand` | Nearest neighbours |\n|---|---|--:|--:|")
    rows = read_rows(FIELDS)
    for field, seeds, belong, strangers in ([cell.split(",") for cell in row] for row in rows):
        ours = [row["word"] for row in model.expand(seeds, limit=TOP) if row["relation"] == "related"]
        nearest, _ = space.nearest(space.rows(space.ids(seeds)).mean(axis=0), TOP + len(seeds))
        plain = [space.keys[id] for id in nearest if space.keys[id] not in seeds][:TOP]
        scores = [sum(word in belong for word in words) for words in (ours, plain)]
        totals += scores
        print(f"| {','.join(field)} | {', '.join(seeds)} | {scores[0]} | {scores[1]} |", flush=True)
        if unjudged := sorted({*ours, *plain} - {*belong, *strangers}):
            print("Not judged:", ",".join(unjudged), flush=True)
    print("| All | | {:.1%} | {:.1%} |".format(*totals / TOP / len(rows)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("planted", "related"))
    parser.add_argument("path", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if given.what == "planted":
        planted(given.path, given.seed)
    else:
        related(given.path)


if __name__ == "__main__":
    main()
