"""Making a normalizer of a model's parts, and tuning it: for the trained reader, and for the paper's decoder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from neolex.english.offensive import allowed
from neolex.lexicon.lexicon import Lexicon
from neolex.normalize.annotations import Annotated
from neolex.normalize.normalizer import Normalizer, PostReader
from neolex.normalize.tuning.learn import changes_in, learn, tuned_reader
from neolex.normalize.tuning.store import Tuning
from neolex.paper.decoding import Decoder
from neolex.paper.scores import three_scores
from neolex.paper.weights import fit_weights, with_weights
from neolex.settings import Settings

_EDIT_CONFIDENCE = 0.9  # a wrong edit does more harm than a wrong meaning on a page, so its default bar is higher
_TUNED_CONFIDENCE = 0.5  # a model tuned on posts edits when that is likelier right than wrong


@dataclass(frozen=True)
class Trained:
    lexicon: Lexicon

    def normalizer(self, tuning: Tuning, min_confidence_given: bool) -> Normalizer:
        parts = self.lexicon.parts

        @cache
        def reader(explains: bool) -> PostReader:
            return tuned_reader(self.lexicon.sources(explains), parts.language_model, parts.space, explains, tuning)

        least = parts.settings.min_confidence
        if tuning.conventions.normals:
            least = min(least, _TUNED_CONFIDENCE)
        elif least == Settings.min_confidence and not min_confidence_given:
            least = _EDIT_CONFIDENCE
        return Normalizer(
            reader, parts.language_model, parts.settings.paraphrase, least, min(least, parts.settings.min_confidence)
        )

    def tune(self, annotated: Sequence[Annotated]) -> Tuning:
        parts = self.lexicon.parts
        return learn(self.lexicon.sources(False), parts.language_model, parts.space, annotated, parts.settings.seed)


@dataclass(frozen=True)
class Published:
    lexicon: Lexicon

    def normalizer(self, tuning: Tuning, min_confidence_given: bool) -> Normalizer:
        parts, terms = self.lexicon.parts, self.lexicon.terms
        scored, weights = partial(three_scores, parts.interpreter), tuning.score_weights
        decoder = Decoder(with_weights(terms, scored, weights) if weights else terms, parts.language_model)
        settings = parts.settings
        return Normalizer(
            lambda explains: decoder,
            parts.language_model,
            settings.paraphrase,
            settings.min_confidence,
            settings.min_confidence,
        )

    def tune(self, annotated: Sequence[Annotated]) -> Tuning:
        parts, usable = self.lexicon.parts, {change for change in changes_in(annotated) if allowed(*change)}
        scored = partial(three_scores, parts.interpreter)
        return Tuning(score_weights=fit_weights(usable, self.lexicon.terms, scored, parts.settings.score_weights))


NORMALIZERS: dict[str, type[Trained] | type[Published]] = {"trained": Trained, "scores": Published}
"""For each value of the setting `ranking`."""
