"""Find the words that no dictionary has, say what they mean and why, and normalize text with them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from neolex.errors import InputError, MissingExtra, ModelError, NeolexError, ServerError
from neolex.version import __version__

if TYPE_CHECKING:
    from neolex.lexicon.entry import Entry
    from neolex.meanings.meaning import Meaning
    from neolex.model import Model, load
    from neolex.pipeline.build import build

__all__ = [
    "Entry",
    "InputError",
    "Meaning",
    "MissingExtra",
    "Model",
    "ModelError",
    "NeolexError",
    "ServerError",
    "__version__",
    "build",
    "load",
]

_HOMES = {
    "Entry": "lexicon.entry",
    "Meaning": "meanings.meaning",
    "Model": "model",
    "load": "model",
    "build": "pipeline.build",
}


def __getattr__(name: str) -> Any:
    """Import on first use: `build` brings in a compiler, which answering a query doesn't need."""
    if name not in _HOMES:
        raise AttributeError(f"module 'neolex' has no attribute {name!r}")
    return getattr(import_module(f"neolex.{_HOMES[name]}"), name)
