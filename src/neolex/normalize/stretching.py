"""What a stretched word may have been."""

import re
from itertools import product

_MOST_RUNS = 4
_RUN = re.compile(r"([a-z])\1+")


def squeezed(key: str) -> list[str]:
    """The key with its runs of a letter cut to two or one, longest first.

    >>> squeezed("goood")
    ['good', 'god']
    """
    pieces = _RUN.split(key)
    letters = pieces[1::2]
    forms = []
    for lengths in product((2, 1), repeat=min(len(letters), _MOST_RUNS)):
        pieces[1::2] = [letter * length for letter, length in zip(letters, lengths + (1,) * len(letters), strict=False)]
        forms.append("".join(pieces))
    return [form for form in forms if form != key]
