"""Files as people and spreadsheets save them give the same posts as clean ones, or a message that says what to do."""

import bz2
import gzip
import json
import lzma
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard

from neolex.errors import InputError

POSTS = [("it’s lit, café\ntmrw", "2024-03-14", "food"), ("so “goated”", "2024-03-02", "nba")]
CLEAN = 'text,date,community\n"it’s lit, café\ntmrw",2024-03-14,food\nso “goated”,2024-03-02,nba\n'
RECORDS = [dict(zip(("text", "date", "community"), post, strict=True)) for post in POSTS]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def separated(by):
    return CLEAN.replace(",", by).replace(f"lit{by}", "lit,")


SAVED = {
    "clean.csv": CLEAN,
    "no ending": CLEAN,
    "CAPITALS.CSV": CLEAN.replace("text,date,community", " Text ,DATE,Community"),
    "semicolons.csv": separated(";"),
    "tabs.txt": separated("\t"),
    "padded.csv": separated(", "),
    "hint.csv": "sep=;\n" + separated(";"),
    "mark.csv": CLEAN.encode("utf-8-sig"),
    "windows.csv": CLEAN.encode("cp1252"),
    "unicode.txt": separated("\t").encode("utf-16"),
    "big-endian.csv": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "title.csv": "Posts,,\n,,\n" + CLEAN,
    "details.csv": "Exported,2024-05-01\nCommunity,all\n\n" + CLEAN,
    "groups.csv": "What,When,Where\n" + CLEAN,
    "gaps.csv": CLEAN.replace("food\n", "food\n\n   \n,,\n") + ",,\n\n",
    "joined.csv": CLEAN.replace("food\n", "food\ntext,date,community\n"),
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "unended.csv": CLEAN.rstrip(),
    "lines.jsonl": LINES,
    "windows.jsonl": LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
    "mac.jsonl": LINES.replace("\n", "\r"),
    "array.json": json.dumps(RECORDS),
    "array.jsonl": json.dumps(RECORDS, indent=2),
    "pretty.json": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped.json": {"exported": "2025-01-01", "whatever": RECORDS},
    "columns.json": {name: {str(n): record[name] for n, record in enumerate(RECORDS)} for name in RECORDS[0]},
    "a.csv.gz": gzip.compress(CLEAN.encode()),
    "a.jsonl.bz2": bz2.compress(LINES.encode()),
    "a.xz": lzma.compress(LINES.encode()),
    "frames.zst": b"".join(zstandard.compress(line.encode()) for line in LINES.splitlines(keepends=True)),
}


@pytest.mark.parametrize("name", SAVED)
def test_the_same_posts_however_saved(read, save, name):
    assert read(save(name, SAVED[name])).posts == POSTS


def test_a_workbook_with_notes_a_title_and_real_dates(read, workbook):
    rows = [[None, text, datetime.fromisoformat(day), community] for text, day, community in POSTS]
    path = workbook(Notes=[["Collected in May"]], Data=[["Posts"], [], [None, "Text", "Date", "Community"], *rows])
    got = read(path)
    assert got.posts == POSTS
    assert "'Notes'" in got.skipped[0][1]


def test_parquet_and_frames(read, tmp_path):
    pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")
    table = pa.Table.from_pylist([*RECORDS, {}])
    table = table.set_column(1, "date", table["date"].cast(pa.timestamp("ns")))
    pq.write_table(table, tmp_path / "posts.parquet")
    frame = table.to_pandas()
    for source in (tmp_path / "posts.parquet", table, frame, frame.set_index("date"), polars.from_arrow(table)):
        assert read(source).posts == POSTS
    assert (
        read(pandas.Series(["one", None, "two"])).texts == read(polars.Series(["one", "two"])).texts == ["one", "two"]
    )


def test_windows_1252_that_first_shows_late_in_a_file(read, save):
    got = read(save("late.txt", ("plain words only\n" * 70_000 + "café\n").encode("cp1252")))
    assert (got.texts[-1], got.report.inputs[0].format) == ("café", "text in Windows-1252")


def test_a_damaged_line_of_utf_8_is_skipped(read, save):
    got = read(save("mixed.txt", b"caf\xe9\n" + "so “café”\nok\n".encode()))
    assert (got.texts, got.skipped[0][0]) == (["so “café”", "ok"], 1)


def test_only_a_newline_ends_a_line_of_text(read, save):
    assert read(save("a.txt", "a\x85b\u2028c\r\n\nok, text\nlast")).texts == ["a\x85b\u2028c", "ok, text", "last"]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("text\nok, sure\nfine\n", ["ok, sure", "fine"]),
        ("u there\nok, sure thing\nfine\n", ["u there", "ok, sure thing", "fine"]),
        ("0,1467,so very goated\n4,1468,no cap\n", ["so very goated", "no cap"]),
        ("pos,u there\npos,no cap\n", ["u there", "no cap"]),
        ("kind,words\ncomment,so goated\npost,no cap\ncomment,for real\n", ["so goated", "no cap", "for real"]),
        ("comments,status,What do you think?\n3,open,so goated\n", ["so goated"]),
        ('id\ttext\n1\t"never closed\n2\tfine\n3\t"so" goated\n', ['"never closed', "fine", '"so" goated']),
        ('id\ttext\n1\t"opens\n2\tcloses"\n3\t"two\nlines"\n', ['"opens', 'closes"', "two\nlines"]),
        ("id,text\n1," + "ha " * 50_000 + "\n", [("ha " * 50_000).strip()]),
    ],
    ids=range(9),
)
def test_awkward_tables_lose_no_text(read, save, content, texts):
    assert read(save("a.csv", content)).texts == texts


