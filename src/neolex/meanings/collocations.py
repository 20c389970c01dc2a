"""Candidates from WordNet's set phrases, for initialisms whose writers never spell them out."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from neolex.meanings.candidates import Clues
from neolex.text.wordnet import wordnet
from neolex.vectors.space import Space

_SMALL = {"of", "the", "and", "for", "a", "in", "on", "to"}
_KEPT = 4


def collocations(words: Iterable[str], spans: dict[str, dict[str, Clues]], space: Space) -> None:
    """Add the phrases with each word's initials that are nearest to its topic, and mark those among its spans."""
    by_initials, lexicon = defaultdict(set), wordnet()
    for lemma in (lemma.lower() for synset in range(len(lexicon)) for lemma in lexicon.lemmas(synset)):
        if len(parts := lemma.replace("-", " ").split()) > 1:
            by_initials["".join(part[0] for part in parts)].add(lemma)
            by_initials["".join(part[0] for part in parts if part not in _SMALL)].add(lemma)
    for word in words:
        phrases = by_initials.get(word, set()) | by_initials.get(word.removesuffix("s") if len(word) > 2 else "", set())
        if not phrases or len(word) < 2 or word not in space.index:
            continue
        found, texts = spans.setdefault(word, {}), sorted(phrases)
        ends = space.ids(text.replace("-", " ").split()[end] for end in (0, -1) for text in texts).reshape(2, -1)
        fit = np.where(ends >= 0, space.topical(ends.clip(0)) @ space.topical([space.index[word]])[0], 0).sum(axis=0)
        for rank, place in enumerate(np.argsort(-fit, kind="stable").tolist(), 1):
            if rank <= _KEPT or texts[place] in found:
                found.setdefault(texts[place], {})["collocation"] = rank
