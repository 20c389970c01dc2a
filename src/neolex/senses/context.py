"""What one use shows: its letter case, its neighbours, its post's register and topic, and how each meaning fits."""

from __future__ import annotations

import numpy as np

from neolex.ngrams.model import END, NOTHING, START, LanguageModel
from neolex.senses.description import ANY_CASE, ONE_WORD, Descriptions, Signals
from neolex.senses.spans import Spans
from neolex.senses.vocabulary import EDGE, TRAITS, Tokens, Vocabulary
from neolex.text.case import LOWER, MIXED, TITLE, UPPER
from neolex.vectors.rows import unit

REACH = 12
"""Tokens on each side of a use that are read."""

_LEFT, _RIGHT = REACH - 1, REACH
_NEAR = slice(REACH - 3, REACH + 3)
_BEFORE, _AFTER = np.arange(-REACH, 0), np.arange(1, REACH + 1)
_COUNTED = TRAITS[: TRAITS.index("pause")]
_WORD, _DICTIONARY, _SOCIAL, _PLURAL = map(TRAITS.index, ("word", "dictionary", "social", "plural"))
_SHARES = ("english", "casual", "unlisted", "foreign", "abroad")
_SHARE_COLUMNS = list(map(TRAITS.index, _SHARES))

USE_SIGNALS = (
    *(f"{side}_{trait}" for side in ("left", "right") for trait in TRAITS),
    *(f"around_{trait}" for trait in _COUNTED),
    *(f"share_{trait}" for trait in _SHARES),
    *("title", "upper", "mixed", "opens", "shouted", "among_titles", "left_capital", "right_capital", "marked_capital"),
    *("capitals", "lower_openings", "touches_left", "touches_right", "repeated", "topic_words"),
    *("phrase_left", "phrase_right", "phrase_ahead", "plural_ahead"),
)
FIT_SIGNALS = (
    *("left_fit", "right_fit", "fit", "own_fit", "fit_lead", "fit_gap", "case_agrees", "case_differs"),
    *("cue_hits", "cue_gap", "cue_beside", "rival_cue_beside", "topic", "topic_gap", "topic_lead", "meaning_around"),
)
OPENS, SHOUTED = USE_SIGNALS.index("opens"), USE_SIGNALS.index("shouted")


