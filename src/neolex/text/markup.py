"""Stretches of a post that aren't the writer's own running text."""

import re

_NOT_PROSE = re.compile(
    r"""
      ^[ ]{0,3}(?:>|&gt;)(?![!.:_<=>-]|&gt;)[^\n]*      # a quoted line, but no spoiler, emoticon or arrow
    | ```(?:[^`]|`(?!``))*+```                          # fenced code
    | (?<![\w`])`[^`\n]++`(?![\w`])                     # inline code, but not ` typed as an apostrophe
    | (?<=\n\n)(?:[ ]{4}[^\n]*+\n?)++                   # indented code
    | !\[\w*+\]\([^()\s]*+\)                            # an embedded picture
    | &[ ](?:amp|lt|gt|quot)[ ];                        # an entity that an earlier tokenizer pulled apart
    | (?<![\w'’])[\w'’]++(?=                            # the last word of a post that was cut short
        …(?:[ ]https?://\S++)?\s*+\Z | \.\.\.[ ]https?://\S++\s*+\Z)
    """,
    re.MULTILINE | re.VERBOSE,
)

MAY_HOLD_MARKUP = r"[>`…]|!\[|&gt;|\n\n    |& [a-z]+ ;|\.\.\. http"
"""Matches every post that `mask` changes, and is simple enough for any engine to test in bulk."""
_may_hold_markup = re.compile(MAY_HOLD_MARKUP).search


def mask(text: str) -> str:
    """Blank out quotations, code and cut words. The length stays, so spans still point into the text as given."""
    if not _may_hold_markup(text):
        return text
    return _NOT_PROSE.sub(lambda match: " " * len(match[0]), text)
