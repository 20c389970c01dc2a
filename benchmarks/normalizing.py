"""`normalize` beside symspellpy, on posts that no cache has seen."""

import gc
import re
import statistics
import time
from importlib.resources import files
from itertools import product

import numpy as np
from symspellpy import SymSpell, Verbosity
from threadpoolctl import threadpool_limits

import neolex
from benchmarks.bench import LINE, Race, in_new_process, process_seconds, texts_of, timed
from benchmarks.publishing import table_of

DICTIONARY = str(files("symspellpy") / "frequency_dictionary_en_82_765.txt")
LOAD_PEER = f"from symspellpy import SymSpell; SymSpell(2, 7).load_dictionary({DICTIONARY!r}, 0, 1)"
WARM_UP, SHORT_POSTS = 2_000, 1_000
TURNS = 10  # that the two sides take, so that a machine's changing speed touches both
RUNS = 9


def table(bench):
    return table_of(_races(bench))


def _races(bench):
    for model, path in product((None, bench.large.model), bench.given.fresh):
        yield in_new_process(_many, model, path)
    yield in_new_process(_one_by_one, bench.given.fresh[0])
    runs = [
        (
            process_seconds("-c", LOAD_PEER),
            process_seconds("-m", "neolex", "explain", "prolly"),
            process_seconds("-m", "neolex", "normalize", text=LINE),
        )
        for _ in range(RUNS)
    ]
    loading, explaining, normalizing = map(statistics.median, zip(*runs, strict=True))
    yield Race("`neolex explain WORD`, whole process", "loading symspellpy", explaining, loading)
    yield Race("`neolex normalize`, one line, whole process", "loading symspellpy", normalizing, loading)


def _many(model, path):
    model, peer, texts = _warmed(model, path)
    turns = [(some, _words_of(some)) for some in _turns(texts)]
    seconds = _in_turns(
        turns,
        lambda some: sum(len(result.edits) for result in model.normalize_many(some)),
        lambda words: sum(len(peer.lookup(word, Verbosity.TOP, 2)) for word in words),
    )
    job = f"`normalize_many`, {path.name.partition('.')[0]}, {'large' if model.path else 'built-in'} model"
    return Race(job, "symspellpy's `lookup`", *seconds, f"{sum(len(words) for _, words in turns):,} words")


def _one_by_one(path):
    model, peer, texts = _warmed(None, path)
    short = [text for text in texts if 5 <= len(text.split()) <= 20][:SHORT_POSTS]
    seconds = _in_turns(
        [(some, some) for some in _turns(short)],
        lambda some: [model.normalize(text) for text in some],
        lambda some: [peer.lookup_compound(text, 2) for text in some],
    )
    return Race("`normalize`, one short post", "symspellpy's `lookup_compound`", *np.divide(seconds, len(short)))


def _warmed(model, path):
    """Both sides after the file's first posts, and the other posts."""
    model, peer, texts = neolex.load(model), SymSpell(2, 7), texts_of(path)
    peer.load_dictionary(DICTIONARY, 0, 1)
    list(model.normalize_many(texts[:WARM_UP]))
    for text in texts[:100]:
        peer.lookup_compound(text[:200], 2)
    return model, peer, texts[WARM_UP:]


def _turns(texts):
    return [texts[len(texts) * turn // TURNS : len(texts) * (turn + 1) // TURNS] for turn in range(TURNS)]


def _words_of(texts):
    return re.findall(r"[^\W\d_]+(?:'[a-z]+)?", " ".join(texts).lower())


def _in_turns(inputs, ours, theirs):
    """Each side's CPU seconds on one core."""
    gc.freeze()  # or each side's garbage collection would walk the other's tables
    with threadpool_limits(1):
        turns = [
            [timed(*job, clock=time.process_time)[0] for job in zip((ours, theirs), its, strict=True)] for its in inputs
        ]
    return np.sum(turns, axis=0).tolist()
