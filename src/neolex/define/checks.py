"""Checking a draft against the model's own evidence, and the confidence that follows.

No check asks the language model, which would only vouch for itself. The weights are those of a logistic regression,
which scripts/measure_define.py fits to drafts whose outcome is known.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import exp, log
from pathlib import Path

import numpy as np
from rapidfuzz.distance import LCSseq

from neolex.define.prompt import Question
from neolex.define.replies import Reply
from neolex.english.function_words import function_words
from neolex.english.wordlists import wordlists
from neolex.labels import PARAPHRASES
from neolex.lexicon.parts import Parts
from neolex.meanings.meaning import Meaning, guess_kind
from neolex.meanings.ranking.context_fit import fit, windows_in
from neolex.metrics.matching import relaxed
from neolex.spelling.similarity import letters, overlap
from neolex.text.tokens import BREAK, tokenize

WEIGHTS = Path(__file__).parent / "data" / "confidence.json"

_MOST_UNCONFIRMED = 0.5  # the confidence of a draft that the posts don't bear out, which is too low to be sure
_CONFIRMING = 0.1  # of `held_out_topic`: the unseen uses are nearer to the draft than 60% of random posts are
_MOST = 0.95
_FITS = 0.75  # a use fits if the draft is nearer to it than to this share of random posts
_RANDOM_POSTS = 300
_CLOSEST_WORDS = 3
_SPELT = 0.6  # from here, a text accounts for the term's letters
_OFF_TOPIC = 0.25  # a cosine; below it, none of a definition's words is used like the term


@dataclass(frozen=True)
class Check:
    signals: Mapping[str, float]
    agrees_with: Meaning | None  # the ranker's candidate with the same text
    held_out: int  # the unseen uses that could be tested
    fitting: int

    @property
    def has_better_text_than_definition(self) -> bool:
        """A small model may spell *wrt* out rightly, and then define it as "Used in writing and speech"."""
        cosine = self.signals["definition_cosine"]  # 0 if the term has no vector
        return self.signals["spelling"] >= _SPELT and cosine != 0 and cosine < _OFF_TOPIC

    @property
    def is_confirmed(self) -> bool:
        """A right short form often comes with a wrong sentence, which the regression alone would call sure."""
        return self.signals["held_out_topic"] >= _CONFIRMING and self.signals["definition_cosine"] >= _OFF_TOPIC

    def confidence(self, weights: Mapping[str, float] | None = None) -> float:
        weights = weights or _weights()
        score = weights["bias"] + sum(weights[name] * value for name, value in self.signals.items())
        return round(min(1 / (1 + exp(-score)), _MOST if self.is_confirmed else _MOST_UNCONFIRMED), 3)


@cache
def _weights() -> dict[str, float]:
    return json.loads(WEIGHTS.read_bytes())


class Checker:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._space = parts, parts.space

    def check(self, question: Question, reply: Reply, inferred: Sequence[Meaning]) -> Check:
        word, text = question.word, reply.text
        same = next((meaning for meaning in inferred if text and relaxed(meaning.text) == relaxed(text)), None)
        rival = max((meaning.confidence for meaning in inferred if meaning is not same), default=0.0)
        unseen = [_keys(use) for use in question.held_out]
        defining = self._vectors(_keys(reply.definition), word)
        ranks = self._topic_ranks(np.vstack([defining, self._vectors(_keys(text), word)]), unseen, word)
        signals = {
            "proposed": float(same is not None),
            "rival": rival,
            "spelling": _spelling(word, text),
            "attested": float(bool(text and self._parts.examples and self._parts.examples.of(text, 1))),
            "definition_cosine": self._closeness(word, defining),
            "held_out_wording": self._wording(word, text, unseen),
            "held_out_topic": float(ranks.mean()) - 0.5 if len(ranks) else 0.0,
            "uses": log(len(question.shown) + len(unseen)),
            "frequency": wordlists().zipf(word),  # in general English, where a language model would have met it
        }
        return Check(signals, same, len(ranks), int((ranks >= _FITS).sum()))

    def _vectors(self, keys: Sequence[str], word: str) -> np.ndarray:
        """Of the words that carry a topic, other than the term's own."""
        left_out = function_words("empty") | set(word.split())
        ids = self._space.ids(key for key in keys if key not in left_out and key[:1].isalnum())
        return self._space.rows(ids[ids >= 0])

    def _closeness(self, word: str, vectors: np.ndarray) -> float:
        own = self._space.vector(word)
        return 0.0 if own is None or not len(vectors) else float(np.sort(vectors @ own)[-_CLOSEST_WORDS:].mean())

    def _wording(self, word: str, text: str, unseen: Sequence[Sequence[str]]) -> float:
        """In nats, how much likelier than by chance the text is between the words around the unseen uses."""
        model = self._parts.language_model
        if not text or not unseen:
            return 0.0
        places = np.concatenate([windows_in(word, keys, model) for keys in unseen])
        return float(np.nan_to_num(fit([text], [places], model)[0, :2]).sum())

    def _topic_ranks(self, draft: np.ndarray, unseen: Sequence[Sequence[str]], word: str) -> np.ndarray:
        """For each unseen use, the share of random posts that are further from the draft's words than it is."""
        uses = self._topics(unseen, word)
        if not (len(draft) and len(uses) and len(self._random_topics)):
            return np.zeros(0)
        centre = self._random_topics.mean(axis=0)
        direction = draft.mean(axis=0) - centre
        near, by_chance = (_cosines(topics - centre, direction) for topics in (uses, self._random_topics))
        return (near[:, None] > by_chance).mean(axis=1)

    def _topics(self, posts: Sequence[Sequence[str]], word: str) -> np.ndarray:
        vectors = (self._vectors(keys, word) for keys in posts)
        return np.array([rows.mean(axis=0) for rows in vectors if len(rows)])

    @cached_property
    def _random_topics(self) -> np.ndarray:
        return self._topics([_keys(post[:400]) for post in self._parts.random_posts()[:_RANDOM_POSTS]], "")


