"""A WN-LMF extension of WordNet 3.0: the augmented resource that Hwang et al. call for.

A word joins WordNet's synsets where its meaning is a lemma there. Any other gets a synset of its own, defined by its
meaning. Clusters play no part: words that are used alike aren't synonyms.
"""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import IO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from neolex.english.wordnet import wordnet
from neolex.export.links import Link
from neolex.export.synsets import candidates, closest
from neolex.export.workbook import xml_text

BASE, BASE_VERSION = "omw-en", "2.0"
"""WordNet 3.0, as the `wn` library publishes it."""

_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
"""
_DUBLIN_CORE = "https://globalwordnet.github.io/schemas/dc/"
_PARTS = {"noun": "n", "name": "n", "verb": "v", "adjective": "a", "adverb": "r"}
_SAME_WORD = ("respelling", "compound")  # these are their meaning spelt otherwise, so they have all its senses


def write_wnlmf(links: Sequence[Link], file: IO[str], name: str, notice: str = "") -> None:
    """`name` tells this lexicon from others. Its version is a digest of it, since `wn` adds a version only once."""
    prefix = "neolex-" + (re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "model")
    root = Element("LexicalResource", {"xmlns:dc": _DUBLIN_CORE})
    about = {"id": prefix, "label": f"New words of {prefix}", "language": "en", "email": "", "license": "unspecified"}
    if notice:
        about["note"] = notice
    lexicon = _add(root, "LexiconExtension", about)
    _add(lexicon, "Extends", {"id": BASE, "version": BASE_VERSION})

    lemmas, forms = _lemmas_and_forms(links)
    synsets: dict[str, Element] = {}
    for number, link in enumerate(lemmas, 1):
        entry, meaning = link
        found = [] if link.is_exclamation else candidates(meaning)
        given = _PARTS.get(meaning.pos or "")  # by its source; a composed one is only a guess
        if given and meaning.kind not in _SAME_WORD:
            found = [synset for synset in found if _part_of(wordnet().offset_id(synset)) == given]
        chosen = found if meaning.kind in _SAME_WORD or len(found) < 2 else [closest(entry, meaning.text, found)]
        facts = {"status": link.status, "confidenceScore": f"{meaning.confidence:.3f}", "dc:source": meaning.source}
        facts |= {"dc:type": meaning.kind, "dc:description": meaning.text}
        if (defined := entry.meanings[0]).basis not in ("", "usage"):
            facts["dc:title"] = defined.definition
        if defined.labels:
            facts["dc:subject"] = ", ".join(defined.labels)
        by_part = defaultdict(list)
        for offset in map(wordnet().offset_id, chosen):
            synsets.setdefault(f"{BASE}-{offset}", Element("ExternalSynset", id=f"{BASE}-{offset}"))
            by_part[_part_of(offset)].append(f"{BASE}-{offset}")
        if not chosen:  # words with one meaning share a synset
            own, part = f"{prefix}-synset-{number}", given or "u"
            shared = f"{part} {meaning.text.lower() or entry.word}"
            made = synsets.setdefault(shared, Element("Synset", id=own, ili="", partOfSpeech=part))
            if not len(made):
                _add(made, "Definition", {}, meaning.text or meaning.definition)
            by_part[part].append(made.attrib["id"])
        elif len(chosen) < len(found):
            note = f"one of {len(found)} senses, chosen by the model; the meaning's status is {link.status}"
            facts |= {"status": "guess", "confidenceScore": f"{meaning.confidence / len(found):.3f}", "note": note}
        for part, targets in by_part.items():
            identifier = f"{prefix}-{number}-{part}"
            element = _add(lexicon, "LexicalEntry", {"id": identifier, "dc:type": entry.category})
            _add(element, "Lemma", {"writtenForm": entry.word, "partOfSpeech": part})
            for form in forms[entry.word]:
                written = _add(element, "Form", {"writtenForm": form.entry.word})
                _add(written, "Tag", {"category": "status"}, form.status)
            for rank, target in enumerate(targets, 1):
                _add(element, "Sense", {"id": f"{identifier}-{rank}", "synset": target} | facts)
    lexicon.extend(sorted(synsets.values(), key=lambda synset: synset.tag))

    indent(root)
    lexicon.set("version", hashlib.blake2b(tostring(root), digest_size=4).hexdigest())
    file.write(_HEAD + tostring(root, "unicode") + "\n")


def _part_of(offset: str) -> str:
    return offset[-1].replace("s", "a")


def _lemmas_and_forms(links: Sequence[Link]) -> tuple[list[Link], dict[str, list[Link]]]:
    """*pics* is a form of *pic* if it has that headword, and its meaning is an inflection of that word's meaning."""
    meant = {entry.word: meaning.text.lower() for entry, meaning in links if entry.word == entry.headword}
    lemmas, forms = [], defaultdict(list)
    for link in sorted(links, key=lambda link: link.entry.word):
        text, base = link.meaning.text.lower(), meant.get(link.entry.headword)
        if base not in (None, text) and (base in wordnet().base_forms(text) or text == f"{base}s"):
            forms[link.entry.headword].append(link)
        else:
            lemmas.append(link)
    return lemmas, forms


def _add(parent: Element, tag: str, attributes: dict[str, str], text: str | None = None) -> Element:
    element = SubElement(parent, tag, {name: xml_text(value) for name, value in attributes.items()})
    element.text = xml_text(text) if text else None
    return element
