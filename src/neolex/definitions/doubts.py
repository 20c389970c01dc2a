"""Signs in a model's own posts that a likely meaning is not what the term means there.

A meaning's confidence may come from the built-in model or the glossary, which never saw these posts. A definition is
stated as a fact, so it must also get past these checks. They are ordered so that few terms have their posts read.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from neolex.definitions.dictionary import nearness, senses
from neolex.english.wordlists import wordlists
from neolex.spelling.stretching import is_stretched

if TYPE_CHECKING:
    from neolex.corpus.posts import Posts
    from neolex.corpus.search import Use
    from neolex.definitions.definition import Subject
    from neolex.meanings.meaning import Meaning
    from neolex.vectors.space import Space

_NARROW = 0.7  # the ranker's confidence, below which a small corpus's meanings are often wrong
_CLEAR = 0.95  # the same for three letters, which stand for something else in every community
_NOT_ALWAYS = 0.75  # a glossary's sense with less confidence is one of several that the letters have
_UNLIKE = 0.45  # the cosine between a term and its full form, below which they are used for different things
_OFF_TOPIC = 0.33  # the same between a term and the words of a glossary's definition
_ENOUGH_TO_SPLIT = 10  # uses; a build looks for a commoner term's other senses itself
_USES_READ = 8
_CAPITALIZED = 0.6
_GOES_ON = re.compile(r" +[^\W\d_]")
_OPEN_ENDED = (" that", " this", " you", " it", " me")  # a catchphrase that ends so is also the start of a plain clause


def is_doubted(subject: Subject, meaning: Meaning, space: Space, posts: Posts | None) -> bool:
    """A given sentence, or one of several senses, was judged by its own uses already."""
    if posts is None or subject.sentence or not subject.is_whole or meaning.stated or subject.word.startswith("#"):
        return False
    if meaning.source == "glossary":
        return _is_off_topic(subject, meaning, space) or _is_plain_clause(subject.word, meaning, posts)
    if meaning.source != "inferred" or "emote" in meaning.labels or is_stretched(subject.word):
        return False
    if meaning.kind == "nickname" and " " in subject.word and senses(subject.word):
        return True  # the Middle East is no epithet for someone called East
    return _is_thin(subject.word, meaning) or _is_unlike(subject, meaning, space) or _is_name(subject, meaning, posts)


def _is_off_topic(subject: Subject, meaning: Meaning, space: Space) -> bool:
    """Among posts on cars, *STI* is no infection. Only a noun has a topic to go by."""
    if subject.vector is None or (meaning.kind, meaning.pos) != ("initialism", "noun"):
        return False
    if meaning.confidence >= _NOT_ALWAYS or space.counts[space.index[subject.word]] >= _ENOUGH_TO_SPLIT:
        return False
    return nearness(f"{meaning.text} {meaning.definition}", subject.word, subject.vector, space) < _OFF_TOPIC


def _is_plain_clause(word: str, meaning: Meaning, posts: Posts) -> bool:
    """“I felt that he was lying” doesn't hold the catchphrase *I felt that*."""
    if meaning.pos != "phrase" or not word.endswith(_OPEN_ENDED):
        return False
    uses = _uses(word, posts)
    return bool(uses) and all(_GOES_ON.match(use.text, use.end) for use in uses)


def _is_thin(word: str, meaning: Meaning) -> bool:
    is_numbered = word[-1:].isdigit() and word.rstrip("0123456789") in wordlists().standard  # got7, edit5
    needed = _CLEAR if len(word) == 3 and meaning.kind == "initialism" else _NARROW
    return len(word) < 3 or is_numbered or meaning.confidence < needed


def _is_unlike(subject: Subject, meaning: Meaning, space: Space) -> bool:
    other = space.vector(meaning.text.lower())
    if subject.vector is None or other is None or meaning.kind not in ("respelling", "clipping", "novel"):
        return False
    return float(subject.vector @ other) < _UNLIKE


def _is_name(subject: Subject, meaning: Meaning, posts: Posts) -> bool:
    """*Gotti* and *TheOddOne* only look like forms of plain words."""
    if meaning.kind in ("initialism", "nickname") or not meaning.text.islower() or meaning.confidence >= _CLEAR:
        return False
    inner = [use for use in _uses(subject.word, posts) if not use.text.isupper()]
    capitalized = sum(not use.text[use.start : use.end].islower() for use in inner)
    return bool(inner) and capitalized > _CAPITALIZED * len(inner) and "noise" not in meaning.labels


def _uses(word: str, posts: Posts) -> list[Use]:
    from neolex.corpus.search import Uses

    return [use for use in Uses.of(posts, word)[:_USES_READ] if use.end]
