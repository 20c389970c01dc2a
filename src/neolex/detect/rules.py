"""The rules by which a user keeps words out: word lists, named entities, and a quota for each community."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from neolex.corpus.store import Corpus, Shard
from neolex.corpus.totals import Counts, add_up
from neolex.detect.entities import named_entities
from neolex.detect.exclusions import Rule
from neolex.errors import InputError
from neolex.labels import Category
from neolex.settings import Settings
from neolex.tables import read_word_list
from neolex.tables.files import open_input
from neolex.text.tokens import key_of

_CLUSTER_PATH = re.compile(r"^[01]+\t([^\t\n]+)\t\d+\s*?$", re.MULTILINE)


def read_exclusion_list(path: str) -> list[str]:
    """The keys in a plain list, a glossary's table, or a Brown clusters `paths` file such as Owoputi et al.'s."""
    words = read_word_list(path)
    if words and not "".join(words).strip("01"):  # the first column of a paths file
        with open_input(path) as file:
            words = _CLUSTER_PATH.findall(file.read()) or words
    if not words:
        raise InputError("this list of words to exclude is empty", path)
    return [key_of(word) for word in words]


def own_lists(settings: Settings) -> list[Rule]:
    return [list_rule(f"the exclusion list {Path(path).name}", read_exclusion_list(path)) for path in settings.exclude]


def entities(corpus: Corpus, words: Sequence[str], settings: Settings) -> Rule:
    reason = "spaCy takes it for a named entity in most of the sampled posts."
    return Rule(Category.NAME, reason, named_entities(corpus, words, settings.seed))


def beyond_the_top(corpus: Corpus, words: Sequence[str], top: int) -> Rule:
    """All but each community's commonest words. Posts without a community count as one more."""
    place = np.full(len(corpus.vocabulary), -1, np.int64)
    place[[corpus.vocabulary.index[word] for word in words]] = np.arange(len(words))

    def count(shard: Shard) -> Counts:
        found = place[shard.ids]
        at = np.flatnonzero(found >= 0)
        communities = shard.communities[shard.starts.searchsorted(at, "right") - 1] + np.int64(1)
        return np.unique(communities << 32 | found[at], return_counts=True)

    cells, counts = add_up(map(count, corpus.shards))
    cells = cells[np.lexsort((-counts, cells >> 32))]
    ranks = np.arange(len(cells)) - (cells >> 32).searchsorted(cells >> 32)
    beyond = ~np.isin(np.arange(len(words)), cells[ranks < top] & 0xFFFFFFFF)
    return Rule(Category.JUNK, f"Not among the {top} commonest new words of any community.", chosen(words, beyond))


def list_rule(name: str, words: Sequence[str]) -> Rule:
    return Rule(Category.STANDARD, f"It or its stem is in {name}.", words, by_stem=True)


def chosen(words: Sequence[str], mask: np.ndarray) -> list[str]:
    return [words[at] for at in np.flatnonzero(mask).tolist()]
