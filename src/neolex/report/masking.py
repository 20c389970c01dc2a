"""Masking slurs in a finished page, so that no template can forget to."""

import re

from neolex.english.offensive import mask, slur_spans

# Templates escape every < and > in data, so in a rendered page these only ever belong to tags.
_MARKUP = re.compile(r"(<(script|style|textarea|title|option|text)\b[^>]*>.*?</\2>|<[^>]*>)", re.DOTALL)
_SPOKEN = re.compile(r'(?<= title=")[^"]*|(?<= aria-label=")[^"]*')
_NO_CHILDREN = ("title", "option", "text")


def mask_page(page: str) -> str:
    """Star each slur that a reader would see or hear, keeping its letters in hexadecimal for the "Show slurs" button.

    Form fields and links stay as they are: they hold what the reader typed, or say which word a button is about.
    """
    pieces = _MARKUP.split(page)
    masked = [_text(pieces[0])]
    for markup, element, text in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if element in _NO_CHILDREN:
            tag, _, rest = markup.partition(">")
            markup = f"{tag}>{mask(rest)}"
        elif element is None:
            markup = _SPOKEN.sub(lambda match: mask(match[0]), markup)
        masked += markup, _text(text)
    return "".join(masked)


def _text(text: str) -> str:
    for start, end in reversed(slur_spans(text)):
        slur = text[start:end]
        text = f'{text[:start]}<span class="slur" data-letters="{slur.encode().hex()}">{mask(slur)}</span>{text[end:]}'
    return text
