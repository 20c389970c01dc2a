"""The definition of a word that spells or shortens another: its full form, with that form's own definition."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from rapidfuzz.distance import LCSseq

from neolex.definitions.definition import SURE, Guess, Subject, sentence, uncapitalized
from neolex.definitions.dictionary import Glossary, beyond_doubt, slang_senses, wording
from neolex.english.function_words import function_words
from neolex.english.glosses import glosses
from neolex.english.offensive import allowed
from neolex.meanings.meaning import Meaning

if TYPE_CHECKING:
    from neolex.vectors.space import Space

_LEADS = {"respelling": "An informal spelling of", "clipping": "Short for", "initialism": "Short for"}
_PET_ENDING = re.compile("(?<=..)(?:ie|[aeioyz])?s?$")  # as in veggies, convo and totes


def full_form(subject: Subject, meaning: Meaning, pos: str | None, glossary: Glossary, space: Space) -> Guess:
    """A gloss is added only where its sense is beyond doubt, since the full form alone is never made wrong by one."""
    shown = _unclipped(subject.word, meaning.text) if meaning.kind == "clipping" else meaning.text
    text = shown.lower()
    lead = "A misspelling of" if subject.category == "typo" else _LEADS.get(meaning.kind, "The same as")
    lead = f"{lead} “{shown}”"
    if slang := slang_senses(text, glossary):
        definition = sentence(f"{lead}: {uncapitalized(slang[0].definition)}")
        return Guess(definition, "full form", SURE, slang[0].pos, labels=slang[0].labels)
    topic = space.vector(text) if subject.topic is None else subject.topic  # a rare term goes by its full form's uses
    gloss = beyond_doubt(text, pos, topic, space)
    if gloss and allowed(subject.word, gloss.text):
        labels = (gloss.label,) if gloss.label else ()
        return Guess(sentence(f"{lead}: {wording(gloss)}"), "wordnet", SURE, pos, labels=labels)
    return Guess(sentence(lead), "full form", SURE, pos)


def _unclipped(word: str, text: str) -> str:
    """A clipping that keeps nothing of a plural's ending is short for the singular.

    >>> _unclipped("carb", "carbohydrates"), _unclipped("carbs", "carbohydrates"), _unclipped("math", "mathematics")
    ('carbohydrate', 'carbohydrates', 'mathematics')
    """
    singular = re.sub("s$", "", re.sub("ies$", "y", text))
    return singular if singular.startswith(word) and glosses(singular) and not glosses(text) else text


def formation(word: str, meaning: Meaning) -> str:
    """How the word was formed, as far as its meaning shows. A paraphrase, as the glossary gives, doesn't."""
    parts = meaning.text.lower().replace("-", " ").split()
    if meaning.kind == "compound":
        if "".join(parts).replace("'", "") != "".join(filter(str.isalnum, word)):
            return "a compound"
        return " + ".join(parts) if len(parts) > 1 else ""  # a hashtag may be one word
    if meaning.kind == "blend":
        is_shown = len(parts) == 2 and parts[0][0] == word[0] and (parts[1][-2:] == word[-2:] or parts[1][:2] in word)
        return f"a blend of “{parts[0]}” and “{parts[1]}”" if is_shown else "a blend"
    if meaning.kind == "affixed":
        return "a word with an affix"
    if not parts or meaning.kind not in (*_LEADS, "nickname"):
        return ""
    return "a nickname" if meaning.kind == "nickname" else _from_letters(word, meaning.text, meaning.kind)


def _from_letters(word: str, text: str, kind: str) -> str:
    """The meaning is named as the word's source only if the word's letters come from it.

    >>> _from_letters("vods", "recorded streams", "initialism"), _from_letters("bf", "boyfriend", "initialism")
    ('an initialism', 'an abbreviation of “boyfriend”')
    """
    letters, parts = "".join(filter(str.isalnum, word)), re.findall(r"[^\W_]+", text.lower().replace("'", ""))
    joined, stem = "".join(parts), _PET_ENDING.sub("", letters)
    if letters == joined and kind != "respelling":  # the glossary's short form of *atm* is ATM
        return "a clipping" if kind == "clipping" else "an initialism"
    shared = LCSseq.similarity(letters, joined)
    if kind == "respelling":
        is_alike = letters[:1] == joined[:1] or 2 * shared >= min(len(letters), len(joined))
        return f"a respelling of “{text}”" if is_alike else "a respelling" if letters else ""
    if kind == "clipping" and stem in joined:
        return f"a clipping of “{_unclipped(word, text)}”"
    every = "".join(part[0] for part in parts)
    main = "".join(part[0] for part in parts if part not in function_words("outside_wordnet"))
    if len(parts) > 1 and {letters, letters.removesuffix("s")} & {every, main}:
        return f"the initials of “{text}”"
    spelt = "".join(filter(str.isalpha, stem))
    if LCSseq.similarity(spelt, joined) >= len(spelt) - (len(spelt) > 2 and spelt[0] == joined[:1]):
        return f"an abbreviation of “{text}”"
    return "a clipping" if kind == "clipping" else "an initialism"
