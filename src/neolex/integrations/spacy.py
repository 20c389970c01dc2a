"""A spaCy component: `nlp.add_pipe("neolex")`.

Each edit and word is kept on the Doc as a span's extension, whose character offsets spaCy itself keeps right. So a Doc
can be serialized or joined to others, and its tokens merged or split, without losing anything.
spaCy imports this module whenever it makes a pipeline, so the model's modules are imported only when used.
"""

from __future__ import annotations

import json
import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import neolex
from neolex.errors import MissingExtra

try:
    from spacy.language import Language
    from spacy.tokens import Doc, Token
    from spacy.util import minibatch
except ImportError:
    raise MissingExtra("spaCy isn't installed; run `pip install 'neolex[spacy]'`") from None

if TYPE_CHECKING:
    from neolex.model import Model

SPANS = "neolex"
_STATE = "neolex.json"
_EXTENSION = "._."  # starts the keys of `user_data` that `Doc.from_docs` carries over
_EDITS, _WORDS, _SEEN = "neolex_edits", "neolex_words", "neolex_seen"
_DEFAULTS: dict[str, Any] = {"model": None, "glossary": True, "keep": [], "paraphrase": False, "min_confidence": None}

Found = list[dict[str, Any]]
_gathered: WeakKeyDictionary[Doc, dict[str, Found]] = WeakKeyDictionary()  # or each token would search `user_data`


class Component:
    """It changes no token and no tag."""

    def __init__(self, model: str | None, glossary: bool, **options: Any) -> None:
        self.path = os.path.abspath(os.path.expanduser(model)) if model else None
        self.glossary, self.options = glossary, options

    @cached_property
    def opened(self) -> Model:
        """Opened on first use, after a saved pipeline restores its path. spaCy would read a `model` at once."""
        return neolex.load(self.path, self.glossary)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        from neolex.integrations.words import find_words
        from neolex.labels import LISTED

        for batch in minibatch(docs, batch_size):
            texts = [doc.text for doc in batch]
            results = list(self.opened.normalize_many(texts, **self.options))
            for doc, result, words in zip(batch, results, find_words(self.opened, texts, results), strict=True):
                _store(doc, {_EDITS: [asdict(edit) for edit in result.edits], _WORDS: words})
                spans = (
                    doc.char_span(word["start"], word["end"], word["category"], alignment_mode="expand")
                    for word in words
                    if word["category"] in LISTED
                )
                doc.spans[SPANS] = [span for span in spans if span is not None]
                yield doc

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        """The model's absolute path. The model itself holds people's posts, so it isn't copied."""
        return json.dumps({"model": self.path}).encode()

    def from_bytes(self, data: bytes, *, exclude: Sequence[str] = ()) -> Component:
        """The saved path stands in only where the configured one leads nowhere, so a moved model can be named."""
        if self.path and not os.path.exists(self.path):
            self.path = json.loads(data)["model"] or self.path
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / _STATE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> Component:
        return self.from_bytes((Path(path) / _STATE).read_bytes())


@Language.factory("neolex", default_config=_DEFAULTS, assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    glossary: bool,
    keep: list[str],
    paraphrase: bool,
    min_confidence: float | None,
) -> Component:
    return Component(model, glossary, keep=list(keep), paraphrase=paraphrase, min_confidence=min_confidence)


def _data(doc: Doc) -> dict[Any, Any]:
    """spaCy declares its keys as strings, though its own are tuples."""
    return doc.user_data


def _keys(doc: Doc) -> list[tuple[str, str, int, int]]:
    keys = (key for key in _data(doc) if isinstance(key, tuple) and len(key) == 4)
    return [key for key in keys if key[1] in (_EDITS, _WORDS, _SEEN)]


def _store(doc: Doc, found: dict[str, Found]) -> None:
    for key in _keys(doc):
        del _data(doc)[key]
    _gathered.pop(doc, None)
    _data(doc)[_EXTENSION, _SEEN, 0, 0] = True
    for name, items in found.items():
        for item in items:
            _data(doc)[_EXTENSION, name, item["start"], item["end"]] = item


def _found(name: str, doc: Doc) -> Found | None:
    """The Doc's edits or words, in order. None if the component hasn't seen it."""
    if (_EXTENSION, name, None, None) in _data(doc):  # as neolex 0.1 saved them
        return _data(doc)[_EXTENSION, name, None, None]
    if doc not in _gathered:
        keys = sorted(_keys(doc))
        if not keys:
            return None
        found: dict[str, Found] = {_EDITS: [], _WORDS: []}
        for key in keys:
            _, kind, start, end = key
            if kind in found:
                found[kind].append(_data(doc)[key] | {"start": start, "end": end})
        _gathered[doc] = found
    return _gathered[doc][name]


def _normalized(doc: Doc) -> str | None:
    edits = _found(_EDITS, doc)
    if edits is None:
        return None
    text, pieces, at = doc.text, [], 0
    for edit in edits:
        pieces += [text[at : edit["start"]], edit["replacement"]]
        at = edit["end"]
    return "".join(pieces) + text[at:]


def _overlapping(found: Found | None, token: Token) -> Iterator[dict[str, Any]]:
    found = found or []
    for at in range(bisect_right(found, token.idx, key=lambda item: item["end"]), len(found)):
        if found[at]["start"] >= token.idx + len(token):
            break
        yield found[at]


def _word_field(name: str, token: Token) -> Any:
    return next((word[name] for word in _overlapping(token.doc._.neolex_words, token)), None)


def _norm(token: Token) -> str:
    """An edit across several tokens, such as spaCy's *gon* and *na*, goes to the first; the others are empty."""
    pieces, at = [], 0
    for edit in _overlapping(token.doc._.neolex_edits, token):
        start = edit["start"] - token.idx
        if start >= 0:
            pieces += [token.text[at:start], edit["replacement"]]
        at = edit["end"] - token.idx
    return "".join(pieces) + token.text[at:]


Doc.set_extension("neolex_normalized", getter=_normalized, force=True)
for _name in (_EDITS, _WORDS):
    Doc.set_extension(_name, getter=partial(_found, _name), force=True)
for _name in ("category", "meaning", "confidence"):
    Token.set_extension(f"neolex_{_name}", getter=partial(_word_field, _name), force=True)
Token.set_extension("neolex_norm", getter=_norm, force=True)
