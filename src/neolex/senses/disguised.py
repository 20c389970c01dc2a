"""A disguised spelling (sc4m, $cam, sc*m) as a source of candidates for the word that it hides.

Stretching and slips have their own sources. A disguised slur is recognized, and never spelt out.
"""

from __future__ import annotations

import re
import unicodedata

from neolex.english.offensive import allowed, is_slur
from neolex.meanings.guards import may_offer
from neolex.meanings.meaning import Meaning
from neolex.senses.candidates import Candidate, Term
from neolex.spelling.disguises import Disguise, is_offensive, unmask
from neolex.spelling.lookalikes import Trick
from neolex.text.tokens import CODE, key_of, tokenize_chunk

# How often a form of each shape disguises the word that it can be read as, by a model's reading of Reddit's.
_UNMISTAKABLE, _USUALLY, _OFTEN, _SELDOM = 0.95, 0.85, 0.6, 0.35
_LIKELY = 0.5
_WORTH_READING = 0.03
_MOST_CANDIDATES = 3

_ORDINARY = re.compile(r"[a-z' -]+|[\W\d_]*")
_SET_APART = re.compile(r"\w(?:[\W_]\w){2,}")
_CUT_APART = re.compile(r"(?<![\w$])[\w$]++(?:(?:[@!|#+]|\\\*|[\u200b-\u200f\u2060\ufeff])++[\w$]++)++")


def disguises_of(word: str) -> list[Disguise]:
    """The words that a key may hide, likeliest first. Each chance allows for the key's being no disguise at all."""
    if _ORDINARY.fullmatch(word) and word.isascii() and not _SET_APART.fullmatch(word):
        return []
    found = [it._replace(chance=it.chance * _prior(word, it)) for it in unmask(word.removesuffix("."))]
    return [disguise for disguise in found if disguise.chance >= _WORTH_READING][:_MOST_CANDIDATES]


def _prior(written: str, disguise: Disguise) -> float:
    tricks = set(disguise.tricks)
    if tricks & {Trick.DOT, Trick.SPACE}:
        is_apart = _SET_APART.fullmatch(written.removesuffix("."))
        return 0.0 if not is_apart else _USUALLY if len(disguise.word) > 3 else _SELDOM
    if tricks & {Trick.STYLED, Trick.INVISIBLE}:
        return _UNMISTAKABLE
    if Trick.LOOKALIKE in tricks:
        is_mixed = {unicodedata.name(letter, "").partition(" ")[0] for letter in written} > {"LATIN"}
        return _UNMISTAKABLE if is_mixed else _OFTEN if is_offensive(disguise.word) else 0.0
    if Trick.STAR in tricks and not written.isalpha():
        return _USUALLY
    if Trick.SYMBOL not in tricks:
        return 0.0
    if is_offensive(disguise.word) or len(disguise.word) > 3 and re.search(r"[a-z][^a-z]+[a-z]", written):
        return _USUALLY
    return _OFTEN if len(disguise.word) > 3 else _SELDOM


def meanings_behind(word: str) -> tuple[Meaning, ...]:
    """None at all if the likeliest is a slur, since any other would hide the insult."""
    found = disguises_of(word)
    if found and is_slur(found[0].word):
        return ()
    return tuple(
        Meaning(it.word, round(it.chance, 3), "respelling", (f"a disguise, with {it.how}",))
        for it in found
        if (allowed(word, it.word) or is_offensive(it.word) and not is_slur(it.word) and it.chance >= _LIKELY)
        and (is_offensive(it.word) or may_offer(word, it.word, it.chance))
    )


def reason_for(word: str) -> str | None:
    """Why a key is taken for a disguise, or None if it probably isn't one."""
    found = disguises_of(word)
    if sum(disguise.chance for disguise in found) < _LIKELY:
        return None
    return f"It is a disguised {'slur' if is_slur(found[0].word) else 'spelling'}, with {found[0].how}."


def harmless_term(word: str) -> Term | None:
    """None unless the key may be a disguise. One that hides an obscenity has no candidates: its writer chose so."""
    if not (found := disguises_of(word)):
        return None
    may_end_sentence = word.endswith(".")  # so that replacing s.c.a.m. would lose a full stop
    meanings = () if is_offensive(found[0].word) or may_end_sentence else meanings_behind(word)
    candidates = tuple(Candidate(meaning, "variant") for meaning in meanings if not is_offensive(meaning.text))
    return Term(word, "variant", sum(disguise.chance for disguise in found), 0, candidates)


def tokens_with_disguises(chunk: str) -> list[tuple[int, int, str, int]]:
    """A chunk's tokens, but a disguise that the tokenizer cuts apart (sc@m, k!ll) is one token."""
    tokens = tokenize_chunk(chunk)
    if len(tokens) < 2 or not (match := _CUT_APART.search(chunk)) or not disguises_of(key := key_of(match[0])):
        return tokens
    before = [token for token in tokens if token[1] <= match.start()]
    return [*before, (*match.span(), key, CODE), *(token for token in tokens if token[0] >= match.end())]
