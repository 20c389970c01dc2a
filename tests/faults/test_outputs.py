"""No output destroys a file that the user didn't mean to replace."""

import csv
import io
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

import neolex
from neolex.cli.app import main
from neolex.export.formats import export

NEOLEX = [sys.executable, "-m", "neolex"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")

# Each command ends with the option that takes the output, and has a name that suits it.
COMMANDS = [
    ("normalize in.txt -m model -o", "out.txt"),
    ("normalize in.txt -m model --edits", "edits.jsonl"),
    ("export model --to solr -o", "synonyms.txt"),
    ("export model -o", "lexicon.xlsx"),
    ("reviews export model -o", "sheet.csv"),
    ("cluster model --words words.txt --missing", "missing.txt"),
    ("cluster model --from-paths given.paths --paths", "out.paths"),
    ("evaluate clusters given.paths --figure", "sizes.svg"),
    pytest.param("normalize in.txt -m model --arpa", "model.arpa", marks=pytest.mark.slow),
]


@pytest.fixture(autouse=True)
def model(demo_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("see you tmrw\n")
    (tmp_path / "words.txt").write_text("cat\ndog\ngood\nbad\n§§§\n", "utf-8")
    (tmp_path / "given.paths").write_text("0\tcat\t5\n0\tdog\t4\n1\tgood\t3\n1\tbad\t2\n")
    model = neolex.load(shutil.copytree(demo_path, tmp_path / "model"))
    model.reviews.define("zorp", "a thing", "novel")
    return model


@pytest.mark.parametrize(("command", "name"), COMMANDS)
def test_only_an_earlier_output_is_written_over(cli, tmp_path, model, command, name):
    path, arguments = tmp_path / name, [*command.split(), name]
    path.write_text("word,meaning\nmy_own,work\n")
    refused = cli(*arguments)
    assert refused.code == 1 and "--replace" in refused.err and "my_own" in path.read_text()
    assert cli(*arguments, "--replace").code == 0 and b"my_own" not in path.read_bytes()
    assert cli(*arguments).code == 0

    path.unlink()
    path.symlink_to(model.path / "reviews.sqlite")
    assert "belongs to the model" in cli(*arguments, "--replace").err
    assert "zorp" in neolex.load(model.path).reviews.current()


def test_no_models_files_are_outputs_even_if_another_is_in_use(cli, model):
    own = ["reviews.sqlite", "reviews.sqlite-wal", "splits.jsonl", "manifest.json", "report.html", "parts-1/new/x"]
    for name in own:
        for place in (model.path / name, (model.path / name).as_uri()):
            assert "belongs to the model" in cli("normalize", "in.txt", "-o", place, "--replace").err
    assert "belongs to" in cli("normalize", "in.txt", "--lattices", model.folder / "lattices").err
    assert "belongs to" in cli("build", "in.txt", "-o", model.folder / "inner").err
    assert cli("normalize", "in.txt", "-o", model.path / "mine.txt").code == 0


def test_an_output_of_another_kind_or_with_later_changes_stays(cli, model, tmp_path):
    assert cli("normalize", "in.txt", "-o", "out.txt").code == 0
    assert "isn't an earlier export" in cli("export", "model", "--to", "solr", "-o", "out.txt").err
    export(model, "lexicon.csv")
    with open("lexicon.csv", "a") as file:
        file.write("my note\n")
    with pytest.raises(neolex.InputError, match="has changed since"):
        export(model, "lexicon.csv")
    assert export(model, "lexicon.csv", replace=True).written


@pytest.mark.parametrize("to", ["csv", "xlsx", "jsonl", "wn-lmf", "conceptnet", "solr"])
def test_an_export_from_elsewhere_is_known_by_its_content(model, to):
    export(model, f"theirs.{to}", to)
    os.rename(f"theirs.{to}", f"copied.{to}")
    assert export(model, f"copied.{to}", to).written


def test_an_empty_file_may_be_filled(cli, tmp_path):
    (tmp_path / "made-by-mktemp").touch()
    assert cli("normalize", "in.txt", "-o", "made-by-mktemp").code == 0


def test_a_file_at_a_url_is_kept(cli):
    pytest.importorskip("fsspec")
    arguments = ["normalize", "in.txt", "-o", "memory://guarded/out.txt"]
    assert [cli(*arguments).code, cli(*arguments).code, cli(*arguments, "--replace").code] == [0, 1, 0]


def test_lattices_replace_only_earlier_lattices(cli, tmp_path):
    assert cli("normalize", "--lattices", "found", input="see you tmrw\nu there\n").code == 0
    assert cli("normalize", "in.txt", "--lattices", "found").code == 0
    assert os.listdir("found") == ["000001-1.slf"]
    (tmp_path / "found" / "notes.txt").write_text("mine")
    assert "holds other files" in cli("normalize", "in.txt", "--lattices", "found").err
    assert cli("normalize", "in.txt", "--lattices", "found", "--replace").code == 0
    assert (tmp_path / "found" / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("verdict", ["reject", "not a verdict"])
def test_a_sheet_is_kept_until_its_edits_are_imported(cli, tmp_path, verdict):
    sheet, arguments = tmp_path / "sheet.csv", ["reviews", "export", "model", "-o", "sheet.csv"]
    assert cli(*arguments).code == 0
    rows = list(csv.reader(io.StringIO(sheet.read_text("utf-8-sig"))))
    rows[1][rows[0].index("verdict")] = verdict
    with open(sheet, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    edited = sheet.read_bytes()
    assert "hasn't saved yet" in cli(*arguments).err
    assert cli("export", "model", "-o", sheet).code == 1 and sheet.read_bytes() == edited
    assert cli("reviews", "import", "model", sheet).code == cli(*arguments).code == (0 if verdict == "reject" else 1)


def test_tune_replaces_only_its_source_or_an_earlier_copy(cli, tmp_path, model):
    (tmp_path / "pairs.csv").write_text("raw,normalized\nblorp,goodbye\n")
    assert "add -m" in cli("tune", "pairs.csv", "-o", "model").err
    assert neolex.load("model").manifest == model.manifest
    for out in ("copy", "copy", "model"):
        assert cli("tune", "pairs.csv", "-m", "model", "-o", out).code == 0
    assert "add -m" in cli("tune", "pairs.csv", "-o", "model").err
    assert cli("tune", "pairs.csv", "-o", "model", "--replace").code == 0
    assert neolex.load("model").manifest.posts == neolex.load().manifest.posts


@posix
def test_sigterm_leaves_no_part_file(tmp_path):
    before = set(os.listdir())
    with subprocess.Popen(
        [*NEOLEX, "normalize", "-o", "out.txt", "--edits", "edits"], stdin=subprocess.PIPE
    ) as process:
        process.stdin.write(b"see you tmrw\n")
        process.stdin.flush()
        while len(list(tmp_path.glob(".*.part"))) < 2 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 128 + signal.SIGTERM
    assert set(os.listdir()) == before


@posix
@pytest.mark.parametrize("command", ["export model", "reviews export model", "normalize in.xlsx"])
def test_a_workbook_on_a_full_disk(command):
    import resource

    import openpyxl

    book = openpyxl.Workbook()
    for text in ["text", *(f"see you tmrw at {hour}" for hour in range(300))]:
        book.active.append([text])
    book.save("in.xlsx")
    before = set(os.listdir())
    ran = subprocess.run(
        [*NEOLEX, *command.split(), "-o", "out.xlsx"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 1 and ran.stderr.startswith("neolex: out.xlsx: can't be written"), ran.stderr
    assert len(ran.stderr.splitlines()) == 1 and set(os.listdir()) == before, ran.stderr


def test_csv_keeps_its_line_ends_where_standard_output_translates_them(monkeypatch):
    as_on_windows = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n")
    monkeypatch.setattr(sys, "stdout", as_on_windows)
    with pytest.raises(SystemExit):
        main(["words", "model", "--format", "csv"])
    written = as_on_windows.buffer.getvalue()
    assert b"\r\n" in written and b"\r\r\n" not in written
