import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neolex
from neolex.errors import InputError
from neolex.meanings.meaning import Meaning
from neolex.normalize.normalizer import Normalizer
from neolex.paper.decoding import Decoder
from neolex.senses.candidates import Term

LINES = (Path(__file__).parent / "cases.tsv").read_text("utf-8").splitlines()
CASES = [
    [cell.encode("latin-1", "backslashreplace").decode("unicode_escape") for cell in line.split("\t")]
    for line in LINES
    if not line.startswith("# ")
]
PIECES = ["u", "ur", "2", "Tmrw", "dis", "idk", "to morrow", "i", "don", "t", "no cap", "’", ">", "`", "&amp;", "\0"]
SPACES = [" ", " ", " ", "\n", "\r\n", "\t", "\xa0", "\x85", "\u2028", "\x1c", "\u200b", "\ud83d", "İ", "\u0301"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.sampled_from(SPACES) | st.text(max_size=3), max_size=25).map("".join)


def published(model, **words):
    """The paper's normalizer, with only these words and their scored meanings."""
    terms = {
        word: Term.of(word, "variant", 1.0, 10, [Meaning(text, score, "respelling") for text, score in meanings])
        for word, meanings in words.items()
    }
    decoder = Decoder(lambda keys: list(map(terms.get, keys)), model.language_model)
    return Normalizer(
        lambda explains: decoder, model.language_model, paraphrase=True, min_confidence=0, min_explained=0
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: ascii(case[0])[1:40])
def test_case(model, case):
    assert model.normalize(case[0]).text == case[-1]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, st.booleans())
def test_text_outside_edits_is_untouched_and_edits_undo(model, text, gloss):
    result = model.normalize(text, gloss=gloss, min_confidence=0.1)
    rebuilt, at = "", 0
    for edit in result.edits:
        assert at <= edit.start < edit.end and text[edit.start : edit.end] == edit.original != edit.replacement
        assert 0.1 <= edit.confidence <= 1
        rebuilt, at = rebuilt + text[at : edit.start] + edit.replacement, edit.end
    assert result.text == rebuilt + text[at:]
    assert result.undo() == text


def test_many_threads_and_order_give_the_same_answers(model):
    texts = [case[0] for case in CASES] + ["", "a Mesage for Rehersal"]
    fresh = neolex.load()
    with ThreadPoolExecutor(4) as pool:
        one_by_one = list(pool.map(fresh.normalize, texts[::-1]))[::-1]
    assert list(model.normalize_many(iter(texts))) == one_by_one


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(TEXTS, max_size=6))
def test_a_batch_gives_what_its_posts_give_alone(model, texts):
    assert list(model.normalize_many(texts)) == list(map(model.normalize, texts))


def test_words_join_within_a_post_and_never_across_two(model):
    results = model.normalize_many(["i will see you to morrow", "i will see you to", "morrow"])
    assert [result.text for result in results] == ["i will see you tomorrow", "i will see you to", "morrow"]


def test_forgetting_chunks_changes_no_answer(model, monkeypatch):
    texts = [case[0] for case in CASES]
    expected = list(model.normalize_many(texts))
    monkeypatch.setattr("neolex.senses.reader._REMEMBERED", 30)
    assert list(map(model.normalize, texts)) == expected


def test_an_endless_stream_is_read_a_batch_at_a_time(model):
    assert next(model.normalize_many(iter(lambda: "see u there " * 50, None))).edits[0].replacement == "you"


def test_a_long_post_of_doubtful_words_keeps_its_probabilities(model):
    edits = model.normalize("ur dog ur going " * 1_000, min_confidence=0).edits
    assert len(edits) == 2_000 and edits[-2].replacement == "your"


def test_gloss_keeps_the_word(model):
    assert model.normalize("Tmrw, no cap", gloss=True).text.startswith("Tmrw [tomorrow], no cap [")


@pytest.mark.parametrize(
    ("keep", "expected"),
    [
        (["initialism"], "tbh you going to see"),
        ("initialisms", "tbh you going to see"),
        (["Finna", "u"], "to be honest u finna see"),
        (["variant"], "to be honest u finna see"),
    ],
)
def test_keep(model, keep, expected):
    assert model.normalize("tbh u finna see", keep=keep).text == expected


@pytest.mark.parametrize("word", ["hangry", "badass", "GPU"])
def test_paraphrases_and_established_words_are_replaced_only_on_request(model, word):
    text = f"it was so {word} that we left"
    assert not model.normalize(text).edits
    assert model.normalize(text, paraphrase=True, min_confidence=0.3).edits[0].original == word


def test_a_typo_is_corrected_alike_with_and_without_paraphrases(model):
    text = "it was prooven by the rehersal"
    assert model.normalize(text, paraphrase=True).text == model.normalize(text).text == "it was proven by the rehearsal"


def test_an_edit_below_the_threshold_is_not_made(model):
    text = "she came 2 play"
    [edit] = model.normalize(text, min_confidence=0).edits
    assert model.normalize(text, min_confidence=edit.confidence - 0.001).edits
    assert not model.normalize(text, min_confidence=min(edit.confidence + 0.001, 1)).edits


def test_a_review_wins_over_case_and_context(demo_path, tmp_path):
    model = neolex.load(shutil.copytree(demo_path, tmp_path / "model"))
    model.reviews.define("zorb", "orbit", kind="respelling")
    model.reviews.reject("morrow", "standard")
    assert model.normalize("ask Zorb Smith to morrow").text == "ask Orbit Smith to morrow"


def test_the_papers_decoding_replaces_every_listed_word_by_score_and_language_model(model):
    normalizer = published(model, hauz=[("hose", 0.6), ("house", 0.5)], zz=[("zebra", 0.01)], fork=[("fuck", 1.0)])
    assert normalizer.normalize("I left the hauz at Zz, fork").text == "I left the house at Zebra, fork"


def test_the_readers_lattice_has_the_word_as_written_too(model):
    [lattice] = model.normalizer.lattices("see u tmrw")
    assert {"see", "you", "u", "tomorrow", "tmrw"} <= set(re.findall(r"W=(\S+)", lattice))


def test_htk_lattices_hold_every_candidate_as_a_path(model):
    normalizer = published(model, idk=[("I don't know", 0.5), ("idea", 0.2)])
    first, second = normalizer.lattices("well idk. a\\b")
    links = re.findall(r"J=\d+ S=(\d+) E=(\d+) W=(\S+) a=\S+", first)
    nodes = len(re.findall(r"^I=", first, re.M))

    def paths(node):
        onward = [f"{word} {rest}" for start, end, word in links if start == node for rest in paths(end)]
        return onward if int(node) < nodes - 1 else [""]

    assert f"N={nodes} L={len(links)}" in first
    assert set(paths("0")) == {f"<s> well {middle} . </s> " for middle in ("i don't know", "idea")}
    assert "W=a\\\\b " in second


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.normalize(None), "must be a string"),
        (lambda model: list(model.normalize_many(["ok", float("nan")])), "must be a string"),
        (lambda model: model.normalize_many("one text"), "use normalize"),
        (lambda model: list(model.normalize_many(["u", "u"], community=["nba"])), "more texts than communities"),
        (lambda model: model.normalize("u", min_confidence=60), "from 0 to 1"),
    ],
)
def test_bad_arguments(model, call, message):
    with pytest.raises(InputError, match=message):
        call(model)


def test_an_edit_to_a_second_meaning_has_evidence_too():
    edits = neolex.load().normalize("None of my exs have ever been here").edits
    assert [edit.replacement for edit in edits] == ["exes"] and edits[0].evidence
