"""Finding a post's sites: informal words, words written apart, and expressions."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import product, takewhile
from math import log
from string import ascii_lowercase

import numpy as np

from neolex.english.wordlists import wordlists
from neolex.meanings.reading import Reading
from neolex.normalize.choices import Choice, Chooser, informal_shares
from neolex.normalize.joining import Joinable, residues_of
from neolex.normalize.post import Post, Site
from neolex.normalize.words import FREE, Lexeme, Word, Words
from neolex.text.case import LOWER, MIXED, TITLE, UPPER
from neolex.text.tokens import WORD

# Log likelihood ratios: how much rarer each sight is for an informal word than for a name, code or standard word.
_CAPITAL_AS_NAME = log(1 / 60)
_CAPITAL_OPENING = log(1 / 3)
_AMID_APOSTROPHES = log(1 / 8)

_HOPELESS = -6.0  # log odds that context all but never overturns
_HOPELESS_MERGER = -3.0  # context says less here, since both readings have the same letters
_MERGERS_REMEMBERED = 1 << 16
_MOST_LETTERS = 40  # of a word that is s p e l t out
_SURELY_SPELT = 5  # letters in a row, which are then no chat spellings even if they make no word that we know
_AS_SPELT = Choice((), Reading("junk", 0.0), None)
_LETTER_PAIRS = frozenset(map("".join, product(ascii_lowercase, repeat=2)))
_CLITICS = ("t", "s", "m", "d", "ll", "ve", "re")


class SiteFinder:
    def __init__(self, words: Words, chooser: Chooser, expressions: Iterable[str]) -> None:
        self.words, self._chooser = words, chooser
        self._standard = wordlists().standard
        self._expressions: dict[str, list[list[str]]] = {}
        for keys in sorted(map(str.split, expressions), key=len, reverse=True):
            if len(keys) > 1:
                self._expressions.setdefault(keys[0] + keys[1], []).append(keys)
        self._merger = lru_cache(_MERGERS_REMEMBERED)(self._find_merger)
        self.may_join = lru_cache(_MERGERS_REMEMBERED)(self._may_join)

    def unseen(self, post: Post) -> list[Lexeme]:
        """The words without a reading that are worth the time it takes to infer one."""
        words = post.words
        return [words[at].lexeme for at in post.open if words[at].lexeme.reading is None and worth_a_guess(post, at)]

    def sites(self, post: Post) -> list[Site]:
        """In order, and never overlapping."""
        sites = []
        for at in post.open:
            word = post.words[at]
            choice = word.lexeme.choice
            if choice is None or word.lexeme.unseen and not worth_a_guess(post, at):
                continue
            if choice.reading.ambiguous and word.hold != FREE:
                continue
            if site := self._site(post, at, at + 1, choice, _HOPELESS):
                sites.append(site)
        if post.joins and (longer := self._longer_sites(post)):
            covered: set[int] = set()
            for site in sorted(longer, key=lambda site: (site.first, -site.stop)):
                if site.first not in covered:
                    covered.update(range(site.first, site.stop))
                    sites.append(site)
            sites = [site for site in sites if site.stop - site.first > 1 or site.first not in covered]
            sites = [site for site in sites if site.choice is not _AS_SPELT]
            sites.sort(key=lambda site: site.first)
        return sites

    def _site(self, post: Post, first: int, stop: int, choice: Choice, hopeless: float) -> Site | None:
        shift = 0.0
        if choice.reading.ambiguous:
            shift = post.register(first) + (_AMID_APOSTROPHES if choice.apostrophe and post.uses_apostrophes else 0)
        elif choice.reading.reviewed or self._chooser.as_published:
            return Site(first, stop, choice)
        if post.words[first].case != LOWER:
            shift += case_shift(post, first, choice)
        return Site(first, stop, choice, shift) if choice.odds + shift > hopeless else None

    def _longer_sites(self, post: Post) -> list[Site]:
        keys = [word.key for word in post.words]
        spans: list[tuple[int, int, Choice | None, float]] = []
        for at in post.joins:
            pair = keys[at] + keys[at + 1]
            for expression in self._expressions.get(pair, ()):
                if keys[at : at + len(expression)] == expression:
                    choice = self.words.lexeme(" ".join(expression)).choice
                    spans.append((at, at + len(expression), choice, _HOPELESS))
            merger = self._merger(keys[at], keys[at + 1])
            if merger is not None and _may_merge(post.words[at], post.words[at + 1]):
                spans.append((at, at + 2, merger, _HOPELESS_MERGER))
            if pair in _LETTER_PAIRS and (at == 0 or not _is_letter(keys[at - 1])):
                letters = list(takewhile(_is_letter, keys[at : at + _MOST_LETTERS]))
                first = at + (letters[:1] in (["a"], ["i"]) and "".join(letters) not in self._standard)
                if len(letters := letters[first - at :]) > 2:
                    choice = self._merger(*letters) or (_AS_SPELT if len(letters) >= _SURELY_SPELT else None)
                    spans.append((first, first + len(letters), choice, _HOPELESS_MERGER))
        sites = []
        for first, stop, choice, hopeless in spans:
            site = (
                Site(first, stop, choice)
                if choice is _AS_SPELT
                else choice and self._site(post, first, stop, choice, hopeless)
            )
            if site and post.is_one_phrase(first, stop):
                sites.append(site)
        return sites

    @cached_property
    def joinable(self) -> Joinable:
        """Every string that two neighbouring keys must make, for there to be a longer site."""
        return Joinable(_mergeable(), residues_of(self._expressions))

    def _may_join(self, left: str, right: str) -> bool:
        return left + right in self._expressions or left + right in _LETTER_PAIRS or bool(self._merger(left, right))

    def _find_merger(self, *keys: str) -> Choice | None:
        contraction = "'".join(keys)
        joined = contraction if keys[-1] in _CLITICS and contraction in self._standard else "".join(keys)
        choice = self._chooser.merger(keys, joined) if joined in self._standard else None
        return choice if choice and choice.odds > _HOPELESS_MERGER - 1 else None


@cache
def _mergeable() -> np.ndarray:
    words = wordlists().by_frequency
    return residues_of([*words, *(word.replace("'", "") for word in words if "'" in word), *_LETTER_PAIRS])


def _is_letter(key: str) -> bool:
    return len(key) == 1 and key.isalpha()


def _may_merge(left: Word, right: Word) -> bool:
    """Not if either half is an informal word: *ma dam* is likelier *my damn* than *madam*."""
    for word in left, right:
        reading = word.lexeme.reading
        informal = word.lexeme.casual or word.key in informal_shares() and left.key != "i"
        if word.lexeme.type != WORD or informal or reading and reading.reviewed:
            return False
    return right.case == LOWER or left.case == right.case == UPPER


def worth_a_guess(post: Post, at: int) -> bool:
    word = post.words[at]
    plain = word.case == LOWER or word.case == TITLE and post.opens_sentence(at)
    return plain or word.case != MIXED and post.among(word.case, at)


def case_shift(post: Post, at: int, choice: Choice) -> float:
    """Capitals suggest a name or an acronym, unless something else explains them."""
    word, meaning = post.words[at], choice.options[0].meaning
    if post.among(UPPER if len(word.key) == 1 else word.case, at) and word.case != MIXED:
        return 0.0
    if word.case == TITLE and meaning.text[0].isupper() and not choice.reading.ambiguous:
        return 0.0
    doubtful = choice.reading.ambiguous or meaning.source == "inferred" and meaning.kind != "initialism"
    if word.case == UPPER:
        return _CAPITAL_AS_NAME if doubtful else 0.0
    following = post.words[at + 1 : at + 2]
    if any(
        other.case == TITLE and other.lexeme.type == WORD and other.key[:2] not in ("i", "i'") for other in following
    ):
        return _CAPITAL_AS_NAME
    if word.case == TITLE and post.opens_sentence(at):
        return _CAPITAL_OPENING if word.lexeme.unseen else 0.0
    named = len(word.key) == 1 or wordlists().name_level(word.key) > 0
    return _CAPITAL_AS_NAME if doubtful or named else 0.0
