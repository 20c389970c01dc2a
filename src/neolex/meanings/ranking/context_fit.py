"""How well a meaning fits the places where a word is used, under the language model."""

from collections.abc import Sequence

import numpy as np

from neolex.ngrams.model import END, NOTHING, START, UNKNOWN, LanguageModel

_MOST_TELLING = 5.0  # nats; one odd context can say no more than this


def windows(ids: np.ndarray) -> np.ndarray:
    """Ready rows of language-model ids, two before a word and two after, for `fit`."""
    ids = np.where(ids == UNKNOWN, NOTHING, ids)
    far, near, following, later = ids.T
    far = np.where(near == END, NOTHING, np.where(far == END, START, far))
    later = np.where((following == END) | (following == NOTHING), NOTHING, later)
    return np.stack([far, np.where(near == END, START, near), following, later], axis=1).astype(np.int32)


def sides(word: str, keys: Sequence[str]) -> list[tuple[Sequence[str], Sequence[str]]]:
    """The keys before and after each use of the word."""
    return [(keys[:at], keys[at + 1 :]) for at, key in enumerate(keys) if key == word]


def windows_in(word: str, keys: Sequence[str], model: LanguageModel) -> np.ndarray:
    edge = ["</s>"] * 2
    rows = [model.ids([*[*edge, *before][-2:], *[*after, *edge][:2]]) for before, after in sides(word, keys)]
    return windows(np.array(rows, np.int32).reshape(-1, 4))


def fit(texts: Sequence[str], places: Sequence[np.ndarray | None], model: LanguageModel) -> np.ndarray:
    """(texts, 3): in nats, how much likelier than by chance each text follows what precedes its own places, precedes
    what follows them, and does so in the best of them. NaN for a text with no places."""
    counts = np.array([0 if rows is None else len(rows) for rows in places], np.int64)
    scores = np.full((len(texts), 3), np.nan, np.float32)
    if not counts.any():
        return scores
    far, near, following, later = np.concatenate([rows for rows in places if rows is not None]).T
    parts = [text.split(" ") for text in texts]
    first, last = (np.repeat(model.ids(part[end] for part in parts), counts) for end in (0, -1))
    inner = np.repeat([model.id(part[-2]) if len(part) > 1 else -2 for part in parts], counts)
    left = model.logprob(far, near, first) - model.frequencies[first]
    right = model.logprob(np.where(inner == -2, near, inner), last, following) - model.frequencies[following]
    right += model.logprob(last, following, later) - model.logprob(NOTHING, following, later)
    left = np.where(near == NOTHING, 0, left.clip(-_MOST_TELLING, _MOST_TELLING))
    right = np.where(following == NOTHING, 0, right.clip(-_MOST_TELLING, _MOST_TELLING))
    used = counts > 0
    firsts = (np.cumsum(counts) - counts)[used]
    for column, values in enumerate((left, right)):
        scores[used, column] = np.add.reduceat(values, firsts) / counts[used]
    scores[used, 2] = np.maximum.reduceat(left + right, firsts)
    return scores
