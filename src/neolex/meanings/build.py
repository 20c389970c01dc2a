"""The stage that ranks meanings for every word of a corpus."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import zstandard

from neolex.corpus.store import Corpus
from neolex.meanings.chains import chained
from neolex.meanings.interpreter import MOST, Interpreter, Meanings
from neolex.meanings.meaning import Meaning
from neolex.meanings.observations import observe
from neolex.meanings.ranking.ranker import shipped_ranker
from neolex.meanings.worker import RankingWorker
from neolex.metrics.matching import relaxed
from neolex.parallel.workers import has_cluster, processes, spread
from neolex.settings import Settings
from neolex.text.tokens import WORDLIKE
from neolex.vectors.space import Space

_FILE = "meanings.json.zst"
_WORTH_PROCESSES = 3_000  # words; a worker takes about as long to start as to rank a thousand
_MOSTLY_FOREIGN = 0.2
_TRUST_IN_BUILTIN = 30  # the most uses that its entry counts for, against a corpus's own

Known = Callable[[Iterable[str]], Mapping[str, tuple[int, Sequence[Meaning]]]]
"""The built-in model's uses and meanings for those of some words that it has."""

RankWords = Callable[[Corpus, np.ndarray, Interpreter, Path, Meanings], Meanings]
"""The meanings of the words with some ids, given the folder of the parts so far and other words' meanings."""


def candidate_words(corpus: Corpus, settings: Settings) -> np.ndarray:
    """The ids of the words that get an entry: those outside the dictionary that are used often enough."""
    vocabulary = corpus.vocabulary
    often = vocabulary.counts >= settings.count_threshold(corpus.tokens)
    return np.flatnonzero(np.isin(vocabulary.types, WORDLIKE) & ~vocabulary.standard & often)


def english_candidates(corpus: Corpus, settings: Settings) -> np.ndarray:
    """Those of `candidate_words` that English posts use too."""
    vocabulary, ids = corpus.vocabulary, candidate_words(corpus, settings)
    return ids[vocabulary.english[ids] >= _MOSTLY_FOREIGN * vocabulary.counts[ids]]


def infer_meanings(
    corpus: Corpus,
    ids: np.ndarray,
    interpreter: Interpreter,
    folder: Path,
    base: Known | None,
    rank_words: RankWords,
    kept: Meanings,
) -> Meanings:
    """Rank the words with these ids. `kept` has the meanings of others, from before an update."""
    meanings = rank_words(corpus, ids, interpreter, folder.parent, kept)
    for word, (uses, known) in (base(meanings) if base else {}).items():
        meanings[word] = _pooled(meanings[word], corpus.vocabulary.count(word), known, min(uses, _TRUST_IN_BUILTIN))
    meanings = kept | meanings
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _FILE).write_bytes(zstandard.compress(msgspec.json.encode(meanings)))
    return meanings


def load_meanings(folder: Path) -> Meanings:
    return msgspec.json.decode(zstandard.decompress((folder / _FILE).read_bytes()), type=Meanings)


def rank_from_uses(corpus: Corpus, ids: np.ndarray, interpreter: Interpreter, parts: Path, kept: Meanings) -> Meanings:
    meanings = _ranked(corpus, ids, interpreter, parts)
    every, cosine = kept | meanings, partial(cosine_in, interpreter.space)
    return chained(meanings, lambda word: every.get(word, ()), cosine, shipped_ranker().chains)


def cosine_in(space: Space, first: str, second: str) -> float:
    one, two = space.vector(first), space.vector(second)
    return np.nan if one is None or two is None else float(one @ two)


def _ranked(corpus: Corpus, ids: np.ndarray, interpreter: Interpreter, parts: Path) -> Meanings:
    settings, batches = interpreter.settings, observe(corpus, ids, interpreter)
    if not has_cluster() and (settings.workers == 1 or len(ids) < _WORTH_PROCESSES):
        return {word: meanings for batch in batches for word, meanings in interpreter.rank(batch).items()}
    with processes(settings.workers):
        found = spread(RankingWorker(parts, settings), batches, settings.workers)
        return {word: meanings for some in found for word, meanings in some.items()}


def _pooled(own: Sequence[Meaning], uses: int, known: Sequence[Meaning], trust: int) -> tuple[Meaning, ...]:
    """Average the corpus's view with the built-in model's, each weighted by its uses. What writers state stands."""
    if any(meaning.stated and meaning.confidence > 0.5 for meaning in own):
        return tuple(own)
    weight = uses / (uses + trust)
    pooled = {relaxed(meaning.text): replace(meaning, confidence=weight * meaning.confidence) for meaning in own}
    for meaning in known:
        share, same = (1 - weight) * meaning.confidence, pooled.get(relaxed(meaning.text))
        note = f"the built-in model gives it {meaning.confidence:.2f}"
        if same:
            merged = replace(same, confidence=same.confidence + share, evidence=(*same.evidence, note))
        else:
            evidence = (note, *(f"there, {line}" for line in meaning.evidence))
            merged = replace(meaning, confidence=share, evidence=evidence, stated=0)
        pooled[relaxed(meaning.text)] = merged
    best = sorted(pooled.values(), key=lambda meaning: -meaning.confidence)[:MOST]
    return tuple(replace(meaning, confidence=round(meaning.confidence, 3)) for meaning in best)
