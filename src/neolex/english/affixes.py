"""Prefixes and suffixes: their classes, and how a word made with each is paraphrased."""

from functools import cache
from typing import NamedTuple

from neolex.english.wordlists import DATA, read_rows
from neolex.labels import Kind

AFFIXES = DATA / "affixes.tsv"


class Affix(NamedTuple):
    name: str  # as in "re-", "-less" or "un-able"
    prefix: str
    suffix: str
    group: str  # its class, such as "plural" or "playful", or "" if it is too rare to say anything of a word's category
    kind: Kind
    reverses: bool
    templates: list[str]


@cache
def affixes() -> list[Affix]:
    found = []
    for marked, group, kind, templates in read_rows(AFFIXES):
        name = marked.removeprefix("!")
        prefix, suffix = name.split("-")
        paraphrases = [] if templates == "-" else templates.split("|")
        found.append(Affix(name, prefix, suffix, group.strip("-"), Kind(kind), marked != name, paraphrases))
    return found


@cache
def prefix_classes() -> dict[str, str]:
    return {affix.prefix: affix.group for affix in affixes() if affix.group and affix.prefix}


@cache
def suffix_classes() -> dict[str, str]:
    return {affix.suffix: affix.group for affix in affixes() if affix.group and affix.suffix}
