"""The closed classes of English words. data/function_words.tsv says what each class is for."""

from functools import cache

from neolex.english.wordlists import DATA, read_rows

FUNCTION_WORDS = DATA / "function_words.tsv"


@cache
def _classes() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for name, members in read_rows(FUNCTION_WORDS):
        found[name] = found.get(name, frozenset()) | set(members.split())
    return found


def function_words(name: str) -> frozenset[str]:
    """The words of one class.

    >>> sorted(function_words("article"))
    ['a', 'an']
    """
    return _classes()[name]
