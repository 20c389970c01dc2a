"""Letters repeated for effect, and what the word was before."""

import re
from itertools import product

_RUN = re.compile(r"(.)\1+")
_STRETCH = re.compile(r"(.)\1\1")
_MOST_RUNS = 5  # are tried at both lengths; the forms double with each one


def is_stretched(word: str) -> bool:
    """English never has three of a letter in a row."""
    return bool(_STRETCH.search(word))


def squeeze(word: str) -> str:
    """Each run of a letter, once: sooo and so, but also good and god."""
    return _RUN.sub(r"\1", word) if _RUN.search(word) else word


def unstretched(word: str) -> list[str]:
    """The word with each run of a letter cut to two or one, longest first.

    >>> unstretched("goood")
    ['good', 'god']
    """
    choices: list[tuple[str, ...]] = []
    end = 0
    for number, run in enumerate(_RUN.finditer(word)):
        before, letter = word[end : run.start()], run[1]
        choices.append((before + letter * 2, before + letter) if number < _MOST_RUNS else (before + letter,))
        end = run.end()
    forms = ("".join(parts) + word[end:] for parts in product(*choices))
    return [form for form in forms if form != word]
