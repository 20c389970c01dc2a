"""What a small update of a large model keeps, so that it needn't train every vector or rank every word again.

Counts, trends and categories are always worked out afresh. Whatever is costly to work out for a word or a community is
worked out again by the time that it has grown by two fifths.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from neolex.corpus.posts import Posts
from neolex.corpus.store import Corpus
from neolex.detect.evidence import keys_of
from neolex.lexicon.parts import Parts
from neolex.meanings.build import candidate_words, load_meanings
from neolex.meanings.interpreter import Meanings
from neolex.model import Model
from neolex.pipeline.sense_workers import Settled
from neolex.posts.communities import community_key
from neolex.senses.initialisms import FEWEST_POSTS
from neolex.senses.initials import LONGEST
from neolex.senses.store import LocalMeaning
from neolex.settings import STANDS_ALONE, Settings

Part = TypeVar("Part")

_FEWEST_TOKENS = 1_000_000  # a smaller model is soon built whole
_MOST_GROWTH = 1.25  # since the vectors were last trained
_FREE_TO_CHANGE = {
    *("workers", "scheduler", "keep_corpus", "glossary", "paraphrase", "min_confidence", "exclude"),
    *("text_field", "date_field", "community_field", "id_field", "author_field", "date_order"),
    *("private", "plain", "communities", "since", "until"),
}


@dataclass(frozen=True, eq=False)
class Reuse:
    earlier: Model
    corpus: Corpus  # the old and new posts together

    @classmethod
    def of(cls, earlier: Model, corpus: Corpus, settings: Settings) -> Reuse | None:
        """None if the model must be built whole."""
        before, now = earlier.manifest.trained_tokens, corpus.tokens
        is_small_step = before >= _FEWEST_TOKENS and now <= _MOST_GROWTH * before
        is_same_size = (before < STANDS_ALONE) == (now < STANDS_ALONE)
        is_same_size &= settings.count_threshold(now) == earlier.manifest.min_count
        fixed = {field.name for field in fields(Settings)} - _FREE_TO_CHANGE
        is_same_method = all(getattr(settings, name) == getattr(earlier.settings, name) for name in fixed)
        is_default = (settings.preset, settings.detection, settings.ranking) == ("default", "classifier", "trained")
        has_files = settings.vectors or settings.reference  # they may have been edited since
        if is_small_step and is_same_size and is_same_method and is_default and not has_files:
            return cls(earlier, corpus)
        return None

    @property
    def parts(self) -> Parts:
        return self.earlier.parts

    def copy(self, load: Callable[[Path], Part], folder: Path) -> Part:
        """Fill a stage's folder with the earlier model's."""
        shutil.copytree(self.parts.folder / folder.name, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
        folder.chmod(folder.parent.stat().st_mode)
        return load(folder)

    @cached_property
    def stale(self) -> set[str]:
        """The words whose meanings and senses are worked out again."""
        vocabulary, ids = self.corpus.vocabulary, candidate_words(self.corpus, self.earlier.settings)
        words = np.array([vocabulary.words[number] for number in ids.tolist()], object)
        before = self.parts.detector.evidence.of(keys_of(words.tolist())).counts[:, 0]
        return set(words[_have_grown(before, vocabulary.counts[ids], self.earlier.manifest.min_count)])

    def meanings(self) -> Meanings:
        earlier = load_meanings(self.parts.folder / "meanings")
        return {word: meanings for word, meanings in earlier.items() if word not in self.stale}

    def may_have_senses(self, word: str) -> bool:
        return word in self.stale or bool(self.parts.senses_of(word))

    def settled(self, store: Posts) -> Settled:
        """The initialisms that are kept."""
        if self.parts.posts is None or len(self.parts.posts.named.names) < 2:  # then none were sought
            return Settled()
        numbers = store.communities.astype(np.int64) + 1
        before, now = (
            np.bincount(some, minlength=len(store.named.names) + 1)[1:]
            for some in (numbers[: self.earlier.manifest.posts], numbers)
        )
        # Only English posts count towards the least size, so a community just above it may have had too few.
        grown = _have_grown(before, now, FEWEST_POSTS) | (now > before) & (before < 2 * FEWEST_POSTS)
        stale_ids = np.array([self.corpus.vocabulary.index[word] for word in self.stale if len(word) <= LONGEST], int)
        return Settled(frozenset(np.flatnonzero(~grown).tolist()), stale_ids, self.earlier.manifest.posts)

    def local_meanings(self, store: Posts, settled: frozenset[int]) -> dict[str, dict[int, Sequence[LocalMeaning]]]:
        """What initialisms meant in these communities, by word and then by the community's number."""
        numbers = {community_key(store.named.names[number]): number for number in settled}
        local = self.parts.senses.all_local() if self.parts.senses else {}
        kept = {word: {numbers[key]: its[key] for key in its if key in numbers} for word, its in local.items()}
        return {word: its for word, its in kept.items() if its}


def _have_grown(before: np.ndarray, now: np.ndarray, least: int) -> np.ndarray:
    """Whether each count has reached the least, or the next rung of a ladder whose rungs are a factor of √2 apart.

    Since the rungs are fixed, many small updates reach them just as one large one does.
    """
    rungs_before, rungs_now = (np.floor(2 * np.log2(np.maximum(counts, 1))) for counts in (before, now))
    return (before < least) | (rungs_now > rungs_before)
