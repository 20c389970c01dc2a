"""A synonyms file for Solr, Elasticsearch and OpenSearch."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import IO

from neolex.export.links import Link, lost_without_punctuation
from neolex.labels import INFORMAL, PARAPHRASES

_LONGEST_PARAPHRASE = 3  # words; a longer one is a definition, which no document will hold
_SPECIAL = re.compile(r"[\\,]|=(?=>)|^#")
_SECTIONS = {
    "reviewed": "Reviewed by a person",
    "tuned": "Guesses, learnt from annotated text",
    "terms": "From your own terms",
    "glossary": "Guesses, from the model-written glossary",
    "llm": "Guesses, drafted by a language model",
    "inferred": "Guesses, inferred from posts",
}


def unfit(link: Link) -> str | None:
    is_long = link.meaning.kind in PARAPHRASES and len(link.meaning.text.split()) > _LONGEST_PARAPHRASE
    if is_long or link.is_exclamation:
        return "its meaning is a definition, not a synonym"
    if link.entry.general and link.entry.general.category not in INFORMAL:
        return "only some of its uses have this sense"
    return lost_without_punctuation(link)


def write_solr(links: Sequence[Link], file: IO[str], notice: str = "") -> None:
    """Each rule keeps the word beside its meaning, since `a => b` alone would remove `a`."""
    file.write("# Synonyms from neolex. Put the synonym filter after lower-casing and before any stop filter.\n")
    if notice:
        file.write(f"# {notice}\n")
    for source, title in _SECTIONS.items():
        rules = sorted((entry.word, meaning.text.lower()) for entry, meaning in links if meaning.source == source)
        if rules:
            file.write(f"\n# {title}\n")
        file.writelines(f"{_escaped(word)} => {_escaped(word)}, {_escaped(text)}\n" for word, text in rules)


def _escaped(term: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(term.split()))
