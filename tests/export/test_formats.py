import csv
import dataclasses
import datetime
import io
import json
import math
import re

import numpy as np
import openpyxl
import pytest
from msgspec.structs import replace

from neolex import InputError, Model, load
from neolex.export.formats import FORMATS, export
from neolex.export.links import Link, sure_links
from neolex.export.solr import write_solr
from neolex.lexicon.entry import entry_rows
from neolex.lexicon.rows import COLUMNS
from neolex.ngrams.arpa import read_arpa
from neolex.report.page import render_report


def guess(model, sure=True):
    return next(
        entry
        for entry in model.words()
        if entry.word.isalpha() and entry.meanings and not entry.reviewed and bool(entry.meaning) == sure
        if not sure or entry.meanings[0].kind in ("respelling", "clipping")
    )


def test_the_typed_columns_are_the_flat_ones(model):
    assert list(entry_rows(model.words(limit=1))[0].cells()) == list(COLUMNS)


def test_csv_tells_guesses_from_reviews_and_runs_no_formula(model, tmp_path):
    done = export(model, tmp_path / "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8", newline="") as file:
        found = {row["word"]: row for row in csv.DictReader(file)}
    assert len(found) == done.written == len(model.words()) and done.reviewed == len(model.reviews.current())
    assert (found["tmrw"]["source"], found["tmrw"]["reviewed"]) == ("reviewed", "True")
    assert (found[guess(model, sure=False).word]["sure"], found[guess(model).word]["reviewed"]) == ("False", "False")
    assert "'=1+1" in found and not any(cell.startswith(("=", "@")) for row in found.values() for cell in row.values())


def test_xlsx_keeps_text_as_text(model, tmp_path):
    export(model, tmp_path / "out.xlsx", all=True)
    header, *body = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    found = {row[0].value: {name.value: cell.value for name, cell in zip(header, row, strict=True)} for row in body}
    assert set(found) == {entry.word for entry in model.words(all=True)}
    assert (found["=1+1"]["meaning"], found["1e5"]["meaning"]) == ("=cmd|' /C calc'!A0", "100000")
    assert found["markupy"]["meaning"] == "<r><t>a & b</r>"
    assert not any(cell.data_type in "fe" for row in body for cell in row)
    assert isinstance(found[guess(model).word]["first_seen"], datetime.date) and found["tmrw"]["confidence"] == 1


def test_jsonl_has_the_fields_of_the_python_interface(model, cli):
    ran = cli("export", model.path, "--to", "jsonl")
    assert [json.loads(line)["word"] for line in ran.out.splitlines()] == [entry.word for entry in model.words()]
    assert "the rest are guesses" in ran.err
    ran = cli("export", model.path, "--to", "jsonl", "--reviewed", "--no-examples")
    assert "guesses" not in ran.err
    found = list(map(json.loads, ran.out.splitlines()))
    assert {row["word"] for row in found} == set(model.reviews.current())
    assert all(row["meanings"][0]["source"] == "reviewed" and not row["examples"] for row in found)


@pytest.mark.parametrize("to", ["csv", "jsonl", "wn-lmf", "conceptnet", "solr"])
def test_no_export_names_a_person(model, tmp_path, to):
    export(model, tmp_path / "out", to, all=True)
    text = (tmp_path / "out").read_text("utf-8")
    assert "samism" in text or to == "solr"
    assert not re.search(r"sam_k|samuel|sam@|Okafor|(?<![\w.])@(?!user\b)\w|\bu/(?!user\b)\w\w", text)


def test_solr_rules(model, cli, tmp_path):
    ran = cli("export", model.path, "--to", "solr", "-o", tmp_path / "synonyms.txt")
    sections = [part.splitlines() for part in (tmp_path / "synonyms.txt").read_text("utf-8").split("\n\n")]
    assert sections[1][0] == "# Reviewed by a person"
    assert {
        "tmrw => tmrw, tomorrow",
        r"\#tbt => \#tbt, throwback thursday",
        r"a\,b\=>c\\d => a\,b\=>c\\d, one\, two \=> three",
    } <= set(sections[1])
    words = {line.split(" => ")[0]: section[0] for section in sections for line in section[1:]}
    assert words[guess(model).word].startswith("# Guesses")
    assert words.keys().isdisjoint([":/", "<3", "samism", "hahaha", guess(model, sure=False).word])
    assert re.search(r"Skipped \d+ where without its punctuation.*:/", ran.err) and "unsure" in ran.err


def test_solr_keeps_a_meaning_that_a_language_model_drafted(model):
    entry, file = guess(model), io.StringIO()
    write_solr([Link(entry, dataclasses.replace(entry.meanings[0], source="llm"))], file)
    assert f"language model\n{entry.word} => " in file.getvalue()


