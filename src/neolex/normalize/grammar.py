"""Fitting a replacement into its sentence: letter case, apostrophes, *a* or *an*, and an abbreviation's dot."""

from __future__ import annotations

import re

import numpy as np

from neolex.english.articles import indefinite_article
from neolex.english.function_words import function_words
from neolex.english.wordlists import ABBREVIATION, wordlists
from neolex.meanings.meaning import Meaning
from neolex.ngrams.model import END, NOTHING, START, LanguageModel
from neolex.senses.reader import Reading
from neolex.text.case import match_case

_ARTICLE = re.compile(r"(?<![^\s(\"“])(an?) \Z", re.IGNORECASE)
_READ_AS_LETTERS = re.compile(r"[fhlmnrsx](?![aeiou])", re.IGNORECASE)  # whose names start with a vowel: "an fb post"
_AFTER_DOT = re.compile(r"\.(?:(,)| ([a-z][a-z']*|\d))")
_WORD_BEFORE = re.compile(r"([a-zA-Z']+) \Z")
_REACH = 20


def as_written(text: str, reading: Reading, meaning: Meaning) -> str:
    """The meaning in the writer's letter case and apostrophes."""
    original = text[reading.start : reading.end]
    if original.replace(" ", "").lower().replace("’", "'") == meaning.text.lower():
        return original.replace(" ", "")
    # The capitals of IMO, or of U, are no shout unless the words around them are in capitals too.
    if original[0].isupper() and (len(original) == 1 or _is_acronym(original, meaning)):
        original = "AA" if reading.shouted else "A" if reading.opens else "a"
    cased = match_case(original, meaning.text)
    return cased.replace("'", "’") if "’" in text and "'" not in text else cased


def _is_acronym(original: str, meaning: Meaning) -> bool:
    letters = original.rstrip("s'’")
    if not letters.isupper() or "'" in letters or "’" in letters:  # C'MON is a contraction
        return False
    return meaning.kind != "respelling" or meaning.pos in ("noun", "name") or " " in meaning.text


def may_lack_apostrophe(word: str, model: LanguageModel) -> bool:
    """Whether an apostrophe before its last letter or two makes another word, as in *lets* and *ill*."""
    return any(f"{word[:-size]}'{word[-size:]}" in model.index for size in (1, 2))


def would_break(text: str, reading: Reading) -> bool:
    """Whether replacing the word would harm what stands around it, however sure its meaning is."""
    candidate, after = reading.candidate, text[reading.end : reading.end + 3]
    is_possessive = after[:1] in ("'", "’") and reading.term.word.endswith("s")
    if is_possessive and not re.search(r"\ws\Z", candidate.meaning.text):  # my gfs' names, my sis' desk
        return True
    if candidate.category == "typo" and text.endswith(('"', "“"), 0, reading.start) and after[:1] in ('"', "”"):
        return True  # a misspelling that is quoted
    if candidate.meaning.kind == "clipping" and after[:2] == ". " and after[2:].isupper():
        # In *Prof. Smith* the dot may end a sentence, or not.
        return bool(wordlists().facts([reading.term.word])[0, ABBREVIATION] > 0)
    return False


def narrowed(text: str, start: int, end: int, replacement: str) -> tuple[int, int, str]:
    """The edit of a phrase, without the words at either end that it leaves as they are.

    >>> narrowed("u mad", 0, 5, "you mad")
    (0, 1, 'you')
    """
    old, new = text[start:end].split(" "), replacement.split(" ")
    while len(old) > 1 and len(new) > 1 and old[0] == new[0]:
        start += len(old.pop(0)) + 1
        del new[0]
    while len(old) > 1 and len(new) > 1 and old[-1] == new[-1]:
        end -= len(old.pop()) + 1
        del new[-1]
    return start, end, " ".join(new)


def article_before(text: str, start: int, replacement: str) -> tuple[int, str] | None:
    """Where the *a* or *an* before a replacement starts, and what it must become, if it no longer agrees.

    *An* also spells *and*, and *a* is also a letter. So it is taken for an article only if it agreed with the word as
    written, and the replacement can follow an article.
    """
    if not text.endswith(("a ", "n ", "A ", "N "), 0, start):
        return None
    match = _ARTICLE.search(text, max(start - 3, 0), start)
    if not match or not replacement[:1].isalpha() or match[1] == "A" and not replacement.isupper() and match.start():
        return None  # a capital A inside a sentence is a letter, as in "plan A"
    article, needed = match[1].lower(), indefinite_article(replacement)
    written = text[start : start + _REACH]
    agreed = article == indefinite_article(written) or (article == "an" and _READ_AS_LETTERS.match(written))
    if article == needed or not agreed or replacement.split()[0].lower() in function_words("outside_wordnet"):
        return None
    is_shouted = match[1][0] == "A" and replacement.isupper()
    return match.start(), needed.upper() if is_shouted else match_case(match[1][0], needed)


def has_own_dot(text: str, reading: Reading, meaning: Meaning, model: LanguageModel) -> bool:
    """Whether the dot after a word marks it as an abbreviation (*the avg. score*), and doesn't end the sentence."""
    after = _AFTER_DOT.match(text, reading.end)
    is_shortened = " " not in meaning.text and len(meaning.text) > len(reading.term.word) + 1
    if not after or not is_shortened or meaning.pos == "interjection":
        return False
    if after[1]:
        return True
    if after[2] in function_words("opens_sentence"):  # many writers don't capitalize their sentences
        return False
    before = _WORD_BEFORE.search(text, max(reading.start - _REACH, 0), reading.start)
    previous = model.id(before[1].lower()) if before else START
    word, dot, following = model.id(meaning.text.lower()), model.id("."), model.id(after[2])
    trigrams = [(previous, word, following), (previous, word, dot), (word, dot, END), (NOTHING, START, following)]
    going_on, *stopping = model.logprob(*np.array(trigrams).T).tolist()
    return going_on > sum(stopping)
