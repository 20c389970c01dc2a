"""Measures trends, communities and senses on a dated corpus, for docs/quality.md.

PARTS is the parts folder of a model that holds its posts.
Changes are planted in a copy of the token ids, and the stage is then run afresh on that copy.
"""

from __future__ import annotations

import argparse
import csv
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from neolex.change.build import track_change
from neolex.change.cells import Cells
from neolex.change.rows import trend_rows
from neolex.change.store import Change
from neolex.change.takeoffs import track_terms
from neolex.corpus.build import stored_corpus
from neolex.corpus.phrases import Phrases, find_phrases
from neolex.corpus.pieces import learn_pieces
from neolex.corpus.store import END, LOWER, Corpus, Shard
from neolex.corpus.vocabulary import Vocabulary, WholeVocabulary
from neolex.settings import Settings
from neolex.text.tokens import WORD, key_of
from neolex.vectors.build import train_space
from neolex.vectors.space import Space

TRENDS = ("brexit", "covid", "ok boomer", "social distancing", "chatgpt", "rizz", "lol", "tbh")
SENSES = ("karen", "based", "mid", "cap", "woke", "salty", "ion")
MADE_UP, SECOND_SENSES = 100, 30
ENOUGH_WORDS = 30_000  # for a community's glossary to be scored


def table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    header = list(header)
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join('' if cell is None else str(cell) for cell in row)} |", flush=True)


def share(hits: np.ndarray) -> str:
    return f"{hits.sum()} of {len(hits)} ({hits.mean():.0%})" if len(hits) else ""


def months_of(days: np.ndarray) -> np.ndarray:
    return np.asarray(days).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


def months_in(corpus: Corpus) -> np.ndarray:
    return np.unique(np.concatenate([months_of(shard.days) for shard in corpus.shards]))


def altered(corpus: Corpus, folder: Path, alter: Callable[[Shard], dict], new_words: Iterable[str] = ()) -> Corpus:
    """A copy with some of each shard's arrays replaced, and its vocabulary counted again."""
    shutil.copytree(corpus.folder, folder, copy_function=lambda source, to: Path(to).symlink_to(Path(source).resolve()))
    old, words = corpus.vocabulary, [*corpus.vocabulary.words, *new_words]
    counts, english, cases = np.zeros(len(words), int), np.zeros(len(words), int), np.zeros(4 * len(words), int)
    for shard in Corpus.load(folder).shards:
        shard.save(**alter(shard))
        ids = shard.ids
        shard.save(whole_ids=ids, whole_starts=shard.starts)
        counts += np.bincount(ids, minlength=len(words))
        english += np.bincount(ids[~np.repeat(shard.foreign, np.diff(shard.starts))], minlength=len(words))
        cases += np.bincount((ids * 4 + shard.case)[np.roll(ids, 1) != END], minlength=len(cases))
    more = (0, len(words) - len(old))
    types, standard = np.pad(old.types, more, constant_values=WORD), np.pad(old.standard, more)
    shutil.rmtree(folder / "vocabulary")
    vocabulary = Vocabulary(words, counts, english, types, cases.reshape(-1, 4), standard)
    vocabulary.save(folder / "vocabulary")
    WholeVocabulary(words, counts, types).save(folder / "vocabulary", vocabulary)
    return Corpus.load(folder)


def known_words(change: Change) -> None:
    if change.dated:
        trends = [(word, trend) for word in TRENDS if (trend := change.trend(word))]
        rows = [(word, t.first_seen, t.takeoff, t.peak, t.status, f"`{t.sparkline}`") for word, t in trends]
        table("Known trends", ("Term", "First seen", "Takeoff", "Peak", "Status", "Rate"), rows)
        print(f"\n{len(change.expressions())} expressions: {', '.join(change.expressions()[:30])}")
    ranked = [row["word"] for row in trend_rows(change, senses=True)]
    rows = [
        (
            word,
            "; ".join(f"{sense.share:.0%} {', '.join(sense.related[:3])}" for sense in change.senses(word)),
            " ".join(shift.summary for shift in change.shifts(word)),
            ranked.index(word) + 1 if word in ranked else None,
        )
        for word in SENSES
    ]
    table(f"Known senses; the list opens with {', '.join(ranked[:15])}", ("Word", "Groups", "Flags", "Rank"), rows)


