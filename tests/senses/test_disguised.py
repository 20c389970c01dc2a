import pytest

import neolex


@pytest.fixture(scope="module")
def model():
    return neolex.load()


@pytest.mark.parametrize("written", ["sc4m", "$cam", "sc*m", "sc@m", "s.c.a.m", "s c a m", "ѕсаm", "sc\u200bam"])
def test_explain_recognizes_a_disguise(model, written):
    entry = model.explain(written)
    assert (entry.category, entry.meanings[0].text) == ("variant", "scam")
    assert "disguised" in entry.reason


@pytest.mark.parametrize("written", ["r3tard", "f*ggot", "n1gger"])
def test_a_disguised_slur_is_named_and_never_spelt_out(model, written):
    entry = model.explain(written)
    assert "disguised slur" in entry.reason and not entry.meanings
    text = f"he called me a {written} again"
    assert model.normalize(text).text == model.normalize(text, gloss=True).text == text


@pytest.mark.parametrize("written", ["sc@m", "s.c.a.m", "ѕсаm", "ｓｃａｍ", "sc\u200bam"])
def test_normalize_undoes_a_harmless_disguise(model, written):
    assert model.normalize(f"it is a {written}, for sure").text == "it is a scam, for sure"


@pytest.mark.parametrize(
    "text", ["what the f*ck is this", "bought $CAM at 700k on my A55", "a café in Köln", "It is a s.c.a.m. Stay away."]
)
def test_normalize_leaves_codes_accents_and_starred_obscenities(model, text):
    assert model.normalize(text).text == text
