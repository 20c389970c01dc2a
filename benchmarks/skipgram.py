"""Our skip-gram beside gensim's, on the same words with the same settings.

python benchmarks/skipgram.py CORPUS_FOLDER --men MEN.dev [--shards 4] [--epochs 5] [--also-workers 1 8]

gensim runs in its fastest mode, `corpus_file`, and only its `train` call is timed. Ours includes rewriting the corpus
into rows. Compiling is left out.
"""

import argparse
import runpy
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import Word2Vec

from neolex.corpus.phrases import find_phrases
from neolex.corpus.pieces import Pieces
from neolex.corpus.store import Corpus
from neolex.settings import Settings
from neolex.vectors.kernels import NEGATIVES
from neolex.vectors.skipgram import Recipe, train_skipgram
from neolex.vectors.units import POST_END, write_units

MIN_COUNT = 5
PLAIN = Recipe(dimensions=128, phrase_share=0.0, piece_share=0.0)
QUALITY = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "measure_vectors.py"))


def gensim_epoch_seconds(corpus_folder, workers=2):
    """The wall-clock time of one gensim epoch over the words of a corpus's English posts."""
    with TemporaryDirectory() as scratch:
        units = plain_units(Corpus.load(corpus_folder), Path(scratch), workers)
        return train_gensim(units, replace(PLAIN, epochs=1), workers)[0]


def part_of(corpus, shards):
    """Shards from all through the corpus, with the vocabulary's counts taken from them alone."""
    chosen = corpus.shards[:: max(len(corpus.shards) // shards, 1)][:shards]
    english = (shard.ids[np.repeat(~shard.foreign, np.diff(shard.starts))] for shard in chosen)
    counts = sum(np.bincount(ids, minlength=len(corpus.vocabulary)) for ids in english)
    return replace(corpus, shards=chosen, vocabulary=replace(corpus.vocabulary, english=counts))


def plain_units(corpus, scratch, workers):
    no_phrases = find_phrases(corpus, Settings(phrases=False), scratch)
    return write_units(corpus, no_phrases, Pieces(), MIN_COUNT, scratch / "units", workers)


def timed(function, *arguments, **named):
    wall, cpu = time.perf_counter(), time.process_time()
    result = function(*arguments, **named)
    return time.perf_counter() - wall, time.process_time() - cpu, result


def train_gensim(units, recipe, workers):
    """Seconds, CPU seconds, and the vectors as (index, matrix)."""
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
    seconds, cpu, _ = timed(model.train, corpus_file=str(path), total_words=sum(counts.values()), epochs=recipe.epochs)
    return seconds, cpu, (model.wv.key_to_index, model.wv.vectors)


def train_ours(corpus, scratch, recipe, workers):
    units = plain_units(corpus, scratch, workers)
    inputs, _ = train_skipgram(units, recipe, 0, workers)
    return {key: row for row, key in enumerate(units.keys)}, inputs


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--men", required=True)
    parser.add_argument("--shards", type=int, help="use only this many, of about two million tokens each")
    parser.add_argument("--epochs", type=int, default=PLAIN.epochs)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--also-workers", type=int, nargs="*", default=[], help="run ours with these counts too")
    given = parser.parse_args()
    corpus = Corpus.load(given.corpus)
    corpus = part_of(corpus, given.shards) if given.shards else corpus
    recipe, pairs = replace(PLAIN, epochs=given.epochs), QUALITY["men_pairs"](given.men)
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        units = plain_units(corpus, scratch, given.workers)
        train_skipgram(replace(units, length=1000), recipe, 0, 1)  # compiles
        runs = [("gensim", given.workers, *train_gensim(units, recipe, given.workers))]
        for workers in [given.workers, *given.also_workers]:
            runs.append(("neolex", workers, *timed(train_ours, corpus, scratch, recipe, workers)))
    print(f"{units.counts[len(units.marks) :].sum():,} words, {recipe.epochs} epochs, {recipe.dimensions} dimensions\n")
    print("| Trainer | Threads | Seconds | Times as fast | CPU seconds | MEN |\n|---|--:|--:|--:|--:|--:|")
    for name, workers, seconds, cpu, vectors in runs:
        men = QUALITY["agreement"](pairs, *vectors)
        print(f"| {name} | {workers} | {seconds:.1f} | {runs[0][2] / seconds:.1f} | {cpu:.1f} | {men:.3f} |")


if __name__ == "__main__":
    main()
