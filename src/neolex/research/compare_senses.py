"""Words that both sides of a comparison use, but in different senses.

Each side's uses of a word give it a vector of its own, by the "à la carte" map of Khodak et al. (2018). Any word's
contexts differ with the topic, so a word is listed only if its two vectors are far apart and each is clearly like some
words that have nothing to do with the other's.
"""

from __future__ import annotations

import numpy as np
from typing_extensions import TypedDict  # pydantic, in the HTTP API, refuses typing's before Python 3.12

from neolex.corpus.posts import FOREIGN, Posts
from neolex.corpus.search import Uses
from neolex.english.function_words import function_words
from neolex.english.offensive import is_slur
from neolex.english.wordlists import stem
from neolex.research.compare_sides import Side, Text
from neolex.text.tokens import WORD
from neolex.vectors import mapping
from neolex.vectors.rows import unit
from neolex.vectors.space import Space

_FEWEST_VOICES = 20  # on each side
_MOST_VOICES = 100
_MOST_WORDS = 3000
_FEWEST_WORDS = 20  # with fewer, a side's topic can't be told from its words' senses
_REACH = 5  # tokens on either side of a use
_DESCRIBERS = 12_000  # the commonest words, whose vectors are sure enough to describe others by
_RELATED = 6
_LEAST_AGREEMENT = 0.5  # cosine of two halves of one side's uses; below it, they are too few or too mixed
_MOST_COSINE = 0.4  # of the two sides, corrected for that noise
_MOST_RELATED_COSINE = 0.25  # of the words that it is like on each side
_MOST_REPEATS = 0.5  # the share of uses that have the same two neighbours; more is a formula


class SenseDifference(TypedDict):
    """A word that both sides use, in different senses.

    Attributes:
        word: The word.
        count_a: Its uses on side A.
        count_b: Its uses on side B.
        like_a: The words that side A uses it like.
        like_b: The words that side B uses it like.
        similarity: How alike its contexts are on the two sides: near 1 for most words, and 0 if they have nothing in
            common.
        example_a: A post of side A that uses it.
        example_b: A post of side B that uses it.
    """

    word: str
    count_a: int
    count_b: int
    like_a: list[str]
    like_b: list[str]
    similarity: float
    example_a: str
    example_b: str


def different_senses(
    store: Posts, space: Space, sides: tuple[Side, Side], texts: list[Text], seed: int
) -> list[SenseDifference]:
    """The most different first. `texts` are each side's tokens, without pasted sentences."""
    texts = [text[store.flaws[text.posts] & FOREIGN == 0] for text in texts]
    words, places = _shared_words(store, sides, texts, seed)
    if len(words) < _FEWEST_WORDS:
        return []
    contexts = _Contexts(store, space, np.concatenate([text.ids for text in texts]))
    halves = np.array(
        [
            [[contexts.vectors(text, at[half::2]).mean(axis=0) for at in own] for half in (0, 1)]
            for text, own in zip(texts, places, strict=True)
        ]
    )  # (sides, halves, words, dimensions)
    topics = halves.mean(axis=(1, 2), keepdims=True)
    halves = unit(halves - topics + topics.mean(axis=0))
    agreement = np.vecdot(halves[:, 0], halves[:, 1]).clip(1e-6)
    cosines = np.vecdot(*halves.mean(axis=1)) / np.sqrt(agreement.prod(axis=0))
    likely = np.flatnonzero((agreement.min(axis=0) >= _LEAST_AGREEMENT) & (cosines <= _MOST_COSINE))

    describers = space.mapping.centred(space.rows(np.arange(min(space.word_count, _DESCRIBERS))))
    rows = []
    for at in likely[np.argsort(cosines[likely], kind="stable")].tolist():
        word, vectors = store.words[words[at]], unit(halves[:, :, at].sum(axis=1))
        like = [_nearest(space, describers @ vector, word) for vector in vectors]
        if np.vecdot(*(unit(describers[ids].sum(axis=0)) for ids in like)) > _MOST_RELATED_COSINE:
            continue
        if any(_is_formula(text, own[at]) for text, own in zip(texts, places, strict=True)):
            continue
        posts, examples = Uses.of(store, word).posts, []
        for text, own, vector, other in zip(texts, places, vectors, vectors[::-1], strict=True):
            fit = unit(contexts.vectors(text, own[at])) @ (vector - other / 2) - store.flaws[text.posts[own[at]]]
            examples += store.texts([text.posts[own[at][fit.argmax()]]])
        rows.append(
            SenseDifference(
                word=word,
                count_a=int(sides[0].mask[posts].sum()),
                count_b=int(sides[1].mask[posts].sum()),
                like_a=[space.words[other] for other in like[0]],
                like_b=[space.words[other] for other in like[1]],
                similarity=round(float(cosines[at]), 2),
                example_a=examples[0],
                example_b=examples[1],
            )
        )
    return rows


