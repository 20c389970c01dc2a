"""All that a build adds to the detector's verdicts."""

from __future__ import annotations

from neolex.change.store import Change
from neolex.corpus.posts import Posts
from neolex.corpus.store import Corpus
from neolex.detect.detector import Detector
from neolex.expressions.catchphrases import find_catchphrases
from neolex.expressions.emotes import find_emotes
from neolex.expressions.finding import Finding
from neolex.expressions.nicknames import find_nicknames
from neolex.ngrams.model import LanguageModel
from neolex.settings import Settings
from neolex.vectors.space import Space

_RISEN_CHANCE = 0.7


def find_expressions(
    corpus: Corpus,
    store: Posts,
    space: Space,
    detector: Detector,
    change: Change,
    general: LanguageModel | None,
    settings: Settings,
) -> list[Finding]:
    """A finding for each term. `general` is the built-in model's language model, if the build may use it."""
    found: list[Finding] = []
    emotes: set[str] = set()
    if settings.detection == "classifier":  # the paper's filter stays as published
        found += find_emotes(corpus, store)
        emotes = {finding.term for finding in found}
        found += find_nicknames(corpus, store, space, settings.seed)
        if general and settings.phrases:
            found += find_catchphrases(corpus, store, general, emotes)
    risen = (phrase for phrase in change.expressions() if emotes.isdisjoint(phrase.split()))
    found += [Finding(phrase, _RISEN_CHANCE, "A new expression: these words took off together.") for phrase in risen]

    fewest = settings.count_threshold(corpus.tokens)
    chosen: dict[str, Finding] = {}
    for finding, excluded in zip(found, detector.exclusions.judge([finding.term for finding in found]), strict=True):
        if " " in finding.term or not excluded and store.count(finding.term) >= fewest:
            chosen.setdefault(finding.term, finding)
    return list(chosen.values())
