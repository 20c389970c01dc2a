"""Stretches of a post that aren't the writer's own running text."""

import re
from functools import cache
from itertools import compress

# Each pattern comes with a string that all its matches hold, so that most are never tried.
_NOT_PROSE = (
    (">", r"^ {0,3}>(?![!.:_<=>-]|&gt;)[^\n]*"),  # a quoted line, but no spoiler, emoticon or arrow
    ("&gt;", r"^ {0,3}&gt;(?![!.:_<=>-]|&gt;)[^\n]*"),
    ("```", r"```(?:[^`]|`(?!``))*+```"),  # fenced code
    ("`", r"`(?<![\w`]`)[^`\n]++`(?![\w`])"),  # inline code, but not ` typed as an apostrophe
    ("\n\n    ", r"(?<=\n\n)(?: {4}[^\n]*+\n?)++"),  # indented code
    ("![", r"!\[\w*+\]\([^()\s]*+\)"),  # an embedded picture
    ("& ", r"& (?:amp|lt|gt|quot) ;"),  # an entity that an earlier tokenizer pulled apart
    ("…", r"(?<![\w'’])[\w'’]++(?=…(?: https?://\S++)?\s*+\Z)"),  # the last word of a post that was cut short
    ("... http", r"(?<![\w'’])[\w'’]++(?=\.\.\. https?://\S++\s*+\Z)"),
)
_SIGNS = [sign for sign, _ in _NOT_PROSE]

MAY_HOLD_MARKUP = "|".join(map(re.escape, _SIGNS))
"""Matches every post that `mask` changes, and is simple enough for any engine to test in bulk."""
_may_hold_markup = re.compile(MAY_HOLD_MARKUP).search


def mask(text: str) -> str:
    """Blank out quotations, code and cut words. The length stays, so spans still point into the text as given."""
    if not _may_hold_markup(text):
        return text
    return _pattern(*map(text.__contains__, _SIGNS)).sub(lambda match: " " * len(match[0]), text)


@cache
def _pattern(*wanted: bool) -> re.Pattern[str]:
    return re.compile("|".join(pattern for _, pattern in compress(_NOT_PROSE, wanted)), re.MULTILINE)
