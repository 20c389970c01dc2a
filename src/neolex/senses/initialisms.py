"""What an initialism stands for in one community: *ap* is "ability power" in one and a course in another.

The candidates are the community's own phrases with the word's initials, and the meanings that the ranker found in the
corpus as a whole. A softmax regression weighs them against each other, and against none of them being right.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from neolex.corpus.vocabulary import END, Vocabulary
from neolex.english.function_words import function_words
from neolex.learning.boosting import chances
from neolex.meanings.guards import may_offer
from neolex.meanings.meaning import Meaning
from neolex.senses.communities import Community, ranges
from neolex.senses.initials import LONGEST, Initials, code_of
from neolex.senses.store import LocalMeaning
from neolex.senses.topics import Topics
from neolex.text.case import LOWER, MIXED, TITLE, UPPER

WEIGHTS = Path(__file__).parent / "data" / "initialisms.json"

FEWEST_POSTS = 100
"""A smaller community has hardly written any phrase out."""

_LEAST_LIFT = 2.0  # times the word's rate in the corpus; a word that is no commoner here means what it means elsewhere
_LIFT_OF_TWO = 0.5  # the same for two capitals, which stand for something else in most communities
_MOSTLY_HERE = 0.25  # of its uses, since a community that is much of the corpus can't have a high lift
_COMMON_WORDS = 1500  # token ids follow frequency
_LONGEST_NAME = 30
_WORTH_KEEPING = 0.02
_MOST_MEANINGS = 3
_SHOUTED = 0.5  # the share of a post's words in capitals from which capitals say nothing
_HASH = np.random.default_rng(0).integers(1, 2**62, LONGEST + 1) | 1


@dataclass(frozen=True, eq=False)
class Proposals:
    """A row for each candidate of each of a community's initialisms."""

    words: np.ndarray  # the initialisms' token ids
    uses: np.ndarray  # and their uses here
    owners: np.ndarray  # each row's place in `words`
    phrases: np.ndarray  # (rows, LONGEST) token ids, filled up with END
    ranked: np.ndarray  # its place among the ranker's meanings of all words, or -1
    posts: np.ndarray  # of this community, that hold the phrase
    features: dict[str, np.ndarray]

    def confidences(self, weights: Mapping[str, float]) -> np.ndarray:
        scores = sum((weight * self.features[name] for name, weight in weights.items()), np.zeros(len(self.owners)))
        return chances(scores, self.owners)


@cache
def shipped_weights() -> dict[str, float]:
    return json.loads(WEIGHTS.read_text("utf-8"))["weights"]


