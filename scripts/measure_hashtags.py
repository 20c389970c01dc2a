"""Print the share of hashtags that a model splits right, or fit the splitter's weights.

    python scripts/measure_hashtags.py GOLD [MODEL] [--posts FILE...]
    python scripts/measure_hashtags.py GOLD --posts FILE... --fit

Each line of GOLD is a hashtag without its #, a comma, and its words. Each FILE holds posts, whose hashtags with a
capital on every word (#GameDay) are labelled by their writers. `--fit` writes weights that are fitted to both, and
prints the accuracy of five folds of GOLD under weights that were fitted without them.
"""

import argparse
import csv
import json
import random
import re

import numpy as np
import zstandard
from scipy.optimize import minimize

import neolex
from neolex.english.wordlists import wordlists
from neolex.labels import Kind
from neolex.meanings.hashtags import WEIGHTS, HashtagSplitter

MARKED_WORD = re.compile(r"(?:Mc(?=[A-Z]))?[A-Z][a-z]+|[AI](?=[A-Z][a-z])|\d+(?:st|nd|rd|th)?")
UNMARKED_ENDING = re.compile("(.{2,}?)(?:the|of|in|on|at|to|for|and|with|is|or|a)+")
SAMPLE, AS_WRITTEN = 2000, 1000  # of the writers' hashtags; the first ones are also learnt with capitals
FOLDS, RIVALS, PENALTY = 5, 10, 0.05


def read_gold(path):
    with open(path, encoding="utf-8", newline="") as file:
        return [(tag, words.lower()) for tag, words in csv.reader(file)]


def marked_hashtags(paths):
    tags = set()
    for path in paths:
        with (zstandard.open if path.endswith(".zst") else open)(path, "rt", encoding="utf-8") as file:
            tags.update(re.findall(r"#(\w{3,40})\b(?!\\|…)", file.read()))
    splits = [(tag, MARKED_WORD.findall(tag)) for tag in sorted(tags)]
    marked = [
        (tag, " ".join(words).lower())
        for tag, words in splits
        if len(words) > 1 and "".join(words) == tag and not any(map(hides_a_word, words))
        if tag.lower() not in wordlists().standard  # a few write #TimeLine
    ]
    random.Random(0).shuffle(marked)
    return marked[:SAMPLE]


def hides_a_word(part):
    """Writers often leave a small word without its capital, as in #DraintheSwamp."""
    lists, found = wordlists(), UNMARKED_ENDING.fullmatch(part.lower())
    return bool(found) and found[1] in lists.standard and lists.zipf(found[0]) < 2.5


def respell(words, chance):
    """A tag of these words, now and then with a capital missed (#Gameday) or a word in capitals (#SEOadvice)."""
    parts = [word.capitalize() for word in words.split()]
    at, draw = chance.randrange(1, len(parts)), chance.random()
    if draw < 0.35 and len(parts[at - 1]) <= 4:
        parts[at - 1] = parts[at - 1].upper()
    if draw < 0.08 or draw > 0.9:
        parts[at] = parts[at].lower()
    return "".join(parts)


def split_of(model, tag):
    """A hashtag whose first meaning isn't a split stays whole."""
    best = next(iter(model.explain(f"#{tag}").meanings), None)
    if best is None or best.kind != Kind.COMPOUND:
        return tag.lower(), 0
    return best.text.lower().replace("'", ""), best.confidence


def print_row(name, model, gold, write):
    splits = [split_of(model, write(tag)) for tag, _ in gold]
    several = np.array([" " in words for _, words in gold])
    right = np.array([split == words for (split, _), (_, words) in zip(splits, gold, strict=True)])
    sure = np.array([confidence >= 0.8 for _, confidence in splits])
    shares = (right.mean(), right[several].mean(), sure.mean(), right[sure].mean())
    print(f"| {name} | " + " | ".join(f"{share:.1%}" for share in shares) + " |")


def choices(splitter, tag, words):
    """The signals of the right split, and then those of its rivals. A contraction or possessive is one word."""
    right = re.sub(r" (?=[mst]\b)| _", "", words).split()
    rivals = {" ".join(rival).replace("'", "") for _, rival in splitter.splits(tag, RIVALS)} - {" ".join(right)}
    return [splitter.signals(tag, parts) for parts in (right, *map(str.split, sorted(rivals)))]


def forms_to_learn(tag, words):
    """GOLD keeps obscure products' names whole (#TirNua), which mustn't teach the splitter to pass over capitals."""
    is_kept_whole = " " not in words and re.search("[a-z][A-Z]", tag) and wordlists().zipf(words) < 2.5
    return [] if is_kept_whole else dict.fromkeys([tag, tag.lower()])


def fit(cases):
    """A conditional logistic regression."""
    names = sorted({name for case in cases for signals in case for name in signals})
    table = np.array([[signals.get(name, 0) for name in names] for case in cases for signals in case], float)
    sizes = np.array([len(case) for case in cases])
    starts = sizes.cumsum() - sizes

    def loss(weights):
        scores = table @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        slope = np.exp(scores - totals.repeat(sizes)) @ table - table[starts].sum(axis=0)
        return (totals - scores[starts]).sum() + PENALTY * weights @ weights, slope + 2 * PENALTY * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def refit(language_model, gold, marked):
    """The rivals come from the weights in force, so run it again after a large change."""
    splitter, chance = HashtagSplitter(language_model), random.Random(0)
    of_writers = [choices(splitter, tag.lower(), words) for tag, words in marked]
    of_writers += [choices(splitter, respell(words, chance), words) for _, words in marked[:AS_WRITTEN]]
    of_gold = [[choices(splitter, form, words) for form in forms_to_learn(tag, words)] for tag, words in gold]
    right = 0
    for fold in range(FOLDS):
        rest = [case for number, cases in enumerate(of_gold) if number % FOLDS != fold for case in cases]
        without = HashtagSplitter(language_model, fit(of_writers + rest))
        right += sum(" ".join(without.splits(tag)[0][1]).replace("'", "") == words for tag, words in gold[fold::FOLDS])
    print(f"As written, cross-validated: {right / len(gold):.1%}")
    WEIGHTS.write_text(json.dumps(fit(of_writers + [case for cases in of_gold for case in cases]), indent=2) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold")
    parser.add_argument("model", nargs="?")
    parser.add_argument("--posts", nargs="+", default=[])
    parser.add_argument("--fit", action="store_true")
    given = parser.parse_args()
    model, gold, marked = neolex.load(given.model, glossary=False), read_gold(given.gold), marked_hashtags(given.posts)
    if given.fit:
        refit(model.language_model, gold, marked)
        return
    print("| Hashtags | All | Of several words | Sure | Of those, right |\n|---|--:|--:|--:|--:|")
    print_row("As written", model, gold, str)
    print_row("In lower case", model, gold, str.lower)
    if marked:
        print_row(f"{len(marked):,} from the posts, in lower case", model, marked, str.lower)


if __name__ == "__main__":
    main()
