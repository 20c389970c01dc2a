"""The definition of a word that spells or shortens another: its full form, with that form's own definition."""

from __future__ import annotations

from typing import TYPE_CHECKING

from neolex.definitions.definition import SURE, Guess, Subject, sentence, uncapitalized
from neolex.definitions.dictionary import Glossary, fits, fitting, slang_senses, wording
from neolex.english.offensive import allowed
from neolex.meanings.meaning import Meaning

if TYPE_CHECKING:
    from neolex.vectors.space import Space

_LEADS = {"respelling": "An informal spelling of", "clipping": "Short for", "initialism": "Short for"}
_FORMATIONS = {
    "respelling": "a respelling of “{}”",
    "clipping": "a clipping of “{}”",
    "initialism": "the initials of “{}”",
    "nickname": "a nickname",
}


def full_form(subject: Subject, meaning: Meaning, pos: str | None, glossary: Glossary, space: Space) -> Guess:
    text = meaning.text.lower()
    lead = "A misspelling of" if subject.category == "typo" else _LEADS.get(meaning.kind, "The same as")
    lead = f"{lead} “{meaning.text}”"
    if slang := slang_senses(text, glossary):
        definition = sentence(f"{lead}: {uncapitalized(slang[0].definition)}")
        return Guess(definition, "full form", SURE, slang[0].pos, labels=slang[0].labels)
    gloss = fitting(text, pos, subject.topic, space)
    is_other = gloss and " " in text and not fits(gloss, subject.vector, space)  # as The Twilight Zone is
    if gloss and not is_other and allowed(subject.word, gloss.text):
        labels = (gloss.label,) if gloss.label else ()
        return Guess(sentence(f"{lead}: {wording(gloss)}"), "wordnet", SURE, pos, labels=labels)
    return Guess(sentence(lead), "full form", SURE, pos)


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
    return _FORMATIONS.get(meaning.kind, "").format(meaning.text) if parts else ""
