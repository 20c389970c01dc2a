"""A candidate's kind, and the reasons for it in words."""

from collections.abc import Iterator, Mapping

from neolex.labels import KINDS
from neolex.meanings.candidates import Clues

_ALIKE_IN_USE = 0.45
_OFTEN_BESIDE = 3.0  # nats
_FITS = 1.0  # nats


def possible_kinds(clues: Clues, signals: Mapping[str, float]) -> list[bool]:
    """Which of KINDS a candidate can be, given how it was found. The kind decides whether it may replace the word."""
    spelt = signals["shared"] >= 0.6 and signals["jaro_winkler"] >= 0.6
    cut = bool(clues.keys() & {"completed", "pet_form", "completed_phrase", "tail", "contracted", "blended_phrase"})
    split = "split" in clues or "loose_split" in clues
    respelt = bool(clues.keys() & {"unstretched", "apostrophe", "rewritten", "sound", "edited", "contracted"})
    possible = {
        "respelling": respelt or spelt and "affixed" not in clues and "blended" not in clues and not split,
        "clipping": cut or spelt and "neighbour" in clues and signals["longer"] > 0,
        "initialism": "initials" in clues
        or "collocation" in clues
        or "contracted" in clues
        or signals["initials_edits"] == 0,
        "compound": split,
        "blend": "blended" in clues or "blended_phrase" in clues or "affix" in clues and clues["affix"].kind == "blend",
        "affixed": "affix" in clues and clues["affix"].kind != "blend",
        "nickname": signals["most_titled"] > 0.3 and (cut or spelt or respelt),
        "novel": not split and "affixed" not in clues and "blended" not in clues and "initials" not in clues,
    }
    return [possible[kind] for kind in KINDS]


def reasons(word: str, text: str, kind: str, clues: Clues, signals: Mapping[str, float]) -> tuple[str, ...]:
    found = [*_form(word, text, kind, clues, signals), *_use(text, clues, signals)]
    if not signals["word_count"]:
        found.append("judged from spelling and general frequencies, with no posts to go on")
    return tuple(found)


def _times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(round(count), f"{count:,.0f} times")


def _form(word: str, text: str, kind: str, clues: Clues, signals: Mapping[str, float]) -> Iterator[str]:
    if kind == "compound":
        yield f"splits into {' + '.join(text.split())}"
    elif "affix" in clues and kind in ("affixed", "blend"):
        ends = [clues["affix"].prefix + "-", "-" + clues["affix"].suffix]
        yield f"{clues['base']} with the affix {' and '.join(end for end in ends if end != '-')}"
    elif kind == "blend":
        yield f"{' + '.join(clues['halves'])}, from {' and '.join(text.split())}"
    elif kind == "initialism" and ("initials" in clues or signals["initials_edits"] == 0):
        yield "the initials match"
    elif "unstretched" in clues:
        yield "the same word, with letters repeated"
    elif "apostrophe" in clues:
        yield "the same word, without its apostrophe"
    elif "rewritten" in clues and kind == "respelling":
        yield "follows a regular pattern of informal spelling"
    elif "completed" in clues or "completed_phrase" in clues:
        yield f"the start of “{text}”"
    elif "pet_form" in clues and kind != "respelling":
        yield f"the start of “{text}”, with a new ending"
    elif "tail" in clues:
        yield f"the end of “{text}”"
    elif signals["unshared"] == 0 and signals["edits"] > 1:
        yield f"its letters are those of “{text}”, with some left out"
    elif signals["edits"] <= 2:
        yield "one letter's difference" if signals["edits"] <= 1 else "two letters' difference"
    elif signals["shared"] >= 0.5 and kind != "novel":
        yield f"shares {signals['shared']:.0%} of its letters with “{text}”"
    if "sound" in clues and kind == "respelling" and signals["edits"] and "unstretched" not in clues:
        yield "sounds the same"


def _use(text: str, clues: Clues, signals: Mapping[str, float]) -> Iterator[str]:
    if "defined" in clues:
        yield f"writers explain it so ({_times(clues['defined'])})"
    if "collocation" in clues:
        yield "a set phrase in WordNet"
    if "bracketed" in clues:
        yield f"writers put this in brackets after it ({_times(clues['bracketed'])})"
    if "initials" in clues:
        shared = clues["span_shared_posts"]
        beside = f", {_times(shared)} in a post that also has the word" if shared else ""
        yield f"written out about {_times(clues['span_count'])}{beside}".replace("about once", "once")
    if signals["similarity"] >= _ALIKE_IN_USE:
        yield f"used in similar contexts (cosine {signals['similarity']:.2f})"
    elif signals["topicality"] >= _ALIKE_IN_USE or clues.get("span_topic", 0) >= _ALIKE_IN_USE:
        yield "used in posts on the same topics"
    if signals["company"] >= _OFTEN_BESIDE and "initials" not in clues:
        yield "turns up in the same posts"
    if signals["fit"] >= _FITS:
        yield "fits the sentences that the word is used in"
