"""Assembling, pruning and mixing backoff models, so that every context still sums to 1."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from neolex.ngrams.model import NEVER, NOTHING, SPECIAL, START, UNKNOWN, LanguageModel, Level

_LEAST_MASS = 1e-9  # what rounding may leave of a context's unlisted words
_PACKED_WORDS = 65_535
_PACKED_BYTES = (12, 8, 4)  # of a word (without its letters), a bigram and a trigram
_HEADERS = 2_000  # bytes


@dataclass(frozen=True)
class Ngrams:
    """N-grams of one length as columns of word ids, in any order, with the log probability of each last word."""

    ids: tuple[np.ndarray, ...]
    logprobs: np.ndarray

    def where(self, keep: np.ndarray) -> Ngrams:
        return Ngrams(tuple(column[keep] for column in self.ids), self.logprobs[keep])


def assemble(
    words: list[str], frequencies: np.ndarray, unigrams: np.ndarray, bigrams: Ngrams, trigrams: Ngrams
) -> LanguageModel:
    """The model that lists these n-grams, and shares what each context has left among its other words.

    A trigram whose first two words aren't a listed bigram is dropped.
    """
    size, none = len(words), np.zeros(0, np.float32)
    unigrams = np.maximum(unigrams, NEVER).astype(np.float32)
    pairs = _level(bigrams.ids[0].astype(np.int64) * size + bigrams.ids[1], bigrams.logprobs)
    u, v = np.divmod(pairs.keys, size)
    singles = Level(np.arange(size), unigrams, _backoffs(u, pairs.logprobs, unigrams[v], size))
    model = LanguageModel(words, np.maximum(frequencies, NEVER).astype(np.float32), singles, pairs, _level(v[:0], none))

    contexts = pairs.find(trigrams.ids[0].astype(np.int64) * size + trigrams.ids[1])
    listed = contexts >= 0
    triples = _level(contexts[listed] * size + trigrams.ids[2][listed], trigrams.logprobs[listed])
    contexts, w = np.divmod(triples.keys, size)
    backoffs = _backoffs(contexts, triples.logprobs, model.logprob(NOTHING, v[contexts], w), len(v))
    return replace(model, bigrams=replace(pairs, backoffs=backoffs), trigrams=triples)


def _level(keys: np.ndarray, logprobs: np.ndarray) -> Level:
    order = keys.argsort(kind="stable")
    return Level(keys[order], logprobs[order].astype(np.float32), np.zeros(0, np.float32))


def _backoffs(contexts: np.ndarray, listed: np.ndarray, shorter: np.ndarray, size: int) -> np.ndarray:
    """The mass that a context's listed words leave, over the mass that they leave in the shorter context."""
    left, left_below = (
        np.maximum(1 - np.bincount(contexts, np.exp(logprobs, dtype=np.float64), size), _LEAST_MASS)
        for logprobs in (listed, shorter)
    )
    return np.log(left / left_below).astype(np.float32)


def mix(model: LanguageModel, other: LanguageModel, weight: float) -> LanguageModel:
    """One model over both vocabularies, whose listed n-grams have `weight` of their probability from `other`."""
    words = model.words + [word for word in other.words if word not in model.index]
    index = {word: number for number, word in enumerate(words)}
    parts = []
    for part, share in (model, 1 - weight), (other, weight):
        outward = np.array([index[word] for word in part.words], np.int64)
        inward = np.full(len(words) + 1, NOTHING)  # the last place is NOTHING's own
        inward[outward] = np.arange(len(outward))
        parts.append((part, np.log(share), outward, inward))

    def blend(u: np.ndarray | int, v: np.ndarray | int, w: np.ndarray) -> np.ndarray:
        return np.logaddexp(
            *(
                np.where(inward[w] < 0, -np.inf, share + part.logprob(inward[u], inward[v], inward[w]))
                for part, share, _, inward in parts
            )
        )

    def union(columns: list[tuple[np.ndarray, ...]]) -> tuple[np.ndarray, ...]:
        shape = (len(words),) * len(columns[0])
        keys = [np.ravel_multi_index([p[2][c] for c in ids], shape) for p, ids in zip(parts, columns, strict=True)]
        merged = np.sort(np.concatenate(keys))
        return np.unravel_index(merged[np.diff(merged, prepend=-1) > 0], shape)

    everything = np.arange(len(words))
    pairs = union([model.bigram_ids(), other.bigram_ids()])
    triples = union([model.trigram_ids(), other.trigram_ids()])
    frequencies = np.logaddexp(
        *(share + np.append(part.frequencies, -np.inf)[inward[:-1]] for part, share, _, inward in parts)
    )
    bigrams, trigrams = Ngrams(pairs, blend(NOTHING, *pairs)), Ngrams(triples, blend(*triples))
    return assemble(words, frequencies, blend(NOTHING, NOTHING, everything), bigrams, trigrams)


