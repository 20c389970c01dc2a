"""Regular English endings, taken off and put on."""

import re

from neolex.english.wordlists import wordlists

_ENDINGS = (
    ("'s", "'s"),
    ("s", "s"),
    ("es", "s"),
    ("z", "s"),
    ("ed", "ed"),
    ("'d", "ed"),
    ("'ed", "ed"),
    ("ing", "ing"),
    ("'ing", "ing"),
    ("in", "ing"),
)
_SHORT_SYLLABLE = re.compile(r"(?:^|[^aeiou]|qu)[aeiou][bdgklmnprtvz]$")
_SYLLABLE = re.compile(r"[aeiouy]+")
_UNSTRESSED = ("er", "or", "ar", "en", "on", "el", "al", "et", "it")


def stems(stem: str) -> list[str]:
    """What a stem may have been before a suffix changed its end: hop, hope, hop(p), carr(i)."""
    found = [stem, stem + "e"]
    if len(stem) > 2 and stem[-1] == stem[-2]:
        found.append(stem[:-1])
    if stem.endswith("i"):
        found.append(stem[:-1] + "y")
    return found


def uninflect(word: str) -> list[tuple[str, str]]:
    """Each base that the word may be an inflection of, with the ending: "s", "'s", "ed" or "ing"."""
    found = []
    for written, ending in _ENDINGS:
        if word.endswith(written) and len(stem := word[: -len(written)]) >= 2 + (written in ("es", "ed", "in", "z")):
            plain = written in ("s", "z") or written.startswith("'")
            found += [(base, ending) for base in ([stem] if plain else stems(stem)) if base != word]
    return [] if word.endswith("ss") else list(dict.fromkeys(found))


def inflect(base: str, ending: str) -> str:
    """The base with an ending. Of a phrase, the last word takes it.

    >>> [inflect(*pair) for pair in [("rap", "ed"), ("visit", "ed"), ("party", "s"), ("use", "ing"), ("die", "ing")]]
    ['rapped', 'visited', 'parties', 'using', 'dying']
    """
    if ending in ("", "'s"):
        return base + ending
    if ending != "ing" and base.endswith("y") and base[-2:-1] not in "aeiou":
        return base[:-1] + ("ies" if ending == "s" else "i" + ending)
    if ending == "s":
        if base.endswith("s") and not base.endswith(("ss", "us")):
            return base  # it is plural already
        return base + ("es" if base.endswith(("s", "x", "z", "ch", "sh")) else "s")
    if ending == "ing" and base.endswith("ie"):
        return base[:-2] + "ying"
    if base.endswith("e"):
        keeps_e = not ending.startswith("e") and base.endswith(("ee", "ye", "oe")) or (base, ending) == ("be", "ing")
        return base + ending if keeps_e else base[:-1] + ending
    if _doubles(base.rpartition(" ")[2]):
        return base + base[-1] + ending
    return base + ending


def _doubles(word: str) -> bool:
    """Whether the last consonant doubles before a vowel. It does in a stressed syllable, which the dictionary shows."""
    if not _SHORT_SYLLABLE.search(word):
        return False
    if len(_SYLLABLE.findall(word)) == 1:
        return True
    standard = wordlists().standard
    single, double = word + "ing" in standard, word + word[-1] + "ing" in standard
    if single and double:  # *unpinning* and *unpining* would be two verbs; *traveling* and *travelling* are one
        return word + "e" in standard
    return double or not single and not word.endswith(_UNSTRESSED)
