"""Training the ranker of meanings.

Labelled words are tried as the corpus shows them, in a small corpus cut from it, in one post, and with no posts at all,
so that the ranker learns how sure it may be when evidence is thin. One ranker is trained for each fold, without that
fold's words. Later steps learn from those rankers' answers, and the shipped ranker is their mean.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np
from boosting import fit, mean_of
from training_inputs import CATEGORY_LABELS, MEANING_LABELS, NO_MEANING, STATED

from neolex.corpus.build import corpus_of
from neolex.corpus.phrases import find_phrases
from neolex.corpus.pieces import learn_pieces
from neolex.corpus.sampling import sample_posts
from neolex.english.wordlists import stem, wordlists
from neolex.labels import KINDS, Category, Kind
from neolex.meanings import chains
from neolex.meanings.build import cosine_in
from neolex.meanings.candidates import Observed
from neolex.meanings.clues import Clue
from neolex.meanings.generators.definitions import definitions
from neolex.meanings.interpreter import Interpreter
from neolex.meanings.observations import observe
from neolex.meanings.ranking.context_fit import sides
from neolex.meanings.ranking.features import Table
from neolex.meanings.ranking.ranker import Ranker, wording_rates, wordings_of
from neolex.meanings.sighting import Sighting
from neolex.meanings.target_selection import choose_targets
from neolex.meanings.targets import Targets
from neolex.metrics.matching import relaxed
from neolex.ngrams.backoff import compact
from neolex.ngrams.build import train_language_model
from neolex.settings import Settings
from neolex.tables import read_table, read_word_list
from neolex.text.case import TITLE
from neolex.vectors.build import train_space
from neolex.vectors.space import Space

FOLDS = 4
WRONG_KEPT = 0.2  # of the screen's negative rows
UNSEEN_SHARE, GLIMPSED_SHARE, SMALL_SHARE = 0.35, 0.25, 0.35  # of the words, for each of the poorer views
SMALL_POSTS, SMALL_USES = 12_000, 4
COMMON_USES = 30  # for a word to be in the model that the small corpus starts from
WORDING_TRIES = 12  # a word given as a synonym less often than this gets no rate of its own
NAMES = 500
STATED_WEIGHT = 5  # writers' own definitions are few, and what they say matters most
SCREEN = {"iterations": 80, "learning_rate": 0.3, "bootstrap_type": "Bernoulli"}
CONFIDENCE = {"iterations": 550, "learning_rate": 0.09, "rsm": 0.15}
KIND = {"iterations": 120, "depth": 5, "learning_rate": 0.25, "loss_function": "MultiClass"}
CHAINS = {"iterations": 150, "depth": 4, "learning_rate": 0.06, "rsm": 1}


@dataclass(frozen=True)
class Label:
    kind: str
    accepted: frozenset[str]  # relaxed; empty if any meaning is wrong


@dataclass(frozen=True)
class Batch:
    """The candidates of some words of one fold."""

    fold: int
    words: list[str]
    places: list
    table: Table
    interpreter: Interpreter
    also_right: frozenset = frozenset()  # pairs of a word and a meaning, where a writer states it

    def right(self, table, labels):
        pairs = [(self.words[owner], text) for owner, text in zip(table.owners.tolist(), table.texts, strict=True)]
        accepted = np.array([relaxed(text) in labels[word].accepted for word, text in pairs])
        return accepted | (table.features[Clue.DEFINED] > 0) & [pair in self.also_right for pair in pairs]


def share_of(word):
    """A number in [0, 1) that is fixed for each word."""
    return crc32(word.encode()) / 2**32


def fold_of(word):
    """A word's inflections share its fold."""
    return crc32(f"fold {stem(word)}".encode()) % FOLDS


