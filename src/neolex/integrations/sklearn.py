"""A scikit-learn transformer."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from neolex.errors import InputError, MissingExtra
from neolex.integrations import frames
from neolex.model import Model, load

try:
    from sklearn.base import BaseEstimator, TransformerMixin
except ImportError:
    raise MissingExtra("scikit-learn isn't installed; run `pip install 'neolex[sklearn]'`") from None


class TextNormalizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Normalizes texts, ahead of a vectorizer. It learns nothing from them, so nothing leaks between folds.

    `model` is a model, its folder, or None for the built-in one. The other parameters are those of `Model.normalize`.
    """

    def __init__(
        self,
        model: Model | str | os.PathLike[str] | None = None,
        *,
        keep: Sequence[str] = (),
        paraphrase: bool = False,
        gloss: bool = False,
        min_confidence: float | None = None,
    ) -> None:
        self.model, self.keep, self.paraphrase = model, keep, paraphrase
        self.gloss, self.min_confidence = gloss, min_confidence

    def fit(self, X: Any, y: Any = None) -> TextNormalizer:
        """Opens the model. A pickle then holds its absolute path, not its contents."""
        self.model_ = self._open()
        self.model_.normalize("", **self._options())  # so that a bad parameter fails here
        shape: Sequence[int] = getattr(X, "shape", ())
        names = getattr(X, "columns", ())
        self.names_ = list(map(str, names)) or [f"x{n}" for n in range(shape[1] if len(shape) > 1 else 1)]
        return self

    def transform(self, X: Any) -> Any:
        """The same kind of container: a series, a frame or array with every column normalized, or else a list."""
        if isinstance(X, str | bytes):
            raise InputError("give many texts, not one string")
        model = getattr(self, "model_", None) or self._open()
        options = self._options()
        run = partial(model.normalize_many, **options)
        if isinstance(X, np.ndarray):
            return np.array(frames.normalize_values(run, X.ravel().tolist()), object).reshape(X.shape)
        if frames.library_of(X) is None:
            return frames.normalize_values(run, X)
        for column in getattr(X, "columns", [""]):
            X = frames.normalize(model, X, column, column, **options)
        return X

    def set_output(self, *, transform: str | None = None) -> TextNormalizer:
        """Changes nothing. Texts wrapped in a frame would give a vectorizer the column's name as its only document."""
        return self

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> np.ndarray:
        return np.array(getattr(self, "names_", ["x0"]) if input_features is None else input_features, object)

    def _open(self) -> Model:
        return self.model if isinstance(self.model, Model) else load(self.model)

    def _options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("keep", "paraphrase", "gloss", "min_confidence")}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = []
        return tags