def kind_of(word: str, text: str, category: str, same: Meaning | None) -> str:
    """A coinage has no standard spelling, so what a draft gives for one only explains it."""
    if same:
        return same.kind
    kind = guess_kind(word, text) if text else "novel"
    if category in ("variant", "initialism", "typo") or kind in ("compound", "initialism", "clipping", *PARAPHRASES):
        return kind
    first, *others = text.split()
    return "blend" if len(others) == 1 and word[:2] == first[:2] and word[-2:] == text[-2:] else "novel"


def _spelling(word: str, text: str) -> float:
    """From 0 to 1, how far the text accounts for the term's letters: as initials, a blend, or in their order."""
    written, parts = letters(word), text.replace("-", " ").split()
    if not written or not parts:
        return 0.0
    if _are_initials(word, text) or len(parts) == 2 and _is_blend(written, *parts):
        return 1.0
    in_order = LCSseq.similarity(written, letters(text)) / len(written)
    return in_order * (0.5 + 0.5 * overlap(written, letters(text))) * (1.0 if text[0] == written[0] else 0.5)


def _are_initials(word: str, text: str) -> bool:
    """With or without the words that an initialism often skips.

    >>> _are_initials("lotr", "lord of the rings"), _are_initials("fbi", "federal bureau of investigation")
    (True, True)
    """
    written, parts = letters(word), text.replace("-", " ").split()
    main = [part for part in parts if part not in function_words("empty")]
    initials = {"".join(part[0] for part in each) for each in (parts, main) if len(each) > 1}
    return not initials.isdisjoint((written, written.removesuffix("s")))


def _is_blend(word: str, first: str, second: str) -> bool:
    """The start of the first word, and then the start or the end of the second.

    >>> _is_blend("jorts", "jean", "shorts"), _is_blend("sitcom", "situation", "comedy")
    (True, True)
    """
    return any(
        first.startswith(word[:cut]) and (second.startswith(word[cut:]) or second.endswith(word[cut:]))
        for cut in range(1, len(word) - 1)
    )


def _cosines(rows: np.ndarray, direction: np.ndarray) -> np.ndarray:
    return rows @ direction / (np.linalg.norm(rows, axis=1) * np.linalg.norm(direction) + 1e-9)


def _keys(text: str) -> list[str]:
    return [token.key for token in tokenize(text) if token.type != BREAK]
