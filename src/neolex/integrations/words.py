"""The words in texts that no dictionary has, with their places."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from neolex.meanings.reading import Reading
from neolex.model import Model
from neolex.normalize.edits import Edit, Result
from neolex.reviews.decisions import INFORMAL
from neolex.text.tokens import HYPHENATED, WORDLIKE, key_of, tokenize


def find_words(model: Model, texts: Sequence[str], results: Sequence[Result]) -> list[list[dict[str, Any]]]:
    """For each text, its words in order. Where the normalizer made an edit, that is the meaning in this context.

    A word that is also ordinary, such as *2* or *cap*, counts only where it was edited.
    """
    tokens = [[token for token in tokenize(text) if token.type in (*WORDLIKE, HYPHENATED)] for text in texts]
    keys = {token.key for its in tokens for token in its} | {_key(edit) for result in results for edit in result.edits}
    ordered = sorted(keys)
    readings = dict(zip(ordered, model.lexicon.readings(ordered), strict=True))
    found = []
    for its, result in zip(tokens, results, strict=True):
        words = [_edited(edit, readings[_key(edit)]) for edit in result.edits]
        taken = {place for edit in result.edits for place in range(edit.start, edit.end)}
        for start, end, key, _ in its:
            reading = readings[key]
            if reading and reading.category != "standard" and not reading.ambiguous and start not in taken:
                words.append({"start": start, "end": end, "word": key} | _unedited(reading, model))
        found.append(sorted(words, key=lambda word: word["start"]))
    return found


def _key(edit: Edit) -> str:
    return " ".join(key_of(edit.original).split())


def _edited(edit: Edit, reading: Reading | None) -> dict[str, Any]:
    same = [m.text for m in reading.meanings if key_of(m.text) == key_of(edit.replacement)] if reading else []
    category = "variant" if same else "typo"
    if reading and reading.category in INFORMAL:
        category = reading.category
    place = {"start": edit.start, "end": edit.end, "word": _key(edit), "category": category}
    meaning = same[0] if same else edit.replacement
    return place | {"meaning": meaning, "confidence": edit.confidence, "kind": edit.kind, "source": edit.source}


def _unedited(reading: Reading, model: Model) -> dict[str, Any]:
    best = reading.meanings[0] if reading.meanings and reading.category in INFORMAL else None
    best = best if best and best.confidence >= model.settings.min_confidence else None
    facts = {name: getattr(best, name, None) for name in ("confidence", "kind", "source")}
    return {"category": reading.category, "meaning": best.text if best else None} | facts
