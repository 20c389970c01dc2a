"""Zalmout et al.'s decoding (section 4.1), in the trained reader's place: every listed word is replaced, by Viterbi
search over the logs of its candidates' scores and the language model's probabilities."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

from neolex.english.offensive import allowed
from neolex.labels import LISTED
from neolex.ngrams.model import END, NOTHING, UNKNOWN, LanguageModel
from neolex.ngrams.walker import OPENING, Walker
from neolex.normalize.lattice import Arc, decode
from neolex.senses.candidates import Term
from neolex.senses.reader import Reading
from neolex.senses.vocabulary import Terms
from neolex.text.prose import is_prose
from neolex.text.tokens import BREAK, WORDLIKE, Token, tokenize

_STOPS = (".", "!", "?", "\n")


@dataclass(frozen=True)
class Decoder:
    terms: Terms
    language_model: LanguageModel

    @cached_property
    def _walker(self) -> Walker:
        return Walker(self.language_model)

    def read_posts(
        self, texts: Sequence[str], communities: Sequence[str | None] = (), least: float = 0.0
    ) -> list[Reading]:
        """A reading's chances are its candidates' shares of the probability of all paths."""
        tokenized = list(map(tokenize, texts))
        words = sorted({token.key for tokens in tokenized for token in tokens if token.type in WORDLIKE})
        listed = {term.word: term for found in self.terms(words) if (term := _listed(found))}
        readings = []
        for post, (text, tokens) in enumerate(zip(texts, tokenized, strict=True)):
            terms = [listed[t.key] if t.key in listed and is_prose(text, t.start, t.end) else None for t in tokens]
            if any(terms):
                columns = [self._column(token, term) for token, term in zip(tokens, terms, strict=True)]
                path, shares = decode([*columns, [((END,), 0.0)]], self._walker, OPENING)
                for at, (token, term) in enumerate(zip(tokens, terms, strict=True)):
                    if term:
                        opens = at == 0 or tokens[at - 1].key in _STOPS
                        readings.append(Reading(post, token.start, token.end, term, shares[at], path[at], opens))
        return readings

    def arcs(self, reading: Reading) -> list[tuple[str, float]]:
        return [(candidate.meaning.text, log(candidate.meaning.confidence)) for candidate in reading.term.candidates]

    def _column(self, token: Token, term: Term | None) -> list[Arc]:
        if term:
            return [(self._ids(c.meaning.text), log(c.meaning.confidence)) for c in term.candidates]
        number = self.language_model.id(token.key)
        ids = () if token.type == BREAK else (NOTHING if number == UNKNOWN else number,)
        return [((*ids, END) if token.key in _STOPS else ids, 0.0)]

    def _ids(self, text: str) -> tuple[int, ...]:
        return tuple(self.language_model.id(token.key) for token in tokenize(text))


def _listed(term: Term | None) -> Term | None:
    if term is None or term.category not in LISTED and not term.reviewed:
        return None
    usable = [c for c in term.candidates if not c.is_rival and c.meaning.text and c.meaning.confidence > 0]
    candidates = tuple(candidate for candidate in usable if allowed(term.word, candidate.meaning.text))
    return Term(term.word, term.category, term.informal, term.uses, candidates) if candidates else None