def compact(model: LanguageModel, keep: set[str], size: int) -> LanguageModel:
    """The words in `keep`, and the n-grams that matter most, as many as pack into `size` bytes.

    An n-gram matters by its probability times its log ratio to the backed-off estimate (Seymore and Rosenfeld's
    weighted difference). The words dropped give their probability to <unk>.
    """
    wanted = np.array([word in keep or not any(map(str.isalnum, word)) for word in model.words])
    ranks = np.where(wanted, model.frequencies, -np.inf)
    ranks[: len(SPECIAL)] = np.inf
    kept = np.sort(np.argsort(-ranks, kind="stable")[: min(_PACKED_WORDS, np.count_nonzero(ranks > -np.inf))])
    words = [model.words[number] for number in kept.tolist()]
    renumbered = np.full(len(model.words), NOTHING)
    renumbered[kept] = np.arange(len(kept))

    (u, v), triples = model.bigram_ids(), model.trigram_ids()
    contexts = model.trigrams.keys // len(model.words)
    pair_logprobs, triple_logprobs = model.bigrams.logprobs, model.trigrams.logprobs
    pair_shares = np.exp(model.frequencies[np.where(u == START, 0, u)] + pair_logprobs)  # as many starts as ends
    pair_worth = pair_shares * np.abs(pair_logprobs - model.unigrams.backoffs[u] - model.unigrams.logprobs[v])
    backed_off = model.bigrams.backoffs[contexts] + model.logprob(NOTHING, *triples[1:])
    triple_worth = pair_shares[contexts] * np.exp(triple_logprobs) * np.abs(triple_logprobs - backed_off)
    triple_worth[(renumbered[np.stack(triples)] < 0).any(axis=0)] = -1
    pair_worth /= _PACKED_BYTES[1] / _PACKED_BYTES[2]
    np.maximum.at(pair_worth, contexts, triple_worth)  # a trigram needs its context
    pair_worth[(renumbered[u] < 0) | (renumbered[v] < 0)] = -1

    room = size - _HEADERS - sum(len(word.encode()) + 3 + _PACKED_BYTES[0] for word in words)
    worth = np.concatenate([pair_worth, triple_worth])
    order = np.argsort(-worth, kind="stable")
    costs = np.where(order < len(pair_worth), *_PACKED_BYTES[1:])
    chosen = np.zeros(len(worth), bool)
    chosen[order[: np.cumsum(costs).searchsorted(room, "right")]] = True
    chosen &= worth >= 0

    def survivors(ids: tuple[np.ndarray, ...], logprobs: np.ndarray, which: np.ndarray) -> Ngrams:
        rounded = logprobs.astype(np.float16)
        rounded = np.where(rounded > logprobs, np.nextafter(rounded, -np.inf), rounded)  # never more than there was
        return Ngrams(tuple(renumbered[column] for column in ids), rounded).where(which)

    unigrams = model.unigrams.logprobs[kept].astype(np.float64)
    unigrams[UNKNOWN] = np.logaddexp.reduce(model.unigrams.logprobs[renumbered < 0], initial=unigrams[UNKNOWN])
    bigrams = survivors((u, v), pair_logprobs, chosen[: len(u)])
    trigrams = survivors(triples, triple_logprobs, chosen[len(u) :])
    return assemble(words, model.frequencies[kept], unigrams, bigrams, trigrams)
