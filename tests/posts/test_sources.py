"""Sources, filters, and the account of every row."""

import bz2
import gzip
import io
import json
import lzma
import os
import pickle
import random
import sys

import msgspec
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from neolex.errors import InputError
from neolex.posts.read import ReadReport, read_posts
from neolex.posts.remote import Url, fetch
from neolex.posts.report import describe
from neolex.posts.sources import fingerprint
from neolex.settings import Settings
from neolex.tables import limits

GOOD = '{"text": "fine"}\n'


def test_a_list_holds_posts_or_paths(read, save):
    paths = [save("food.txt", "yum\n"), save("nba.txt.gz", gzip.compress(b"goated\n"))]
    posts = [("yum", None, "food"), ("goated", None, "nba")]
    for source in (
        paths,
        list(map(str, paths)),
        iter(paths),
        paths[0].parent,
        str(paths[0].parent / "*.txt*"),
        paths * 2,
    ):
        assert read(source).posts == posts
    assert read(text for text in ["so goated", "."]).texts == read(["so goated", "."]).texts == ["so goated", "."]
    for mistake in ("missing.jsonl", ["my missing.jsonl"], [str(paths[0]), "missing"]):
        with pytest.raises(InputError, match="missing.*: there is no such file"):
            read(mistake)


def test_standard_input(read, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"id,text\n1,hi there\n"))))
    assert read(["-"]).texts == ["hi there"]


def test_a_folder_lists_what_it_passes_over(read, save):
    for name in ("a/x.txt", "b/x.txt", "README.txt", "photo.png", ".hidden/y.txt"):
        folder = save(f"posts/{name}", "hi\n").parents[name.count("/")]
    got = read(folder)
    assert got.communities == ["a/x.txt", "b/x.txt"]
    assert [row.file for row in got.report.skipped] == ["posts/README.txt", "posts/photo.png"]


def test_filters_count_what_they_leave_out(read):
    days = ["2023-12-31", "2024-01-01", "2024-02-29", "2024-03-01", None]
    rows = [{"text": "hi", "date": day, "subreddit": name} for day in days for name in ("NBA", "food")]
    got = read(rows, communities=["r/nba"], since="2024", until="2024-02")
    assert got.posts == [("hi", "2024-01-01", "NBA"), ("hi", "2024-02-29", "NBA")]
    assert sum(got.left_out.values()) == 8
    with pytest.raises(InputError, match="no post is from the community 'nfl'; the communities include NBA, food"):
        read(rows, communities="nfl")
    with pytest.raises(InputError, match="--since is '1/2/2024'"):
        read(rows, since="1/2/2024")


def test_a_few_bad_rows_are_listed_with_their_lines(read, save):
    bad = ['{"text": "cut', '{"other": 1}', '{"text": ["a"]}', "[" * 100_000, json.dumps({"text": "a" * 1_000_001})]
    kept = '{"text": "half \\ud83d", "score": NaN}\n'
    got = read(save("dump.jsonl", GOOD * 6 + "\n".join(bad) + "\n" + kept))
    assert got.texts == ["fine"] * 6 + ["half \ufffd"]
    causes = dict(got.skipped)
    for line, cause in enumerate(["not valid JSON", "no text field", "a list", "nested too deeply", "1,000,000"], 7):
        assert cause in causes[line]
    lines = describe(got.report.account())
    assert lines[0] == "Read 7 posts from dump.jsonl (JSON; text from text)."
    assert lines[1].startswith("Skipped dump.jsonl, line 7: not valid JSON")


