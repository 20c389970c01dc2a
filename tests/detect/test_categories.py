import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neolex
from neolex.detect.detector import Detector
from neolex.detect.evidence import Evidence, keys_of
from neolex.detect.exclusions import Exclusions
from neolex.detect.neighbours import _region
from neolex.labels import CATEGORIES, LISTED
from neolex.meanings.meaning import Meaning


def verdict(detector, word, meanings=()):
    return detector.judge([word], {word: meanings})[0]


@pytest.fixture(scope="module")
def blank():
    """A detector that has seen nothing."""
    return Detector(Evidence.blank(keys_of([])), Exclusions.of([]))


@pytest.mark.parametrize("builtin", [True, False])
def test_a_name_is_judged_from_all_its_uses(tmp_path, uses, builtin):
    posts = uses("zorbton", 3) + uses("Zorbton", 20) + uses("Glorpy", 3) + uses("glorpy", 20)
    model = neolex.build(posts, tmp_path / "model", workers=1, builtin=builtin)
    assert model.explain("zorbton").category == "name"
    assert "87%" in model.explain("zorbton").reason
    assert model.explain("glorpy").category == "coinage"
    assert [entry.word for entry in model.words()] == ["glorpy"]


def test_evidence_is_the_same_in_batches(detect, uses, monkeypatch):
    posts = uses("Zorbton", 9) + uses("glorpy", 5) + uses("BLARG", 3) + uses("snerf", 1)
    whole = detect(posts).evidence
    monkeypatch.setattr("neolex.detect.usage._USES_AT_ONCE", 4)
    batched = detect(posts).evidence
    assert batched.shares.tolist() == whole.shares.tolist() and batched.weights.tolist() == whole.weights.tolist()


def test_capitals_say_nothing_where_every_word_has_one(detect, uses):
    posts = [post.title() for post in uses("glorpy", 12)] + [post.upper() for post in uses("glorpy", 12)]
    assert verdict(detect(posts + uses("glorpy", 4)), "glorpy").category == "coinage"


def test_opening_a_sentence_makes_no_name(detect, uses):
    posts = [f"Glorpy {post.lower()}" for post in uses("fine", 20)] + uses("glorpy", 4)
    assert verdict(detect(posts), "glorpy").category in LISTED


def test_a_lower_cased_corpus_takes_case_from_the_base(detect, uses):
    base = detect(uses("Zorbton", 20))
    assert verdict(detect([post.lower() for post in uses("zorbton", 40)], base), "zorbton").category == "name"


def test_the_base_decides_until_the_corpus_has_plenty(detect, uses):
    base = detect(uses("Glorpy", 200))
    little = verdict(detect(uses("glorpy", 2), base), "glorpy")
    assert little.category == "name"
    assert "2 uses here and the built-in model" in little.reason
    assert verdict(detect(uses("glorpy", 80), base), "glorpy").category in LISTED
    assert verdict(detect(uses("fine", 2), base), "glorpy").category == "name"


def test_thin_evidence_is_said_plainly(detect, uses):
    detector = detect(uses("glorpy", 2))
    assert "thin evidence: 2 uses" in verdict(detector, "glorpy").reason
    assert "no uses on record" in verdict(detector, "florpy").reason


@pytest.mark.parametrize(
    ("word", "category"),
    [
        ("greeeeeat", "variant"),
        ("scribblin", "variant"),
        ("neccessarily", "typo"),
        ("porque", "foreign"),
        ("спасибо", "foreign"),
        ("obama", "name"),
        ("obama's", "name"),
        ("#obama", "name"),
        ("anti-obama", "name"),
        ("table", "standard"),
        ("#table", "standard"),
        ("well-known", "standard"),
        ("x", "standard"),
        ("4.50", "junk"),
        ("my_notes", "junk"),
        ("<url>", "junk"),
        ("", "junk"),
    ],
)
def test_words_never_seen(blank, word, category):
    assert verdict(blank, word).category == category


def test_dialect_is_neither_error_nor_foreign(tmp_path):
    posts = ["he stay hollerin late", "she be hollerin all day", "dat boy tryna leave", "dey tryna see dat"]
    words = ["hollerin", "tryna", "dat", "dey"]
    model = neolex.build(posts, tmp_path / "model", workers=1, glossary=False)
    assert {word: model.explain(word).category for word in words} == dict.fromkeys(words, "variant")


def test_another_languages_word_in_the_base_says_nothing_of_an_english_one(detect, uses):
    base = detect([f"pero porque glorpy tiene mucho también cuando nosotros {'muy ' * n}" for n in range(30)])
    assert verdict(base, "glorpy").category == "foreign"
    assert verdict(detect(uses("glorpy", 3), base), "glorpy").category != "foreign"


def test_only_inferred_meanings_count(blank):
    assert verdict(blank, "u", [Meaning("you", 0.9, "respelling")]).category == "variant"
    assert verdict(blank, "u", [Meaning("you", 0.9, "respelling", source="glossary")]) == verdict(blank, "u")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(max_size=12) | st.text("ahsé'#- 8", max_size=8), max_size=6))
def test_any_string_gets_a_whole_verdict_alone_or_in_a_batch(blank, words):
    for word, found in zip(words, blank.judge(words, {}), strict=True):
        assert found.category == verdict(blank, word).category
        assert tuple(found.probabilities) == CATEGORIES
        assert sum(found.probabilities.values()) == pytest.approx(1, abs=1e-4)
        assert found.reason.endswith(".") and "nan" not in found.reason.split()


def test_a_compact_detector_keeps_only_the_words_asked_for(detect, uses, tmp_path):
    detector = detect(uses("Zorbton", 20) + uses("Quimbly", 20) + uses("glorpy", 9))
    detector.save_compact(tmp_path / "compact", {"zorbton", "glorpy"}, size=1)
    compact = Detector.load(tmp_path / "compact")
    assert verdict(compact, "zorbton") == verdict(detector, "zorbton")
    assert all("no uses on record" in found.reason for found in compact.judge(["quimbly", "glorpy"], {}))


def test_a_region_is_a_regression_that_leaves_the_word_out():
    random = np.random.default_rng(0)
    vectors, opinions = random.normal(size=(30, 4)).astype(np.float32), random.random((30, 2))
    design = np.column_stack([vectors, np.ones(30)])
    for row in range(30):
        others, targets = np.delete(design, row, axis=0), np.delete(opinions, row, axis=0)
        expected = design[row] @ np.linalg.solve(others.T @ others + np.eye(5), others.T @ targets)
        assert _region(vectors, opinions)[row] == pytest.approx(expected, abs=1e-4)


def test_judging_imports_nothing_heavy():
    code = "import sys, neolex.detect.detector; print({'numba', 'scipy', 'pyarrow', 'spacy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