def test_conceptnet_edges(model, tmp_path):
    done = export(model, tmp_path / "edges.csv", "conceptnet")
    lines = [line.split("\t") for line in (tmp_path / "edges.csv").read_text("utf-8").splitlines()]
    edges = {(relation, start, end): json.loads(facts) for _, relation, start, end, facts in lines}
    assert [line[0] for line in lines] == [f"/a/[{relation}/,{start}/,{end}/]" for relation, start, end in edges]
    assert all(re.fullmatch(r"/c/en/[\w']+", node) for _, *nodes in edges for node in nodes)
    assert edges["/r/Synonym", "/c/en/tmrw", "/c/en/tomorrow"]["status"] == "reviewed"
    assert {("/r/DerivedFrom", "/c/en/ragebait", "/c/en/bait"), ("/r/DefinedAs", "/c/en/doggo", "/c/en/dog")} <= set(
        edges
    )
    assert {facts["status"] for facts in edges.values()} == {"reviewed", "guess"}
    assert min(facts["weight"] for facts in edges.values()) >= model.settings.min_confidence
    assert done.written + len(done.skipped) == len(model.words())
    assert export(model, tmp_path / "edges.csv", "conceptnet", min_confidence=0).written > done.written


@pytest.mark.parametrize(("name", "limit"), [("vectors.vec", 500), ("vectors.bin", None)])
def test_gensim_reads_the_vectors(model, tmp_path, name, limit):
    keyed = pytest.importorskip("gensim.models").KeyedVectors
    done = export(model, tmp_path / name)
    vectors = keyed.load_word2vec_format(tmp_path / name, binary=name.endswith("bin"), limit=limit)
    assert len(vectors) == (limit or done.written)
    for key in model.space.keys[0], model.space.keys[(limit or model.space.word_count) - 1]:
        np.testing.assert_allclose(vectors[key], model.space.vector(key), atol=1e-5)


def test_kenlm_scores_sentences_as_we_do(model, tmp_path):
    kenlm = pytest.importorskip("kenlm")
    export(model, tmp_path / "model.arpa")
    theirs = kenlm.Model(str(tmp_path / "model.arpa"))
    for sentence in "i will see you tomorrow .", "the zzzqx is not here", "good":
        assert theirs.score(sentence) * math.log(10) == pytest.approx(
            model.language_model.score(sentence.split()), abs=1e-3
        )


@pytest.mark.parametrize(
    ("name", "to", "cause"),
    [("out.txt", None, "no file ending"), ("out", "tei", "no format"), ("out.xlsx", "csv", "spreadsheet")],
)
def test_an_unclear_format_writes_nothing(model, tmp_path, name, to, cause):
    with pytest.raises(InputError, match=cause):
        export(model, tmp_path / name, to)
    assert not list(tmp_path.iterdir())


def test_the_models_own_files_are_never_written_over(model):
    own = [model.path / name for name in ("reviews.sqlite", "splits.jsonl", "manifest.json")]
    for path in *own, model.folder / "words.csv":
        with pytest.raises(InputError, match="belongs to the model"):
            export(model, path, "csv")


@pytest.mark.parametrize("words", ["neolex expo", "neolex export m --t", "neolex export m --to ", "neolex reviews "])
def test_the_shell_completes(cli, monkeypatch, words):
    expected = {"expo": ["export"], "--t": ["--to"], "": FORMATS if "--to" in words else ["list", "import"]}
    monkeypatch.setenv("_NEOLEX_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", words)
    monkeypatch.setenv("COMP_CWORD", str(words.count(" ")))
    assert set(expected[words.split(" ")[-1]]) <= set(cli().out.split())


def test_n_grams_that_give_posts_away_are_not_passed_off_as_free_of_them(cli, model, tmp_path):
    ran = cli("export", model.path, "--no-examples", "-o", tmp_path / "model.arpa")
    assert ran.code == 1 and "build it with --no-examples" in ran.err and not (tmp_path / "model.arpa").exists()


@pytest.mark.parametrize("to", ["csv", "xlsx", "jsonl", "wn-lmf", "conceptnet", "solr"])
def test_an_export_says_if_it_draws_on_private_posts(model, tmp_path, to):
    def says_private(model):
        path = tmp_path / f"out.{to}"
        export(model, path, to, reviewed=True, examples=False)
        if to == "xlsx":
            return "private" in next(openpyxl.load_workbook(path).active.values)
        return "private" in path.read_text("utf-8")

    private = Model(model.path, replace(model.manifest, private_posts=3), model.folder)
    assert says_private(private) and not says_private(model)


def test_the_report_says_if_it_draws_on_private_posts(model):
    assert "3 private posts" in render_report(Model(model.path, replace(model.manifest, private_posts=3), model.folder))
    assert "--private" not in (model.path / "report.html").read_text("utf-8")


def test_a_guess_at_a_word_with_an_ending_is_no_synonym(model):
    entry = guess(model)

    def is_linked(word, source):
        meaning = dataclasses.replace(entry.meanings[0], source=source, confidence=0.9)
        return bool(sure_links([dataclasses.replace(entry, word=word, proposed=(meaning,))], 0.6)[0])

    assert not any(is_linked(word, "inferred") for word in ("lol'ed", "bot's", "dm'ing", "f'd"))
    assert is_linked("lol'ed", "reviewed") and is_linked("gov't", "inferred")


@pytest.mark.slow
def test_our_arpa_file_reads_back_whole(tmp_path):
    general = load()
    private = Model(None, replace(general.manifest, private_posts=1), general.folder)
    export(private, tmp_path / "model.arpa")
    ours, back = general.language_model, read_arpa(tmp_path / "model.arpa")
    assert back.words == ours.words and len(back.trigrams.keys) == len(ours.trigrams.keys)
    assert (tmp_path / "model.arpa").read_text("utf-8").startswith("# Made from private posts")
    assert pytest.importorskip("kenlm").Model(str(tmp_path / "model.arpa")).order == 3
