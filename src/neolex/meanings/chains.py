"""A respelling of an informal word means what that word means: prolli, prolly, probably."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from neolex.meanings.meaning import Meaning
from neolex.text.offensive import allowed

_SURE = 0.5


def followed(
    word: str, meanings: tuple[Meaning, ...], lookup: Callable[[str], Sequence[Meaning]]
) -> tuple[Meaning, ...]:
    """`lookup` gives an informal word's meanings, and nothing for a standard one."""
    if not meanings or meanings[0].kind != "respelling":
        return meanings
    first, further = meanings[0], next(iter(lookup(meanings[0].text)), None)
    if not further or further.confidence < _SURE or further.text == word or not allowed(word, further.text):
        return meanings
    direct = max((meaning.confidence for meaning in meanings if meaning.text == further.text), default=0.0)
    chance = round(max(first.confidence * further.confidence, direct), 3)
    evidence = (f"a spelling of “{first.text}”, which means this", *further.evidence[:1])
    rest = [m for m in meanings[1:] if m.text != further.text] + [
        replace(first, confidence=round(0.99 * min(chance, first.confidence), 3))
    ]
    end = replace(further, confidence=chance, evidence=evidence, stated=0)
    return tuple(sorted([end, *rest], key=lambda meaning: -meaning.confidence))
