"""Whether a word stands in running prose, where it may be edited.

The rule is a list of what may touch a word, so that tags, paths, flags, placeholders, shortcodes and markup of kinds
that nobody foresaw all stay as they are. A few more patterns catch code and broken words that spaces alone don't show.
"""

import re

_REACH = 60  # characters that are looked at on each side
_PICTURE = r"[\u2190-\u2bff\U0001f000-\U0001faff\ufe0f]"
_CLITIC = r"(?:t|s|m|d|ll|re|ve)\b"
_APOSTROPHE_LIKE = r"""['’‘`´′"“”?\ufffd]"""

# What may come before a word, within its run of non-space characters: a break of some kind, then opening marks.
_OPENING = re.compile(
    rf"""(?: ^ | (?<!&shy)(?<=[^\W_])[,;!?)]+ | [^\W_]\.\.+ | ^\.\.+ | […—–] | [^\W_]--+
           | {_PICTURE} | </?[a-z][^<>]*> | ^["'*_~]*[,;?]+ )
         (?: ["“‘'«¿¡(*] | ~~ | >! | ^_ | ^\[ )* \Z""",
    re.VERBOSE | re.IGNORECASE,
)
# What may come after it: closing marks, then a break.
_CLOSING = re.compile(
    rf"""(?: ["”’'»)\]*] | ~~ | !< | _(?!\w) )*
         (?: \Z | \s | [,;!?…—–] | \.(?![^\W_]|[/\\*]) | :(?![\w:/\\=]) | :[DPp]\b | -- | -\s(?![a-z])
           | ~+(?!\w) | <3 | </?[a-z]+\s?/?> | {_PICTURE} | (?<=\])\( )""",
    re.VERBOSE,
)
_ENCLOSED = [
    (re.compile(r"<[/a-zA-Z][^<>]*\Z"), re.compile(r"[^<>]*>")),  # <a class="pic">
    (re.compile(r"\{[^{}\"]*\Z"), re.compile(r"[^{}\"]*\}")),  # {{ msg }}
    (re.compile(r"\[\Z"), re.compile(r"\](?!\()")),  # [pic]
    (re.compile(r"(?:\]|\w)\(\Z"), re.compile(r"\)|, ?\w+\)")),  # print(msg), [text](faq)
    (re.compile(r"(?m)^\$ (?:[a-z].*)?\Z"), re.compile("")),  # a command after a shell's prompt
    (re.compile(r"""["“'‘]\Z"""), re.compile(r"""(?<=\W\w)["”'’]""")),  # a letter that is mentioned
]
_OPERATOR = r"\ (?:[-+*/=!<>:]=|=|::)\ "
_NOT_PROSE_BEFORE = re.compile(
    rf"""\w-\s+  # the rest of a word that was broken at the end of a line
       | \w\ ?{_APOSTROPHE_LIKE}{{1,2}}\ ?(?={_CLITIC})  # the rest of a contraction
       | \d\ (?=(?:st|nd|rd|th)\b)
       | [\w)]{_OPERATOR}""",
    re.VERBOSE | re.IGNORECASE,
)
_NOT_PROSE_AFTER = re.compile(
    rf"""-\r?\n
       | \ ?{_APOSTROPHE_LIKE}{{1,2}}\ ?{_CLITIC}
       | (?<=\d)\ (?:st|nd|rd|th)\b
       | {_OPERATOR}
       | \ (?:[.~]{{0,2}}/\w+/|--?[a-zA-Z]+\b(?!['’]))  # a command's path or flag""",
    re.VERBOSE | re.IGNORECASE,
)
_CREDIT = re.compile(r"(?:rt|mt|ht|cc):? @", re.IGNORECASE)  # a platform's mark before a handle, as in "RT @user"
_SPACE = re.compile(r"\s")


def is_prose(text: str, start: int, end: int) -> bool:
    """
    >>> is_prose("see u, ok", 4, 5), is_prose("sort -u", 6, 7), is_prose("<u>ok</u>", 1, 2)
    (True, False, False)
    """
    first = max(start - _REACH, 0)
    before = text[first:start]
    touching = _SPACE.split(before)[-1] if before and before[-1] != " " else ""
    if touching and not _OPENING.search(touching):
        return False
    if not _CLOSING.match(text, end) or _NOT_PROSE_AFTER.match(text, end) or _CREDIT.match(text, start):
        return False
    if before.replace(" ", "").isalpha():
        return True
    if any(match.end() == start for match in _NOT_PROSE_BEFORE.finditer(text, max(start - 8, 0), start + 3)):
        return False
    return not any(opens.search(before) and closes.match(text, end, end + _REACH) for opens, closes in _ENCLOSED)
