import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neolex.english.offensive import allowed, is_obscene, is_slur, mask, slur_spans

INNOCENT = """niger Nigeria snigger sniggering niggardly niggle raccoon tycoon con spice spices spicy woop japan
pakistan homogeneous retardant mustard class assess assassin as cocktail peacock Scunthorpe shiitake Shiite Fukushima
title grape therapist cumin Dickens shoe swanky"""


@pytest.mark.parametrize(
    "word", ["nigga", "NIGGAZ", "niggaaaa", "n1gga", "#realnigga", "faggots", "faaaag", "fag99", "retard's", "ｆａｇ"]
)
def test_slurs_are_found_however_spelt(word):
    assert is_slur(word)


@pytest.mark.parametrize("word", ["fuck", "Clusterfucks", "shiiiit", "sh1t", "f*ck", "asses", "half-assed", "orgies"])
def test_obscenities_are_found_and_are_not_slurs(word):
    assert is_obscene(word)
    assert not is_slur(word)


def test_innocent_words_are_left_alone():
    assert [word for word in INNOCENT.split() if is_slur(word) or is_obscene(word)] == []


def test_mask_stars_slurs_only():
    text = "😀 that *Retard's* shit raccoon"
    assert mask(text) == "😀 that *R*****'s* shit raccoon"
    assert slur_spans(text) == [(8, 14)]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=20), st.text(max_size=20))
def test_mask_keeps_length(before, after):
    text = f"{before} fags {after}"
    assert len(mask(text)) == len(text)
    assert mask(text)[len(before) :].startswith(" f*** ")


@pytest.mark.parametrize(
    ("original", "meaning"),
    [
        ("prolly", "probably"),
        ("fuk", "fuck"),
        ("fkn", "fucking"),
        ("wtf", "what the fuck"),
        ("STFUUU", "shut the fuck up"),
        ("ffs", "for fuck's sake"),
        ("af", "as fuck"),
        ("shitfest", "shit fest"),
        ("assload", "ass load"),
        ("shart", "shit fart"),
        ("bish", "bitch"),
        ("niggaaa", "nigga"),
    ],
)
def test_what_the_writer_spelt_is_allowed(original, meaning):
    assert allowed(original, meaning)


@pytest.mark.parametrize(
    ("original", "meaning"),
    [
        ("nigga", "nigger"),
        ("niggas", "Niggers"),
        ("nikka", "nigga"),
        ("fgt", "faggot"),
        ("raccoon", "rac coon"),
        ("fr", "fucking retard"),
        ("normies", "orgies"),
        ("sus", "sucks dick"),
        ("duck", "fuck"),
        ("shirt", "shit"),
        ("class", "ass"),
        ("fuk", "fuck shit"),
        ("scunthorpe", "s cunt horpe"),
    ],
)
def test_what_the_writer_did_not_spell_is_refused(original, meaning):
    assert not allowed(original, meaning)
