"""Candidates that the word is cut from: clippings (inspo, nades) and the nicknames made the same way (wemby)."""

import re

import numpy as np

from neolex.english.inflection import inflect, uninflect
from neolex.meanings.candidates import Candidate, Search
from neolex.meanings.clues import Clue
from neolex.spelling.speller import speller

_PET_ENDING = re.compile(r"(?:ie|ey|ee|y|i|o|a|er|ers|z|zy|zza|sy|e|h)$")
_SOUNDS_ALIKE = {"k": "c", "z": "s", "x": "ct", "sh": "s", "j": "g", "dge": "g", "ck": "c", "f": "ph", "g": "j"}


def clippings(search: Search) -> None:
    targets = search.targets
    for base, ending in [(search.form, ""), *uninflect(search.form)]:
        if len(base) < 2:
            continue
        completions = search.best_texts(targets.starting(base), 4 if ending else 8)
        completions += [text for text in [speller().completion(base)] if text in targets.index]
        for rank, text in enumerate(completions, 1):
            if text not in (base, search.form):
                _offer(search, text, ending, Clue.COMPLETED, rank)
        if ending in ("ed", "ing"):
            continue
        for stem in _stems(base):
            for rank, text in enumerate(search.best_texts(targets.starting(stem), 4), 1):
                if text not in (base, search.form):
                    _offer(search, text, ending, Clue.PET_FORM, rank)
        if search.similarity is not None and len(base) > 2:
            for stem in (base, *_stems(base)[:1]):
                for rank, text in enumerate(search.best_texts(targets.starting(stem, phrases=True), 2), 1):
                    if not text.startswith(base + " "):
                        _offer(search, text, ending, Clue.COMPLETED_PHRASE, rank)
    for base, ending in [(search.form, ""), *uninflect(search.form)[:1]]:
        if len(base) > 2:
            ids = np.concatenate([targets.ending(base), targets.ending(base + "e")])
            for rank, text in enumerate(search.best_texts(ids, 4), 1):
                if len(text) > len(base):
                    _offer(search, text, ending, Clue.TAIL, rank)


def _stems(base: str) -> list[str]:
    """The start of the full word, without the ending and the respelling that clipping adds."""
    stem = _PET_ENDING.sub("", base)
    found = [stem, stem[:-1]] if stem[-2:] == stem[-1:] * 2 else [stem]
    found += [stem.removesuffix(end) + plain for end, plain in _SOUNDS_ALIKE.items() if stem.endswith(end)]
    return [stem for stem in found if stem != base and len(stem) >= 3]


def _offer(search: Search, text: str, ending: str, clue: Clue, rank: int) -> None:
    """Give the full word the clipping's ending, unless it has it already."""
    if ending == "'s" and text.endswith("s"):
        return
    inflected = text if text.endswith(ending) else inflect(text, ending)
    if ending == "'s" or inflected.rpartition(" ")[2] in search.targets.index or ending == "s" and " " in text:
        search.add(inflected, clue, rank, Candidate({Clue.REINFLECTED: bool(ending)}, core=(text,)))
