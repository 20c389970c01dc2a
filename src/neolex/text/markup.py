"""Stretches of a post that aren't the writer's own running text."""

import re
from functools import cache

_QUOTED = r"(?![!.:_<=>-]|&gt;)[^\n]*"  # the rest of a quoted line, but of no spoiler, emoticon or arrow

# Each pattern comes with a string that all its matches hold, so that most are never tried.
_NOT_PROSE = (
    (">", rf">(?:(?<=^.)|(?<=^ .)|(?<=^  .)|(?<=^   .)){_QUOTED}"),
    ("&gt;", rf"^ {{0,3}}&gt;{_QUOTED}"),
    ("```", r"```(?:[^`]|`(?!``))*+```"),  # fenced code
    ("`", r"`(?<![\w`]`)[^`\n]++`(?![\w`])"),  # inline code, but not ` typed as an apostrophe
    ("\n\n    ", r"(?<=\n\n)(?: {4}[^\n]*+\n?)++"),  # indented code
    ("![", r"!\[\w*+\]\([^()\s]*+\)"),  # an embedded picture
    ("](", r"""(?<=\]\()(?!https?://|www\.)[^()\[\]\s]++(?=\)| ["'])"""),  # a link's target, unless it is a URL
    ("& ", r"& (?:amp|lt|gt|quot) ;"),  # an entity that an earlier tokenizer pulled apart
    ("…", r"(?<![\w'’])[\w'’]++(?=…(?: https?://\S++)?\s*+\Z)"),  # the last word of a post that was cut short
    ("... http", r"(?<![\w'’])[\w'’]++(?=\.\.\. https?://\S++\s*+\Z)"),
)
_SIGNS = [sign for sign, _ in _NOT_PROSE]

MAY_HOLD_MARKUP = "|".join(map(re.escape, _SIGNS))
"""Matches every post that `mask` changes, and is simple enough for any engine to test in bulk."""


def mask(text: str) -> str:
    """Blank out quotations, code, links' targets and cut words. The length stays, so spans still fit the text."""
    signs = [sign for sign in _SIGNS if sign in text]
    return _pattern(*signs).sub(lambda match: " " * len(match[0]), text) if signs else text


@cache
def _pattern(*signs: str) -> re.Pattern[str]:
    return re.compile("|".join(pattern for sign, pattern in _NOT_PROSE if sign in signs), re.MULTILINE)
