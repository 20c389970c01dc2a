"""`model.cluster`, `neolex cluster` and `neolex evaluate clusters`."""

import gzip
import json

import numpy as np
import pytest

from neolex.clusters.methods import cluster_vectors
from neolex.errors import InputError
from neolex.evaluate import conceptnet

GLOVE = "sofa 1 0.1 0\ncouch 1 0 0.1\nvoid 0 0 0\ntulip 0 1 0.1\nglorpy 0.1 1 0\n"
EDGES = [
    ("RelatedTo", "en/glorpy/a/wikt/en_1", "en/tulip/n"),
    ("RelatedTo", "en/living_room", "en/sofa"),
    ("RelatedTo", "fr/couch", "en/sofa"),
    ("EtymologicallyRelatedTo", "en/couch", "en/sofa"),
]


def rows(result):
    assert result.code == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


@pytest.fixture
def glove(tmp_path):
    (tmp_path / "glove.txt").write_text(GLOVE)
    return tmp_path / "glove.txt"


@pytest.fixture
def dump(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    lines = (f'/a/[/r/{r}/,/c/{a}/,/c/{b}/]\t/r/{r}\t/c/{a}\t/c/{b}\t{{"weight": 1.0}}\n' for r, a, b in EDGES)
    (tmp_path / "assertions.csv.gz").write_bytes(gzip.compress("".join(lines).encode()))
    return tmp_path / "assertions.csv.gz"


@pytest.mark.parametrize("method", ["kmeans", "agglomerative", "brown"])
def test_every_word_given_is_clustered_or_reported(demo, method):
    words = ["The", "and", "is", "to", "you", "it", "zzqglorp", "", "\U000e0041"]
    found = demo.cluster([*words, "and"], method, k=3)
    assert len(found) == 3
    assert sorted([word for cluster in found for word in cluster.words] + list(found.missing)) == sorted(words)
    assert "zzqglorp" in found.missing + found.guessed and "The" in found.of("The").known


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"words": "doggo"}, "as a list"),
        ({"words": ["the", None]}, "must be strings"),
        ({"words": ["the", "and"], "k": 3}, "from 1 to 2"),
        ({"k": 0}, "whole number"),
        ({"method": "dbscan"}, "choose one of kmeans"),
        ({"linkage": "ward"}, "no linkage"),
    ],
)
def test_bad_arguments(demo, arguments, message):
    with pytest.raises(InputError, match=message):
        demo.cluster(**arguments)


@pytest.mark.parametrize("method", ["kmeans", "agglomerative"])
def test_unusable_vectors_are_reported_and_spread_no_nan(method):
    vectors = np.array([[1, 0], [0, 0], [0.9, 0.1], [np.nan, 1], [0, 1]])
    found = cluster_vectors(list("abcde"), vectors, method=method, k=2)
    assert [cluster.words for cluster in found] == [("a", "c"), ("e",)] and found.missing == ("b", "d")
    assert [cluster.cohesion for cluster in found] == [0.994, 1]


def test_a_vector_file_and_a_word_list_as_a_spreadsheet_saves_it(cli, glove, tmp_path):
    (tmp_path / "words.csv").write_bytes("word\r\nSofa\r\ncouch\r\nglorpy\r\nvoid\r\nzzq\r\n".encode("utf-8-sig"))
    options = ("--words", tmp_path / "words.csv", "--missing", tmp_path / "missing.txt", "--format", "jsonl")
    result = cli("cluster", "--vectors", glove, "-k", 2, *options)
    assert [row["words"] for row in rows(result)] == [["Sofa", "couch"], ["glorpy"]]
    assert "void, zzq" in result.err and (tmp_path / "missing.txt").read_text() == "void\nzzq\n"


def test_one_tree_is_cut_at_several_k(cli, glove):
    found = rows(cli("cluster", "--vectors", glove, "--method", "agglomerative", "-k", 1, "-k", 2, "--format", "jsonl"))
    assert [(row["k"], row["size"]) for row in found] == [(2, 2), (2, 2), (1, 4)]


def test_the_table_shows_some_clusters_and_data_all(cli, demo, demo_path):
    assert len(rows(cli("cluster", demo_path, "--format", "jsonl"))) == len(demo.cluster())
    assert len(cli("cluster", demo_path, "--limit", 3).out.splitlines()) == 3 + 3


def test_paths_are_written_and_read_back(cli, demo_path, tmp_path):
    paths = tmp_path / "paths"
    made = rows(cli("cluster", demo_path, "--method", "brown", "-k", 8, "--paths", paths, "--format", "jsonl"))
    bits, word, count = paths.read_text().split("\n")[0].split("\t")
    assert (bits, word) == (made[0]["path"], made[0]["words"][0]) and int(count) > 1
    assert rows(cli("cluster", demo_path, "--from-paths", paths, "--format", "jsonl")) == made
    halves = rows(cli("cluster", demo_path, "--from-paths", paths, "--bits", 1, "--format", "jsonl"))
    assert [row["path"] for row in halves] == ["0", "1"]


def test_a_bad_paths_line_is_named(cli, demo_path, tmp_path):
    (tmp_path / "paths").write_text('001\t"quoted\t5\n01 oops 3\n')
    result = cli("cluster", demo_path, "--from-paths", tmp_path / "paths")
    assert result.code == 1 and "paths, line 2: expected bits" in result.err and result.err.count("\n") == 1


def test_an_input_is_never_overwritten(cli, glove):
    assert cli("cluster", "--vectors", glove, "--missing", glove).code == 1 and glove.read_text() == GLOVE


def test_conceptnet_is_symmetric_english_and_indexed_once(dump):
    expected = {"sofa": {"living room"}, "tulip": {"glorpy"}, "glorpy": {"tulip"}, "couch": set()}
    assert conceptnet.related_words(dump, expected) == expected
    made = conceptnet.index_path(dump).stat().st_mtime_ns
    assert conceptnet.related_words(dump, expected) == expected
    assert conceptnet.index_path(dump).stat().st_mtime_ns == made


def test_another_file_is_not_taken_for_conceptnet(dump, glove):
    with pytest.raises(InputError, match="no English RelatedTo edge"):
        conceptnet.related_words(glove, ["sofa"])
    assert not conceptnet.index_path(glove).exists()


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_saved_clusters_are_scored_against_both_resources(cli, glove, dump, tmp_path, format):
    saved = tmp_path / f"clusters.{format}"
    saved.write_text(cli("cluster", "--vectors", glove, "-k", 2, "--format", format).out, newline="")
    found = rows(cli("evaluate", "clusters", saved, "--conceptnet", dump, "--format", "jsonl"))
    summary = [(row["resource"], row["precision"], row["missing_from_resource"]) for row in found[::2]]
    assert summary == [("WordNet", 0.75, 1), ("ConceptNet", 0.75, 1)]


def test_methods_are_compared_and_drawn(cli, demo_path, tmp_path):
    methods = ("--method", "kmeans", "--method", "brown")
    result = cli("evaluate", "clusters", "-m", demo_path, *methods, "-k", 20, "--figure", tmp_path / "sizes.svg")
    assert "chance precision" in result.out and "not in WordNet" in result.out
    assert "brown (largest" in (tmp_path / "sizes.svg").read_text()
    assert ".svg, .pdf or .png" in cli("evaluate", "clusters", demo_path, "--figure", tmp_path / "sizes.gif").err
