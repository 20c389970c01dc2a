"""What neolex says about a word's meaning."""

from dataclasses import dataclass

_RESPELT = 50  # percent of letters in common from which a meaning is taken for the word's usual spelling
_RESPELT_WITH_ARTICLE = 70  # "a little" respells *alil*, but "a manager" only describes *karen*
_LONGEST_STAND_IN = 3  # words; a longer meaning is a definition, which mustn't be spliced into a text

NO_DEFINITION, NO_LABELS = "a reviewer removed its definition", "a reviewer removed its labels"
"""A meaning with one of these among its evidence isn't given a composed definition, or labels, instead."""


@dataclass(frozen=True)
class Meaning:
    """One possible meaning of a term. An entry composes the definition, part of speech and labels that no source gave.

    Attributes:
        text: The meaning, short enough to stand in a sentence.
        confidence: The chance that it is right.
        kind: How the term was formed from it: `respelling`, `clipping`, `initialism`, `compound`, `blend`, `affixed`,
            `nickname` or `novel`.
        evidence: The reasons for it, in words.
        source: `inferred`, `glossary`, `terms` (your own), `llm`, `tuned` or `reviewed`.
        stated: The number of posts in which a writer says that this is what the term means.
        definition: A fuller account, in a sentence.
        pos: The part of speech.
        labels: Usage labels, such as a field, a dialect or `insult`.
        basis: Where the definition comes from, as in `Definition`.
        formation: How the term was formed, in words.
    """

    text: str
    confidence: float
    kind: str
    evidence: tuple[str, ...] = ()
    source: str = "inferred"
    stated: int = 0
    definition: str = ""
    pos: str | None = None
    labels: tuple[str, ...] = ()
    basis: str = ""
    formation: str = ""


def guess_kind(word: str, meaning: str, *, paraphrases: bool = True) -> str:
    """The kind of a meaning that came without one.

    Without `paraphrases`, the meaning is known to stand in for the word, so it is never called novel.

    >>> guess_kind("iykyk", "if you know you know"), guess_kind("tmrw", "tomorrow"), guess_kind("yeet", "throw")
    ('initialism', 'respelling', 'novel')
    >>> guess_kind("sci-fi", "science fiction")
    'clipping'
    """
    from rapidfuzz.fuzz import ratio

    parts = word.lower().replace("-", " ").split()
    word, words = "".join(filter(str.isalnum, word)), meaning.lower().replace("-", " ").split()
    joined = "".join(filter(str.isalnum, meaning.lower()))
    unrelated = "novel" if paraphrases else "respelling"
    if not word:  # an emoticon
        return unrelated
    if len(words) > 1 and joined == word:
        return "compound"
    if len(words) > 1 and ratio(word, "".join(part[0] for part in words)) >= 80:
        return "initialism"
    if len(words) > _LONGEST_STAND_IN:
        return unrelated
    if len(joined) > len(word) + 1 and joined.startswith(word):
        return "clipping"
    if len(parts) == len(words) and len(joined) > len(word) + 1 and all(map(str.startswith, words, parts)):
        return "clipping"
    has_article = len(words) > 1 and words[0] in ("a", "an", "the")
    return "respelling" if ratio(word, joined) >= (_RESPELT_WITH_ARTICLE if has_article else _RESPELT) else unrelated
