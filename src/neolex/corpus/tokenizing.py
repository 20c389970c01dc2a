"""One shard's posts as tokens. It depends on no other shard, so it can run in any process."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neolex.corpus.chunks import split_chunks
from neolex.corpus.store import END, Shard
from neolex.parallel.compiling import njit
from neolex.text.case import LOWER, case_of
from neolex.text.markup import MAY_HOLD_MARKUP, mask
from neolex.text.tokens import BREAK, WORD, identify, token_pattern


@dataclass(frozen=True)
class Tokenized:
    """Ids are the shard's own: they number `keys`, in the order met. A line break is END, and ends each post."""

    keys: pa.Array
    types: np.ndarray  # of each key's first use
    ids: np.ndarray
    case: np.ndarray
    starts: np.ndarray


@dataclass(frozen=True)
class TokenizedShard:
    own: Tokenized  # without quotations and code
    whole_ids: np.ndarray  # these number the same keys
    whole_starts: np.ndarray


def tokenize_shard(shard: Shard) -> TokenizedShard:
    """Only the posts that may hold markup are tokenized twice."""
    texts = shard.texts()
    marked = pc.match_substring_regex(texts, MAY_HOLD_MARKUP)
    originals = texts.filter(marked)
    masked = pc.replace_with_mask(texts, marked, pa.array(map(mask, originals.to_pylist()), texts.type))
    both = tokenize_posts(pa.concat_arrays([masked, originals]))
    end = both.starts[len(texts)]
    own = Tokenized(both.keys, both.types, both.ids[:end], both.case[:end], both.starts[: len(texts) + 1])

    posts = np.arange(len(texts))
    posts[marked.to_numpy(zero_copy_only=False)] = len(texts) + np.arange(len(originals))
    whole = pa.LargeListArray.from_arrays(both.starts, both.ids).take(posts)
    return TokenizedShard(own, whole.values.to_numpy(), whole.offsets.to_numpy())


def tokenize_posts(texts: pa.Array) -> Tokenized:
    """Every token, in quotations and code too."""
    chunks = split_chunks(texts)
    keys, kinds, cases, spellings, counts = _tokens_of(chunks.distinct.filter(pa.array(~chunks.plain)))

    # Lay the tokens of all distinct chunks end to end: a plain chunk's is itself, and the others' are those above.
    lengths = np.ones(len(chunks.plain), np.int64)
    lengths[~chunks.plain] = counts
    source = np.repeat(np.arange(len(lengths)), lengths)
    source[~chunks.plain[source]] = len(lengths) + spellings
    coded = pa.concat_arrays([chunks.distinct, keys]).take(source).dictionary_encode()
    numbers = coded.indices.to_numpy()
    types = np.append(np.full(len(lengths), WORD, np.uint8), kinds)[source]
    types[END] = BREAK
    own_case = np.append(np.full(len(lengths), LOWER, np.uint8), cases)[source]
    is_first = np.diff(np.maximum.accumulate(numbers), prepend=-1) > 0

    most = texts.nbytes + len(texts)  # a token takes a byte at least, and only the pages written to take memory
    ids, case, starts = np.empty(most, np.int32), np.empty(most, np.uint8), np.zeros_like(chunks.starts)
    bounds = np.append(0, lengths).cumsum(dtype=np.int32)
    _expand(chunks.codes, chunks.starts, bounds, numbers * 4 + own_case, ids, case, starts)
    return Tokenized(coded.dictionary, types[is_first], ids[: starts[-1]], case[: starts[-1]], starts)


def _tokens_of(chunks: pa.Array) -> tuple[pa.Array, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The key, type and case of each distinct spelling; chunk after chunk's spellings; and how many each chunk has."""
    lines = "\n".join([*chunks.to_pylist(), ""])
    numbers: dict[tuple[str, int | None], int] = defaultdict(count().__next__)
    found = np.array([numbers[match[0], match.lastindex] for match in token_pattern().finditer(lines)], np.int64)
    spellings = [spelling for spelling, _ in numbers]
    tokens = [identify(*match) or ("", BREAK) for match in numbers]
    is_end = np.array([spelling == "\n" for spelling in spellings], bool)[found]
    is_token = np.array([token != ("", BREAK) for token in tokens], bool)[found] & ~is_end
    return (
        pa.array([key for key, _ in tokens], pa.string()),
        np.array([kind for _, kind in tokens], np.uint8),
        np.array(list(map(case_of, spellings)), np.uint8),
        found[is_token],
        np.diff(is_token.cumsum()[is_end], prepend=0),
    )


@njit(cache=True, nogil=True)
def _expand(
    codes: np.ndarray,
    post_codes: np.ndarray,
    bounds: np.ndarray,
    tokens: np.ndarray,  # each one's id * 4 + its own case
    ids: np.ndarray,
    case: np.ndarray,
    starts: np.ndarray,
) -> None:
    """Fills in the last three arrays, by putting each chunk's tokens in its place."""
    size = np.uint64(0)
    for post in range(len(post_codes) - 1):
        for at in range(post_codes[post], post_codes[post + 1]):
            chunk = np.uint32(codes[at] >> 2)
            for token in range(np.uint32(bounds[chunk]), np.uint32(bounds[chunk + 1])):
                ids[size], case[size] = tokens[token] >> 2, (tokens[token] | codes[at]) & 3
                size += np.uint64(1)
        starts[post + 1] = size
