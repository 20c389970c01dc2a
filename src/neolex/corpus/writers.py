"""Authors: their numbers, and their names where other posts use them without an at sign."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neolex.corpus.posts import NONE
from neolex.corpus.query import POSSESSIVE, every_token
from neolex.corpus.tokenizing import tokenize_posts
from neolex.english.wordlists import wordlists
from neolex.text.case import LOWER
from neolex.text.scrubbing import USER
from neolex.text.tokens import key_of

_SHORTEST_NAME = 4
_MENTIONS_PER_POST = 10
"""People address those who write. A name that is used more often than this is a word that someone took as a name."""

_ONLY_A_NAME = re.compile(r"[^\W\d]{3}\d\d+$|_")  # sam_r and gamer99, but not gr8 or b00b
_DOTTED = re.compile(r"(?<![\w./@])\w++(?:\.\w++)++")  # mr.sam, which is three tokens
_SITES = (".com", ".org", ".net")


class Writers:
    """Numbers authors in the order met. A number says nothing of the name, and the names are never stored."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._posts: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._numbers)

    def numbers(self, authors: pa.Array) -> np.ndarray:
        coded = authors.dictionary_encode()
        names, codes = coded.dictionary.to_pylist(), coded.indices.fill_null(NONE).to_numpy()
        self._posts.update(dict(zip(names, np.bincount(codes + 1, minlength=1)[1:].tolist(), strict=False)))
        numbers = [self._numbers.setdefault(name, len(self._numbers)) for name in names]
        return np.array([*numbers, NONE], np.int32)[codes]

    def mentioned(self, batches: Iterable[pa.Array]) -> set[str]:
        """The keys of the words in these texts that are there only as a writer's name."""
        handles, parts = self._unusual_names()
        if not handles and not parts:
            return set()
        wanted, uses, in_lower_case = handles + parts, Counter[str](), set()
        dotted = {name for name in handles if _is_dotted_name(name)}
        for texts in batches:
            tokens = tokenize_posts(texts)
            counts = np.bincount(tokens.ids, minlength=len(tokens.keys)).tolist()
            lower = np.bincount(tokens.ids[tokens.case == LOWER], minlength=len(tokens.keys)).tolist()
            for key, count, small in zip(tokens.keys.to_pylist(), counts, lower, strict=True):
                if name := _name_in(key, wanted):
                    uses[name] += count
                    if small:
                        in_lower_case.add(name)
        return dotted | {
            name
            for name, count in uses.items()
            if (name in handles or name not in in_lower_case)
            and (count <= _MENTIONS_PER_POST * wanted[name] or _ONLY_A_NAME.search(name))
        }

    def _unusual_names(self) -> tuple[Counter[str], Counter[str]]:
        """The posts of each one-word name that English doesn't know, and of each such part of a longer name."""
        handles, parts, lists = Counter[str](), Counter[str](), wordlists()
        for name, posts in self._posts.items():
            words = name.removeprefix("@").removeprefix("u/").split()
            for key in (key_of(re.split("[@#]", word)[0]) for word in words):
                is_name = len(key) >= _SHORTEST_NAME and any(map(str.isalpha, key))
                if is_name and not lists.zipf(key) and not lists.is_standard(key):
                    (handles if len(words) == 1 else parts)[key] += posts
        return handles, parts


def without_names(texts: pa.Array, names: set[str]) -> pa.Array:
    """The texts with these words replaced as handles are."""
    if not names or not len(texts):
        return texts
    tokens = tokenize_posts(texts)
    is_name = np.array([bool(_name_in(key, names)) for key in tokens.keys.to_pylist()], bool)
    marked = pa.array(np.logical_or.reduceat(is_name[tokens.ids], tokens.starts[:-1]))
    if any("." in name for name in names):
        marked = pc.or_(marked, pc.match_substring_regex(texts, r"[^\s.]\.[^\s.]"))
    replaced = [_without_names(text, names) for text in texts.filter(marked).to_pylist()]
    return pc.replace_with_mask(texts, marked, pa.array(replaced, texts.type))


def _without_names(text: str, names: set[str]) -> str:
    text = _DOTTED.sub(lambda match: USER if key_of(match[0]) in names else match[0], text)
    for start, end, key, _ in reversed(every_token(text)):
        if _name_in(key, names):
            is_possessive = key.endswith(POSSESSIVE) and key not in names
            text = text[:start] + USER + (POSSESSIVE if is_possessive else "") + text[end:]
    return text


def _name_in(key: str, names: Container[str]) -> str | None:
    """The name that a token is or holds, as in sam_r's, #sam_r and samr-style."""
    key = key.removesuffix(POSSESSIVE).removeprefix("#")
    if key in names:
        return key
    return next((part for part in key.split("-") if part in names), None) if "-" in key else None


def _is_dotted_name(name: str) -> bool:
    """Not "no.way", which a writer who leaves out a space may type, nor a site."""
    if not _DOTTED.fullmatch(name) or name.endswith(_SITES):
        return False
    return any(len(part) >= _SHORTEST_NAME and not wordlists().is_standard(part) for part in name.split("."))
