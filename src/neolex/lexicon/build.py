"""The stages that turn verdicts and meanings into stored entries and their examples."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from neolex.change.store import Change
from neolex.corpus.examples import Examples, save_examples
from neolex.corpus.sampling import random_posts, sample_posts
from neolex.corpus.store import Corpus
from neolex.detect.detector import Detector
from neolex.english.wordlists import wordlists
from neolex.labels import LISTED
from neolex.lexicon.headwords import headwords
from neolex.lexicon.store import Record, Store, pack
from neolex.meanings.build import candidate_words
from neolex.meanings.glossary import glossary
from neolex.meanings.meaning import Meaning
from neolex.settings import Settings
from neolex.text.tokens import HYPHENATED, WORDLIKE
from neolex.vectors.space import Space

CONCORDANCE = 20  # posts kept for a listed word
GLIMPSE = 2  # and for any other
RANDOM_POSTS = 1_000
_LEAST_SMOOTHING = 0.02
_CHANCE_USES = 3  # a word can turn up this often by accident
_EXPRESSION_CHANCE = 0.7


def write_lexicon(
    corpus: Corpus,
    space: Space,
    meanings: Mapping[str, Sequence[Meaning]],
    detector: Detector,
    change: Change,
    settings: Settings,
    folder: Path,
    base: tuple[Store, int] | None,
) -> Store:
    """`base` is the built-in model's store and its corpus's size, which say what is common in posts at large."""
    vocabulary = corpus.vocabulary
    counts = {vocabulary.words[i]: int(vocabulary.counts[i]) for i in candidate_words(corpus, settings)}
    verdicts = dict(zip(counts, detector.judge(list(counts), meanings), strict=True))
    elsewhere = {word: count / base[1] for word, (count, _) in base[0].counts(counts).items()} if base else {}

    def similarity(word: str, other: str) -> float | None:
        first, second = space.vector(word), space.vector(other)
        return None if first is None or second is None else float(first @ second)

    def keyness(word: str, count: int) -> float:
        """Kilgarriff's smoothed ratio to the use expected from general English, as a log, shrunk for few uses."""
        expected = corpus.tokens * max(10 ** (wordlists().zipf(word) - 9), elsewhere.get(word, 0))
        smoothing = max(corpus.tokens / 1e6, _LEAST_SMOOTHING)
        return math.log2((count + smoothing) / (expected + smoothing)) * count / (count + _CHANCE_USES)

    head = headwords({w: n for w, n in counts.items() if verdicts[w].category in LISTED}, meanings, similarity)
    records = [
        Record(
            word,
            counts[word],
            verdict.category,
            verdict.reason,
            verdict.listed,
            verdict.informal,
            head.get(word, word),
            keyness(word, counts[word]),
            pack(meanings.get(word, ())),
        )
        for word, verdict in verdicts.items()
    ]
    for phrase in change.expressions():
        count, reason = change.count(phrase), "A new expression: these words took off together."
        chance = _EXPRESSION_CHANCE
        records.append(Record(phrase, count, "coinage", reason, chance, chance, phrase, keyness(phrase, count)))

    # Without examples, words used once are left out: in a tiny corpus they would all but spell out its posts.
    kept = np.isin(vocabulary.types, (*WORDLIKE, HYPHENATED)) & (vocabulary.counts >= (1 if settings.examples else 2))
    words = [vocabulary.words[i] for i in np.flatnonzero(kept).tolist()]
    uses = zip(words, vocabulary.counts[kept].tolist(), vocabulary.english[kept].tolist(), strict=True)
    return Store.write(folder, records, uses)


def write_examples(corpus: Corpus, store: Store, change: Change, settings: Settings, folder: Path) -> Examples:
    vocabulary = corpus.vocabulary
    listed = {record.word for record in store.all() if record.category in LISTED} | glossary().keys()
    first = {vocabulary.index[word] for word in listed if word in vocabulary.index}
    common = np.isin(vocabulary.types, WORDLIKE) & (vocabulary.counts >= settings.count_threshold(corpus.tokens))
    second = set(np.flatnonzero(common).tolist()) - first
    posts = sample_posts(corpus, sorted(first), CONCORDANCE, settings.seed)
    posts |= sample_posts(corpus, sorted(second), GLIMPSE, settings.seed)
    uses: dict[str, Sequence[int]] = {vocabulary.words[word]: found for word, found in posts.items()}
    uses |= {phrase: change.posts(phrase) for phrase in change.expressions()}
    random = random_posts(corpus, RANDOM_POSTS, settings.seed)
    save_examples(corpus, uses, random, change.example_posts(), folder)
    return Examples(folder)
