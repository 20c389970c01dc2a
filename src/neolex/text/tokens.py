"""The one tokenizer.

No token holds whitespace or looks past it, so a post can be split into chunks first and each distinct chunk tokenized
once. Every pattern is possessive or bounded, which keeps the time linear in the length of the text.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from neolex.text.markup import mask

WORD, NUMBER, CODE, HYPHENATED, HASHTAG, HANDLE, URL, EMOJI, PUNCT, BREAK, ALNUM = range(11)
"""ALNUM mixes letters and digits and may be a word (gr8, b12). CODE never is (my_notes, U.K., r/nba, f*ck)."""

WORDLIKE = (WORD, ALNUM, HASHTAG)
"""The types that can have an entry in a lexicon."""

LONGEST_WORD = 64
"""Longer runs of letters are CODE: no word is that long, and comparing spellings costs the square of the length."""


class Token(NamedTuple):
    start: int
    end: int
    key: str
    type: int


_APOSTROPHE = r"(?:['’‘ʼ`´]|&(?:amp;)?(?:#0?39|#x27|apos);)"
_PARTS = {
    "A": _APOSTROPHE,
    "L": r"[^\W\d_]",
    # Letters and digits with their combining marks, up to any link that is typed without a space before it.
    "W": r"(?:(?:[^\W_h]++|h(?!ttps?://))++[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0eff\u3099]*+)++",
    "END": r"(?!(?!https?://)[^\W_])",
    "PATH": r"""(?:[^\s<>()\[\]".,!?;:]++|[.,!?;:]++(?=[^\s<>()\[\]"])|\([^\s()]*+\))*+""",
    "EMAIL": r"\w[\w.+-]{0,63}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+)++",
    "MENTION": r"@\w++(?:[.@-]\w++)*+",
    "PICTURE": r"[\U0001f000-\U0001faff\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff©®™‼⁉]"
    r"[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*+",
}
# These only spare the commonest tokens a walk through all the patterns. A test checks that they change no token.
_SHORTCUTS = [
    (BREAK, r"\n"),
    (
        WORD,
        r"(?-i:[a-zA-Z])[^\W_]*+(?:['’-][^\W_]++)*+"
        r"""(?=[,!?;()\[\]"”]|[.:*]*+$|\.["”)]|\.\.++\w*+$|(?<=[a-z]{2})/)""",
    ),
    (PUNCT, r"""[,()\[\]"“”]|[.…]++|[!?]$|/(?=\w\w++[.,]?$)"""),
    (NUMBER, r"\d++(?=[,.)]?$)"),
]
_PATTERNS = [
    (BREAK, r"[\n\u2028\u2029]"),
    (
        None,  # markdown, spoiler marks, and characters that don't show
        r"&(?:amp;)*+(?:#x200b|#8203|nbsp);|>!|!<"
        # Ignoring case, the combining mark U+0345 would match the Greek iota too.
        r"|(?-i:[*_~^\\\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
        r"\ufe0f\ufeff]++)",
    ),
    (URL, r"(?:(?:https?|ftp)://|www\.(?=\w))<PATH>"),
    (HANDLE, r"<EMAIL>|<MENTION>|/?u/[\w\\-]{2,}+"),
    (
        URL,
        r"(?:[a-z0-9][a-z0-9-]{0,62}+\.){1,4}"
        r"(?:(?:com|org|net|edu|gov|io|co\.uk)<END>(?:/<PATH>)?|[a-z]{2,4}/(?=\w)<PATH>)",
    ),
    (EMOJI, r"[\U0001f1e6-\U0001f1ff]{1,2}|[\d#]\ufe0f?\u20e3|<PICTURE>(?:\u200d<PICTURE>)*+"),
    (HASHTAG, r"(?<![\w&])#(?=\d*+<L>)<W>(?:_++<W>)*+"),
    (
        CODE,
        r"/?r/\w{2,}+|(?<![\w/])(?:/[\w.-]++){2,}+|(?<!\S)/[sj]<END>|\$<L>++"  # communities, paths, tone, tickers
        r"|<L>(?:\.<L><END>)++\.?|<L>(?:/|&(?:amp;)?)<L><END>|w/"  # U.K., w/o, R&D
        r"|<W>(?:(?:(?:\\?_++|\*++|\$++|\\)<W>)++|\$++"  # my_notes, f*ck, a$$
        r"|\.(?:py|js|exe|txt|jpe?g|png|gif|pdf|html?|json|csv|dll|zip|mp[34])<END>)",
    ),
    (
        NUMBER,
        r"[$£€]?\d++(?:[.,:/-]\d++){0,8}+(?:%|<A>?s<END>|(?:st|nd|rd|th|[ap]m|[kmgt]b|[kcm]m|[kmbxpgvwhdl]|lbs?|kg|oz"
        r"|ft|hrs?|mins?|yrs?|mph|fps|[gm]?hz|mg|ml|ish)?<END>)(?!-<L>)",
    ),
    (WORD, r"(?:(?<!\w)<A>(?=(?:em|cause|bout|till?|round)<END>))?<W>(?:(?:<A>|-)<W>)*+(?:(?<=<L><L>in)<A>)?"),
    (EMOJI, r"[:;=]['-]?(?:[)(]++|[dpo3/\]\[]++<END>)|(?:<|&lt;)/?3++<END>|[>-][._]++[<-]"),
    (PUNCT, r"&(?:amp;)*+(?:[a-z]{2,6}|#\d{2,6}|#x[\da-f]{2,5});|&(?:amp;)++|[!?]++|[.…]++|[-–—]++|\S"),
]
_TYPES = [None, *(kind for kind, _ in _SHORTCUTS + _PATTERNS)]
_CHUNK = re.compile(r"[^ \t\n\r\f\v]+|\n")
_ASCII_START = re.compile(r"^[a-z0-9]*")
_APOSTROPHES = re.compile(_APOSTROPHE)
_FIXED_KEYS = {URL: "<url>", HANDLE: "<user>", BREAK: "\n"}
_PUNCTUATION_KEYS = dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’`´", "'") | dict.fromkeys("–—", "-")
_ENTITY_KEYS = {"gt;": ">", "lt;": "<", "quot;": '"', "#39;": "'"}


@cache
def token_pattern() -> re.Pattern[str]:
    """A match's `lastindex` tells which pattern it is. Compiled on first use, which outlasts most one-word commands."""
    groups = "|".join(f"(?:{pattern})()" for _, pattern in _SHORTCUTS + _PATTERNS)  # quicker than a group around each
    return re.compile(re.sub(r"<([A-Z]+)>", lambda part: _PARTS[part[1]], groups), re.IGNORECASE | re.MULTILINE)


def key_of(word: str) -> str:
    """The form under which a word is counted and looked up.

    >>> key_of("Ain’t")
    "ain't"
    """
    if word.isascii() and word.isalnum():
        return word.lower()
    return unicodedata.normalize("NFC", _APOSTROPHES.sub("'", word.lower()))


def tokenize(text: str) -> list[Token]:
    """A post's tokens, with spans into the text as given.

    >>> [token.key for token in tokenize("Tmrw, @sam? :p")]
    ['tmrw', ',', '<user>', '?', ':p']
    """
    return list(_tokens_from(mask(text), 0))


def find_keys(text: str, keys: list[str]) -> tuple[int, int] | None:
    """The span of the first tokens in a row that have these keys. It skips to where the first key's letters occur."""
    lowered = (masked := mask(text)).lower()
    first = max(lowered.find(_ASCII_START.findall(keys[0])[0]), 0) if len(lowered) == len(masked) else 0
    recent: deque[Token] = deque(maxlen=len(keys))
    for token in _tokens_from(masked, masked.rfind(" ", 0, first) + 1):
        recent.append(token)
        if [its.key for its in recent] == keys:
            return recent[0].start, token.end
    return None


def _tokens_from(masked: str, first: int) -> Iterator[Token]:
    for chunk in _CHUNK.finditer(masked, first):
        for start, end, key, kind in tokenize_chunk(chunk[0]):
            yield Token(chunk.start() + start, chunk.start() + end, key, kind)


def tokenize_chunk(chunk: str) -> list[tuple[int, int, str, int]]:
    """The tokens of one run of text without spaces, as plain tuples, which are quicker to make."""
    if chunk.isascii() and len(chunk) <= LONGEST_WORD:
        if chunk.isalpha():
            return [(0, len(chunk), chunk.lower(), WORD)]
        if chunk[-1:] in ',.?!)"' and len(chunk) > 2 and (word := chunk[:-1]).isalpha():
            return [(0, len(word), word.lower(), WORD), (len(word), len(chunk), chunk[-1], PUNCT)]
    matches = token_pattern().finditer(chunk)
    return [match.span() + found for match in matches if (found := identify(match[0], match.lastindex))]


def type_of(key: str) -> int | None:
    """The type of the token that has this key, or None if it isn't one token's key."""
    tokens = tokenize_chunk(key)
    return tokens[0][3] if len(tokens) == 1 and tokens[0][2] == key else None


def identify(spelling: str, pattern: int | None) -> tuple[str, int] | None:
    """The key and type of what a pattern matched, or None if that is markup."""
    kind = _TYPES[pattern or 0]
    if kind is None:
        return None
    if kind == PUNCT:
        return _punctuation_key(spelling), kind
    if kind == WORD:
        key = key_of(spelling).strip("'")
        return key[: LONGEST_WORD + 1], _word_type(key)
    key = _FIXED_KEYS.get(kind) or key_of(spelling).replace("\ufe0f", "").replace("/r/", "r/")
    return key[: LONGEST_WORD + 1], CODE if len(key) > LONGEST_WORD else kind


def _word_type(key: str) -> int:
    if not key or len(key) > LONGEST_WORD:
        return CODE
    if key.isalpha():
        return WORD
    if "-" in key:
        return HYPHENATED
    return ALNUM if any(map(str.isdigit, key)) else WORD


def _punctuation_key(mark: str) -> str:
    """Runs and typographic variants of a mark share one key."""
    if mark[0] == "&":
        return _ENTITY_KEYS.get(mark[1:].replace("amp;", ""), "&")
    if mark[0] in ".…":
        return "." if mark == "." else "..."
    return "?" if "?" in mark else _PUNCTUATION_KEYS.get(mark[0], mark[0])
