import json
import random
import subprocess
import sys
from functools import cache

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neolex import InputError
from neolex.corpus import build, reading
from neolex.corpus.query import every_token
from neolex.corpus.store import Shard
from neolex.corpus.tokenizing import tokenize_shard
from neolex.posts.report import ReadReport
from neolex.settings import Settings
from neolex.text import tokens
from neolex.text.case import case_of
from neolex.text.tokens import tokenize

WORDS = ["a", "I", "u", "r", "s", "in", "Yo", "LOL"]
PARTS = [*WORDS * 4, "iPhone", "www", "com", "py", "em", "http://", "amp", "gt", "x" * 63]
PARTS += "3éſ’…🔥" + """'.,:;!?*()[]"-_/#@&$<>`\\ \n\t\xa0\u2029"""


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.randoms(use_true_random=True))
def test_a_shard_has_the_tokenizers_tokens(tmp_path_factory, draw):
    posts = ["".join(draw.choices(PARTS, k=draw.randint(0, 7))) for _ in range(draw.randint(1, 600))]
    shard = Shard(tmp_path_factory.mktemp("shard"), 0)
    shard.save_posts(pa.record_batch({"text": posts}))
    both, types = tokenize_shard(shard), {"\n": tokenize("a\nb")[1].type}
    found = both.own
    keys = found.keys.to_pylist()
    for post, start, stop in zip(posts, found.starts, found.starts[1:], strict=False):
        alone = tokenize(post)
        expected = [(key, case_of(post[first:last])) for first, last, key, _ in alone] + [("\n", 0)]
        assert [(keys[found.ids[at]], found.case[at]) for at in range(start, stop)] == expected, post
        for token in alone:
            types.setdefault(token.key, token.type)
    assert list(zip(keys, found.types, strict=True))[: len(types)] == list(types.items())
    for post, ids in zip(posts, np.split(both.whole_ids, both.whole_starts[1:-1]), strict=True):
        assert [keys[id] for id in ids] == [*(key for _, _, key, _ in every_token(post)), "\n"], post


def test_the_tokenizers_shortcuts_change_no_token(monkeypatch):
    draw = random.Random(0)
    posts = ["".join(draw.choices([*PARTS, "...", "”", "42", "and"], k=draw.randint(1, 6))) for _ in range(20_000)]
    quick = list(map(tokenize, posts))
    monkeypatch.setattr(tokens, "_SHORTCUTS", [(None, "(?!)")] * len(tokens._SHORTCUTS))
    monkeypatch.setattr(tokens, "token_pattern", cache(tokens.token_pattern.__wrapped__))
    assert list(map(tokenize, posts)) == quick


def test_worker_processes_give_the_corpus_and_report_of_one(rows, tmp_path, monkeypatch):
    monkeypatch.setattr(build, "SHARD_BYTES", 1000)
    monkeypatch.setattr(reading, "_WORTH_PROCESSES", 0)
    files = [tmp_path / f"{number}.jsonl" for number in range(6)]
    for number, file in enumerate(files):
        some = [row | {"community": ["NBA", "r/nba", "pics"][number % 3]} for row in rows[number::6]]
        file.write_text("".join(json.dumps(row) + "\n" for row in some) + "{broken\n")
    reports = ReadReport(), ReadReport()
    one, two = (build.corpus_of(files, tmp_path / str(n), Settings(workers=n), reports[n - 1]) for n in (1, 2))
    assert reports[0] == reports[1] and reports[0].skipped_count == 6
    assert one.communities == two.communities == ["NBA", "pics"]
    assert one.vocabulary.words == two.vocabulary.words and len(two.shards) == 6
    for ours, theirs in zip(one.shards, two.shards, strict=True):
        assert all(np.array_equal(getattr(ours, name), getattr(theirs, name)) for name in ("ids", "communities"))

    files[3].write_bytes(b"%PDF-1.7")
    with pytest.raises(InputError, match=r"3\.jsonl: this is a PDF"):
        build.corpus_of(files, tmp_path / "bad", Settings(workers=2))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows doesn't tell a process that its parent has gone")
def test_workers_end_with_a_killed_build():
    script = """
import os
from neolex.parallel.workers import processes, spread
with processes(2):
    print(*spread(abs, [-1, -2], 2), flush=True)
    os.kill(os.getpid(), 9)
"""
    # The output ends only when every process that shares it has ended.
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60).stdout == b"1 2\n"
