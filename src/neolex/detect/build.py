"""The detection stages: gather the evidence, and apply the rules that the settings ask for."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from neolex.corpus.store import Corpus
from neolex.detect.classifier import classifier
from neolex.detect.detector import Detector, Meanings
from neolex.detect.entities import require_spacy
from neolex.detect.evidence import Evidence
from neolex.detect.exclusions import Exclusions, Rule
from neolex.detect.neighbours import add_neighbours
from neolex.detect.rules import beyond_the_top, entities, own_lists
from neolex.detect.usage import candidates, usage_evidence
from neolex.labels import LISTED
from neolex.settings import Settings

if TYPE_CHECKING:
    from neolex.vectors.space import Space


def check_detection(settings: Settings) -> None:
    """Raise now what the rules would raise late in a build."""
    own_lists(settings)
    if settings.entities:
        require_spacy()


def gather_evidence(corpus: Corpus, space: Space, settings: Settings, base: Detector | None) -> Evidence:
    evidence = usage_evidence(corpus, candidates(corpus.vocabulary), settings.seed, settings.workers)
    add_neighbours(evidence, corpus.vocabulary, space, settings.count_threshold(corpus.tokens), classifier().first)
    return evidence.pooled(base.evidence) if base else evidence


def save_detector(
    method: type[Detector],
    evidence: Evidence,
    rules: list[Rule],
    corpus: Corpus,
    meanings: Meanings,
    settings: Settings,
    folder: Path,
) -> Detector:
    """First add the rules that apply only to the words that are still listed."""
    vocabulary, ids = corpus.vocabulary, candidates(corpus.vocabulary)

    def still_listed() -> list[str]:
        often = ids[vocabulary.counts[ids] >= settings.count_threshold(corpus.tokens)]
        words = [vocabulary.words[i] for i in often.tolist()]
        verdicts = method(evidence, Exclusions.of(rules)).judge(words, meanings)
        return [word for word, verdict in zip(words, verdicts, strict=True) if verdict.category in LISTED]

    if settings.entities:
        rules = [*rules, entities(corpus, still_listed(), settings)]
    if settings.top_per_community:
        rules = [*rules, beyond_the_top(corpus, still_listed(), settings.top_per_community)]
    method(evidence, Exclusions.of(rules)).save(Path(folder))
    return method.load(folder)
