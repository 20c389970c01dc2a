"""The stage that chooses which words and phrases may be offered as meanings."""

from __future__ import annotations

import math
import re
from pathlib import Path

import numpy as np

from neolex.corpus.store import Corpus
from neolex.english.interjections import is_interjection
from neolex.english.offensive import is_slur
from neolex.english.wordlists import ZIPF, wordlists
from neolex.meanings.similarity_scores import radii
from neolex.meanings.targets import RADIUS, SHOUTED, TITLED, Targets
from neolex.ngrams.model import LanguageModel
from neolex.settings import Settings
from neolex.spelling.stretching import is_stretched
from neolex.text.case import LOWER, TITLE, UPPER
from neolex.text.tokens import WORD
from neolex.vectors.space import Space

_LEAST_USES = 5  # for a word outside the dictionary
_TOKENS_PER_USE = 15_000_000  # a huge corpus asks for more, since every target adds to every word's search
_LEAST_ZIPF = 1.8  # for a dictionary word that the corpus lacks, or a name that it hardly has
_CONTRACTION_ZIPF = 4.3
_PHRASES = 30_000
_COMMON_PAIRS = 3_000  # such as "trying to", which are too loosely bound to count as phrases
RADIUS_SAMPLE = 6_000  # keys among which a target's nearest neighbours are sought
_TRUST_IN_BASE = 20  # uses that the built-in model's shares of capitals count for
_PRIOR_TOKENS = 5e6  # general frequencies count for this much text
_SPELT = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")


def choose_targets(
    corpus: Corpus,
    space: Space,
    language_model: LanguageModel,
    settings: Settings,
    folder: Path,
    base: Targets | None = None,
    radius_sample: int | None = RADIUS_SAMPLE,
    earlier: Targets | None = None,
) -> Targets:
    """`base` is the built-in model's. `earlier` is from before a small update, and only its radii are kept."""
    vocabulary, lists = corpus.vocabulary, wordlists()
    facts = {text: tuple(row) for text, row in zip(base.texts, base.facts.tolist(), strict=True)} if base else {}
    canonical = set(language_model.commonest(settings.canonical_words))
    if not settings.reference:
        canonical |= lists.standard
    least = max(_LEAST_USES, corpus.tokens // _TOKENS_PER_USE)
    english = 2 * vocabulary.english > vocabulary.counts
    rare = np.flatnonzero(english & (vocabulary.english < least) & (vocabulary.types == WORD))
    named = vocabulary.cases[rare, TITLE] > vocabulary.cases[rare, LOWER]
    attested = lists.facts([vocabulary.words[i] for i in rare.tolist()])[:, ZIPF] >= _LEAST_ZIPF
    used = [
        *np.flatnonzero(english & (vocabulary.english >= least)),
        *rare[vocabulary.standard[rare] | named & attested],
    ]
    words = {vocabulary.words[i] for i in used} | {word for word in canonical - lists.standard if word not in facts}
    if not base:
        words |= set(np.array(lists.by_frequency)[lists.facts(lists.by_frequency)[:, ZIPF] >= _LEAST_ZIPF].tolist())
    words = {word for word in words if word in lists.standard or _may_be_an_answer(word)}

    for word in sorted(words):
        number, before = vocabulary.index.get(word), facts.get(word)
        count, cases = (0, np.zeros(4)) if number is None else (vocabulary.english[number], vocabulary.cases[number])
        general = 10 ** ((before[0] if before else lists.zipf(word)) - 9)
        zipf = 9 + math.log10((count + general * _PRIOR_TOKENS) / (corpus.tokens + _PRIOR_TOKENS))
        standard = lists.is_standard(word)
        if before:
            usual, weight = np.array([before[TITLED], before[SHOUTED]]), _TRUST_IN_BASE
        else:
            usual, weight = np.array([0.0 if standard else 0.5, 0.0]), 1
        shares = (cases[[TITLE, UPPER]] + usual * weight) / (cases.sum() + weight)
        facts[word] = (zipf, standard, word in canonical, *shares.tolist(), before[RADIUS] if before else np.nan)

    for phrase, zipf in _phrases(corpus, space, language_model).items():
        if phrase not in facts and all(word in facts for word in phrase.split(" ")):
            rows = [facts[word] for word in phrase.split(" ")]
            facts[phrase] = (zipf, *(min(row[column] for row in rows) for column in range(1, RADIUS)), np.nan)

    targets = Targets.of({text: row for text, row in facts.items() if base and text in base.index or not is_slur(text)})
    if earlier:
        before_ids = np.array([earlier.index.get(text, -1) for text in targets.texts], np.int64)
        targets.facts[before_ids >= 0, RADIUS] = earlier.facts[before_ids[before_ids >= 0], RADIUS]
    ids = space.ids(targets.texts)
    wanted = (ids >= 0) & (np.isnan(targets.facts[:, RADIUS]) | bool(settings.vectors))
    targets.facts[wanted, RADIUS] = radii(space.rows(ids[wanted]), space, settings.neighbours, radius_sample)
    targets.save(folder)
    return Targets.load(folder)


def _may_be_an_answer(word: str) -> bool:
    """Not drawn-out laughter, a stretched spelling, or a possessive that is too rare to be a contraction (that's)."""
    if not _SPELT.fullmatch(word) or is_interjection(word) and len(word) > 5 or is_stretched(word):
        return False
    return not word.endswith("'s") or wordlists().zipf(word) >= _CONTRACTION_ZIPF


def _phrases(corpus: Corpus, space: Space, model: LanguageModel) -> dict[str, float]:
    """The corpus's phrases and the commonest pairs of words, with their Zipf frequencies."""
    first, second = model.bigram_ids()
    joint = model.frequencies[first] + model.bigrams.logprobs
    common = np.argsort(-joint, kind="stable")[:_COMMON_PAIRS].tolist()
    found = {f"{model.words[first[i]]} {model.words[second[i]]}": 9 + float(joint[i]) / math.log(10) for i in common}
    counts = space.counts[space.word_count :]
    for i in np.argsort(-counts, kind="stable")[: min(_PHRASES, np.count_nonzero(counts))].tolist():
        found[space.keys[space.word_count + i]] = 9 + math.log10(counts[i] / (corpus.tokens + _PRIOR_TOKENS))
    return found if space.word_count < len(space) else {}