class Proposer:
    def __init__(
        self, vocabulary: Vocabulary, topics: Topics, inferred: Mapping[str, tuple[str, Sequence[Meaning]]]
    ) -> None:
        """`inferred` has the category and meanings of each word with an entry."""
        self._vocabulary, self._topics, self._initials = vocabulary, topics, Initials.of(vocabulary)
        self._tokens = max(int(vocabulary.counts.sum()), 1)
        self._empty = np.zeros(len(vocabulary), bool)
        self._empty[[vocabulary.index[word] for word in function_words("empty") if word in vocabulary.index]] = True
        self._letters = np.zeros(len(vocabulary), bool)
        self._letters[
            [vocabulary.index[letter] for letter in "bcdefghjklmnopqrstuvwyz" if letter in vocabulary.index]
        ] = True
        self._codes = np.zeros(len(vocabulary), np.int64)
        self._is_initialism = np.zeros(len(vocabulary), bool)
        self._best = np.zeros(len(vocabulary), np.float32)  # the confidence of the ranker's best meaning
        self._meanings: list[Meaning] = []
        owners, phrases = [], []
        for number in np.flatnonzero(vocabulary.counts > 1).tolist():
            word = vocabulary.words[number]
            if not (2 <= len(word) <= LONGEST and word.isascii() and word.isalpha()):
                continue
            self._codes[number] = code_of(word)
            category, meanings = inferred.get(word, ("", ()))
            self._is_initialism[number] = category == "initialism"
            for meaning in meanings:
                ids = [vocabulary.index.get(part, END) for part in meaning.text.lower().split()]
                if len(ids) <= LONGEST and END not in ids:
                    self._best[number] = max(self._best[number], meaning.confidence)
                    self._meanings.append(meaning)
                    owners.append(number)
                    phrases.append(ids + [END] * (LONGEST - len(ids)))
        self._bounds = np.searchsorted(owners, np.arange(len(vocabulary) + 1))
        self._phrases = np.array(phrases, np.int64).reshape(-1, LONGEST)
        # The last item of each answers for a phrase that the ranker didn't propose.
        self._confidences = np.array([meaning.confidence for meaning in self._meanings] + [0])
        self._shortened = np.array([meaning.kind != "initialism" for meaning in self._meanings] + [False])

    def meanings(
        self, community: Community, fewest_posts: int = 1, only: np.ndarray | None = None
    ) -> dict[str, list[LocalMeaning]]:
        """The meanings of the community's initialisms, best first. A phrase of its own must be in `fewest_posts`."""
        if (proposals := self.propose(community, only)) is None:
            return {}
        confidences = proposals.confidences(shipped_weights())
        rows = np.flatnonzero(
            (confidences >= _WORTH_KEEPING) & ((proposals.ranked >= 0) | (proposals.posts >= fewest_posts))
        )
        words = [self._vocabulary.words[word] for word in proposals.words.tolist()]
        found: dict[str, list[LocalMeaning]] = {word: [] for word in words}
        rows = rows[np.argsort(-confidences[rows], kind="stable")]
        columns = proposals.owners, proposals.phrases, confidences.round(3), proposals.ranked, proposals.posts
        for owner, phrase, confidence, ranked, posts in zip(
            *(column[rows].tolist() for column in columns), strict=True
        ):
            word, text = words[owner], self.text(phrase)
            if len(found[word]) < _MOST_MEANINGS and may_offer(word, text, confidence):
                kind = self._meanings[ranked].kind if ranked >= 0 else "initialism"
                found[word].append(LocalMeaning(text, confidence, kind, posts))
        return found

    def text(self, phrase: Sequence[int]) -> str:
        return " ".join(self._vocabulary.words[token] for token in phrase if token != END)

    def propose(self, community: Community, only: np.ndarray | None = None) -> Proposals | None:
        """None if the community has no initialism of its own, or none among the token ids in `only`."""
        words, uses, capitals = self._initialisms(community)
        if only is not None:
            wanted = np.isin(words, only)
            words, uses, capitals = words[wanted], uses[wanted], capitals[wanted]
        if not len(words):
            return None
        starts, lengths, spelt = self._initials.find(community.ids, self._codes[words])
        places = starts[:, None] + np.arange(LONGEST)
        inside = np.arange(LONGEST) < lengths[:, None]
        seen = np.where(inside, community.ids.take(places, mode="clip"), END)
        usable = ~(seen == words[spelt, None]).any(axis=1) & ~self._empty[seen].all(axis=1, where=inside)
        usable &= ~self._initials.dangles[seen[:, 0]] | (lengths > 2)  # "the lion king", but not "a pvp"
        starts, lengths, spelt, places, seen = (column[usable] for column in (starts, lengths, spelt, places, seen))

        sizes = self._bounds[words + 1] - self._bounds[words]
        general = ranges(self._bounds[words], sizes)
        owners = np.concatenate([spelt, np.repeat(np.arange(len(words)), sizes)])
        phrases = np.concatenate([seen, self._phrases[general]])
        keys = phrases @ _HASH[:LONGEST] + owners * _HASH[LONGEST]
        _, firsts, row_of = np.unique(keys, return_index=True, return_inverse=True)
        owners, phrases, rows = owners[firsts], phrases[firsts], row_of[: len(seen)]
        ranked = np.full(len(owners), -1)
        ranked[row_of[len(seen) :]] = general

        def posts_of(chosen: np.ndarray | slice) -> np.ndarray:
            """How many posts hold each row's phrase, among the chosen sightings."""
            pairs = np.unique(rows[chosen] << 32 | community.posts[starts[chosen]])
            return np.bincount(pairs >> 32, minlength=len(owners))

        is_lower = community.case.take(places, mode="clip") == LOWER
        titled = ~(is_lower & (seen != END) & ~self._initials.small[seen]).any(axis=1)
        at = np.flatnonzero(np.isin(community.ids, words, kind="table"))
        posts_with_word = community.ids[at].astype(np.int64) << 32 | community.posts[at]
        beside = np.isin(words[spelt].astype(np.int64) << 32 | community.posts[starts], posts_with_word)
        after = community.ids.take(starts + lengths, mode="clip")
        closes = (self._initials.codes[0, after] < 0) | self._empty[after]
        posts = posts_of(slice(None))
        tallies = {"titled": posts_of(titled), "beside": posts_of(beside), "closes": posts_of(closes)}

        # Common words seen together once, in lower case and apart from the initialism, are nearly always chance.
        telling = (phrases.max(axis=1) > _COMMON_WORDS) & ~self._empty[phrases[:, 0]]
        keep = (ranked >= 0) | (posts > 1) | (tallies["titled"] > 0) | (tallies["beside"] > 0) | telling
        owners, phrases, ranked, posts = owners[keep], phrases[keep], ranked[keep], posts[keep]
        features = self._phrase_features(community, phrases, posts, {k: v[keep] for k, v in tallies.items()})
        topic, its_topic = self._topics.of_counts(*community.counts), self._topics.of_runs(phrases)
        word_topic = self._topics.of_words(words)
        total, confidence = self._vocabulary.counts[words], self._confidences[ranked]
        share, typical = (uses / total)[owners], (word_topic @ topic)[owners]
        letters = np.array([len(self._vocabulary.words[word]) for word in words.tolist()])[owners]
        features |= {
            "bias": np.ones(len(owners)),
            "community_topic": its_topic @ topic,
            "word_topic": np.vecdot(its_topic, word_topic[owners]),
            "ranker": confidence,
            "ranker_proposed": ranked >= 0,
            "ranker_root": np.sqrt(confidence),
            "ranker_share_here": confidence * np.sqrt(share),
            "ranker_typical_here": confidence * typical,
            "ranker_two_letters": confidence * (letters == 2),
            "ranker_rival": self._best[words][owners] * (ranked < 0),
            "shortened": self._shortened[ranked],
            "extra_words": np.abs((phrases != END).sum(axis=1) - letters) * ~self._shortened[ranked],
            "two_letters": letters == 2,
            "four_letters": letters >= 4,
            "ranker_everywhere": confidence * np.log(total)[owners] * (1 - np.abs(typical)),
            "ranker_absent_here": confidence * (features["words_used_here"] == 0),
            "written_per_use": np.log((posts + 0.5) / (uses[owners] + 0.5)).clip(max=0) * (ranked < 0),
            "common_word": np.log(total)[owners] * (ranked < 0) * (1 - share),
            "community_size": np.log(len(community.ids) / 1e4) * (posts > 0),
            "uses_here": np.log(uses)[owners],
            "capitals": (capitals / uses)[owners],
            "is_initialism": self._is_initialism[words][owners],
            "is_standard": self._vocabulary.standard[words][owners],
        }
        return Proposals(words, uses, owners, phrases, ranked, posts, features)

    def _initialisms(self, community: Community) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The short words that may be this community's initialisms, with their uses and their uses in capitals."""
        vocabulary, (distinct, counts) = self._vocabulary, community.counts
        in_capitals = (community.case == UPPER) | (community.case == MIXED)
        post = np.cumsum(np.diff(community.posts, prepend=community.posts[0]) != 0)
        lettered = self._initials.codes[0, community.ids] > 0
        shouted = np.bincount(post, in_capitals) > np.maximum(_SHOUTED * np.bincount(post, lettered), 2)
        capitals = np.bincount(distinct.searchsorted(community.ids[in_capitals & ~shouted[post]]), None, len(distinct))
        short = self._codes[distinct] > 0
        words, uses, capitals = distinct[short], counts[short], capitals[short]

        # A dictionary word is an initialism only in capitals, and only if that is not how it is stressed everywhere.
        standard, cases = vocabulary.standard[words], vocabulary.cases[words]
        uses = np.where(standard, capitals, uses)
        total = np.maximum(np.where(standard, cases[:, UPPER] + cases[:, MIXED], vocabulary.counts[words]), uses)
        lift = uses / len(community.ids) / (np.maximum(total, 1) / self._tokens)
        is_own = (
            (lift >= _LEAST_LIFT)
            | (capitals > 0) & (self._codes[words] < code_of("aaa")) & (lift >= _LIFT_OF_TWO)
            | (uses >= _MOSTLY_HERE * total)
        )
        is_name = cases[:, TITLE] > 2 * (cases[:, UPPER] + cases[:, MIXED] + cases[:, LOWER])
        stressed = standard & (capitals < np.where(self._empty[words], 3, 1))
        capitalized = capitals >= np.where(is_name, 2, 1)
        chosen = is_own & ~stressed & (capitalized | self._is_initialism[words])
        return words[chosen].astype(np.int64), uses[chosen], capitals[chosen]

    def _spelt_in(self, name: str) -> list[int]:
        """The words that a community's name holds: *astral* and *projection* in AstralProjection."""
        name, index = name.lower()[:_LONGEST_NAME], self._vocabulary.index
        parts = (name[start:end] for start in range(len(name)) for end in range(start + 3, len(name) + 1))
        return [index[part] for part in parts if part in index]

    def _phrase_features(
        self, community: Community, phrases: np.ndarray, posts: np.ndarray, tallies: Mapping[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        """How cohesive each phrase is here, and how particular its words are to the community."""
        present = phrases != END
        content = present & ~self._empty[phrases]
        here = community.count(phrases)
        lifts = np.log((here + 0.5) / (self._vocabulary.counts[phrases] * len(community.ids) / self._tokens + 0.5))
        last = phrases[np.arange(len(phrases)), present.sum(axis=1) - 1]
        rarest = np.where(present, here, len(community.ids)).min(axis=1)
        commonest = np.where(content, here, 0).max(axis=1)
        least_lift = np.where(content | ~content.any(axis=1, keepdims=True), lifts, np.inf).min(axis=1)
        written = (posts > 0) & (present.sum(axis=1) > 1)
        return {
            "written": posts > 0,
            "community_name": (np.isin(phrases, self._spelt_in(community.name)) | ~content).all(axis=1) & written,
            "written_twice": posts > 1,
            "written_long": (posts > 0) & (content.sum(axis=1) > 2),
            "particular_cohesion": written * np.sqrt(posts / (rarest + 1)) * least_lift.clip(0),
            "posts": np.log1p(posts),
            "titled": tallies["titled"] / (posts + 1),
            "titled_posts": np.log1p(tallies["titled"]),
            "beside_word": np.log1p(tallies["beside"]),
            "closes": tallies["closes"] / (posts + 1),
            "cohesion": written * np.sqrt(posts / (rarest + 1)),
            "mutual_cohesion": written * np.sqrt(posts / (np.maximum(commonest, rarest) + 1)),
            "one_word": (posts > 0) & ~written,
            "words_used_here": rarest > 0,
            "least_lift": least_lift,
            "greatest_lift": np.where(present, lifts, -np.inf).max(axis=1),
            "empty_words": (present & ~content & ~self._initials.small[phrases]).sum(axis=1),
            "one_content_word": written & (content.sum(axis=1) < 2),
            "single_letters": (self._letters[phrases] & present).any(axis=1),
            "opens_empty": self._empty[phrases[:, 0]],
            "ends_empty": self._empty[last],
        }
