"""Definitions of compounds, phrases and blends, from their heads.

How a word was formed is not what it means: *batshit* is no kind of shit. So a definition from the parts is sure only
if the term is used like its head.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from neolex.definitions.definition import LIKELY, POSSIBLE, SURE, Guess, Subject, sentence, with_article
from neolex.definitions.dictionary import generic, is_offensive, pos_shares, senses, wording
from neolex.english.function_words import function_words
from neolex.english.inflection import inflect
from neolex.english.offensive import is_obscene
from neolex.ngrams.model import NOTHING, UNKNOWN, LanguageModel

if TYPE_CHECKING:
    from neolex.vectors.space import Space

_LIKE_ITS_HEAD, _NEAR_ITS_HEAD = 0.6, 0.45  # cosines
_NEAR_ITS_MODIFIER = 0.35
_CLIPPED_ADJECTIVES = ("trans", "cis", "bi", "anti", "pro", "alt", "mid")  # WordNet lacks them
_PREPOSITIONS = ("of", "for", "by", "from", "about", "against")
_ATTESTED = 1.0  # nats that the head adds to the modifier's chance, if the three words were ever written together
_OF_A_KIND = 0.45  # the cosine between a blend's sources from which it is a cross between them


def from_head(
    subject: Subject, parts: Sequence[str], pos: str | None, space: Space, ngrams: LanguageModel
) -> Guess | None:
    """For a noun of two or three content words."""
    *first, head = parts
    if pos != "noun" or not 1 <= len(first) <= 2 or not function_words("outside_wordnet").isdisjoint(parts):
        return None
    modifier = " ".join(first)
    if min(len(modifier), len(head)) < 3 or is_obscene(head):  # an obscene head is nearly always figurative
        return None
    nouns = [gloss for gloss in senses(head) if gloss.pos == "noun"]
    if any(map(is_offensive, nouns)):  # "a queer associated with gender" would be both wrong and an insult
        return None
    if pos_shares(modifier).get("adverb", 0) > 0.5:  # "now playing" isn't the playing of anything
        return None
    is_vague = False
    if head.endswith("ing") and pos_shares(head).get("verb", 0) > 0.5 and not _is_adjective(first[-1]):
        text = f"The {head} of {generic(modifier)}"
    elif nouns or not senses(head):
        lemma = nouns[-1].lemma if nouns and head.endswith("s") else head
        gloss = f" ({wording(nouns[0])})" if len(nouns) == 1 and "(" not in wording(nouns[0]) else ""
        is_countable = lemma != head or generic(lemma) != lemma or any(noun.is_person for noun in nouns[:1])
        noun = with_article(lemma) if is_countable and not lemma.endswith("ing") else lemma
        if lemma != head and head.endswith("s"):  # a plural is defined in the plural, which its gloss isn't
            noun, gloss = head, ""
        which = "who" if nouns and nouns[0].is_person else "that"
        verb = "are" if noun == head and (lemma != head or head.endswith(("men", "ers")) or head == "people") else "is"
        said = f"{which} {verb} {modifier}" if _is_adjective(modifier) else _relation(modifier, lemma, ngrams)
        text, is_vague = f"{noun}{gloss} {said}", not said.startswith(_PREPOSITIONS)
    else:
        return None
    confidence = _transparency(subject, first[-1], head, space)
    if " " in subject.word:  # words that are still written apart are seldom wholly opaque
        confidence = max(confidence, POSSIBLE)
    if is_vague:  # *popular vote* is used like *vote*, and still isn't a vote that is popular
        confidence = min(confidence, LIKELY)
    return Guess(sentence(text), "head", confidence, "noun", " ".join(parts), "compound", " + ".join(parts))


def _relation(modifier: str, head: str, ngrams: LanguageModel) -> str:
    """The preposition that writers put between the two nouns, as in "rate of vaccination" (Lauer 1995)."""
    heads = ngrams.ids([head, inflect(head, "s")])[:, None]
    prepositions, noun = ngrams.ids(_PREPOSITIONS), ngrams.id(generic(modifier))
    after_both = ngrams.logprob(heads, prepositions, noun)
    is_attested = (after_both > ngrams.logprob(NOTHING, prepositions, noun) + _ATTESTED) & (heads != UNKNOWN)
    if noun == UNKNOWN or not is_attested.any():
        return f"associated with {generic(modifier)}"
    fits = np.where(is_attested, ngrams.logprob(NOTHING, heads, prepositions) + after_both, -np.inf).max(axis=0)
    return f"{_PREPOSITIONS[int(fits.argmax())]} {generic(modifier)}"


def _is_adjective(word: str) -> bool:
    shares = pos_shares(word)
    is_participle = word.endswith("ed") and "noun" not in shares
    return shares.get("adjective", 0) > 0.5 or is_participle or word in _CLIPPED_ADJECTIVES


def from_sources(sources: Sequence[str], pos: str | None, space: Space) -> str:
    """A blend of two things of a kind is a cross between them. In any other, the first modifies the second."""
    if len(sources) != 2:
        return sentence(" ".join(sources))
    first, second = sources
    one, other = space.vector(first), space.vector(second)
    if pos == "adjective" and "adjective" in pos_shares(first):
        return sentence(f"Both {first} and {second}")
    if pos != "noun" or _is_adjective(first):
        return sentence(f"{first} {second}")
    if one is not None and other is not None and one @ other >= _OF_A_KIND:
        return sentence(f"A cross between {first} and {second}")
    return sentence(f"A kind of {second} associated with {generic(first)}")


def _transparency(subject: Subject, modifier: str, head: str, space: Space) -> float:
    vectors = space.vector(modifier), space.vector(head)
    if subject.vector is None or vectors[0] is None or vectors[1] is None:
        return POSSIBLE
    to_modifier, to_head = (float(subject.vector @ vector) for vector in vectors if vector is not None)
    if to_head >= _LIKE_ITS_HEAD and to_modifier >= _NEAR_ITS_MODIFIER:
        return SURE
    return LIKELY if max(to_head, min(to_modifier, to_head + 0.15)) >= _NEAR_ITS_HEAD else 0.0