def permuted(corpus: Corpus, phrases: Phrases, change: Change, settings: Settings, seeds: list[int]) -> None:
    months = months_in(corpus)

    def takeoffs(seed: int) -> int:
        days = np.random.default_rng(seed).permutation(months).astype("datetime64[M]").astype("datetime64[D]")

        def moved(shard: Shard) -> dict:
            return {"days": days[months.searchsorted(months_of(shard.days))].astype(np.int32)}

        with TemporaryDirectory() as scratch:
            copy = altered(corpus, Path(scratch, "corpus"), moved)
            terms = track_terms(copy, phrases, Cells.of(copy, settings.workers), settings, Path(scratch)).history.terms
        return np.count_nonzero(terms["rise"])

    true = np.count_nonzero(change.tables["terms"]["rise"])
    rows = [("True", true), *((f"Permuted, seed {seed}", takeoffs(seed)) for seed in seeds)]
    table("Whole months permuted", ("Order", "Takeoffs"), rows)


def second_senses(corpus: Corpus, space: Space, years: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Rows of (word, the unrelated word that it replaces, year). The first has 100 to 20,000 uses on Reddit's scale,
    and the second from half to twice as many."""
    vocabulary = corpus.vocabulary
    plain = vocabulary.standard & (vocabulary.cases[:, LOWER] > 0.7 * vocabulary.cases.sum(axis=1))
    free = [
        w for w in np.flatnonzero(plain & (vocabulary.english >= 50)).tolist() if vocabulary.words[w] in space.index
    ]
    chosen = []
    while len(chosen) < SECOND_SENSES:
        uses = np.exp(random.uniform(np.log(100), np.log(corpus.tokens / 2_700)))
        wanted = uses, uses * 2 ** random.uniform(-1, 1)
        pair = [free[np.argsort(abs(vocabulary.english[free] - count))[random.integers(10)]] for count in wanted]
        first, second = space.rows(space.ids(vocabulary.words[word] for word in pair))
        if first @ second < 0.25:
            chosen.append((*pair, random.choice(years)))
            free = [word for word in free if word not in pair]
    return np.array(chosen)


def plant(corpus: Corpus, phrases: Phrases, space: Space, settings: Settings, seed: int, retrain: bool) -> tuple:
    """One run: (uses a month, dated within three months) and (uses, ratio, in the top 100, dated within a year)."""
    random, size = np.random.default_rng(seed), len(corpus.vocabulary)
    months = months_in(corpus)
    starts = random.choice(months[len(months) // 10 : -len(months) // 10], MADE_UP)
    monthly = np.exp(random.uniform(np.log(1), np.log(100), MADE_UP))
    senses = second_senses(corpus, space, np.unique(months // 12)[1:], random)

    def alter(shard: Shard) -> dict:
        ids, case, month = shard.ids.copy(), shard.case.copy(), np.repeat(months_of(shard.days), np.diff(shard.starts))
        for word, replaced, year in senses.tolist():
            ids[(ids == replaced) & (month >= 12 * year)] = word
        for word, (start, rate) in enumerate(zip(starts, monthly, strict=True), size):
            at = random.integers(len(ids), size=random.poisson(rate * len(months) * len(ids) / corpus.tokens))
            at = at[(month[at] >= start) & (ids[at] != END)]
            ids[at], case[at] = word, LOWER
        return {"ids": ids, "case": case}

    names = [f"zq{'abcdefghij'[n // 10]}{'abcdefghij'[n % 10]}vix" for n in range(MADE_UP)]
    with TemporaryDirectory() as scratch:
        copy = altered(corpus, Path(scratch, "corpus"), alter, names)
        if retrain:
            phrases = find_phrases(copy, settings, Path(scratch, "phrases"))
            pieces = learn_pieces(copy, settings, Path(scratch, "pieces"))
            space = train_space(copy, phrases, pieces, settings, Path(scratch, "vectors"))
        change = track_change(copy, phrases, space, replace(settings, seed=seed), Path(scratch, "change"))
        takeoffs = [trend and trend.takeoff for trend in change.trends(names)]
        top = {row["word"]: row["since"] for row in trend_rows(change, senses=True)[:100]}
    dated = [bool(found) and abs(months_of(found) - start) <= 3 for found, start in zip(takeoffs, starts, strict=True)]
    uses, rows = corpus.vocabulary.english, []
    for word, replaced, year in senses.tolist():
        text = corpus.vocabulary.words[word]
        close = bool(top.get(text)) and abs(months_of(np.datetime64(top[text])) - 12 * year) <= 12
        rows.append((uses[word], uses[replaced] / uses[word], text in top, close))
    return np.c_[monthly, dated], np.array(rows, float)


def planted(runs: dict[int, tuple[np.ndarray, np.ndarray]]) -> None:
    def bands(rows: np.ndarray, column: int, hit: int, limits: tuple[float, ...], unit: str) -> list[tuple[str, str]]:
        inside = [(a, b, (rows[:, column] >= a) & (rows[:, column] < b)) for a, b in pairwise(limits)]
        return [(f"{a:,} to {b:,} {unit}", share(rows[among, hit] > 0)) for a, b, among in inside]

    words, senses = (np.concatenate(part) for part in zip(*runs.values(), strict=True))
    rows = [("All", share(words[:, 1] > 0)), *bands(words, 0, 1, (1, 3, 10, 100), "uses a month")]
    table("Made-up words", ("Words", "Dated within three months"), rows)
    rows = [
        ("All", share(senses[:, 2] > 0)),
        *((f"Seed {seed}", share(run[1][:, 2] > 0)) for seed, run in runs.items()),
    ]
    rows += bands(senses, 0, 2, (90, 300, 2000, 25_000), "uses")
    rows += bands(senses, 1, 2, (0.4, 0.75, 1.3, 2.5), "new uses for each old one")
    table("Second senses", ("Words", "In the top 100"), rows)
    print(f"\nOf those found, dated within a year: {share(senses[senses[:, 2] > 0, 3] > 0)}")


def glossaries(corpus: Corpus, change: Change, path: Path, workers: int) -> None:
    """Recall of each glossary's single words that the community uses at all, among its top words."""
    terms = defaultdict(set)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            terms[row["subreddit"].lower()].add(key_of(row["term"].strip()))
    vocabulary, cells = corpus.vocabulary, Cells.of(corpus, workers)
    large = [
        n for n, name in enumerate(cells.names) if name.lower() in terms and cells.community_words[n] >= ENOUGH_WORDS
    ]
    counts = np.zeros((len(large), len(vocabulary)), np.int64)
    for shard in corpus.shards:
        community = np.repeat(cells.communities_of(shard), np.diff(shard.starts))
        for row, number in enumerate(large):
            counts[row] += np.bincount(shard.ids[community == number], minlength=len(vocabulary))
    counts[:, [not change.count(word) for word in vocabulary.words]] = 0

    recalls, gold_terms = defaultdict(list), 0
    for number, local in zip(large, counts, strict=True):
        frequent = [vocabulary.words[w] for w in np.argsort(-local, kind="stable")[: np.count_nonzero(local)]]
        gold = terms[cells.names[number].lower()].intersection(frequent)
        if len(gold) < 5:
            continue
        gold_terms += len(gold)
        usages = [usage for usage in change.characteristic(cells.names[number]) if " " not in usage.word]
        rankings = {
            "Log-odds, by its lower bound (neolex)": [usage.word for usage in usages],
            "Log-odds, by z-score": [usage.word for usage in sorted(usages, key=lambda usage: -usage.z)],
            "Log-odds, without dictionary words": [
                usage.word for usage in usages if not vocabulary.standard[vocabulary.index[usage.word]]
            ],
            "Frequency": frequent,
            "Frequency, without dictionary words": [
                w for w in frequent if not vocabulary.standard[vocabulary.index[w]]
            ],
        }
        for name, ranked in rankings.items():
            recalls[name].append([len(gold.intersection(ranked[:top])) / len(gold) for top in (50, 200, 500)])
    title = f"Glossaries: {len(recalls['Frequency'])} communities, {gold_terms} terms; mean recall"
    rows = [(name, *(f"{x:.0%}" for x in np.mean(found, axis=0))) for name, found in recalls.items()]
    table(title, ("Ranking", "Top 50", "Top 200", "Top 500"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", type=Path)
    parser.add_argument("--base", type=Path, help="the built-in model's vectors folder")
    parser.add_argument("--glossaries", type=Path, help="Lucy and Bamman's glossaries.csv")
    parser.add_argument("--permute", type=int, nargs="*", default=[], metavar="SEED")
    parser.add_argument("--plant", type=int, nargs="*", default=[], metavar="SEED")
    parser.add_argument("--retrain", action="store_true", help="train the vectors again on the planted text")
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()

    settings, parts = Settings(workers=arguments.workers), arguments.parts
    with TemporaryDirectory() as scratch:
        corpus, space = stored_corpus(parts, Path(scratch, "corpus"), settings), Space.load(parts / "vectors")
        if (parts / "phrases").exists():
            phrases = Phrases.load(parts / "phrases")
        else:
            phrases = find_phrases(corpus, settings, Path(scratch, "phrases"))
        if (parts / "change").exists():
            change = Change.load(parts / "change")
        else:
            base = arguments.base and Space.load(arguments.base)
            change = track_change(corpus, phrases, space, settings, Path(scratch, "change"), base)
        known_words(change)
        if arguments.glossaries:
            glossaries(corpus, change, arguments.glossaries, settings.workers)
        if arguments.permute:
            permuted(corpus, phrases, change, settings, arguments.permute)
    if arguments.plant:
        planted({seed: plant(corpus, phrases, space, settings, seed, arguments.retrain) for seed in arguments.plant})


if __name__ == "__main__":
    main()
