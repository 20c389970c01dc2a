"""The words that are used most like a word, or like one of its senses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from neolex.english.offensive import is_slur
from neolex.text.tokens import tokenize

if TYPE_CHECKING:
    import numpy as np

    from neolex.corpus.posts import Posts
    from neolex.vectors.space import Space

RELATED = 10
_SHORTLIST = 200
_CONSIDERED = 4 * RELATED  # in a small corpus, most of the nearest words are the built-in model's
_CONTEXTS = 30

# For the words that have a vector. Each takes a pass over all the vectors, and its entry and its senses all ask.
_FOUND: WeakKeyDictionary[Space, dict[str, tuple[str, ...]]] = WeakKeyDictionary()


def related_words(
    space: Space, words: Sequence[str], context: Sequence[str] = (), posts: Posts | None = None
) -> list[tuple[str, ...]]:
    """The corpus's own words come first. A phrase without a vector is placed by its uses in `posts`.

    A word with neither a vector nor a context has none: its spelling alone would only suggest look-alikes.
    """
    import numpy as np

    remembered = _FOUND.setdefault(space, {})
    found = {word: remembered[word] for word in words if word in remembered}
    new = [word for word in words if word not in found]
    vectors = {word: space.embed(word, [list(context)]) if context else _vector(space, word, posts) for word in new}
    known = {word: vector for word, vector in vectors.items() if vector is not None}
    if known:
        nearest, _ = space.nearest(np.array(list(known.values())), min(_CONSIDERED, len(space)))
        found |= {word: _shown(space, word, ids) for word, ids in zip(known, nearest.tolist(), strict=True)}
        remembered |= {word: found[word] for word in known if word in space.index}
    return [found.get(word, ()) for word in words]


def _vector(space: Space, term: str, posts: Posts | None) -> np.ndarray | None:
    from neolex.corpus.search import Uses

    if term in space.index or " " not in term or posts is None:
        return space.vector(term)
    uses = Uses.of(posts, term)
    keys = " ".join(token.key for token in tokenize(term))
    return space.embed(keys, posts.keys(uses.posts[uses.best(_CONTEXTS)])) if len(uses) else None


def borrowed(space: Space, words: Iterable[str]) -> tuple[str, ...]:
    """Those of these words that the corpus doesn't use, and whose vectors come from the built-in model."""
    return tuple(word for word in words if not space.counts[space.index[word]])


def related_by_cues(space: Space, word: str, cues: Sequence[str]) -> tuple[str, ...]:
    """A word's vector blends its senses, so its neighbours are sought and ranked in the direction of the cues."""
    ids, vector = space.ids(cues), space.vector(word)
    ids = ids[ids >= 0]
    if vector is None or not len(ids):
        return ()
    nearest, cosines = space.nearest(vector + space.rows(ids).mean(axis=0), _SHORTLIST)
    merit = cosines + space.topical(nearest) @ space.topical(ids).mean(axis=0)
    return _shown(space, word, nearest[(-merit).argsort(kind="stable")][:_CONSIDERED].tolist())


def _shown(space: Space, word: str, ids: Iterable[int]) -> tuple[str, ...]:
    """Without what holds the word, what it holds, or what only repeats itself."""
    word = word.replace("' ", " ")  # the key of "lyin' ted"
    keys = (space.keys[i] for i in sorted(ids, key=lambda i: not space.counts[i]))
    others = (key for key in keys if f" {word} " not in f" {key} " and f" {key} " not in f" {word} ")
    shown = (key for key in others if len(set(key.split())) > key.count(" ") and not is_slur(key))
    return tuple(islice(shown, RELATED))
