"""Disguised spellings: sc4m, $cam, sc*m, s.c.a.m, s c a m, scaaam, and look-alike or invisible characters.

A string that is innocent as it stands is never a disguise: *good* doesn't stretch *god*, nor is "pen is" one word.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import combinations, groupby
from pathlib import Path
from typing import NamedTuple

from neolex.english.offensive import is_obscene, is_slur
from neolex.english.wordlists import DATA, read_rows, wordlists
from neolex.spelling.automaton import DEAD, START, Automaton
from neolex.spelling.lookalikes import PAIRS, Trick, gap_trick, is_invisible, letters_for
from neolex.spelling.stretching import is_stretched

SHORTEST, LONGEST = 3, 40
"""The letters of a word whose disguises can be told from chance."""

_TABOO = (Path(__file__).parent / "data" / "taboo.txt", DATA / "sensitive.txt")
_LONGEST_WRITTEN = 160  # characters
_WIDEST_GAP = 3
_MOST_STARS = 6
_KNOWN = 2.5  # Zipf: a string as common as this has a life of its own
_COMMON = 4.5
_OFFENSIVE_ODDS = 300  # how much likelier people are to hide an offensive word's letters than another's
_TABOO_ODDS = 30
_WANTED_ODDS = 30  # the same for a word that someone is looking for
_RAREST = 2.5  # Zipf, given to a word that is rarer or that no list has
_REMEMBERED = 1 << 16
_MOST_STATES = 50_000

_GAPS = (Trick.SPACE, Trick.DOT)
_SEEN = (Trick.NONE, Trick.LOOKALIKE, Trick.STYLED)
_COSTS = {Trick.NONE: 0, Trick.INVISIBLE: 0, Trick.STAR: 3, Trick.RESPELT: 2}  # any other trick costs 1
_QUANTITY = re.compile(
    r"[$£€]?(?:\d{2,}[a-z]{1,3}|\d(?:[kmbgtlpx]|in|ft|lbs?|oz|yrs?|hrs?|mins?|amps?|st|nd|rd|th|ed|[ap]m|cc))\+?"
)
_MODEL_NUMBER = re.compile(
    r"(?![a-z]{2}(\d)\1$)[a-z]{1,2}\d+\+?|[a-z]{1,3}(?:\d{3}|-\d)\d*[a-z]?\+?"
)  # but fr33 is none
_STARTS = re.compile(r"(?<![^\W_])(?<![^\W_]['’])\S")
_EMPHASIS = re.compile(r"(?<!\S)\*+\w[^*]*$")
_LETTERS_BEFORE = re.compile(r"(?<!\w)(?:[^\W\d_][^\w\n]){1,20}$")
_LETTERS_AFTER = re.compile(r"(?:[^\w\n'’][^\W\d_](?![\w'’])){1,20}")

_Steps = tuple[tuple[str, Trick], ...]
"""A written form in pieces, each with the trick that it plays."""


class Disguise(NamedTuple):
    word: str
    chance: float  # of this word, among those that the form can spell
    tricks: tuple[Trick, ...]

    @property
    def how(self) -> str:
        return ", ".join(self.tricks)


class Found(NamedTuple):
    start: int
    end: int
    disguise: Disguise


def unmask(written: str) -> list[Disguise]:
    """The dictionary words that a string may disguise, likeliest first."""
    weights = _readings(written.lower())
    total = sum(weights.values())
    found = [Disguise(word, weight / total, _tricks(written.lower(), word)) for word, weight in weights.items()]
    return sorted(found, key=lambda disguise: (-disguise.chance, disguise.word))


class Finder:
    """Finds the disguises of some words and phrases, which need not be in the dictionary."""

    def __init__(self, terms: Iterable[str]) -> None:
        spellings = {"".join(filter(str.isalnum, term)): term for term in terms}
        self._terms = {
            letters: term
            for letters, term in spellings.items()
            if SHORTEST <= len(letters) <= LONGEST and any(map(str.isalpha, letters))
        }
        self.automaton = Automaton(sorted(self._terms))
        self.words = self._terms.keys()

    def find(self, text: str) -> list[Found]:
        """In order, and without overlaps: of two, the earlier and then the longer stands."""
        found: list[Found] = []
        reached = 0
        for match in _STARTS.finditer(text):
            start = match.start()
            if start < reached or not self.automaton.step(START, match[0]) or _is_inside_word(text, start):
                continue
            for end, words in reversed(list(self._ends(text, start))):
                written = text[start:end].lower()
                if any(written == self._terms[word] for word in words):
                    reached = end
                    break
                disguises = [disguise for word in words if (disguise := _as_wanted(written, word))]
                best = max(disguises, key=lambda disguise: disguise.chance, default=None)
                if best and _stands_alone(text, start, end, best):
                    found.append(Found(start, end, best._replace(word=self._terms[best.word])))
                    reached = end
                    break
        return found

    def starred(self) -> Iterator[tuple[str, str]]:
        """The letters before and after the stars, for each way to disguise a word with one run of them."""
        for word in self._terms:
            for start, end in combinations(range(len(word) + 1), 2):
                if end - start <= _MOST_STARS and _tricks(word[:start] + "*" * (end - start) + word[end:], word):
                    yield word[:start], word[end:]

    def _ends(self, text: str, start: int) -> Iterator[tuple[int, tuple[str, ...]]]:
        automaton, state = self.automaton, START
        for end in range(start + 1, min(start + _LONGEST_WRITTEN, len(text)) + 1):
            if (state := automaton.step(state, text[end - 1])) == DEAD:
                return
            if automaton.spelt[state] and _ends_word(text, end):
                yield end, automaton.spelt[state]


def _is_inside_word(text: str, start: int) -> bool:
    if start and text[start - 1] == text[start]:
        return True
    while start and is_invisible(text[start - 1]):
        start -= 1
    return bool(start) and not gap_trick(text[start - 1])


def _ends_word(text: str, end: int) -> bool:
    """An accent belongs to the letter before it, and a zero-width character that trails a word doesn't."""
    if unicodedata.category(text[end - 1]) == "Cf" or end < len(text) and unicodedata.category(text[end]) == "Mn":
        return False
    following = next((character for character in text[end : end + 8] if not is_invisible(character)), " ")
    return bool(gap_trick(following))


