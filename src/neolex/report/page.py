"""report.html: the top of a lexicon in one file that needs no server and no network."""

from jinja2 import Environment

from neolex.model import Model
from neolex.text.offensive import mask

_PAGE = "<!doctype html><meta charset=utf-8><title>neolex</title><ul>{% for w in words %}<li>{{ w }}{% endfor %}</ul>"


def render_report(model: Model) -> str:
    words = [mask(entry.word) for entry in model.words(limit=200)]
    return Environment(autoescape=True).from_string(_PAGE).render(words=words)
