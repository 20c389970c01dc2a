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
    ("ing", "ing"),
    ("in", "ing"),
)
_DOUBLES = re.compile(r"[^aeiou][aeiou][bdgklmnprtz]$")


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
            plain = written in ("'s", "s", "z", "'d")
            found += [(base, ending) for base in ([stem] if plain else stems(stem)) if base != word]
    return [] if word.endswith("ss") else list(dict.fromkeys(found))


def inflect(base: str, ending: str) -> str:
    """The base with an ending, spelt as the dictionary has it if it does.

    >>> inflect("skip", "ed"), inflect("party", "s"), inflect("use", "ing")
    ('skipped', 'parties', 'using')
    """
    if ending in ("", "'s") or ending == "s" and base.endswith("s") and not base.endswith(("ss", "us")):
        return base + ending * (ending != "s")
    if ending != "ing" and base[-1:] == "y" and base[-2:-1] not in "aeiou":
        return base[:-1] + ("ies" if ending == "s" else "i" + ending)
    if ending == "s":
        return base + ("es" if base.endswith(("s", "x", "z", "ch", "sh")) else "s")
    if base.endswith("e") and not (ending == "ing" and base.endswith("ee")):
        return base[:-1] + ending
    if _DOUBLES.search(base) and base + ending not in wordlists().standard:
        return base + base[-1] + ending
    return base + ending