def _stands_alone(text: str, start: int, end: int, disguise: Disguise) -> bool:
    """Whether what is around a match leaves it a disguise: it isn't emphasis, part of a longer word, or Russian."""
    written, before, after = text[start:end], text[max(start - 60, 0) : start], text[end : end + 60]
    if "*" in (written[0], written[-1]) and ("*" in before[-1:] + after[:1] or written[0] == written[-1]):
        return False
    if written[-1] == "*" and _EMPHASIS.search(before):
        return False
    if any(trick in _GAPS for trick in disguise.tricks):
        left, right = _LETTERS_BEFORE.search(before), _LETTERS_AFTER.match(after)
        head, tail = (match[0][at::2].lower() if match else "" for match, at in ((left, 0), (right, 1)))
        longer = {head + disguise.word + tail, disguise.word + tail} - {disguise.word}
        if not longer.isdisjoint(wordlists().standard):
            return False
    scripts = _scripts(written)
    return not scripts or "LATIN" in scripts or scripts.isdisjoint(_scripts(before[-8:] + after[:8]))


def _scripts(text: str) -> set[str]:
    letters = filter(str.isalpha, unicodedata.normalize("NFKC", text))
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in letters}


@lru_cache(_REMEMBERED)
def _as_wanted(written: str, word: str) -> Disguise | None:
    """The form as a disguise of a word that is being looked for, unless some other word is far likelier."""
    if not (tricks := _tricks(written, word)):
        return None
    own, zipf = _weight(word, tricks), wordlists().zipf
    rivals = {other: weight for other, weight in _readings(written).items() if other != word}
    if Trick.STRETCH in tricks and any(len(other) > len(word) and zipf(other) > zipf(word) for other in rivals):
        return None
    if Trick.STAR not in tricks:
        rivals = {other: weight for other, weight in rivals.items() if len(other) >= len(word)}
    if own * _WANTED_ODDS < sum(rivals.values()):
        return None
    return Disguise(word, own / (own + sum(rivals.values())), tricks)


@cache
def _dictionary() -> Automaton:
    return Automaton(sorted(word for word in wordlists().standard if len(word) >= SHORTEST and word.isalpha()))


