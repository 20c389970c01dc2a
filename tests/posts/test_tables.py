"""Word lists, pairs and sheets."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neolex.errors import InputError
from neolex.normalize.annotations import read_annotations
from neolex.tables import read_pairs, read_table, read_word_list, write_csv


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "# mine\n#tbt\r\n\r\n cafe\u0301 \r\nbrain  rot\nword"),
        ("a.txt", "#tbt\t5\ncafé\t3\nbrain rot\t2\nword\t1\n".encode("utf-16")),
        ("a.txt", "#tbt, café, brain rot, word"),
        ("a.csv", "My list\n\nCount;Word\n1;#tbt\n2;café\n3;brain rot\n4;word\n".encode("cp1252")),
        ("a.csv", "#tbt\ncafé\nbrain rot\nword\n"),
        ("a.csv", "Details,Values\nword,count\n#tbt,1\ncafé,2\nbrain rot,3\nword,4\n"),
        ("a.csv", "lemma,count\n#tbt,1\ncafé,2\nbrain\xa0rot,3\nword,4\n"),
        ("a.json", '["#tbt", "café", "brain rot", "word"]'),
        ("a.csv", 'word,count\n#tbt,"1,000"\ncafé,2\nbrain rot,3\nword,4\nTotal,"1,009"\n'),
        ("a.txt", "#tbt\t0,5\ncafé\t0,25\nbrain rot\t1\nword\t1\nGrand Total:\t2,75\n"),
    ],
    ids=range(10),
)
def test_word_lists(save, name, content):
    assert read_word_list(save(name, content)) == ["#tbt", "café", "brain rot", "word"]


@pytest.mark.parametrize(
    "content",
    [
        "u there, m8\tyou there, mate\nok\tok\n",
        "My pairs\n\nu there, m8\tyou\xa0there, mate\nok\tok\n",
        '"u there, m8","you there, mate"\nok,ok\n',
        "Pairs\n\nOutput;Raw;Note\nyou there, mate;u there, m8;\nok;ok;same\n",
        '{"raw": "u there, m8", "normal": "you there, mate"}\n{"normal": "ok", "raw": "ok"}\n',
    ],
)
def test_pairs(save, content):
    pairs = read_pairs(save("pairs", content), "raw", "normal|output")
    assert pairs == [("u there, m8", "you there, mate"), ("ok", "ok")]


def test_total_is_a_word_unless_it_is_beside_a_sum(save):
    assert read_word_list(save("a.csv", "word,count\nyeet,5\nrizz,3\ntotal,2\n")) == ["yeet", "rizz", "total"]
    assert read_word_list(save("a.txt", "yeet\nrizz\nTotal\n")) == ["yeet", "rizz", "Total"]


def test_pairs_that_look_swapped_need_a_header(cli, save, tmp_path):
    swapped = "you there,u there\ntomorrow,tmrw\ncolor,colour\n"
    ran = cli("tune", save("pairs.csv", swapped), "-o", tmp_path / "model")
    assert ran.code == 1 and "normal column seems to come before the raw" in ran.err
    for content, first in (
        ("normal,raw\n" + swapped, "u there"),
        ("raw,normal\n" + swapped, "you there"),
        ("Expansion,Abbreviation\n" + swapped, "u there"),
        ("frisco,San Francisco\nbig apple,Manhattan\nbrother,bro\n", "frisco"),
    ):
        assert read_annotations(save("pairs.csv", content))[0].text == first
    with pytest.raises(InputError, match="seems to come before"):
        read_annotations(save("tokens.tsv", "see\tsee\nyou\tu\nthere\tthere\n"))


def test_a_sheet_gives_strings_and_lines(workbook):
    rows = read_table(
        workbook(A=[["notes"]], B=[["Word", "Count"], [], [420, 3.0]]), "word", optional=["count", "note"]
    )
    assert (rows, rows[0].line) == ([{"word": "420", "count": "3", "note": ""}], 3)


def test_faults_name_the_column_or_the_line(save):
    with pytest.raises(InputError, match="no column 'label'; the columns are 'word', 'kind'"):
        read_table(save("a.csv", "word,kind\na,b\n"), "word", "label")
    with pytest.raises(InputError, match="no column 'raw'; the columns are 'id', 'a', 'b'"):
        read_pairs(save("a.csv", "id,a,b\n1,u,you\n2,r,are\n"), "raw", "normal")
    with pytest.raises(InputError, match="line 2: the row needs 2 cells"):
        read_pairs(save("a.tsv", "u\tyou\nr are\ny\twhy\n"), "raw", "normal")
    with pytest.raises(InputError, match="line 3: the row has 3 cells"):
        read_table(save("a.csv", "word,label\na,b\nc,d,e\n"), "word", "label")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(texts=st.lists(st.text("=+-@' \t\r\n\",;aé", max_size=6), min_size=1, max_size=4))
def test_written_cells_are_no_formulas_and_read_back_the_same(tmp_path_factory, texts):
    import csv

    rows, file = [{"n": str(n), "word": text} for n, text in enumerate(texts)], io.StringIO(newline="")
    write_csv(rows, file)
    assert not any(
        cells[1].lstrip().startswith(tuple("=+-@")) for cells in csv.reader(io.StringIO(file.getvalue(), ""))
    )
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    path.write_bytes(file.getvalue().encode())
    assert read_table(path, "n", "word", strip=False) == rows
