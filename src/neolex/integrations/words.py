"""The words in texts that no dictionary has, with their places."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from neolex.labels import INFORMAL
from neolex.lexicon.entry import Entry
from neolex.model import Model
from neolex.normalize.edits import Edit, Result
from neolex.text.tokens import key_of


def find_words(model: Model, texts: Sequence[str], results: Sequence[Result]) -> list[list[dict[str, Any]]]:
    """For each text, its words in order, each with its meaning there.

    A word that is also ordinary, such as *2* or *cap*, counts only where it was edited.
    """
    found = []
    for entries, result in zip(model.lexicon.entries_in(texts), results, strict=True):
        edits = [edit for edit in result.edits if key_of(edit.original) not in ("a", "an")]
        words = [_edited(edit, entries.get((edit.start, edit.end))) for edit in edits]
        taken = {place for edit in edits for place in range(edit.start, edit.end)}
        for (start, end), entry in entries.items():
            if entry.category != "standard" and start not in taken:
                words.append({"start": start, "end": end, "word": entry.word} | _unedited(entry))
        found.append(sorted(words, key=lambda word: word["start"]))
    return found


def _edited(edit: Edit, entry: Entry | None) -> dict[str, Any]:
    same = [m.text for m in entry.proposed if key_of(m.text) == key_of(edit.replacement)] if entry else []
    meaning = same[0] if same else edit.replacement
    category = entry.category if entry and entry.category in INFORMAL else "variant"
    word = " ".join(key_of(edit.original).split())
    place = {"start": edit.start, "end": edit.end, "word": word, "category": category}
    return place | {"meaning": meaning, "confidence": edit.confidence, "kind": edit.kind, "source": edit.source}


def _unedited(entry: Entry) -> dict[str, Any]:
    best = entry.proposed[0] if entry.sure and entry.category in INFORMAL else None
    facts = {name: getattr(best, name, None) for name in ("confidence", "kind", "source")}
    return {"category": entry.category, "meaning": best.text if best else None} | facts
