"""The vectors stage of a build."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from neolex.corpus.phrases import Phrases
from neolex.corpus.pieces import Pieces
from neolex.corpus.store import Corpus
from neolex.settings import Settings
from neolex.vectors.adapt import adapt_space, space_of_file
from neolex.vectors.extend import extend_space
from neolex.vectors.refine import trained_space
from neolex.vectors.skipgram import Recipe
from neolex.vectors.space import Space
from neolex.vectors.units import Units, write_units

MIN_COUNT = 5
"""Uses that earn a word a vector, as in word2vec; fewer where fewer earn it an entry."""
DEFAULT_RECIPE = Recipe(window=4, rate=0.03, sample=2e-5, phrase_share=0.4, piece_share=0.05, beside=1, refine=True)
"""Common words are thinned hard and few words are split, so that the time goes to rare words as wholes."""
_WAITING = "waiting_uses.npy"  # only a small update writes it
UNTHINNED_USES = 100
"""In a small corpus, thinning by share alone would take from words that have no uses to spare."""
TOKENS_TO_SEE, FEWEST_EPOCHS, MOST_EPOCHS = 400_000_000, 3, 20
"""A smaller corpus is read more often."""


def default_recipe(tokens: int) -> Recipe:
    return replace(
        DEFAULT_RECIPE,
        epochs=min(max(round(TOKENS_TO_SEE / max(tokens, 1)), FEWEST_EPOCHS), MOST_EPOCHS),
        sample=max(DEFAULT_RECIPE.sample, UNTHINNED_USES / max(tokens, 1)),
    )


def train_space(
    corpus: Corpus,
    phrases: Phrases,
    pieces: Pieces,
    settings: Settings,
    folder: Path,
    base: Space | None = None,
    recipe_for: Callable[[int], Recipe] = default_recipe,
) -> Space:
    """Starts from the user's vector file if there is one, else from `base`, else from nothing."""
    units = _units(corpus, phrases, pieces, settings, Path(folder))
    with threadpool_limits(settings.workers):
        if settings.vectors is not None:
            space = adapt_space(space_of_file(settings.vectors, units, pieces), units, bool(settings.adapt), settings)
        elif base is not None:
            space = adapt_space(base, units, settings.adapt is not False, settings)
        else:
            recipe = recipe_for(units.length)
            window, epochs = settings.window or recipe.window, settings.epochs or recipe.epochs
            recipe = replace(recipe, dimensions=settings.dimensions, window=window, epochs=epochs)
            space = trained_space(units, recipe, pieces, settings)
    return _saved(space, units)


def update_space(corpus: Corpus, phrases: Phrases, start: Path, settings: Settings, folder: Path) -> Space:
    """The space in the folder `start` was trained on most of this corpus."""
    earlier = Space.load(start)
    waiting = np.load(start / _WAITING) if (start / _WAITING).exists() else np.zeros(len(earlier), np.float32)
    units = _units(corpus, phrases, earlier.pieces, settings, folder)
    with threadpool_limits(settings.workers):
        space, waiting = extend_space(earlier, waiting, units, settings)
    np.save(folder / _WAITING, waiting)
    return _saved(space, units)


def _units(corpus: Corpus, phrases: Phrases, pieces: Pieces, settings: Settings, folder: Path) -> Units:
    folder.mkdir(parents=True, exist_ok=True)
    min_count = min(MIN_COUNT, settings.count_threshold(corpus.tokens))
    return write_units(corpus, phrases, pieces, min_count, folder / "units.tmp", settings.workers)


def _saved(space: Space, units: Units) -> Space:
    units.path.unlink()
    space.save(units.path.parent)
    return Space.load(units.path.parent)
