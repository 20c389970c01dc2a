"""The build stage: a model of standard English, from the posts themselves or from a reference."""

from __future__ import annotations

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from neolex.corpus.build import corpus_of
from neolex.corpus.store import Corpus, Shard
from neolex.errors import InputError
from neolex.ngrams.arpa import read_arpa
from neolex.ngrams.backoff import mix
from neolex.ngrams.kneser_ney import count, estimate, trigram_codes
from neolex.ngrams.model import END, NUMERAL, SPECIAL, UNKNOWN, LanguageModel
from neolex.ngrams.standard import Suspects, standard_words
from neolex.parallel.workers import spread
from neolex.settings import Settings
from neolex.text.tokens import HYPHENATED, NUMBER, PUNCT, WORD

MOST_TOKENS = 64_000_000
"""A larger corpus is sampled shard by shard, which bounds this stage's time and memory."""

_MOST_WORDS = 250_000
_BASE_WORTH = 4_000_000  # tokens of the user's own text that weigh as much as the built-in model


def train_language_model(
    corpus: Corpus, settings: Settings, folder: Path, base: LanguageModel | None = None
) -> LanguageModel:
    """Train on `settings.reference` (text, posts or an ARPA model) or else on the corpus, and mix with `base`."""
    reference = settings.reference
    if reference is not None and ".arpa" in Path(reference.lower()).suffixes:
        model = read_arpa(reference)
    else:
        if reference is None:
            model, tokens = _train(corpus, settings, trusted=False)
        else:
            with tempfile.TemporaryDirectory(dir=corpus.folder) as scratch:
                text = corpus_of(reference, Path(scratch), Settings(workers=settings.workers))
                model, tokens = _train(text, settings, trusted=True)
            if not tokens:
                raise InputError("the reference has no English words; give a file of standard English", reference)
        if base is not None:
            model = mix(base, model, tokens**0.5 / (tokens**0.5 + _BASE_WORTH**0.5)) if tokens else base
    model.save(Path(folder))
    return LanguageModel.load(folder)


def _train(corpus: Corpus, settings: Settings, trusted: bool) -> tuple[LanguageModel, int]:
    """The model and the number of tokens it learnt from. Every word of `trusted` text is standard."""
    vocabulary = corpus.vocabulary
    sample = min(len(corpus.shards), -(-len(corpus.shards) * MOST_TOKENS // max(corpus.tokens, 1)))
    shards = [corpus.shards[i] for i in np.linspace(0, len(corpus.shards) - 1, sample).astype(int)]
    standard = np.isin(vocabulary.types, (WORD, HYPHENATED, PUNCT)) if trusted else standard_words(vocabulary)
    standard &= vocabulary.english >= (1 if settings.examples else 2)
    standard[END] = False
    chosen = np.flatnonzero(standard)[:_MOST_WORDS]
    renumbered = np.where(vocabulary.types == NUMBER, NUMERAL, UNKNOWN).astype(np.int32)
    renumbered[END] = END
    renumbered[chosen] = len(SPECIAL) + np.arange(len(chosen))
    suspects = None if trusted else Suspects(vocabulary, standard, shards, settings.workers)

    codes, filled = np.empty(sum(len(shard.ids) for shard in shards), np.int64), 0
    for found in spread(partial(_trigrams, renumbered, suspects), shards, settings.workers):
        codes[filled : filled + len(found)] = found
        filled += len(found)
    words = [*SPECIAL, *(vocabulary.words[number] for number in chosen.tolist())]
    triples, counts = count(codes[:filled])
    del codes  # the largest array of the stage
    return estimate(words, triples, counts, singletons=settings.examples), filled


def _trigrams(renumbered: np.ndarray, suspects: Suspects | None, shard: Shard) -> np.ndarray:
    ids = renumbered[shard.ids]
    if suspects is not None:
        ids[suspects.uses(shard)] = UNKNOWN
    return trigram_codes(ids[np.repeat(~shard.foreign, np.diff(shard.starts))])
