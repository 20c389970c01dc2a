"""A build of N times a corpus beside a build of the corpus itself, and what two billion tokens would take.

Each copy of the posts has every fifth word swapped with another at random, so that its sentences are new and the words
keep their frequencies. Words used once are respelt, often enough for the vocabulary to go on growing by Heaps' law.
"""

import json
import math
from string import ascii_lowercase, punctuation

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import zstandard

import neolex
from benchmarks.publishing import markdown
from neolex.corpus.chunks import utf8
from neolex.corpus.store import NO_DATE
from neolex.parallel.workers import in_order

STRIDE = 5  # under the six words that make a sentence a repeat
GOAL = 2e9  # tokens


def table(bench):
    times, posts = bench.given.times, bench.scratch / "multiplied"
    exponent = _multiply(bench.corpus, times, posts, bench.workers)
    small, large = _figures(bench.large), _figures(bench.build(posts, "larger"))
    rows = [
        [name, f"{small[name]:,.1f}", f"{it:,.1f}", f"{it / max(small[name], 0.01):.1f}"] for name, it in large.items()
    ]
    growth, rest = large["Million tokens"] / small["Million tokens"], GOAL / 1e6 / large["Million tokens"]
    time, memory = (math.log(large[name] / small[name], growth) for name in ("Seconds", "Peak memory, GB"))
    return (
        f"{markdown(['', 'The corpus:', f'{times} times as large:', 'Ratio:'], rows)}\n\n"
        f"The vocabulary grows as tokens to the power {exponent:.2f}, time to the power {time:.2f} and memory to the"
        f" power {memory:.2f}.\nAt the larger run's time for each token, two billion tokens would take"
        f" {large['Seconds'] * rest / 60:,.0f} minutes; at that growth of memory,"
        f" {large['Peak memory, GB'] * rest**memory:.1f} GB."
    )


def _multiply(corpus, times, folder, workers):
    """Write the copies as JSON Lines, a file for each shard. Returns Heaps' exponent."""
    vocabulary = corpus.vocabulary
    once = [vocabulary.words[i] for i in np.flatnonzero(vocabulary.counts == 1)]
    exponent = len(once) / len(vocabulary)  # the share of words used once is the slope of Heaps' law
    once = pa.array(once, pa.string())
    chances = (np.diff(np.arange(1, times + 1) ** exponent) / exponent).tolist()

    def write(shard):
        with zstandard.open(folder / f"{shard.folder.name}.jsonl.zst", "wb", zstandard.ZstdCompressor(1)) as file:
            ends = _line_ends(shard, corpus.communities)
            for texts in _copies(shard.texts(), once, chances, np.random.default_rng([0, shard.first_post])):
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


def _figures(build):
    model = neolex.load(build.model)
    return {
        "Million tokens": model.manifest.tokens / 1e6,
        "Thousand entries": len(model.parts.store.all()) / 1e3,
        "Peak memory, GB": build.peak / 1e9,
        "Seconds": build.seconds,
        **{f"of which {stage}": taken for stage, taken in model.manifest.seconds.items()},
    }
