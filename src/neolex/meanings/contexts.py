"""How well a meaning fits the places where a word is used, under the language model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neolex.meanings.meaning import Meaning
from neolex.ngrams.model import END, NOTHING, START, UNKNOWN, LanguageModel

_RIVAL = 0.5  # of the best meaning's confidence
_SWAY = 0.2  # the power to which one context's likelihood is raised, since the model is crude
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


def in_context(
    meanings: Sequence[Meaning], word: str, keys: Sequence[str], model: LanguageModel
) -> tuple[Meaning, ...]:
    """Let one post choose between rival full forms (your, you're). Paraphrases needn't fit a sentence, so they stay."""
    best = meanings[0]
    rivals = [m for m in meanings if m.kind == best.kind and m.confidence >= _RIVAL * best.confidence > 0]
    if len(rivals) < 2 or best.kind not in ("respelling", "clipping", "initialism"):
        return tuple(meanings)
    scores = fit([m.text.lower() for m in rivals], [windows_in(word, keys, model)] * len(rivals), model)
    merit = np.log([m.confidence for m in rivals]) + _SWAY * (scores[:, 0] + scores[:, 1])
    if (chosen := rivals[int(merit.argmax())]) is best:
        return tuple(meanings)
    first = replace(chosen, confidence=best.confidence, evidence=(*chosen.evidence, "fits the given context best"))
    return first, *(replace(best, confidence=chosen.confidence) if m is chosen else m for m in meanings[1:])