def read_labels(vocabulary):
    """The labelled meanings, and as words with none, names too long to be acronyms that are nearly always titled."""
    names = []
    for row in read_table(CATEGORY_LABELS, "word", "label"):
        if row["label"] == Category.NAME and len(row["word"]) > 5 and row["word"] in vocabulary.index:
            cases = vocabulary.cases[vocabulary.index[row["word"]]]
            if row["word"].isalpha() and cases[TITLE] > 0.6 * cases.sum():
                names.append(row["word"])
    meaningless = [*read_word_list(NO_MEANING), *sorted(names, key=crc_order)[:NAMES]]
    labels = dict.fromkeys(meaningless, Label(Kind.NOVEL, frozenset()))
    for path in MEANING_LABELS:
        for row in read_table(path, "word", "kind", "meanings"):
            accepted = frozenset(relaxed(text) for text in row["meanings"].split("|") if text)
            labels[row["word"]] = Label(row["kind"] or Kind.NOVEL, accepted)
    return {word: label for word, label in labels.items() if not word.startswith("#")}


def crc_order(word):
    return share_of(f"order {word}")


def observations(corpus, interpreter, words):
    """Of those words that the corpus uses more than once."""
    index, counts = corpus.vocabulary.index, corpus.vocabulary.counts
    ids = np.array(sorted({index[word] for word in words if word in index and counts[index[word]] > 1}))
    return {word: seen for batch in observe(corpus, ids, interpreter) for word, seen in batch.items()}


def glimpses(observed):
    """Words as one post shows them. Each word that a writer defines is tried with one such definition."""
    random, found = np.random.default_rng(0), {}
    for word, seen in observed.items():
        stated = [text for text, clues in seen.found.items() for _ in range(int(clues.get(Clue.DEFINED, 0)))]
        if stated or share_of(word) > 1 - GLIMPSED_SHARE:
            cases = np.array(seen.cases)
            one_case = tuple(random.multinomial(1, cases / cases.sum()).tolist()) if cases.any() else seen.cases
            defined = {str(random.choice(stated)): {Clue.DEFINED: 1}} if stated else {}
            found[word] = Observed(1, one_case, seen.windows[:1], defined)
    return found


def defining_posts(corpus, observed):
    """For each word that writers define, one post that has it with such a definition."""
    index = corpus.vocabulary.index
    stated = {
        word: [text for text in seen.found if Clue.DEFINED in seen.found[text]] for word, seen in observed.items()
    }
    words_in = defaultdict(list)
    for number, posts in sample_posts(corpus, [index[word] for word in stated if stated[word]], 2_000, 0).items():
        for post in posts:
            words_in[post].append(corpus.vocabulary.words[number])
    found = {}
    for shard, local in corpus.locate(list(words_in)):
        for post, text in zip((local + shard.first_post).tolist(), shard.texts().take(local).to_pylist(), strict=True):
            for word in words_in[post]:
                is_written = word not in found and any(form in text.lower() for form in stated[word])
                if is_written and definitions(word, sides(word, Sighting(post=text).keys)):
                    found[word] = post
    return found


def small_corpus(corpus, full, words, more_posts, folder):
    """A few posts for each word among posts drawn at random, built on a base model that lacks those words."""
    common = [key for key, count in zip(full.space.keys, full.space.counts, strict=True) if count >= COMMON_USES]
    keep = (set(common) | wordlists().standard) - set(words)
    (folder / "base").mkdir()
    full.space.save_compact(folder / "base", keep)
    full.targets.save_compact(folder / "base targets", keep)
    base_ngrams = compact(full.language_model, keep, size=8_000_000)

    index, settings = corpus.vocabulary.index, Settings(min_count=2, workers=2)
    uses = sample_posts(corpus, [index[word] for word in words if word in index], SMALL_USES, 0)
    posts = [*np.random.default_rng(0).choice(corpus.posts, SMALL_POSTS).tolist(), *chain(*uses.values()), *more_posts]
    texts = [text for shard, local in corpus.locate(posts) for text in shard.texts().take(local).to_pylist()]
    small = corpus_of(texts, folder / "corpus", settings)
    phrases, pieces = (
        find_phrases(small, settings, folder / "phrases"),
        learn_pieces(small, settings, folder / "pieces"),
    )
    ngrams = train_language_model(small, settings, folder / "ngrams", base_ngrams)
    space = train_space(small, phrases, pieces, settings, folder / "vectors", Space.load(folder / "base"))
    targets = choose_targets(small, space, ngrams, settings, folder / "targets", Targets.load(folder / "base targets"))
    return small, Interpreter(targets, space, ngrams, settings)


