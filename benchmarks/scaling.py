"""A build of N times a corpus beside a build of the corpus itself, and what two billion tokens would take.

python benchmarks/scaling.py POSTS... --scratch FOLDER --times 10

Each copy of the posts has every fifth word swapped with another at random, so that its sentences are new and the words
keep their frequencies. Words used once are respelt, often enough for the vocabulary to go on growing by Heaps' law.
Ten times the Reddit corpus needs about 20 GB of scratch space.
"""

import argparse
import json
import math
import shutil
from pathlib import Path
from string import ascii_lowercase, punctuation

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import zstandard
from building import timed_build

import neolex
from neolex.corpus.build import corpus_of
from neolex.corpus.chunks import utf8
from neolex.corpus.store import NO_DATE
from neolex.settings import Settings
from neolex.workers import in_order

STRIDE = 5  # under the six words that make a sentence a repeat
GOAL = 2e9


def multiply(corpus, times, folder, seed, workers):
    """Write the copies as JSON Lines, a file for each shard. Returns Heaps' exponent."""
    vocabulary = corpus.vocabulary
    once = [vocabulary.words[i] for i in np.flatnonzero(vocabulary.counts == 1)]
    exponent = len(once) / len(vocabulary)  # the share of words used once is the slope of Heaps' law
    once = pa.array(once, pa.string())
    chances = (np.diff(np.arange(1, times + 1) ** exponent) / exponent).tolist()

    def write(shard):
        with zstandard.open(folder / f"{shard.folder.name}.jsonl.zst", "wb", zstandard.ZstdCompressor(1)) as file:
            ends = _line_ends(shard, corpus.communities)
            for texts in _copies(shard.texts(), once, chances, np.random.default_rng([seed, shard.first_post])):
                data, offsets = utf8(pc.binary_join_element_wise('{"text":"', texts, ends, ""))
                file.write(data[: offsets[-1]])

    folder.mkdir()
    list(in_order(write, corpus.shards, workers))
    return exponent


def _copies(texts, once, chances, random):
    """The texts, then an altered copy for each chance of respelling; all escaped for JSON."""
    posts = pc.split_pattern(texts, " ")
    coded = posts.flatten().dictionary_encode()
    chunks, numbers = coded.dictionary, coded.indices.to_numpy()
    is_rare = pc.is_in(pc.utf8_trim(pc.utf8_lower(chunks), punctuation), once)
    is_rare = pc.and_(is_rare, pc.match_substring_regex(chunks, r"^\w\w")).to_numpy(zero_copy_only=False)
    words = np.flatnonzero(pc.match_substring_regex(chunks, "^[A-Za-z']+$").to_numpy(zero_copy_only=False)[numbers])
    spellings = escaped = pa.array([json.dumps(chunk, ensure_ascii=False)[1:-1] for chunk in chunks.to_pylist()])

    def joined(order):
        return pc.binary_join(pa.ListArray.from_arrays(posts.offsets, spellings.take(order)), " ")

    yield joined(numbers)
    for copy, chance in enumerate(chances):
        letters = "".join(ascii_lowercase[digit] for digit in divmod(copy % 26**2, 26))
        respelt = is_rare & (random.random(len(chunks)) < chance)
        spellings = pc.if_else(respelt, pc.utf8_replace_slice(escaped, 2, 2, letters), spellings)
        order, swapped = numbers.copy(), words[copy % STRIDE :: STRIDE]
        order[swapped] = random.permutation(order[swapped])
        yield joined(order)


def _line_ends(shard, communities):
    dates = pa.array(shard.days, mask=shard.days == NO_DATE).view(pa.date32()).cast(pa.string()).to_pylist()
    names = [*communities, None]
    rest = ({"created": date, "community": names[at]} for date, at in zip(dates, shard.communities, strict=True))
    return pa.array([f'",{json.dumps(fields)[1:]}\n' for fields in rest])


def measure(posts, out, workers):
    seconds, peak = timed_build(posts, str(out), workers)
    model = neolex.load(out)
    return {
        "Million tokens": model.manifest["tokens"] / 1e6,
        "Thousand entries": len(model.store.all()) / 1e3,
        "Peak memory, GB": peak / 1e9,
        "Seconds": seconds,
        **{f"Seconds for {stage}": taken for stage, taken in model.manifest["seconds"].items()},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", nargs="+")
    parser.add_argument("--scratch", type=Path, required=True, help="a new folder")
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if given.times < 2:
        parser.error("--times must be at least 2")
    given.scratch.mkdir(parents=True)
    corpus = corpus_of(list(map(Path, given.posts)), given.scratch / "corpus", Settings(workers=given.workers))
    exponent = multiply(corpus, given.times, given.scratch / "posts", given.seed, given.workers)
    shutil.rmtree(corpus.folder)
    small = measure(given.posts, given.scratch / "small", given.workers)
    large = measure([str(given.scratch / "posts")], given.scratch / "large", given.workers)

    print(f"| | The corpus | {given.times} times | Ratio |\n|---|--:|--:|--:|")
    for name, value in small.items():
        print(f"| {name} | {value:,.1f} | {large[name]:,.1f} | {large[name] / max(value, 0.01):.1f} |")
    growth, rest = large["Million tokens"] / small["Million tokens"], GOAL / 1e6 / large["Million tokens"]
    slope = math.log(large["Peak memory, GB"] / small["Peak memory, GB"], growth)
    print(
        f"\nHeaps' exponent is {exponent:.2f}. Two billion tokens would take {large['Seconds'] * rest / 60:,.0f}"
        f" minutes at the larger run's rate, and {large['Peak memory, GB'] * rest**slope:.1f} GB if memory goes on"
        f" growing as tokens to the power {slope:.2f}."
    )


if __name__ == "__main__":
    main()
