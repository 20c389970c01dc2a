"""Candidates that writers themselves give: "X stands for Y", "X is short for Y", "Y (X)"."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from neolex.english.function_words import function_words
from neolex.meanings.clues import Clue, Clues

REACH = 10
"""Tokens on each side of a word within which an explanation lies."""

_WAYS_TO_DEFINE = """stands for|stand for|is short for|short for|is slang for|slang for|is an acronym for
|is a nickname for|is an abbreviation for|is an abbreviation of|is shorthand for|is another word for
|just means|means|meaning|="""
_DEFINES = [phrase.split() for phrase in _WAYS_TO_DEFINE.split("|")]
WEAK_CUES = {"is", "just", '"'}
CUES = {phrase[0] for phrase in _DEFINES} - WEAK_CUES | {"(", ")", "aka"}
AFTER_WEAK_CUES = {phrase[1] for phrase in _DEFINES if phrase[0] in WEAK_CUES} | CUES | {"is"}
"""A word that is being explained is followed by a cue, or by a weak cue and then one of these."""


def definitions(word: str, uses: Iterable[tuple[Sequence[str], Sequence[str]]]) -> dict[str, Clues]:
    """`uses` are the token keys before and after the word."""
    found: dict[str, Counter[Clue]] = defaultdict(Counter)
    for before, after in uses:
        for clue, words in _explained(word, list(before), list(after)):
            found[" ".join(words)][clue] += 1
    return {text: dict(clues) for text, clues in sorted(found.items(), key=lambda item: -item[1].total())[:12]}


def _explained(word: str, before: list[str], after: list[str]) -> Iterator[tuple[Clue, list[str]]]:
    rest = after[1:] if after[:1] == ['"'] else after
    if cue := next((cue for cue in _DEFINES if rest[: len(cue)] == cue), None):
        rest = rest[len(cue) :]
        while rest and rest[0] in function_words("before_definition") and rest[0][0] != word[0]:
            rest = rest[1:]
        words = _words(rest)
        if 0 < len(words) <= 3 and cue[0] not in ("=", "meaning"):
            yield Clue.DEFINED, words
        else:
            yield from ((Clue.DEFINED, words[:n]) for n in range(1, len(words) + 1) if _spells(word, words[:n]))
    elif rest[:1] in (["("], ["aka"]):
        words = _words(rest[1:])
        if words and (len(words) <= 2 or _spells(word, words)):
            yield Clue.DEFINED if _spells(word, words) else Clue.BRACKETED, words
    elif before[-1:] == ["("] and after[:1] == [")"]:
        words = _words(before[-2::-1])[::-1]
        yield from ((Clue.DEFINED, words[-n:]) for n in range(1, len(words) + 1) if _spells(word, words[-n:]))


def _words(keys: Sequence[str]) -> list[str]:
    """The keys up to the first that isn't a word."""
    return list(keys[: next((i for i, key in enumerate(keys) if not key[:1].isalpha()), len(keys))])


def _spells(word: str, words: Sequence[str]) -> bool:
    """Whether the word can be read off these words in order, from first to last, missing no long one."""
    word = word.removesuffix("s") if len(word) > 2 and words[-1][0] != "s" else word
    letters, initials = iter("".join(words)), iter(word)
    long = [part[0] for part in words[:-1] if len(part) > 3] + [words[-1][0]]
    return word[0] == words[0][0] and all(c in letters for c in word) and all(c in initials for c in long)
