"""Dictionary words that a corpus uses unlike the built-in model does, or unlike their WordNet relatives.

Neither comparison needs dates. Both ask how surprising the words are that are used like a word here.
"""

from __future__ import annotations

import re
from functools import cache
from itertools import chain

import numpy as np

from neolex.change.findings import COMPARISONS
from neolex.change.profiles import Batch, Profiles, cosines
from neolex.change.records import EXAMPLES, NONE, RELATED, SHIFT
from neolex.english.function_words import function_words
from neolex.english.offensive import is_slur
from neolex.english.wordlists import stem
from neolex.english.wordnet import wordnet
from neolex.text.case import LOWER
from neolex.vectors.rows import unit
from neolex.vectors.space import Space

Gap = tuple[int, float, list[str]]
"""A word's place among those examined, its distance from the norm, and the words that the norm relates it to."""

_LOWER_CASE = 0.6  # of its uses, or the word is largely a name
_ENGLISH = 0.9  # or it is also a word of another language
_MEANING = 0.5  # the weight of a like vector, beside like contexts
_CLEAR = 0.6  # cosine of a word's contexts and those of the words used like it; below it, they are no description
_INFORMAL = 0.3  # added to the score if all the words used like it are themselves outside the dictionary
_LEAST_SCORE = 0.33  # the gap in cosine, with that addition
_LEAST_FORMAL_SCORE = 0.52  # if they are all dictionary words, a smaller gap is mostly one in the norm itself

_UNRELATED = 0.4  # cosine in the built-in model
_EXPECTED = 12  # of a word's neighbours in the built-in model; the two that fit best are what it is held to
_STILL_RELATED = 0.4  # cosine here with those neighbours: *carry* is unlike *concealed* in use, but still goes with it
_LEAST_BASE_GAP = 0.3  # in cosine of contexts
_BASE_WEIGHT = 0.7  # contexts' cosines spread wider than vectors', and the two kinds of gap are ranked together
_COMMON_WORDS = 20_000  # of the built-in model, among which a word's usual company is named

_LEAST_WORDNET_GAP = 0.1  # in cosine of vectors
_FEWEST_RELATIVES = 3  # with fewer, the gap may be only that WordNet says little
_LEVELS = 2  # of hypernyms
_WORD = re.compile(r"[a-z]{3,}")


def used_like(profiles: Profiles, batch: Batch) -> np.ndarray:
    """The substitutes whose contexts in this corpus are most like each word's."""
    fits = cosines(profiles.typical, batch.words, batch.substitutes) + _MEANING * batch.likeness
    return np.take_along_axis(batch.substitutes, np.argsort(-fits, axis=1)[:, :RELATED], 1)


def against_norms(profiles: Profiles, alike: np.ndarray, space: Space, base: Space | None) -> np.ndarray:
    """SHIFT records. `alike` is `used_like` for every word."""
    closed = function_words("empty")
    plain = np.array([len(word) > 2 and word.isalpha() and word not in closed for word in profiles.words])
    plain &= profiles.vocabulary.standard[profiles.ids] & _mostly_lower_case(profiles)
    plain &= profiles.vocabulary.english[profiles.ids] >= _ENGLISH * profiles.vocabulary.counts[profiles.ids]
    words = np.intersect1d(np.flatnonzero(plain), profiles.models)
    words = words[cosines(profiles.typical, words, alike[words]).mean(axis=1) >= _CLEAR]
    words = words[[not _lacks_an_apostrophe(profiles, word, alike[word]) for word in words.tolist()]]
    alike = alike[words]
    informal = (~profiles.vocabulary.standard[profiles.ids] & _mostly_lower_case(profiles))[alike].mean(axis=1)
    found = {
        "builtin": [] if base is None else _against_base(profiles, base, words, alike),
        "wordnet": _against_wordnet(profiles, space, words, alike),
    }
    records = []
    for against, gaps in found.items():
        for at, gap, usual in gaps:
            if (score := gap + _INFORMAL * informal[at]) >= (_LEAST_SCORE if informal[at] else _LEAST_FORMAL_SCORE):
                evidence = profiles.ids[alike[at]], (usual + [""] * RELATED)[:RELATED], [NONE] * EXAMPLES
                records.append((profiles.ids[words[at]], COMPARISONS.index(against), score, 0, NONE, *evidence))
    return np.array(records, SHIFT)


