"""Candidates that paraphrase a known word with an affix: rewatch, watch again."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from neolex.english.affixes import Affix, affixes
from neolex.english.inflection import inflect, stems, uninflect
from neolex.labels import Kind
from neolex.meanings.candidates import Candidate, Derivation, Search
from neolex.meanings.clues import Clue, Clues

_SLOT = re.compile(r"\{(\w*)\}")


@cache
def _by_end() -> tuple[dict[str, list[Affix]], dict[str, list[Affix]]]:
    """The affixes by their first letter if they have a prefix, and otherwise by their last."""
    prefixed: dict[str, list[Affix]] = defaultdict(list)
    suffixed: dict[str, list[Affix]] = defaultdict(list)
    for affix in affixes():
        if affix.templates:
            (prefixed[affix.prefix[0]] if affix.prefix else suffixed[affix.suffix[-1]]).append(affix)
    return dict(prefixed), dict(suffixed)


def analyses(search: Search) -> Iterator[tuple[Affix, str, str, bool]]:
    """Each way to read the word: an affix, its base as written, the known word in that, and whether it's plural."""
    word, index, zipfs = search.form, search.targets.index, search.targets.zipfs
    prefixed, suffixed = _by_end()
    ends = dict.fromkeys([word[-1:], word.removesuffix("s")[-1:]])
    for affix in [*prefixed.get(word[:1], ()), *(affix for end in ends for affix in suffixed.get(end, ()))]:
        if not word.startswith(affix.prefix):
            continue
        plural = bool(affix.suffix) and not word.endswith(affix.suffix)
        if plural and not word.endswith(affix.suffix + "s"):
            continue
        stem = word[len(affix.prefix) : len(word) - len(affix.suffix) - int(plural)].strip("-")
        if len(stem) < 3:
            continue
        bases = stems(stem) if affix.suffix else [stem] if stem in index else [base for base, _ in uninflect(stem)]
        if affix.kind == Kind.BLEND and affix.suffix:
            bases.append(stem + affix.suffix[0])  # tokenomics shares its n
        if known := [base for base in bases if base in index]:
            base = max(known, key=lambda base: zipfs[index[base]] + (base == stem) - (len(base) < 4))
            yield affix, base if affix.suffix else stem, base, plural


def affixed(search: Search) -> None:
    for affix, written, base, plural in analyses(search):
        for rank, template in enumerate(affix.templates, 1):
            slot = _SLOT.search(template)
            form = _form(written, slot[1], search) if slot else None
            if form is None or plural and "(s)" not in template:
                continue
            text = _SLOT.sub(form, template.replace(" a {", " an {") if form[0] in "aeio" else template)
            text = inflect(text.removesuffix("(s)"), "s" if plural else "") if text.endswith("(s)") else text
            derivation = Derivation(affix, written, template)
            clues: Clues = {Clue.AFFIX_LENGTH: len(affix.name) - 1}
            search.add(text, Clue.AFFIXED, rank, Candidate(clues, (base,), derivation=derivation))


def _form(base: str, ending: str, search: Search) -> str | None:
    """The base with an ending, if that is a word: *driven*, not *drived*."""
    if not ending:
        return base
    forms = [inflect(base, ending), base + ending, *([base + "n", base + "en"] if ending == "ed" else [])]
    return next((form for form in forms if form in search.targets.index and form != search.form), None)