def batches_of(interpreter, observed):
    found = []
    for fold in range(FOLDS):
        for words, table in interpreter.tables({w: seen for w, seen in observed.items() if fold_of(w) == fold}):
            found.append(Batch(fold, words, [observed[word].windows for word in words], table, interpreter))
    return found


def count_wordings(batches, labels):
    """Each stock wording's share of right answers, smoothed towards none."""
    tried, right = Counter(), Counter()
    for batch in batches:
        wordings = wordings_of(batch.table)
        tried.update(wordings)
        right.update(np.array(wordings)[batch.right(batch.table, labels)].tolist())
    stock = [wording for wording in tried if "{" in wording or wording and tried[wording] >= WORDING_TRIES]
    return {wording: round((right[wording] + 0.2) / (tried[wording] + 4), 3) for wording in stock}


def fit_each_fold(batches, tables, labels, options, wrong_kept=1.0):
    """For each fold, a forest that tells the right candidates in the other folds' tables."""
    names, random = list(tables[0].features), np.random.default_rng(0)
    right = np.concatenate([batch.right(table, labels) for batch, table in zip(batches, tables, strict=True)])
    folds = np.repeat([batch.fold for batch in batches], [len(table.texts) for table in tables])
    stated = np.concatenate([table.features[Clue.DEFINED] > 0 for table in tables])
    weights = np.where(stated, STATED_WEIGHT, 1)
    kept = right | stated | (random.random(len(right)) < wrong_kept)
    rows = np.vstack([table.matrix(names) for table in tables])
    chosen = [kept & (folds != fold) for fold in range(FOLDS)]
    return [
        fit(rows[among], right[among], names, weights[among], random_seed=fold, **options)
        for fold, among in enumerate(chosen)
    ]


def fit_rankers(batches, labels, wordings):
    """A ranker for each fold, as yet without its forest for chains."""
    for batch in batches:
        batch.table.features["wording_rate"] = wording_rates(batch.table, wordings[batch.fold])
    screens = fit_each_fold(batches, [batch.table for batch in batches], labels, SCREEN, WRONG_KEPT)
    rankers = [Ranker(screen, None, None, None, rates) for screen, rates in zip(screens, wordings, strict=True)]
    tables = [rankers[b.fold].screened(b.table, b.places, b.interpreter.language_model) for b in batches]
    confidences = fit_each_fold(batches, tables, labels, CONFIDENCE)

    names, rows, kinds = list(tables[0].features), [], []
    for batch, table in zip(batches, tables, strict=True):
        right = batch.right(table, labels)
        rows.append(table.matrix(names)[right])
        kinds += [KINDS.index(labels[batch.words[owner]].kind) for owner in table.owners[right].tolist()]
    namer = fit(np.vstack(rows), kinds, names, **KIND)
    return [replace(ranker, confidence=its, kinds=namer) for ranker, its in zip(rankers, confidences, strict=True)]


def held_out_meanings(interpreter, observed, rankers):
    """Each word's meanings from the ranker that didn't train on it."""
    meanings = {}
    for fold, ranker in enumerate(rankers):
        meanings |= interpreter.rank({word: seen for word, seen in observed.items() if fold_of(word) == fold}, ranker)
    return meanings