def test_two_likely_text_columns_need_a_choice(read, save):
    path = save("a.csv", "Message,Comment\nso goated,no cap\n")
    with pytest.raises(InputError, match="'Message' or 'Comment'; choose with --text-field"):
        read(path)
    assert read(path, text_field="comment").texts == ["no cap"]
    with pytest.raises(InputError, match="--text-field is 'body', but the fields are 'Message' and 'Comment'"):
        read(path, text_field="body")


def test_nested_fields_by_name(read, save):
    path = save("a.jsonl", [{"data": {"words": "hi", "at": {"$date": "2024-03-14"}}, "where": {"name": "x"}}] * 2)
    got = read(path, text_field="data.words", date_field="data.at", community_field="where.name")
    assert got.posts == [("hi", "2024-03-14", "x")] * 2


def test_a_field_that_first_appears_late(read):
    assert read([{"text": "a"}] * 6000 + [{"text": "b", "created": "2024-03-14"}]).days[-1] == "2024-03-14"


@pytest.mark.parametrize(
    "spelling",
    [
        *("2024-03-14", "2024/03/14", "20240314", "14/03/2024", "3/14/24", "14.03.2024 18:30", "3/14/2024 6:30 PM"),
        *("14 Mar 2024", "March 14th, 2024", "14-Mar-24", "Thu, 14 Mar 2024 18:30:00 GMT", "2024-03-14 18:30:00 UTC"),
        *("2024-03-13T23:30:00-05:00", "Thu Mar 14 18:30:00 +0000 2024", 45365, "45365.77"),
        *(1710441000, "1710441000.0", 1710441000000, 1710441000000000000),
    ],
)
def test_date_spellings(read, spelling):
    assert read([{"text": "hi", "date": spelling}]).days == ["2024-03-14"]


def test_day_and_month_are_never_guessed(read, save):
    path = save("a.csv", "text,date\nhi,01/01/2024\nho,01/02/2024\n")
    with pytest.raises(InputError, match="line 3: '01/02/2024' could .* --date-order dmy"):
        read(path)
    assert read(path, date_order="dmy").days[1] == "2024-02-01"
    assert read(path, date_order="mdy").days[1] == "2024-01-02"
    assert read(path, date_field="none").days == [None, None]


def test_a_late_date_settles_the_order_of_all(read):
    rows = [{"text": "hi", "date": "01/02/2024"}] * 6000 + [{"text": "hi", "date": "13/02/2024"}]
    assert read(rows).days[0] == "2024-02-01"
    with pytest.raises(InputError, match="contradicts earlier dates"):
        read([*rows, {"text": "hi", "date": "02/13/2024"}])


def test_a_bad_date_keeps_the_post_but_a_bad_column_is_an_error(read):
    got = read([{"text": "hi", "date": date} for date in ("2024-03-14", "soon", "2024-03-15", "")])
    assert (got.days, got.skipped[0][0]) == (["2024-03-14", None, "2024-03-15", None], 2)
    with pytest.raises(InputError, match="'soon' isn't a date.*--date-field"):
        read([{"text": "hi", "date": "soon"}])


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl"])
def test_any_one_damaged_byte_costs_at_most_its_row(read, save, name):
    texts = ["I don’t know", "so 😂 goated", "they don’t go"]
    lines = [json.dumps({"text": text}, ensure_ascii=False) if name == "a.jsonl" else text for text in texts]
    before, row, after = "text\n" * (name == "a.csv") + lines[0] + "\n", lines[1].encode(), f"\n{lines[2]}\n"
    for place in range(len(row)):
        for byte in (b"\xe9", b"\x00", b""):
            got = read(save(name, before.encode() + row[:place] + byte + row[place + 1 :] + after.encode()))
            assert (got.texts[0], got.texts[-1]) == (texts[0], texts[2])


def test_a_damaged_byte_long_before_the_first_accent(read, save):
    assert read(save("a.txt", b"caf\xe9\n" + b"plain words only\n" * 70_000 + "don’t\n".encode())).texts[-1] == "don’t"
    assert read(save("b.txt", b"fine\nI don\xe2\x80t\n")).texts == ["fine"]


def test_a_damaged_byte_in_parquet(read, tmp_path):
    texts = pa.array([b"one", b"caf\xe9", b"two"]).view(pa.string())
    pq.write_table(pa.table({"text": texts}), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet").texts == ["one", "two"]
