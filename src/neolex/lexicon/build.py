"""The stage that turns verdicts and meanings into stored entries."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from neolex.corpus.posts import Posts
from neolex.corpus.store import Corpus
from neolex.detect.detector import Detector
from neolex.detect.reasons import THIN
from neolex.detect.verdict import Verdict
from neolex.english.wordlists import wordlists
from neolex.expressions.finding import Finding
from neolex.labels import CATEGORIES, LISTED, Category
from neolex.lexicon.headwords import headwords
from neolex.lexicon.store import Record, Store, pack
from neolex.meanings.build import candidate_words
from neolex.meanings.meaning import Meaning
from neolex.senses.store import Senses, StoredSense
from neolex.settings import Settings
from neolex.text.tokens import HYPHENATED, WORDLIKE
from neolex.vectors.space import Space

_WORTH_A_ROW = 5  # uses; fewer are too few to overrule the glossary
_LEAST_SMOOTHING = 0.02
_CHANCE_USES = 3  # a word can turn up this often by accident


def judge_words(
    corpus: Corpus, detector: Detector, meanings: Mapping[str, Sequence[Meaning]], settings: Settings
) -> dict[str, Verdict]:
    """The verdict on each word that is to have an entry, from all its uses together."""
    words = [corpus.vocabulary.words[i] for i in candidate_words(corpus, settings)]
    return dict(zip(words, detector.judge(words, meanings), strict=True))


def _with_senses(verdict: Verdict, senses: Sequence[StoredSense]) -> Verdict:
    """A name or a foreign word is listed if one of its senses belongs in the lexicon."""
    if verdict.category in LISTED or not senses or not senses[0].listed:
        return verdict
    sense, others = senses[0], "a name" if verdict.category == "name" else "a word of another language"
    chances = dict.fromkeys(CATEGORIES, 0.0) | {
        sense.category: sense.probability,
        verdict.category: 1 - sense.probability,
    }
    return Verdict(sense.category, chances, f"It is also {others}, but {sense.count:,} of its uses are not.")


def _with_repeats(reason: str, independent: int, uses: int) -> str:
    """A reason cites the independent uses if they are few, and the entry's count mustn't seem to contradict it."""
    if independent >= THIN or uses == independent:
        return reason
    return f"{reason} The rest of its {uses:,} uses are in repeated or quoted text."


def _repeats(word: str, meaning: Meaning) -> bool:
    """Chat repeats its words, so "hype hype" is used just like *hype*, but it doesn't explain it."""
    return meaning.text.replace(" ", "") in (2 * word, 3 * word, 4 * word)


def write_lexicon(
    corpus: Corpus,
    store: Posts,
    space: Space,
    meanings: Mapping[str, Sequence[Meaning]],
    verdicts: Mapping[str, Verdict],
    senses: Senses,
    findings: Sequence[Finding],
    settings: Settings,
    folder: Path,
    base: tuple[Store, int] | None,
) -> Store:
    """`base` is the built-in model's store and its corpus's size, which say what is common in posts at large.

    Words are chosen and ranked with repeated text counted once, and the counts that are stored are the true ones.
    """
    vocabulary, true_counts = corpus.vocabulary, corpus.whole.counts
    found = {finding.term for finding in findings}
    verdicts = {word: verdict for word, verdict in verdicts.items() if word not in found}
    meanings = {word: [m for m in its if not _repeats(word, m)] for word, its in meanings.items()}
    counts = {word: vocabulary.count(word) for word in verdicts}
    uses = {word: int(true_counts[vocabulary.index[word]]) for word in verdicts}
    verdicts = {word: _with_senses(verdict, senses.split.get(word, ())) for word, verdict in verdicts.items()}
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
            uses[word],
            verdict.category,
            _with_repeats(verdict.reason, counts[word], uses[word]),
            verdict.listed,
            verdict.informal,
            head.get(word, word),
            keyness(word, counts[word]),
            pack(verdict.weigh(meanings.get(word, ()))),
        )
        for word, verdict in verdicts.items()
    ]
    for finding in findings:
        term, chance, count = finding.term, finding.chance, store.count(finding.term)
        given, particular = (
            pack([finding.meaning] if finding.meaning else []),
            keyness(term, vocabulary.count(term) or count),
        )
        records.append(
            Record(term, count, Category.COINAGE.value, finding.reason, chance, chance, term, particular, given)
        )

    # Rare words are left to the store of posts. Without one, those used once could all but spell out a post.
    fewest = min(settings.count_threshold(corpus.tokens), _WORTH_A_ROW) if settings.examples else 2
    kept = np.flatnonzero(np.isin(vocabulary.types, (*WORDLIKE, HYPHENATED)) & (vocabulary.counts >= fewest))
    english = true_counts[kept] * vocabulary.english[kept] // vocabulary.counts[kept]
    words = [vocabulary.words[i] for i in kept.tolist()]
    return Store.write(folder, records, zip(words, true_counts[kept].tolist(), english.tolist(), strict=True))
