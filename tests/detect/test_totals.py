from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from neolex.corpus.totals import add_up, folded


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(st.integers(-3, 20), max_size=30), min_size=1, max_size=12))
def test_totals_are_those_of_a_counter(shards):
    keys, counts = add_up(np.unique(np.array(shard, np.int64), return_counts=True) for shard in shards)
    assert list(zip(keys.tolist(), counts.tolist(), strict=True)) == sorted(Counter(sum(shards, [])).items())


def test_the_work_is_far_below_that_of_a_running_total():
    sums = []

    def add(one, other):
        sums.append(one + other)
        return one + other

    assert folded([1] * 1000, add, size=int) == 1000
    assert sum(sums) < 20_000  # a running total goes through 500,000
