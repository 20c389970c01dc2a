"""The parts of a model, each opened when first needed, so that a one-word command starts at once."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from zipfile import BadZipFile

from neolex.errors import ModelError, NeolexError
from neolex.expressions.second_senses import SECOND_SENSES, SecondSense, load_second_senses
from neolex.lexicon.store import Store
from neolex.meanings.user_terms import TERMS, UserTerms
from neolex.senses.store import SENSES, Senses, StoredSense
from neolex.settings import Settings

if TYPE_CHECKING:
    from neolex.change.store import Change
    from neolex.clusters.store import Clustering
    from neolex.corpus.examples import Example, Examples
    from neolex.corpus.posts import Posts
    from neolex.detect.detector import Detector
    from neolex.meanings.interpreter import Interpreter
    from neolex.ngrams.model import LanguageModel
    from neolex.vectors.space import Space

Part = TypeVar("Part")


class Parts:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder, self.settings = folder, settings

    def _open(self, name: str, load: Callable[[Path], Part]) -> Part:
        if not self.folder.is_dir():
            raise ModelError(f"{self.folder.parent}: the model was rebuilt or removed while in use; load it again")
        try:
            return load(self.folder / name)
        except NeolexError:
            raise
        except (OSError, ValueError, KeyError, EOFError, zlib.error, BadZipFile) as error:
            raise ModelError(f"{self.folder / name}: the model is damaged ({error}); build it again") from None

    def _optional(self, name: str, load: Callable[[Path], Part]) -> Part | None:
        return None if self.folder.is_dir() and not (self.folder / name).exists() else self._open(name, load)

    @cached_property
    def store(self) -> Store:
        return self._open("lexicon", Store)

    @cached_property
    def posts(self) -> Posts | None:
        """None in the built-in model, one built without examples, and one of format 1."""
        from neolex.corpus.posts import POSTS, Posts

        return self._optional(POSTS, Posts) if self.settings.examples else None

    def count(self, term: str) -> int | None:
        """The uses of any term, or None if the model can't count them."""
        if self.posts:
            return self.posts.count(term)
        return (self.change.count(term) or None) if self.change else None

    @cached_property
    def examples(self) -> Examples | None:
        from neolex.corpus.examples import KeptExamples, StoredExamples
        from neolex.storage.migrations import KeptPosts

        if self.posts:
            return StoredExamples(self.posts, self.settings.seed)
        kept = KeptPosts.open(self.folder)
        return KeptExamples(kept) if kept else None

    def random_posts(self) -> list[Example]:
        """A uniform sample of whole posts, in shuffled order. Empty if the model holds none."""
        return list(self.examples.random().values()) if self.examples else []

    @cached_property
    def space(self) -> Space:
        from neolex.vectors.space import Space

        return self._open("vectors", Space.load)

    @cached_property
    def language_model(self) -> LanguageModel:
        from neolex.ngrams.model import LanguageModel

        return self._open("ngrams", LanguageModel.load)

    @cached_property
    def interpreter(self) -> Interpreter:
        from neolex.meanings.targets import Targets
        from neolex.paper.scores import INTERPRETERS

        targets = self._open("targets", Targets.load)
        return INTERPRETERS[self.settings.ranking](targets, self.space, self.language_model, self.settings)

    @cached_property
    def detector(self) -> Detector:
        from neolex.paper.filter import DETECTORS

        return self._open("detect", DETECTORS[self.settings.detection].load)

    @cached_property
    def clusters(self) -> Clustering:
        from neolex.clusters.store import Clustering

        return self._open("clusters", Clustering.load)

    @cached_property
    def change(self) -> Change | None:
        from neolex.change.store import Change

        change = self._optional("change", lambda folder: Change.load(folder, self.posts))
        if change and self.senses:
            change.narrow(self.senses.listed_histories())
        return change

    @cached_property
    def senses(self) -> Senses | None:
        """None in a model of format 1."""
        return self._optional(SENSES, Senses)

    @cached_property
    def second_senses(self) -> list[SecondSense]:
        """Empty in the built-in model and in those built before neolex looked for them."""
        return self._optional(SECOND_SENSES, load_second_senses) or []

    @cached_property
    def terms(self) -> UserTerms | None:
        """None unless the build was given some."""
        return self._optional(TERMS, UserTerms)

    def senses_of(self, word: str) -> tuple[StoredSense, ...]:
        """Empty unless the build found several."""
        return self.senses.split.get(word, ()) if self.senses else ()
