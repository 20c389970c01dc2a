"""Choosing between a word's rival meanings in one post."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neolex.meanings.meaning import Meaning
from neolex.meanings.ranking.context_fit import fit, windows_in
from neolex.ngrams.model import LanguageModel

_RIVAL = 0.5  # of the best meaning's confidence
_SWAY = 0.2  # the power to which one context's likelihood is raised, since the model is crude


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