def _shared_words(
    store: Posts, sides: tuple[Side, Side], texts: list[Text], seed: int
) -> tuple[list[int], list[list[np.ndarray]]]:
    """The words that enough voices use on both sides, and for each side and word, one use by each of some voices."""
    size, random, found = len(store.words), np.random.default_rng(seed), []
    for side, text in zip(sides, texts, strict=True):
        at = random.permutation(np.flatnonzero((store.words.types == WORD)[text.ids] & (text.ids != 0)))
        keys = text.ids[at].astype(np.int64) << 32 | side.voices(store, text.posts[at])
        at = at[np.sort(np.unique(keys, return_index=True)[1])]
        found.append(at[np.argsort(text.ids[at], kind="stable")])
    voices = np.array([np.bincount(text.ids[at], minlength=size) for text, at in zip(texts, found, strict=True)])
    fewest, closed = voices.min(axis=0), function_words("empty") | function_words("outside_wordnet")
    common = np.argsort(-fewest, kind="stable")[: min(np.count_nonzero(fewest >= _FEWEST_VOICES), _MOST_WORDS)]
    words = [word for word in common.tolist() if len(key := store.words[word]) > 1 and key not in closed]
    starts = voices.cumsum(axis=1) - voices
    return words, [
        [at[first[word] : first[word] + min(count[word], _MOST_VOICES)] for word in words]
        for at, first, count in zip(found, starts, voices, strict=True)
    ]


class _Contexts:
    """What each of some tokens adds to a word's vector as its left neighbour, as its right, and from further off."""

    def __init__(self, store: Posts, space: Space, ids: np.ndarray) -> None:
        used = np.flatnonzero(np.bincount(ids))
        keys = ["</s>", *map(store.words.__getitem__, used[1:].tolist())]
        self._rows = np.zeros(len(store.words), np.int32)
        self._rows[used] = np.arange(len(used))
        known = space.ids(keys)
        vectors = space.mapping.centred(space.rows(known)) * (known >= 0)[:, None]
        weights = mapping.context_weights(space.support)[known] * (mapping.REACH / _REACH)
        left, right, around = space.mapping.matrix[:-1].reshape(3, space.dimensions, -1)
        self._around = (vectors * weights[:, None]) @ around
        for row in np.flatnonzero(known < 0).tolist():
            if mapping.is_mark(keys[row]):
                vectors[row] = mapping.mark_vector(keys[row], space.dimensions)
        self._left, self._right = vectors @ left + space.mapping.matrix[-1], vectors @ right

    def vectors(self, text: Text, at: np.ndarray) -> np.ndarray:
        window = at[:, None] + np.arange(-_REACH, _REACH + 1)
        ids = text.ids.take(window, mode="wrap") * (text.posts.take(window, mode="wrap") == text.posts[at, None])
        rows = self._rows[ids]
        around = self._around[rows * (ids != text.ids[at, None])].sum(axis=1)
        return self._left[rows[:, _REACH - 1]] + self._right[rows[:, _REACH + 1]] + around


def _nearest(space: Space, cosines: np.ndarray, word: str) -> list[int]:
    best = np.argsort(-cosines)[: 4 * _RELATED].tolist()
    return [at for at in best if stem(space.words[at]) != stem(word) and not is_slur(space.words[at])][:_RELATED]


def _is_formula(text: Text, at: np.ndarray) -> bool:
    frames = text.ids[at - 1].astype(np.int64) << 32 | text.ids[at + 1]
    return bool(np.unique(frames, return_counts=True)[1].max() > _MOST_REPEATS * len(at))
