"""The detection stage: gather the evidence, and apply the rules that the settings ask for."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from neolex.corpus.store import Corpus
from neolex.detect import filter as steps
from neolex.detect.detector import Detector, Meanings
from neolex.detect.entities import require_spacy
from neolex.detect.exclusions import Exclusions
from neolex.detect.neighbours import add_neighbours
from neolex.detect.usage import candidates, usage_evidence
from neolex.labels import LISTED
from neolex.ngrams.model import LanguageModel
from neolex.settings import Settings

if TYPE_CHECKING:
    from neolex.vectors.space import Space


def check_detection(settings: Settings) -> None:
    """Raise now what `detect_words` would raise late in a build."""
    steps.own_lists(settings)
    if settings.entities:
        require_spacy()


def detect_words(
    corpus: Corpus,
    space: Space | None,
    language_model: LanguageModel | None,
    meanings: Meanings,
    settings: Settings,
    folder: Path,
    base: Detector | None = None,
) -> Detector:
    vocabulary, least = corpus.vocabulary, settings.count_threshold(corpus.tokens)
    ids = candidates(vocabulary)
    evidence = usage_evidence(corpus, ids, settings.seed, settings.workers)
    rules = steps.own_lists(settings)
    if settings.detection == "filter":
        words = [vocabulary.words[i] for i in ids.tolist()]
        rules = [*steps.english_lists(language_model, settings), *rules, *steps.too_rare(corpus, words, settings)]
    else:
        if space is not None:
            add_neighbours(evidence, vocabulary, space, least)
        if base is not None:
            evidence = evidence.pooled(base.evidence)

    def so_far() -> Detector:
        return Detector(evidence, Exclusions.of(rules), settings.detection)

    def still_listed() -> list[str]:
        words = [vocabulary.words[i] for i in ids[vocabulary.counts[ids] >= least].tolist()]
        verdicts = so_far().judge(words, meanings)
        return [word for word, verdict in zip(words, verdicts, strict=True) if verdict.category in LISTED]

    if settings.entities:
        rules.append(steps.entities(corpus, still_listed(), settings))
    if settings.top_per_community:
        rules.append(steps.beyond_the_top(corpus, still_listed(), settings.top_per_community))
    so_far().save(Path(folder))
    return Detector.load(folder)