@lru_cache(_REMEMBERED)
def _readings(written: str) -> dict[str, float]:
    if len(written) > _LONGEST_WRITTEN or not any(map(str.isalpha, written)) and written.isascii():
        return {}
    if len(_dictionary()) > _MOST_STATES:
        _dictionary.cache_clear()
    automaton = _dictionary()
    words = automaton.spelt[automaton.read(START, written)]
    return {word: _weight(word, tricks) for word in words if (tricks := _tricks(written, word))}


def _weight(word: str, tricks: tuple[Trick, ...]) -> float:
    """The word's frequency, a tenth of it for each kind of trick."""
    odds = _OFFENSIVE_ODDS if is_offensive(word) else _TABOO_ODDS if word in _taboo() else 1
    return odds * 10 ** (max(wordlists().zipf(word), _RAREST) - len(tricks))


@cache
def _taboo() -> frozenset[str]:
    return frozenset(word for path in _TABOO for [line] in read_rows(path) for word in line.split())


def is_offensive(word: str) -> bool:
    return is_obscene(word) or is_slur(word)


@lru_cache(_REMEMBERED)
def _tricks(written: str, word: str) -> tuple[Trick, ...]:
    """How a form disguises a word. Empty if it doesn't, or is innocent."""
    steps = _align(written, word)
    tricks = tuple(dict.fromkeys(trick for _, trick in steps if trick))
    if not tricks or _is_word(written, tricks) or _shows_too_little(steps, word) or _is_punctuation(steps):
        return ()
    if Trick.SYMBOL in tricks and _is_code(written, word, steps):
        return ()
    return () if _is_several_words(steps, tricks) else tricks


def _align(written: str, word: str) -> _Steps:
    """The cheapest way to read the form as the word, by dynamic programming over (characters, letters) read."""
    best: list[dict[int, tuple[int, _Steps]]] = [{0: (0, ())}, *({} for _ in written)]
    for at, character in enumerate(written):
        letters, pair = letters_for(character), written[at : at + 2]
        for done, (cost, steps) in best[at].items():
            wanted, moves = word[done : done + 1], []
            if wanted in letters:
                moves.append((character, 1, letters[wanted]))
            if pair in PAIRS and PAIRS[pair][0] == wanted:
                moves.append((pair, 1, PAIRS[pair][1]))
            if done and _repeats(character, steps[-1][0], letters.get(word[done - 1], Trick.STAR)):
                moves.append((character, 0, Trick.STRETCH))
            if done and (gap := gap_trick(character)) and (wanted or unicodedata.category(character) == "Mn"):
                moves.append((character, 0, gap))
            for piece, advance, trick in moves:
                way, ways = (cost + _COSTS.get(trick, 1), (*steps, (piece, trick))), best[at + len(piece)]
                if done + advance not in ways or way[0] < ways[done + advance][0]:
                    ways[done + advance] = way
    steps = best[-1].get(len(word), (0, ()))[1]
    return tuple(step for step in steps if step != ("\\", Trick.DOT))  # Markdown escapes a star


def _repeats(character: str, previous: str, trick: Trick) -> bool:
    """A stretch repeats the very character: *cottage3* and *bee-ing* have none."""
    return character == previous and trick not in (Trick.STAR, Trick.RESPELT)


def _is_code(written: str, word: str, steps: _Steps) -> bool:
    """Whether a form with digits or symbols is a quantity (700k), a model number (S17) or a chess move (Nxe5)."""
    tricks = [trick for _, trick in steps]
    if _QUANTITY.fullmatch(written) or any(trick == Trick.STAR and piece not in "*#" for piece, trick in steps):
        return True
    if is_offensive(word):
        return False
    if _MODEL_NUMBER.fullmatch(written) or Trick.RESPELT in tricks and len(word) < 6:
        return True
    if wordlists().is_standard(written[:-1] if written[-1] in "5+" else written[1:] if written[0] in "+|" else ""):
        return True
    return len(word) < 5 and 2 * sum(trick in _SEEN for trick in tricks) < len(word)


