"""Quick candidates for words that no lexicon has: typos, stretched words, and words run together.

The ranker takes milliseconds a word, and without a corpus's uses it has only the spelling to go on. This noisy channel
is far quicker. It weighs each correction's frequency and slips against the chance of the letters as a new word.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, log

from neolex.english.interjections import is_interjection
from neolex.english.wordlists import wordlists
from neolex.meanings.guards import may_offer
from neolex.meanings.meaning import Meaning
from neolex.senses.candidates import Candidate, Term
from neolex.senses.disguised import harmless_term
from neolex.spelling.letters import letter_signals
from neolex.spelling.slips import Correction, corrections

_NEW_WORD = log(0.03)  # about this share of tokens are words that no list has
_CATEGORIES = {
    "stretched": "variant",
    "spoken ending": "variant",
    "vowels left out": "variant",
    "a habit of informal spelling": "variant",
    "run together": "coinage",
}
_MOST_CANDIDATES = 3
_WORTH_READING = 0.02


def guess_terms(words: Sequence[str]) -> list[Term]:
    signals = letter_signals(words)
    terms = []
    for word, surprise, as_unlisted in zip(
        words, signals["surprise"].tolist(), signals["looks_unlisted"].tolist(), strict=True
    ):
        if disguised := harmless_term(word):
            terms.append(disguised)
            continue
        as_new_word = _NEW_WORD + max(as_unlisted, 0) - surprise * (len(word) + 1)
        candidates = () if is_interjection(word) else _candidates(word, as_new_word)
        terms.append(Term(word, candidates[0].category if candidates else "junk", 0.5, 0, candidates))
    return terms


def _candidates(word: str, as_new_word: float) -> tuple[Candidate, ...]:
    best: dict[str, Correction] = {}
    for correction in sorted(corrections(word), key=lambda correction: (correction.cost, correction.text)):
        best.setdefault(correction.text, correction)
    odds = {text: exp(min(_log_frequency(text) - its.cost - as_new_word, 30)) for text, its in best.items()}
    total = 1 + sum(odds.values())
    candidates = []
    for text in sorted(odds, key=lambda text: -odds[text])[:_MOST_CANDIDATES]:
        chance, (_, cost, how) = odds[text] / total, best[text]
        if chance >= _WORTH_READING and may_offer(word, text, 0):  # a typo never becomes a sensitive word
            meaning = Meaning(text, round(chance, 3), "compound" if " " in text else "respelling", (how,))
            candidates.append(Candidate(meaning, _CATEGORIES.get(how, "typo"), slip=cost))
    return tuple(candidates)


def _log_frequency(text: str) -> float:
    return sum(wordlists().zipf(word) - 9 for word in text.split()) * log(10)
