"""What is inferred without the glossary."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neolex
from neolex.english.offensive import allowed, is_slur
from neolex.labels import KINDS
from neolex.meanings import similarity_scores as scores
from neolex.meanings.candidates import Observed


@pytest.fixture(scope="module")
def inferring(demo_path):
    return neolex.load(demo_path, glossary=False)


@pytest.mark.parametrize(
    ("word", "meaning", "kind"),
    [
        ("prolly", "probably", "respelling"),
        ("sooo", "so", "respelling"),
        ("dont", "don't", "respelling"),
        ("playerbase", "player base", "compound"),
        ("lootdesert", "loot desert", "compound"),
        ("plotfog", "plot fog", "compound"),
        ("dbr", "dodge before reload", "initialism"),
        ("reknead", "knead again", "affixed"),
        ("#quietmorningwalk", "quiet morning walk", "compound"),
        ("grumblin", "grumbling", "respelling"),
        ("wonderfullll", "wonderful", "respelling"),
    ],
)
def test_each_kind_is_inferred_with_evidence(inferring, word, meaning, kind):
    best = inferring.explain(word).meanings[0]
    assert (best.text, best.kind, best.source) == (meaning, kind, "inferred")
    assert best.evidence


def test_a_writers_explanation_is_quoted_as_evidence(inferring):
    assert any("writers explain it" in line for line in inferring.explain("dbr").meanings[0].evidence)


def test_a_given_context_can_explain_an_unseen_word(inferring):
    entry = inferring.explain("zqp", context="ZQP stands for zero queue policy, by the way")
    assert entry.meanings[0].text == "zero queue policy"
    assert "thin" in entry.caution


@pytest.mark.parametrize(("word", "never"), [("unfollow", "follow"), ("normies", "orgies"), ("milsim", "muslim")])
@pytest.mark.parametrize("glossary", [True, False])
def test_no_guess_reverses_or_insults(demo_path, glossary, word, never):
    for model in neolex.load(demo_path, glossary), neolex.load(glossary=glossary):
        assert never not in [meaning.text for meaning in model.explain(word).meanings]
        assert never not in model.normalize(f"they said {word} again", paraphrase=True).text.split()[2:3]


def test_an_alarming_word_is_offered_only_when_sure(inferring, monkeypatch):
    def confidences_in_anthrax():
        words = ["anthrx", "anthax", "antrax", "anthrox", "anthr", "anthra", "anthrex"]
        found = inferring.parts.interpreter.meanings(words)
        return [meaning.confidence for word in words for meaning in found[word] if meaning.text == "anthrax"]

    assert [confidence for confidence in confidences_in_anthrax() if confidence < 0.6] == []
    monkeypatch.setattr("neolex.meanings.guards._SURE_ENOUGH_TO_NAME", 0)
    assert min(confidences_in_anthrax()) < 0.6


@pytest.mark.parametrize("name", ["Jonathon", "Zorbathon", "Brightwater", "Shannonella"])
def test_a_name_gets_no_sure_meaning(inferring, name):
    entry = inferring.explain(name, context=f"I had lunch with {name} and his sister in Leeds.")
    assert entry.category == "name"
    assert all(m.confidence <= 0.5 or m.kind in ("nickname", "clipping") for m in entry.meanings)


def test_an_acronym_that_is_a_name_keeps_its_stated_meaning(inferring):
    entry = inferring.explain("zqpa", context="She works at the ZQPA (Zurich Quarry Protection Agency) in Bern.")
    assert entry.meanings[0].text == "zurich quarry protection agency" and entry.meanings[0].confidence > 0.5


@pytest.mark.parametrize("word", ["sourdoughify", "glampering"])
def test_an_unseen_word_is_judged_by_its_sentence(inferring, word):
    common = inferring.explain(word, context=f"I think we should try some {word} this weekend, honestly.")
    proper = inferring.explain(word, context=f"Yesterday we drove to {word.title()} with Anna.")
    assert (common.category, proper.category) == ("coinage", "name")
    assert "1 use" in common.reason


@pytest.mark.parametrize(("word", "never"), [("lol'ed", "looked"), ("dm'ing", "doing"), ("f'ed", "fed")])
def test_an_ending_after_an_apostrophe_is_no_slip(inferring, word, never):
    assert never not in [meaning.text for meaning in inferring.explain(word).meanings]


def test_a_misspelt_clue_is_an_error(inferring):
    with pytest.raises(KeyError, match="defnied"):
        inferring.parts.interpreter.rank({"zqp": Observed(found={"zero queue policy": {"defnied": 1}})})


def test_context_chooses_between_full_forms(demo):
    assert demo.explain("ur", context="i think ur going to like it").meanings[0].text == "you're"
    assert demo.explain("ur", context="i saw ur dog").meanings[0].text == "your"


def test_the_glossary_is_marked_and_can_be_removed(demo, inferring):
    best = demo.explain("rizz").meanings[0]
    assert (best.text, best.source) == ("charisma", "glossary")
    assert "model-written" in best.evidence[0]
    assert all(m.source == "inferred" for entry in inferring.words(all=True) for m in entry.meanings)
    assert {meaning.source for meaning in inferring.explain("rizz").meanings} == {"inferred"}


def test_a_corpus_overrules_the_glossary(tmp_path):
    papers = ["read", "opened", "bought", "quoted", "skimmed", "cancelled"]
    posts = [f"I {verb} the SMH today" for verb in papers] + [f"The Sydney Morning Herald {verb} it" for verb in papers]
    posts += ["For those abroad, SMH stands for Sydney Morning Herald.", "the Sydney Morning Herald (SMH) reported it"]
    assert neolex.build(posts, tmp_path / "model").explain("smh").meanings[0].text == "sydney morning herald"


def test_the_papers_scores():
    """LCS("prolly", "probably") is 5 of 8 letters, at edit distance 3; their codes PRL and PRBBL are 2 apart."""
    assert scores.lexical(["prolly"], ["probably"]) == pytest.approx([5 / 8 / 3])
    assert scores.phonetic(["prolly", "nite"], ["probably", "night"]) == pytest.approx([1 - 2 / 8, 1])


def test_radii_give_the_reversed_neighbour_lists(demo):
    space, neighbours = demo.space, 20
    forms = space.rows(np.arange(100, 130))
    listed = space.matrix @ forms.T >= scores.radii(forms, space, neighbours, sample=None) - 1e-6
    nearest, _ = space.nearest(forms, neighbours + 1)
    assert [set(np.flatnonzero(column).tolist()) for column in listed.T] == list(map(set, nearest.tolist()))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(max_size=80) | st.text("aeinorstuklz#'-2 ", max_size=14))
def test_any_string_gets_a_sound_entry(inferring, word):
    entry = inferring.explain(word, context=f"so {word} then")
    confidences = [meaning.confidence for meaning in entry.meanings]
    assert all(0 <= confidence <= 1 for confidence in confidences)
    assert confidences == sorted(confidences, reverse=True)
    assert all(m.kind in KINDS and m.text != entry.word and allowed(entry.word, m.text) for m in entry.meanings)
    assert not any(map(is_slur, entry.related))
    assert entry.reason
