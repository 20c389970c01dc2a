import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neolex.errors import InputError
from neolex.meanings.meaning import Meaning
from neolex.meanings.reading import Reading
from neolex.normalize.normalizer import Normalizer
from neolex.settings import Settings

LINES = (Path(__file__).parent / "cases.tsv").read_text("utf-8").splitlines()
CASES = [
    [cell.encode("latin-1", "backslashreplace").decode("unicode_escape") for cell in line.split("\t")]
    for line in LINES
    if not line.startswith("# ")
]
PIECES = ["u", "ur", "2", "Tmrw", "dis", "idk", "to morrow", "i", "don", "t", "no cap", "’", ">", "`", "&amp;", "\0"]
SPACES = [" ", " ", " ", "\n", "\r\n", "\t", "\xa0", "\x85", "\u2028", "\x1c", "\u200b", "\ud83d", "İ", "\u0301"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.sampled_from(SPACES) | st.text(max_size=3), max_size=25).map("".join)


def with_readings(model, readings, **chosen):
    """A normalizer that knows only these words."""
    return Normalizer(
        lambda keys, infer=True: list(map(readings.get, keys)), model.language_model, Settings.of(**chosen)
    )


def reading(*meanings, kind="respelling", **flags):
    return Reading("variant", 1.0, tuple(Meaning(text, confidence, kind) for text, confidence in meanings), **flags)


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
    fresh = Normalizer(model.lexicon.readings, model.language_model, model.settings)
    with ThreadPoolExecutor(4) as pool:
        one_by_one = list(pool.map(fresh.normalize, texts[::-1]))[::-1]
    assert list(model.normalize_many(iter(texts))) == one_by_one


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(TEXTS, max_size=6))
def test_a_batch_gives_what_its_posts_give_alone(model, texts):
    assert list(model.normalize_many(texts)) == list(map(model.normalize, texts))


def test_words_join_within_a_post_and_never_across_two(model):
    results = model.normalize_many(["i will go to morrow", "i will go to", "morrow"])
    assert [result.text for result in results] == ["i will go tomorrow", "i will go to", "morrow"]


def test_forgetting_chunks_changes_no_answer(model, monkeypatch):
    texts = [case[0] for case in CASES]
    expected = list(model.normalize_many(texts))
    monkeypatch.setattr("neolex.normalize.words._REMEMBERED", 30)
    assert list(map(model.normalize, texts)) == expected


def test_an_endless_stream_is_read_a_batch_at_a_time(model):
    assert next(model.normalize_many(iter(lambda: "see u there " * 50, None))).edits[0].replacement == "you"


def test_a_long_post_of_doubtful_words_keeps_its_probabilities(model):
    edits = model.normalize("ur dog ur going " * 1_000, min_confidence=0.3).edits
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


def test_paraphrases_replace_only_on_request(model):
    normalizer = with_readings(model, {"hangry": reading(("hungry and angry", 0.95), kind="blend")})
    assert normalizer.normalize("so hangry").text == "so hangry"
    assert normalizer.normalize("so hangry", paraphrase=True).text == "so hungry and angry"


def test_a_doubtful_word_is_left_alone(model):
    normalizer = with_readings(model, {"glorp": reading(("glare", 0.2))})
    assert not normalizer.normalize("what a glorp").edits
    assert 0 < normalizer.normalize("what a glorp", min_confidence=0).edits[0].confidence < 0.6


def test_no_reading_can_insult(model):
    normalizer = with_readings(model, {"fork": reading(("fuck", 1.0), reviewed=True), "fck": reading(("fuck", 1.0))})
    assert normalizer.normalize("fork fck", min_confidence=0).text == "fork fuck"


def test_a_review_wins_over_case_and_context(model):
    normalizer = with_readings(
        model, {"zorb": reading(("orbit", 1.0), reviewed=True), "morrow": reading(reviewed=True)}
    )
    assert normalizer.normalize("ask Zorb Smith to morrow").text == "ask Orbit Smith to morrow"


def test_the_papers_decoding_replaces_every_listed_word_by_score_and_language_model(model):
    readings = {"clickbate": reading(("clack", 0.5), ("click bait", 0.4), kind="novel"), "zz": reading(("zebra", 0.01))}
    readings["hauz"] = reading(("hose", 0.6), ("house", 0.5))
    normalizer = with_readings(model, readings, preset="paper")
    assert normalizer.normalize("I left the hauz at Zz").text == "I left the house at Zebra"
    assert normalizer.normalize("clickbate").edits


def test_htk_lattices_hold_every_candidate_as_a_path(model):
    normalizer = with_readings(model, {"idk": reading(("I don't know", 0.5), ("idea", 0.2))})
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
        (lambda model: model.normalize("u", min_confidence=60), "from 0 to 1"),
    ],
)
def test_bad_arguments(model, call, message):
    with pytest.raises(InputError, match=message):
        call(model)
