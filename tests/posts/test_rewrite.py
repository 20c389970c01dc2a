"""Writing a file again changes the posts and nothing else. The change here is `u` to `you`."""

import csv
import io
import json
import re
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neolex.errors import InputError
from neolex.posts.rewrite import Rewriter
from neolex.tables.files import InputFile

ID = 1234567890123456789


def you(text):
    return re.sub(r"\bu\b", "you", text)


def rewritten(name, content, **options):
    file, out = InputFile(io.BytesIO(content.encode() if isinstance(content, str) else content), name), io.BytesIO()
    Rewriter(file, lambda lines, texts, communities: list(map(you, texts)), **options).write(out)
    return out.getvalue().decode() if isinstance(content, str) else out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_text_keeps_its_encoding_and_line_ends(encoding):
    text = " u  café’s\r\n\n\tu\ru \nu"
    assert rewritten("a.txt", text.encode(encoding)) == you(text).encode(encoding)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.binary(max_size=4), st.text(max_size=4))
def test_text_keeps_even_bytes_that_are_no_text(junk, text):
    data = b"x" + junk.replace(b"u", b"") + text.replace("u", "").encode()
    if sum(byte < 32 for byte in data) < 5:
        assert rewritten("a.txt", data + b" u\n", plain=True) == data + b" you\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f'id;Text\r\n007;"u; ok"\r\n{ID};@u\r\n', f'id;Text;normalized\r\n007;"u; ok";"you; ok"\r\n{ID};@u;@you\r\n'),
        (
            "Export\n\nid,text,n\n1,,2\n\n,,\n2,u\n3,u,4,,",
            "Export\n\nid,text,n,normalized\n1,,2,\n\n,,,\n2,u,,you\n3,u,4,you",
        ),
        ('id\ttext\n1\t"u ok\n2\tu "x"\n', 'id\ttext\tnormalized\n1\t"u ok\t"you ok\n2\tu "x"\tyou "x"\n'),
        ("text,normalized\nu,mine\n", "text,normalized,normalized_2\nu,mine,you\n"),
        ("text\nu, ok\n", 'text,normalized\n"u, ok","you, ok"\n'),
        ("1,u there\n2,ok then\n", "1,u there,you there\n2,ok then,ok then\n"),
        ("id,text\n1,u\n2,u,too many\n3,u\n", "id,text,normalized\n1,u,you\n2,u,too many\n3,u,you\n"),
        ("id,text\n", "id,text,normalized\n"),
        ("", ""),
    ],
    ids=range(9),
)
def test_a_table_gains_a_column(before, after):
    assert rewritten("a.csv", before) == after


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text('u ,;"\t\r\né', max_size=8), max_size=5), st.sampled_from(",;\t"))
def test_any_table_keeps_its_rows(texts, delimiter):
    rows, file = [[f"0{n}", text, "x"] for n, text in enumerate(texts)], io.StringIO(newline="")
    csv.writer(file, delimiter=delimiter).writerows([["id", "text", "other"], *rows])
    got = list(csv.reader(io.StringIO(rewritten("a.csv", file.getvalue()), ""), delimiter=delimiter))
    assert got[1:] == [[*row, you(row[1])] for row in rows]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f'{{"id":{ID},"x":1.10,"text":"u é"}}\r\n', f'{{"id":{ID},"x":1.10,"text":"u é", "normalized": "you é"}}\r\n'),
        (
            '{"text":null}\n\n{cut\n{"text":"u \\ud83d"}',
            '{"text":null, "normalized": null}\n\n{cut\n{"text":"u \\ud83d", "normalized": "you \\ud83d"}',
        ),
        ('[\n {\n  "text": "u"\n }\n]\n', '[\n {\n  "text": "u", "normalized": "you"\n }\n]\n'),
        ('{"data": [{"text": "u"}], "meta": {}}\n', '{"data": [{"text": "u", "normalized": "you"}], "meta": {}}\n'),
        (
            'window.a = [{"tweet": {"full_text": "u"}}]',
            'window.a = [{"tweet": {"full_text": "u", "normalized": "you"}}]',
        ),
        ('{"title": "u", "selftext": "ok"}', '{"title": "u", "selftext": "ok", "normalized": "you\\n\\nok"}'),
        ('["u", "ok"]', '["you", "ok"]'),
    ],
    ids=range(7),
)
def test_json_gains_a_field(before, after):
    assert rewritten("a.json", before) == after


def test_twitter_aae_gains_a_column():
    line = '29\t2013-01-01\t77\t[40.1, -75.2]\t4210\t"u ok"\t0.8\t0.1\t0.0\t0.1'
    assert rewritten("all", line + "\n") == line + '\t"you ok"\n'


def test_a_mostly_unreadable_file_is_an_error():
    with pytest.raises(InputError, match="2 of 3 rows"):
        rewritten("a.jsonl", json.dumps({"text": "u"}) + "\noops\noops\n")


def test_a_workbook_keeps_ids_formulas_and_other_sheets(workbook):
    path = workbook(Data=[["id", "text", "sum"], [777, "u <ok>\n& _x0041_x", "=1+1"], [], ["007", "u"]], Notes=[["hi"]])
    source = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(source, "w") as new:  # openpyxl can't write so long a number
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<v>777<", b"<v>%d<" % ID))
    for read_only in (False, True):
        book = openpyxl.load_workbook(io.BytesIO(rewritten("a.xlsx", source.getvalue())), read_only=read_only)
        rows = list(book["Data"].values)
        assert rows[0] == ("id", "text", "sum", "normalized")
        assert (rows[1][0], rows[1][2]) == (ID, "=1+1") and rows[1][3].startswith("you <ok>\n& ")
        assert rows[3] == ("007", "u", None, "you")
        assert list(book["Notes"].values) == [("hi",)]


def test_parquet_keeps_its_types():
    table, source = (
        pa.table({"id": [ID, None], "text": ["u", None], "at": pa.array([1, 2], pa.timestamp("ns"))}),
        io.BytesIO(),
    )
    pq.write_table(table, source)
    got = pq.read_table(io.BytesIO(rewritten("a.parquet", source.getvalue())))
    assert got.equals(table.append_column("normalized", pa.array(["you", None])))


def test_the_new_cell_is_no_formula_whatever_the_other_cells_hold():
    got = rewritten("a.csv", "content,spoiler_text,score\n<p>=1+1 u</p>,,-3\n<p>=2+2 u</p>,,3\n")
    assert [row[-1] for row in csv.reader(io.StringIO(got))] == ["normalized", "'=1+1 you", "'=2+2 you"]


def test_private_rows_of_a_users_own_file_are_rewritten():
    assert rewritten("a.csv", "text,visibility\nu,direct\n") == "text,visibility,normalized\nu,direct,you\n"
