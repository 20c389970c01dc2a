"""Our skip-gram beside gensim's, on the same words with the same settings.

gensim runs in its fastest mode, `corpus_file`, and only its `train` call is timed. Ours includes rewriting the corpus
into rows.
"""

from dataclasses import replace

import numpy as np
from gensim.models import Word2Vec

from benchmarks.bench import Race, timed
from benchmarks.publishing import table_of
from neolex.corpus.phrases import find_phrases
from neolex.corpus.pieces import Pieces
from neolex.settings import Settings
from neolex.vectors.kernels import NEGATIVES
from neolex.vectors.skipgram import Recipe, train_skipgram
from neolex.vectors.units import POST_END, write_units
from scripts.measure_vectors import agreement, men_pairs

MIN_COUNT = 5
SHARDS = 3  # of about two million tokens each
PLAIN = Recipe(dimensions=128, phrase_share=0.0, piece_share=0.0)


def table(bench):
    corpus, pairs, scratch = part_of(bench.corpus, SHARDS), men_pairs(bench.given.men), bench.scratch / "skipgram"
    units = plain_units(corpus, scratch, bench.workers)
    train_skipgram(replace(units, length=1000), PLAIN, 0, 1)  # loads the kernels
    theirs, its_vectors = train_gensim(units, PLAIN, bench.workers)
    ours, vectors = timed(train_ours, corpus, scratch, bench.workers)
    one, eight = (agreement(pairs, *train_ours(corpus, scratch, workers)) for workers in (1, 8))
    men = f"MEN {agreement(pairs, *vectors):.3f} and {agreement(pairs, *its_vectors):.3f}"
    job = f"Skip-gram, {units.counts[len(units.marks) :].sum() / 1e6:.1f} million words"
    note = f"{men}; ours is {one:.3f} with one worker and {eight:.3f} with eight"
    return table_of([Race(job, "gensim", ours, theirs, note)])


def gensim_epoch_seconds(bench):
    """One epoch over the words of the corpus's English posts."""
    units = plain_units(bench.corpus, bench.scratch / "epoch", bench.workers)
    return train_gensim(units, replace(PLAIN, epochs=1), bench.workers)[0]


def part_of(corpus, shards):
    """Shards from all through the corpus, with the vocabulary's counts taken from them alone."""
    chosen = corpus.shards[:: max(len(corpus.shards) // shards, 1)][:shards]
    english = (shard.ids[np.repeat(~shard.foreign, np.diff(shard.starts))] for shard in chosen)
    counts = sum(np.bincount(ids, minlength=len(corpus.vocabulary)) for ids in english)
    return replace(corpus, shards=chosen, vocabulary=replace(corpus.vocabulary, english=counts))


def plain_units(corpus, scratch, workers):
    no_phrases = find_phrases(corpus, Settings(phrases=False), scratch)
    return write_units(corpus, no_phrases, Pieces(), MIN_COUNT, scratch / "units", workers)


def train_gensim(units, recipe, workers):
    """Seconds, and the vectors as (index, matrix)."""
    path = units.path.with_suffix(".txt")
    spellings = np.array([""] * len(units.marks) + [f"{word} " for word in units.words] + ["\n", ""], object)
    with path.open("w", encoding="utf-8") as file:
        for start in range(0, units.length, 1 << 20):
            stream = units.read(start, 1 << 20)
            file.write("".join(spellings[np.where(stream[:, 1] == POST_END, -2, stream[:, 0])]))
    model = Word2Vec(
        sg=1,
        vector_size=recipe.dimensions,
        window=recipe.window,
        negative=NEGATIVES,
        sample=recipe.sample,
        alpha=recipe.rate,
        min_count=MIN_COUNT,
        workers=workers,
    )
    counts = dict(zip(units.words, units.counts[len(units.marks) :].tolist(), strict=True))
    model.build_vocab_from_freq(counts)
    seconds, _ = timed(model.train, corpus_file=str(path), total_words=sum(counts.values()), epochs=recipe.epochs)
    return seconds, (model.wv.key_to_index, model.wv.vectors)


def train_ours(corpus, scratch, workers):
    units = plain_units(corpus, scratch, workers)
    inputs, _ = train_skipgram(units, PLAIN, 0, workers)
    return {key: row for row, key in enumerate(units.keys)}, inputs