def _is_word(written: str, tricks: tuple[Trick, ...]) -> bool:
    """Whether the form is a word, name or code in its own right, or a word with a footnote's star."""
    lists, bare = wordlists(), written.replace("’", "'").strip("*\\")
    if len(bare) > 1 and lists.is_standard(bare) or len(bare) > 3 and bare != written and lists.name_level(bare):
        return True
    if written.isalpha() and not is_stretched(written) and Trick.STYLED not in tricks:
        if lists.level(written) or lists.name_level(written) or lists.foreign_zipf(written):
            return True
        return lists.zipf(written) >= _KNOWN and Trick.STAR not in tricks
    return written[-1].isdigit() and written.isalnum() and lists.zipf(written) >= _KNOWN


def _shows_too_little(steps: _Steps, word: str) -> bool:
    """Only an offensive word is known by its first letter, and a number is a number."""
    tricks = [trick for _, trick in steps]
    seen, hidden = sum(trick in _SEEN for trick in tricks), tricks.count(Trick.STAR)
    if hidden and is_offensive(word) and tricks[0] in _SEEN and not set(tricks) - {*_SEEN, Trick.STAR}:
        return False
    if tricks[0] == Trick.STAR and (hidden > 1 or seen < 3):  # as Markdown's stars often leave
        return True
    if len(word) < 5 and word not in _taboo() and any(t == Trick.STAR and piece in "-_&?" for piece, t in steps):
        return True
    if hidden or Trick.SPACE in tricks or Trick.DOT in tricks:
        return 2 * hidden > len(word) or 5 * seen < 2 * len(word)
    return 5 * seen < len(word) or tricks.count(Trick.RESPELT) > 1 + len(word) // 6


def _is_punctuation(steps: _Steps) -> bool:
    """Whether a mark at either end is doing its usual job, as in "(am" and "hil!"."""
    (first, opening), (last, closing) = steps[0], steps[-1]
    if first in "(<" or last in "!(<":
        return True
    return any(trick == Trick.STAR and piece != "*" for piece, trick in ((first, opening), (last, closing)))


def _is_several_words(steps: _Steps, tricks: tuple[Trick, ...]) -> bool:
    """Whether a form with gaps reads as it stands. Letters that are all set apart never do."""
    visible = [(piece, trick) for piece, trick in steps if trick != Trick.INVISIBLE]
    runs = [
        (is_gap, "".join(piece for piece, _ in run))
        for is_gap, run in groupby(visible, lambda step: step[1] in _GAPS or step[0] in "-_&?")
    ]
    gaps, pieces = [run for is_gap, run in runs if is_gap], [run for is_gap, run in runs if not is_gap]
    if not gaps:
        return False
    if max(map(len, gaps)) > _WIDEST_GAP:
        return True
    is_dashed = any(trick == Trick.STAR and piece in "-_&?" for piece, trick in steps)
    if Trick.RESPELT in tricks or is_dashed and any(trick in _GAPS for trick in tricks):
        return True
    if (
        len(pieces) == SHORTEST
        and len(set(gaps)) > 1
        or gaps[0] == " "
        and pieces[0] in ("a", "the")
        and len(pieces) == 2
    ):
        return True
    if not is_dashed and (max(map(len, pieces)) == 1 or sum(len(piece) == 1 for piece in pieces) > _WIDEST_GAP):
        return False
    if Trick.STRETCH in tricks or Trick.STAR in tricks and not is_dashed or any(piece.isdigit() for piece in pieces):
        return True
    is_spaced = Trick.SPACE in tricks
    if is_spaced and (len(tricks) > 1 or "\n" in "".join(gaps)) and not _are_its_words(pieces):
        return True
    if set("'’") & set("".join(gaps)) and len(pieces) == 2:
        return True
    return all(_is_common(piece) or len(piece) == 1 and (is_spaced or is_dashed) for piece in pieces) or (
        len(pieces) == 2 and pieces[1] in ("s", "d") and _is_common(pieces[0])
    )


def _are_its_words(pieces: list[str]) -> bool:
    """Whether spaces part the words of a phrase, and not the letters of a word."""
    return min(map(len, pieces)) > 1 and len("".join(pieces)) > 6 and all(piece[-1].isalnum() for piece in pieces)


def _is_common(piece: str) -> bool:
    lists = wordlists()
    return len(piece) > 1 and (lists.is_standard(piece) or lists.zipf(piece) >= _COMMON)