def test_an_open_quote_costs_one_row(read, save):
    got = read(save("a.csv", 'id,text\n1,"never closed\n2,fine\n3,too, many\n4,"a, b"\n5,ok\n'))
    assert (got.texts, [line for line, _ in got.skipped]) == (["fine", "a, b", "ok"], [2, 4])


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstandard.compress])
def test_a_cut_or_damaged_archive_is_an_error(read, save, compress):
    data = compress("".join(f'{{"text": "post {n}"}}\n' for n in range(2000)).encode())
    with pytest.raises(InputError, match="dump: the archive is cut short"):
        read(save("dump", data[:-9]))
    with pytest.raises(InputError, match="dump: the (file is damaged|archive is cut short)"):
        read(save("dump", data[:12] + b"\xff" * 40 + data[52:]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", GOOD + "oops\n" * 3, "line 2: not valid JSON.*3 of 4 rows"),
        ("a.json", '[{"text": "a"},\n{"text": "b"}', "cut short"),
        ("a.json", '[{"text": "a"},\n{"text": oops}]', "line 2: not valid JSON"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", '{"columns": ["id", "text"], "data": [[1, ["hi"]], [2, ["ho"]]]}', "a list, not a string"),
        ("a.csv", "a,b\n1,2\n", "give --text-field with one of 'a' or 'b'"),
        ("a.csv", "<!DOCTYPE html><p>try later", "a web page"),
        ("a.pkl", pickle.dumps(["hi"]), "a pickle"),
        ("a.txt", random.Random(0).randbytes(2000), "isn't text"),
        ("a.xlsx", "id,text\n", "isn't a whole xlsx"),
        ("a.xlsx", b"PK\x03\x04" + bytes(50), "isn't a whole xlsx"),
        ("a.zip", b"PK\x03\x04" + bytes(50), "cut short"),
        ("a.parquet", b"PAR1\x15" + bytes(50), "isn't a whole Parquet"),
    ],
    ids=range(13),
)
def test_an_unreadable_file_gets_one_line(read, save, name, content, message):
    with pytest.raises(InputError, match=message) as error:
        read(save(name, content))
    assert name in str(error.value) and "\n" not in str(error.value)


def test_an_endless_line_is_refused_at_the_limit(read, save, monkeypatch):
    monkeypatch.setattr(limits, "LINE_BYTES", 1 << 20)
    with pytest.raises(InputError, match="line 2: the line is longer than the limit of 1 MiB"):
        read(save("bomb.zst", zstandard.compress(b"ok\n" + b"a" * (8 << 20))))


def test_a_quote_left_open_on_every_line_takes_linear_time(read, save, monkeypatch):
    """Looking for each one's end would take minutes."""
    monkeypatch.setattr(limits, "ROW_LINES", 5000)
    assert len(read(save("a.csv", "id,text\n" + 'a","b\n' * 20_000)).texts) == 20_000


def test_a_json_array_larger_than_a_block(read, save):
    texts = [f"post {n} " + "x" * 500 for n in range(6000)]
    assert read(save("a.json", json.dumps([{"text": text} for text in texts], indent=1))).texts == texts


def test_the_fingerprint_follows_the_files(save):
    path = save("posts/a.txt", "hi\n")
    before = fingerprint(path.parent)
    assert before == fingerprint(path.parent) is not None
    save("posts/a.txt", "hello\n")
    assert fingerprint(path.parent) != before
    assert fingerprint("-") is fingerprint(["some post"]) is fingerprint(iter([path])) is None


KEYS = st.sampled_from(["text", "body", "date", "subreddit", "data", "title", "content", "reblog", "id_str", "x"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.dictionaries(KEYS, VALUES, max_size=4), max_size=4))
def test_any_records_give_posts_or_a_message(records):
    report = ReadReport()
    try:
        posts = sum(map(len, read_posts(records, Settings(), report)))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert posts == report.posts


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_path_that_is_not_utf_8(read, save):
    paths = [
        save(os.fsdecode(name), "hi\n")
        for name in (b"d\xe9j\xe0/caf\xe9.txt", b"d\xe9j\xe0/b.txt", b"d\xe9j\xe0/\xe9.png")
    ]
    for source in (paths[0].parent, paths[:2]):
        got = read(source)
        assert "caf\ufffd" in got.communities
        assert "caf\ufffd.txt".encode() in msgspec.json.encode(got.report.account())


@pytest.mark.parametrize(
    ("pattern", "names"),
    [("a?.txt", ["a1.txt", "a2.txt"]), ("[ab]1.txt", ["a1.txt", "b1.txt"]), ("c [1].txt", ["c [1].txt"])],
)
def test_patterns_in_urls(save, tmp_path, pattern, names):
    pytest.importorskip("fsspec")
    for name in ("a1.txt", "a2.txt", "b1.txt", "c [1].txt", "c 1.txt"):
        folder = save(f"store/{name}", "hi\n").parent
    assert [copy.name for copy in fetch(Url(f"file://{folder}/{pattern}"), tmp_path / "copies", 1)] == names
