from itertools import count

import pytest

from neolex.corpus.build import corpus_of
from neolex.detect.build import save_detector
from neolex.detect.usage import candidates, usage_evidence
from neolex.ngrams.build import train_language_model
from neolex.paper.filter import DETECTORS
from neolex.paper.stages import DETECTIONS
from neolex.settings import Settings


@pytest.fixture
def detect(tmp_path):
    """Runs the detection stage alone on some posts, with no vectors or meanings."""
    numbers = count()

    def run(posts, base=None, **given):
        folder, settings = tmp_path / f"parts{next(numbers)}", Settings.of(workers=1, **given)
        corpus = corpus_of(posts, folder / "corpus", settings)
        ngrams = train_language_model(corpus, settings, folder / "ngrams", None) if settings.reference else None
        evidence = usage_evidence(corpus, candidates(corpus.vocabulary), settings.seed, settings.workers)
        evidence = evidence.pooled(base.evidence) if base else evidence
        rules = DETECTIONS[settings.detection].rules(corpus, ngrams, settings)
        return save_detector(DETECTORS[settings.detection], evidence, rules, corpus, {}, settings, folder / "detect")

    return run


@pytest.fixture
def uses():
    """Makes posts that each use a word mid-sentence, no two alike."""
    openings = ["I think", "Honestly", "My sister said", "We all know", "Yesterday it was", "They call it", "It is"]
    endings = ["again today", "and I love it", "for some reason", "after work", "with friends", "right now", "too"]
    numbers = count()

    def make(word, times):
        return [
            f"{openings[n % 7]} {word} {endings[n // 7 % 7]}{' really' * (n // 49 % 9)}."
            for n, _ in zip(numbers, range(times), strict=False)
        ]

    return make
