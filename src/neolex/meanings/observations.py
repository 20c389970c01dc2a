"""Gathering what a corpus shows of each word: its contexts, its letter case, and the expansions that writers give."""

from __future__ import annotations

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from neolex.corpus.sampling import REACH, sample_uses
from neolex.corpus.store import Corpus
from neolex.meanings import explanations
from neolex.meanings.candidates import Clues, Observed
from neolex.meanings.collocations import collocations
from neolex.meanings.company import company
from neolex.meanings.contexts import windows
from neolex.meanings.initialisms import initialisms
from neolex.meanings.interpreter import Interpreter

_USES = 64  # sampled for each word, to see where it is used
_MOST_CUES = 2_000  # places where a word may be explained; it keeps memory to the size of the vocabulary
_WINDOWS = 24  # of them, to try its candidates in


def observe(corpus: Corpus, word_ids: np.ndarray, interpreter: Interpreter) -> dict[str, Observed]:
    vocabulary = corpus.vocabulary
    uses = sample_uses(corpus, word_ids, _USES, interpreter.settings.seed)
    around = uses.windows[:, [REACH - 2, REACH - 1, REACH + 1, REACH + 2]]
    seen, places = np.unique(around, return_inverse=True)
    places = windows(interpreter.language_model.ids(vocabulary.words[i] for i in seen.tolist())[places].reshape(-1, 4))
    with ThreadPoolExecutor(1) as aside:  # the search for initials runs outside the interpreter's lock
        searching = aside.submit(initialisms, corpus, interpreter.space, word_ids, uses)
        explained, beside = _explained(corpus, word_ids), company(corpus, uses, interpreter.targets)
        expansions = searching.result()
    collocations((vocabulary.words[i] for i in word_ids.tolist()), expansions, interpreter.space)
    observed = {}
    for number in word_ids.tolist():
        word = vocabulary.words[number]
        found = expansions.get(word, {})
        for text, clues in explained.get(word, {}).items():
            found[text] = found.get(text, {}) | clues
        counts = int(vocabulary.english[number]), tuple(vocabulary.cases[number].tolist())
        own = places[uses.of(number)][:_WINDOWS]
        observed[word] = Observed(*counts, own, found, *interpreter.vectors(word), beside.get(number))
    return observed


def _explained(corpus: Corpus, word_ids: np.ndarray) -> dict[str, dict[str, Clues]]:
    words, index, reach = corpus.vocabulary.words, corpus.vocabulary.index, explanations.REACH
    wanted = np.zeros(len(words), bool)
    wanted[word_ids] = True
    cues = [[index[key] for key in keys if key in index] for keys in (explanations.CUES, explanations.WEAK_CUES)]
    second = [index[key] for key in explanations.AFTER_WEAK_CUES if key in index]
    uses: dict[int, list[tuple[list[str], list[str]]]] = defaultdict(list)
    for shard in corpus.shards:
        ids = shard.ids
        at = np.flatnonzero(wanted[ids])
        weak = np.isin(ids[at + 1], cues[1]) & np.isin(ids.take(at + 2, mode="clip"), second)
        at = at[np.isin(ids[at + 1], cues[0]) | weak]
        for row in ids.take(at[:, None] + np.arange(-reach, reach + 1), mode="wrap").tolist():
            if len(found := uses[row[reach]]) < _MOST_CUES:
                found.append(([words[i] for i in row[:reach]], [words[i] for i in row[reach + 1 :]]))
    return {words[word]: explanations.explanations(words[word], found) for word, found in uses.items()}