class Windows:
    """The tokens around each span. Beyond the span's post, they are edges."""

    def __init__(self, tokens: Tokens, spans: Spans, vocabulary: Vocabulary) -> None:
        self._tokens, self._spans, self._vocabulary = tokens, spans, vocabulary
        places = np.hstack([spans.firsts[:, None] + _BEFORE, spans.lasts[:, None] + _AFTER])
        inside = (tokens.posts.take(places, mode="clip") == tokens.posts[spans.firsts, None]) & (places >= 0)
        inside &= places < len(tokens.keys)
        self.keys = np.where(inside, tokens.keys.take(places, mode="clip"), EDGE)
        self._cases = tokens.cases.take(places, mode="clip") * inside
        self._topic_ids = vocabulary.keys.rows["topic"].take(self.keys)
        self._topic_ids[self.keys == spans.keys[:, None]] = NOTHING
        self._stops = vocabulary.keys.rows["stops"].take(self.keys)

    @property
    def neighbours(self) -> np.ndarray:
        return self.keys[:, _LEFT : _RIGHT + 1]

    def of_uses(self) -> np.ndarray:
        """A row of USE_SIGNALS for each span."""
        tokens, spans, cases = self._tokens, self._spans, self._cases
        traits = self._vocabulary.traits.rows.take(self.keys, axis=0)
        around = np.einsum("ijk->ik", traits)
        shares = around[:, _SHARE_COLUMNS] / np.maximum(around[:, _WORD, None], 1)

        is_word, is_listed = traits[:, :, _WORD] > 0, traits[:, :, _DICTIONARY] > 0
        opening = np.ones_like(is_word)
        opening[:, 1:] = self._stops[:, :-1] | (traits[:, :-1, _SOCIAL] > 0)
        capital = (cases != LOWER) & is_word & ~opening
        opens = self._stops[:, _LEFT] | (traits[:, _LEFT, _SOCIAL] > 0)
        # Only dictionary words tell of shouting, since an acronym is in capitals anyway. "I" and "A" tell nothing.
        near_cases, near_listed = cases[:, _NEAR], is_listed[:, _NEAR]
        lower, title, upper = (((near_cases == case) & near_listed).sum(axis=1) for case in (LOWER, TITLE, UPPER))
        shouted, among_titles = upper > lower, (title > 2) & (lower <= 1)
        case = tokens.cases[spans.firsts]
        before, after = np.maximum(spans.firsts - 1, 0), np.minimum(spans.lasts + 1, len(tokens.keys) - 1)
        own = [
            case == TITLE,
            case == UPPER,
            case == MIXED,
            opens,
            shouted,
            among_titles,
            capital[:, _LEFT],
            capital[:, _RIGHT],
            (case != LOWER) & ~shouted & ~among_titles & ~(opens & (case == TITLE)),
            capital.sum(axis=1),
            (opening & is_word & (cases == LOWER))[:, 1:].sum(axis=1),
            tokens.ends[before] == tokens.starts[spans.firsts],
            tokens.starts[after] == tokens.ends[spans.lasts],
            (self.keys == spans.keys[:, None]).sum(axis=1),
            (self._topic_ids >= 0).sum(axis=1),
            *self._in_phrases(),
            traits[:, _RIGHT + 1, _PLURAL],
        ]
        parts = [traits[:, _LEFT], traits[:, _RIGHT], around[:, : len(_COUNTED)], shares, np.array(own).T]
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def of_candidates(self, described: Descriptions, rows: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """A row of FIT_SIGNALS for each candidate. `rows` are their descriptions, and `owners` their spans."""
        links, firsts = described.links.rows.take(rows), np.flatnonzero(np.diff(owners, prepend=-1))

        def gap(values: np.ndarray) -> np.ndarray:
            return np.maximum.reduceat(values, firsts)[owners] - values

        left, right, own_fit = self._fits(links, owners)
        fit = left + right
        case = self._tokens.cases[self._spans.firsts][owners]
        cues = described.cues.rows.take(rows, axis=0)
        hits, beside = np.zeros((2, len(rows)), np.float32)
        cued = np.flatnonzero(cues[:, 0] >= 0)
        hits[cued] = (cues[cued, :, None] == self._topic_ids[owners[cued], None, :]).any(axis=2).sum(axis=1)
        neighbours = self._vocabulary.keys.rows["vector"].take(
            self.neighbours
        )  # *no* tells no topic, but is a cue here
        beside[cued] = (cues[cued, :, None] == neighbours[owners[cued], None, :]).any(axis=(1, 2))
        post_topics, own_topic = self._topics()
        topic = np.einsum("ij,ij->i", described.topics.rows.take(rows, axis=0), post_topics.take(owners, axis=0))
        ids = self._vocabulary.keys.rows["id"].take(self.keys)
        signals: Signals = {
            "left_fit": left,
            "right_fit": right,
            "fit": fit,
            "own_fit": own_fit,
            "fit_lead": fit - own_fit,
            "fit_gap": gap(fit),
            "case_agrees": links["case"] == case,
            "case_differs": (links["case"] != case) & (links["case"] != ANY_CASE),
            "cue_hits": hits,
            "cue_gap": gap(hits),
            "cue_beside": beside,
            "rival_cue_beside": gap(beside),
            "topic": topic,
            "topic_gap": gap(topic),
            "topic_lead": topic - own_topic[owners],
            "meaning_around": (ids[owners] == links["last"][:, None]).any(axis=1) & (links["last"] >= 0),
        }
        return np.array([signals[name] for name in FIT_SIGNALS], np.float32).T

    def _in_phrases(self) -> list[list[bool]]:
        """Whether the model has a phrase of each span and the token before, of it and the next, and of the next two."""
        words, phrases = self._vocabulary.words, self._vocabulary.space.index
        left, right, beyond = self.keys[:, _LEFT : _RIGHT + 2].T.tolist()
        own = self._spans.keys.tolist()
        return [
            [f"{words[first]} {words[second]}" in phrases for first, second in zip(*pair, strict=True)]
            for pair in ((left, own), (own, right), (right, beyond))
        ]

    def _topics(self) -> tuple[np.ndarray, np.ndarray]:
        """What is talked about around each span, and how like that is to what its word usually comes with."""
        space, own = self._vocabulary.space, self._vocabulary.keys.rows["topic"].take(self._spans.keys)
        spans, places = np.nonzero(self._topic_ids >= 0)
        distinct, rows = np.unique(np.append(own, self._topic_ids[spans, places]), return_inverse=True)
        vectors = space.topical(np.maximum(distinct, 0)) * (distinct >= 0)[:, None]
        topics = np.zeros((len(own), space.dimensions), np.float32)
        ranks = np.arange(len(spans)) - spans.searchsorted(spans)
        for rank in range(ranks.max(initial=-1) + 1):  # each span's first topic word, then its second...
            chosen = ranks == rank
            topics[spans[chosen]] += vectors[rows[len(own) :][chosen]]
        topics = unit(topics)
        return topics, np.einsum("ij,ij->i", topics, vectors[rows[: len(own)]])

    def _fits(self, links: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """How well each meaning fits on the left and on the right, and how well the span fits as written."""
        keys, tokens, spans = self._vocabulary.keys.rows, self._tokens, self._spans
        far, near = keys["last_id"].take(self.keys[:, _LEFT - 1 : _RIGHT]).T
        following, later = keys["first_id"].take(self.keys[:, _RIGHT : _RIGHT + 2]).T
        far_stops, near_stops, following_stops = self._stops[:, _LEFT - 1 : _RIGHT + 1].T
        far = np.where(near_stops, NOTHING, np.where(far_stops, START, far))
        near = np.where(near_stops, START, near)
        later = np.where((following == END) | (following < 0), NOTHING, np.where(following_stops, END, later))

        first, before_last, last = keys["id"].take(tokens.keys[[spans.firsts, spans.lasts - 1, spans.lasts]])
        before_last = np.where(spans.firsts == spans.lasts, ONE_WORD, before_last)
        among = np.append(owners, np.arange(len(first)))
        left, right = _fit(
            self._vocabulary.language_model,
            (far[among], near[among], following[among], later[among]),
            np.append(links["first"], first),
            np.append(links["before_last"], before_last),
            np.append(links["last"], last),
        )
        return left[: len(owners)], right[: len(owners)], (left + right)[len(owners) :][owners]


def _fit(
    model: LanguageModel, around: tuple[np.ndarray, ...], first: np.ndarray, before_last: np.ndarray, last: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """In nats, how much likelier than by chance some words follow what precedes them, and precede what follows."""
    far, near, following, later = around
    before_last = np.where(before_last == ONE_WORD, near, before_last)
    gap = np.full_like(last, NOTHING)
    histories = np.array([far, before_last, last, gap]), np.array([near, last, following, following])
    entering, leaving, onward, onward_anyway = model.logprob(*histories, np.array([first, following, later, later]))
    left = np.where((near < 0) | (first < 0), 0, entering - model.frequencies[first])
    right = np.where((following < 0) | (last < 0), 0, leaving - model.frequencies[following] + onward - onward_anyway)
    return left, right
