"""`neolex normalize`, on the sample model."""

import gzip
import json
import subprocess
import sys

import pytest


@pytest.fixture
def normalize(cli, demo_path):
    return lambda *arguments, input=None: cli("normalize", "-m", demo_path, *arguments, input=input)


def test_a_pipe_of_text_gets_text_and_no_remarks(normalize):
    ran = normalize(input="see you tmrw\r\n\nok, text\nTmrw?")
    assert (ran.code, ran.out, ran.err) == (0, "see you tomorrow\r\n\nok, text\nTomorrow?", "")
    assert normalize(input="").out == ""


def test_options(normalize):
    assert normalize("--gloss", input="see you tmrw").out == "see you tmrw [tomorrow]"
    assert normalize("--keep", "initialism", "--keep", "pls", input="tbh tmrw pls").out == "tbh tomorrow pls"
    assert normalize("--plain", input='{"text": "tmrw is ok"}').out == '{"text": "tomorrow is ok"}'


def test_a_table_with_its_edits_lattices_and_language_model(normalize, save, tmp_path):
    path = save("in.csv", "id;words;note\n007;see you tmrw;a b\n008;fine;c d\n")
    out, edits, lattices, arpa = (tmp_path / name for name in ("out.csv.gz", "edits.jsonl", "lattices", "lm.arpa"))
    ran = normalize(path, "--text-field", "words", "-o", out, "--edits", edits, "--lattices", lattices, "--arpa", arpa)
    assert (ran.code, ran.out) == (0, "") and "1 edit in 2 posts, from words into normalized" in ran.err
    assert gzip.decompress(out.read_bytes()).split(b"\n")[1] == b"007;see you tmrw;a b;see you tomorrow"
    edit = json.loads(edits.read_text())
    assert [edit[name] for name in ("post", "line", "start", "end", "replacement")] == [1, 2, 8, 12, "tomorrow"]
    assert "tomorrow" in (lattices / "000001-1.slf").read_text() and arpa.read_text().startswith("\\data\\")


def test_a_bad_row_is_passed_on_and_named(normalize):
    ran = normalize(input='{"text": "ok"}\n{cut\n{"text": "fine"}\n')
    assert ran.out.splitlines()[1] == "{cut" and len(ran.out.splitlines()) == 3
    assert "standard input, line 2: not valid JSON" in ran.err


def test_the_input_is_never_written_over(normalize, save, tmp_path):
    path = save("in.txt", "see you tmrw\n")
    (tmp_path / "link.txt").symlink_to(path)
    for option, target in (("-o", path), ("-o", tmp_path / "link.txt"), ("--edits", path), ("--arpa", path)):
        ran = normalize(path, option, target)
        assert ran.code == 1 and "never writes over it" in ran.err
    assert path.read_text() == "see you tmrw\n"


def test_a_failure_leaves_the_earlier_output(normalize, save):
    out = save("out.jsonl", "earlier")
    cut = save("in.jsonl.gz", gzip.compress(b'{"text": "ok"}\n' * 100)[:-9])
    assert "cut short" in normalize(cut, "-o", out, "--replace").err
    assert "keeps its format" in normalize(save("in.csv", "id,text\n1,ok\n"), "-o", out, "--replace").err
    assert out.read_text() == "earlier"


def test_each_line_is_answered_as_it_arrives_without_heavy_imports(demo_path):
    program = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from neolex.cli.app import main; main()"
    )
    command = [sys.executable, "-c", program, "normalize", "-m", demo_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:
        for line in ("see you tmrw\n", "Tmrw then\n"):
            process.stdin.write(line)
            assert "omorrow" in process.stdout.readline()
        process.stdin.close()
        assert {"pyarrow", "numba", "scipy", "openpyxl"}.isdisjoint(process.stdout.read().split())
