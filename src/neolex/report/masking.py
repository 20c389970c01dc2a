"""Masking slurs in a finished page, so that no template can forget to."""

import re
from functools import lru_cache

from neolex.english.offensive import REMEMBERED, is_slur, slur_spans
from neolex.english.wordlists import wordlists

# Templates escape every < and > in data, so in a rendered page these only ever belong to tags.
_MARKUP = re.compile(r"(<(script|style|textarea|title|option|text)\b[^>]*>.*?</\2>|<[^>]*>)", re.DOTALL)
_SPOKEN = re.compile(r'(?<= title=")[^"]*|(?<= aria-label=")[^"]*')
_NO_CHILDREN = ("title", "option", "text")
_RUN_TOGETHER = re.compile(r"[A-Za-z]{8,}")
_CAPITALIZED_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SHORTEST_PART = 4  # letters; shorter parts turn up inside words by chance
_LONGEST_NAME = 40


def mask_page(page: str) -> str:
    """Star each slur that a reader would see or hear, keeping its letters in hexadecimal for the "Show slurs" button.

    Form fields and links stay as they are: they hold what the reader typed, or say which word a button is about.
    """
    pieces = _MARKUP.split(page)
    masked = [_text(pieces[0])]
    for markup, element, text in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if element in _NO_CHILDREN:
            tag, _, rest = markup.partition(">")
            markup = f"{tag}>{_masked(rest)}"
        elif element is None:
            markup = _SPOKEN.sub(lambda match: _masked(match[0]), markup)
        masked += markup, _text(text)
    return "".join(masked)


def _text(text: str) -> str:
    for start, end in reversed(_spans(text)):
        slur = text[start:end]
        text = (
            f'{text[:start]}<span class="slur" data-letters="{slur.encode().hex()}">{_starred(slur)}</span>{text[end:]}'
        )
    return text


def _masked(text: str) -> str:
    for start, end in _spans(text):
        text = text[:start] + _starred(text[start:end]) + text[end:]
    return text


def _starred(slur: str) -> str:
    return slur[0].ljust(len(slur), "*")


def _spans(text: str) -> list[tuple[int, int]]:
    """Slurs that stand alone, and those inside the run-together words of a community's name or a hashtag."""
    spans = slur_spans(text)
    for match in _RUN_TOGETHER.finditer(text):
        inside = _slurs_inside(match[0])
        if inside and not any(start <= match.start() < end for start, end in spans):
            spans += [(match.start() + start, match.start() + end) for start, end in inside]
    return sorted(spans)


@lru_cache(REMEMBERED)
def _slurs_inside(name: str) -> list[tuple[int, int]]:
    """Capitals mark the parts. Without them, the rest must be a word, so that Scunthorpe stays as it is."""
    lowered, standard = name.lower(), wordlists().standard
    if lowered in standard or len(name) > _LONGEST_NAME:
        return []
    if len(parts := list(_CAPITALIZED_PART.finditer(name))) > 1:
        return [part.span() for part in parts if len(part[0]) >= _SHORTEST_PART and is_slur(part[0])]
    for cut in range(_SHORTEST_PART, len(name) - _SHORTEST_PART + 1):
        if lowered[cut:] in standard and is_slur(lowered[:cut]):
            return [(0, cut)]
        if lowered[:cut] in standard and is_slur(lowered[cut:]):
            return [(cut, len(name))]
    return []
