"""What WordNet and the glossary say of the words that a term is made from, or stands for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from neolex.english.function_words import function_words
from neolex.english.glosses import Gloss, glosses
from neolex.english.inflection import inflect, uninflect
from neolex.english.wordlists import wordlists
from neolex.meanings.glossary import GlossarySense

if TYPE_CHECKING:
    from neolex.vectors.space import Space

Glossary = Mapping[str, Sequence[GlossarySense]]

_TAKES_ENDING = {"s": ("noun", "verb"), "ed": ("verb",), "ing": ("verb",), "'s": ("noun", "name")}
_COMMON_SENSE = 0.12  # in cosine: what a sense gains by having all of a word's tagged uses
_USUAL, _USUAL_SLANG = ("often", "always"), 0.2  # the same for a usual sense in the glossary
_RANK_PENALTY = 0.02
_FITS = 0.45  # the cosine between a term and the words of a gloss, if that is what it means
_DOMINANT = 0.75  # the share of a word's tagged uses from which a sense needs no choosing
_FAR_NEARER = 0.25  # in cosine: the lead over every other sense from which the topic alone may choose one
_ABOUT_THE_WORD = re.compile(r"\b(?:terms? for|slang|intensifiers?|acronym|abbreviation|used (?:as|to|in))\b")
_RARER_PLURAL = 0.8  # in Zipf frequency
_REMEMBERED = 1 << 15
_WORD = re.compile("[a-z]{3,}")


@lru_cache(_REMEMBERED)
def senses(text: str) -> tuple[Gloss, ...]:
    """The senses of a word or phrase and of what it inflects.

    A function word has none, since WordNet's *are* is a unit of area. Nor has a dictionary word those of a name.
    """
    if len(text) < 3 or text in function_words("outside_wordnet"):
        return ()
    found = glosses(text) or glosses(text.replace(" ", "-")) or glosses(text.replace("-", " "))
    bases = [(f"{text[:-4]}ie", "ing")] if text.endswith("ying") else []
    for base, ending in sorted([*bases, *uninflect(text)], key=lambda pair: inflect(*pair) != text):  # hoped, not hop
        if inflected := [gloss for gloss in glosses(base) if gloss.pos in _TAKES_ENDING[ending]]:
            found += inflected
            break
    if text in wordlists().standard:
        found = [gloss for gloss in found if gloss.lemma.islower()]
    return tuple(found)


@lru_cache(_REMEMBERED)
def pos_shares(text: str) -> dict[str, float]:
    """How often a dictionary word is each part of speech. Empty if WordNet lacks it."""
    counts: Counter[str] = Counter()
    for gloss in senses(text):
        counts[gloss.pos] += gloss.tagged + 1
    return {pos: count / counts.total() for pos, count in counts.items()}


def fitting(text: str, pos: str | None, topic: np.ndarray | None, space: Space) -> Gloss | None:
    """The sense with this part of speech whose gloss is nearest to the topic, with a bias to the commonest."""
    found = [gloss for gloss in senses(text) if pos in (None, gloss.pos)]
    if len(found) < 2:
        return found[0] if found else None
    total = sum(gloss.tagged + 1 for gloss in found)

    def merit(rank: int) -> float:
        usual = _COMMON_SENSE * (found[rank].tagged + 1) / total - _RANK_PENALTY * (rank + bool(rank))
        return usual if topic is None else usual + nearness(f"{found[rank].kin} {found[rank].text}", text, topic, space)

    return found[max(range(len(found)), key=merit)]


def beyond_doubt(text: str, pos: str | None, topic: np.ndarray | None, space: Space) -> Gloss | None:
    """The sense that the word nearly always has, if the topic bears it out, or else the only one that fits the topic.

    The topic chooses badly among close senses, and WordNet may lack the one that posts use.
    """
    gloss, every = fitting(text, pos, topic, space), senses(text)
    if gloss is None or _ABOUT_THE_WORD.search(gloss.text) or pos_shares(text)[gloss.pos] < 0.5:
        return None
    rivals = [other for other in every if other.pos == gloss.pos and other != gloss]
    if gloss.tagged + 1 >= _DOMINANT * sum(each.tagged + 1 for each in (gloss, *rivals)):
        return gloss if fits(gloss, topic, space) else None
    if topic is None or any(other.tagged > gloss.tagged for other in rivals):
        return None
    near, *others = (nearness(f"{each.kin} {each.text}", text, topic, space) for each in (gloss, *rivals))
    return gloss if near >= _FITS and near - max(others) >= _FAR_NEARER else None


def fitting_slang(found: Sequence[GlossarySense], vector: np.ndarray, space: Space) -> GlossarySense | None:
    """The glossary's sense whose words are nearest to a term's, unless even that one is far from them."""
    near = {s: nearness(" ".join((s.text, s.definition, *s.cues)), s.term, vector, space) for s in found}
    best = max(found, key=lambda sense: near[sense] + _USUAL_SLANG * (sense.usage in _USUAL))
    return best if near[best] >= _FITS else None


def fits(gloss: Gloss, vector: np.ndarray | None, space: Space) -> bool:
    """Whether a term is used like the words of this gloss, as far as is known."""
    return vector is None or nearness(f"{gloss.kin} {gloss.text}", gloss.lemma, vector, space) >= _FITS


def nearness(text: str, apart_from: str, topic: np.ndarray, space: Space) -> float:
    """The mean cosine of the topic with the two nearest words of a text."""
    words = set(_WORD.findall(text.lower())) - function_words("outside_wordnet") - set(apart_from.split())
    ids = space.ids(words)
    cosines = np.sort(space.rows(ids[ids >= 0]) @ topic)
    return float(cosines[-2:].mean()) if len(cosines) else 0.0


def is_offensive(gloss: Gloss) -> bool:
    return bool(gloss.label or re.search("offensive|derogatory|disparaging|insulting", gloss.text))


def wording(gloss: Gloss) -> str:
    """The gloss as a definition: without its field in brackets, and with a verb's *to*."""
    text = re.sub(r"^\([^)]*\) ", "", gloss.text)
    return f"to {text}" if gloss.pos == "verb" and not text.startswith("to ") else text


def generic(noun: str) -> str:
    """The form that names a thing in general: the plural, if that is common enough for the noun to be countable.

    >>> generic("mask"), generic("climate"), generic("police")
    ('masks', 'climate', 'police')
    """
    plural, zipf = inflect(noun, "s"), wordlists().zipf
    is_countable = pos_shares(noun).get("noun", 0) > 0.25 and zipf(plural) >= zipf(noun) - _RARER_PLURAL
    return plural if is_countable and noun in wordlists().standard and plural in wordlists().standard else noun


def slang_senses(word: str, glossary: Glossary) -> list[GlossarySense]:
    """The glossary's usual senses of a word that no dictionary has."""
    if word not in glossary or word in wordlists().standard:
        return []
    return [sense for sense in glossary[word] if sense.usage in _USUAL and sense.definition]