def with_relatives(corpus, interpreter, meanings, rankers):
    """Add the meanings of the informal words that these may borrow from."""
    wanted = set()
    for word, own in meanings.items():
        chains.options(word, own, lambda other: wanted.add(other) or (), None)
    vocabulary, least = corpus.vocabulary, interpreter.settings.count_threshold(corpus.tokens)
    ids = [vocabulary.index[word] for word in wanted - meanings.keys() if word in vocabulary.index]
    relatives = [vocabulary.words[i] for i in ids if not vocabulary.standard[i] and vocabulary.english[i] >= least]
    return meanings | held_out_meanings(interpreter, observations(corpus, interpreter, relatives), rankers)


def fit_chains(meanings, labels, lookup, cosine):
    found = [option for word in labels for option in chains.options(word, meanings.get(word, ()), lookup, cosine)]
    rows, start = chains.features_of(found)
    right = [relaxed(option.meaning.text) in labels[option.word].accepted for option in found]
    return fit(rows, right, chains.FEATURES, baseline=start, **CHAINS)


def report(meanings, labels):
    print("| Kind | Words | Right | Sure | Of those, right |\n|---|--:|--:|--:|--:|")
    for kind in (*KINDS, "all"):
        words = [w for w, label in labels.items() if label.accepted and w in meanings and kind in (label.kind, "all")]
        right = np.array([any(relaxed(m.text) in labels[w].accepted for m in meanings[w][:1]) for w in words])
        sure = np.array([any(m.confidence >= 0.8 for m in meanings[w][:1]) for w in words])
        shares = (right.mean(), sure.mean(), right[sure].sum() / max(sure.sum(), 1))
        print(f"| {kind} | {len(words):,} | " + " | ".join(f"{share:.1%}" for share in shares) + " |")
    meaningless = [meanings[word] for word, label in labels.items() if not label.accepted and word in meanings]
    sure = np.mean([bool(found) and found[0].confidence >= 0.6 for found in meaningless])
    print(f"\n{sure:.1%} of {len(meaningless):,} words with no meaning get one at confidence 0.6.\n", flush=True)


def train_ranker(corpus, interpreter, other_words):
    """The ranker to ship, and held-out meanings for `other_words`: from all their uses, and from none."""
    labels = read_labels(corpus.vocabulary)
    everyone = observations(corpus, interpreter, [*labels, *other_words])
    observed = {word: seen for word, seen in everyone.items() if word in labels}
    rich = batches_of(interpreter, observed)
    others = [[batch for batch in rich if batch.fold != fold] for fold in range(FOLDS)]
    wordings = [count_wordings(batches, labels) for batches in others]
    poor = batches_of(interpreter, {word: Observed() for word in labels if share_of(word) < UNSEEN_SHARE})
    poor += batches_of(interpreter, glimpses(observed))
    with TemporaryDirectory() as scratch:
        defined = defining_posts(corpus, observed)
        words = [word for word in observed if crc_order(word) < SMALL_SHARE or word in defined]
        small, small_interpreter = small_corpus(corpus, interpreter, words, defined.values(), Path(scratch))
        poor += batches_of(small_interpreter, observations(small, small_interpreter, words))
        stated = frozenset((row["word"], row["meaning"]) for row in read_table(STATED, "word", "meaning"))
        poor = [replace(batch, also_right=stated) for batch in poor]
        rankers = fit_rankers(rich + poor, labels, wordings)

    meanings = with_relatives(corpus, interpreter, held_out_meanings(interpreter, everyone, rankers), rankers)
    lookup, cosine = lambda word: meanings.get(word, ()), partial(cosine_in, interpreter.space)
    forest = fit_chains(meanings, labels, lookup, cosine)
    final = chains.chained(meanings, lookup, cosine, forest)
    report(final, labels)

    screen, confidence = mean_of([one.screen for one in rankers]), mean_of([one.confidence for one in rankers])
    ranker = Ranker(screen, confidence, rankers[0].kinds, forest, count_wordings(rich, labels))
    return ranker, final, held_out_meanings(interpreter, dict.fromkeys(other_words, Observed()), rankers)