def _against_base(profiles: Profiles, base: Space, words: np.ndarray, alike: np.ndarray) -> list[Gap]:
    """How much better a word's contexts fit the words used like it here than those like it in the built-in model."""
    ids = base.ids(profiles.words)
    known = ids >= 0
    models = profiles.models[known[profiles.models]]
    if len(models) <= _EXPECTED:
        return []
    rows = np.zeros((len(ids), base.dimensions), np.float32)
    rows[known] = unit(base.rows(ids[known]) - base.rows(ids[known]).mean(axis=0))
    surprising = cosines(rows, words, alike).max(axis=1) < _UNRELATED
    model_rows, common = rows[models], np.arange(min(base.word_count, _COMMON_WORDS))
    found = []
    for at in np.flatnonzero(known[words] & (2 * known[alike].sum(axis=1) >= RELATED) & surprising).tolist():
        word = words[at]
        likeness = np.where(profiles.stems[models] == profiles.stems[word], -1, model_rows @ rows[word])
        expected = models[np.argsort(-likeness)[:_EXPECTED]]
        if np.sort(profiles.vectors[expected] @ profiles.vectors[word])[-2:].mean() >= _STILL_RELATED:
            continue
        fits = profiles.typical[expected] @ profiles.typical[word]
        gap = (profiles.typical[alike[at]] @ profiles.typical[word]).mean() - np.sort(fits)[-2:].mean()
        if gap >= _LEAST_BASE_GAP:
            found.append((at, _BASE_WEIGHT * float(gap)))
    nearest, _ = base.nearest(base.rows(ids[words[[at for at, _ in found]]]), 2 * RELATED, common)
    named = ([base.keys[other] for other in others if not is_slur(base.keys[other])] for others in nearest.tolist())
    return [
        (at, gap, [other for other in others if stem(other) != stem(profiles.words[words[at]])])
        for (at, gap), others in zip(found, named, strict=True)
    ]


def _against_wordnet(profiles: Profiles, space: Space, words: np.ndarray, alike: np.ndarray) -> list[Gap]:
    """How much nearer a word's vector is to the words used like it than to the nearest of its WordNet relatives."""
    lexicon, index, closed = wordnet(), space.index, function_words("empty")
    root = cache(stem)

    def known(text: str) -> list[int]:
        return [index[key] for key in _WORD.findall(text) if key in index and key not in closed]

    @cache
    def relatives(synset: int, levels: int = _LEVELS) -> list[int]:
        """Synonyms, the words of the definition, and more general words."""
        found = known(" ".join(lexicon.lemmas(synset)))
        if levels == _LEVELS:
            found += known(lexicon.definition(synset))
        for above in lexicon.hypernyms(synset) if levels else ():
            found += relatives(above, levels - 1)
        return found

    ids = space.ids(profiles.words)
    found = []
    for at, word in enumerate(words.tolist()):
        text = profiles.words[word]
        synsets = lexicon.synsets(text)
        if not synsets or lexicon.offset_id(synsets[0]).endswith("r"):  # WordNet gives adverbs hardly any relatives
            continue
        others = list(dict.fromkeys(chain.from_iterable(map(relatives, synsets))))
        # A relative may be near the word, or near those like it, which a rare word's own vector can fail to show.
        vectors = space.matrix[ids[[word, *alike[at]]]]
        likeness = (space.matrix[others] @ vectors.T).max(axis=1)
        forms = {root(text), *map(root, lexicon.base_forms(text))}
        nearest = (place for place in np.argsort(-likeness).tolist() if root(space.keys[others[place]]) not in forms)
        if (first := next(nearest, None)) is None:
            continue
        gap = (vectors[1:] @ vectors[0]).mean() - likeness[first]
        if gap >= _LEAST_WORDNET_GAP:
            named = [space.keys[other] for other in others if root(space.keys[other]) not in forms]
            if len(named) >= _FEWEST_RELATIVES:
                found.append((at, float(gap), named))
    return found


def _lacks_an_apostrophe(profiles: Profiles, word: int, alike: np.ndarray) -> bool:
    """*Wont* is used like *won't* because it is that word, misspelt."""
    return any(profiles.words[other].replace("'", "") == profiles.words[word] for other in alike.tolist())


def _mostly_lower_case(profiles: Profiles) -> np.ndarray:
    cases = profiles.vocabulary.cases[profiles.ids]
    return cases[:, LOWER] >= _LOWER_CASE * cases.sum(axis=1)
