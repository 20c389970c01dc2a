"""Gathering what a corpus shows of each word: its contexts, its letter case, and the expansions that writers give."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from neolex.corpus.sampling import REACH, Uses, sample_uses
from neolex.corpus.store import Corpus
from neolex.meanings.candidates import Observed
from neolex.meanings.clues import Clues
from neolex.meanings.cooccurrence import Cooccurrence
from neolex.meanings.generators import definitions
from neolex.meanings.generators.initialisms import are_short, find_expansions
from neolex.meanings.generators.set_phrases import add_set_phrases
from neolex.meanings.interpreter import Interpreter
from neolex.meanings.ranking.context_fit import windows

_USES = 64  # sampled for each word, to see where it is used
_WINDOWS = 24  # of them, to try its candidates in
_SPELLINGS = 8  # of them, to see a hashtag's capitals
_HASHTAG = re.compile(r"#\w+")
_BATCH = 512  # words
_MOST_CUES = 2_000  # places where a word may be explained; it keeps memory to the size of the vocabulary


def observe(corpus: Corpus, word_ids: np.ndarray, interpreter: Interpreter) -> Iterator[dict[str, Observed]]:
    """Batches of words. What is known of them all stays in arrays, which take far less room."""
    vocabulary, is_short = corpus.vocabulary, are_short(corpus.vocabulary, word_ids)
    uses = sample_uses(corpus, word_ids, _USES, interpreter.settings.seed)

    def observed(number: int, found: dict[str, Clues]) -> Observed:
        word = vocabulary.words[number]
        add_set_phrases(word, found, interpreter.space)
        for text, clues in cues.definitions(number).items():
            found[text] = found.get(text, {}) | clues
        counts = int(vocabulary.english[number]), tuple(vocabulary.cases[number].tolist())
        around = uses.windows[uses.of(number)][:_WINDOWS, [REACH - 2, REACH - 1, REACH + 1, REACH + 2]]
        vector, topic = interpreter.vectors(word)
        written = tuple(spellings.get(number, ()))
        return Observed(*counts, windows(model_ids[around]), found, vector, topic, cooccurrence.of(number), written)

    def batches(ids: np.ndarray, expansions: Callable[[int], dict[str, Clues]]) -> Iterator[dict[str, Observed]]:
        for start in range(0, len(ids), _BATCH):
            yield {vocabulary.words[i]: observed(i, expansions(i)) for i in ids[start : start + _BATCH].tolist()}

    with ThreadPoolExecutor(1) as aside:  # the longer words are ranked while the short ones' initials are sought
        searching = aside.submit(find_expansions, corpus, interpreter.space, np.sort(word_ids[is_short]), uses)
        cues, cooccurrence = _Cues(corpus, word_ids), Cooccurrence(corpus, uses, interpreter.targets)
        spellings = _hashtag_spellings(corpus, word_ids, uses)
        model_ids = interpreter.language_model.ids(vocabulary.words)
        yield from batches(word_ids[~is_short], lambda _: {})
    yield from batches(word_ids[is_short], searching.result().of)


def _hashtag_spellings(corpus: Corpus, word_ids: np.ndarray, uses: Uses) -> dict[int, list[str]]:
    """Each hashtag as a few of its posts write it."""
    words, tags_in = corpus.vocabulary.words, defaultdict(list)
    for number in word_ids.tolist():
        if words[number].startswith("#"):
            for post in uses.posts[uses.of(number)][:_SPELLINGS].tolist():
                tags_in[post].append(number)
    found: dict[int, list[str]] = defaultdict(list)
    for shard, local in corpus.locate(list(tags_in)):
        for post, text in zip(local.tolist(), shard.texts().take(local).to_pylist(), strict=True):
            for number in tags_in[shard.first_post + post]:
                found[number] += [tag for tag in _HASHTAG.findall(text or "") if tag.lower() == words[number]]
    return found


class _Cues:
    """The uses of words that a cue follows, such as "stands for" or a bracket."""

    def __init__(self, corpus: Corpus, word_ids: np.ndarray) -> None:
        self._words, index, reach = corpus.vocabulary.words, corpus.vocabulary.index, definitions.REACH
        is_cue, is_weak, is_second = marks = np.zeros((3, len(self._words)), bool)
        for row, keys in zip(
            marks, (definitions.CUES, definitions.WEAK_CUES, definitions.AFTER_WEAK_CUES), strict=True
        ):
            row[[index[key] for key in keys if key in index]] = True
        room = np.zeros(len(self._words), np.int64)
        room[word_ids] = _MOST_CUES
        found = [np.zeros((0, 2 * reach + 1), np.int32)]
        for shard in corpus.shards:
            ids = shard.ids
            at = np.flatnonzero((room > 0)[ids])
            at = at[is_cue[ids[at + 1]] | is_weak[ids[at + 1]] & is_second[ids.take(at + 2, mode="clip")]]
            np.subtract.at(room, ids[at], 1)
            found.append(ids.take(at[:, None] + np.arange(-reach, reach + 1), mode="wrap"))
        rows = np.concatenate(found)
        self._rows = rows[rows[:, reach].argsort(kind="stable")]
        self._bounds = self._rows[:, reach].searchsorted(np.arange(len(self._words) + 1))

    def definitions(self, word: int) -> dict[str, Clues]:
        rows = self._rows[self._bounds[word] : self._bounds[word + 1]][:_MOST_CUES].tolist()
        uses, reach = ([self._words[i] for i in row] for row in rows), definitions.REACH
        return definitions.definitions(self._words[word], ((keys[:reach], keys[reach + 1 :]) for keys in uses))
