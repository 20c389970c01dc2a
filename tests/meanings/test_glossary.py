from neolex.english.offensive import allowed, is_slur
from neolex.labels import CATEGORIES, KINDS
from neolex.meanings.glossary import USAGES, glossary

SENSES = [sense for senses in glossary().values() for sense in senses]


def test_every_sense_is_well_formed():
    assert len(SENSES) >= 5000
    assert len({(sense.term, sense.text.lower(), sense.category, sense.definition) for sense in SENSES}) == len(SENSES)
    for sense in SENSES:
        assert sense.term == sense.term.strip().lower() and sense.text == sense.text.strip(), sense
        assert sense.kind in KINDS and sense.category in CATEGORIES and sense.usage in USAGES, sense
        assert sense.case in ("lower", "upper", "title", "any") and sense.pos and sense.definition, sense


def test_nothing_is_a_slur_or_an_obscenity_that_the_term_does_not_spell():
    for sense in SENSES:
        assert not any(map(is_slur, (sense.term, sense.text, sense.definition))), sense
        assert allowed(sense.term, sense.text), sense


def test_dialect_is_never_a_typo():
    assert "typo" not in {sense.category for sense in SENSES if "aae" in sense.labels}


def test_a_term_has_its_informal_senses_and_their_rivals():
    assert {(sense.text, sense.category) for sense in glossary()["ion"]} >= {
        ("I don't", "variant"),
        ("ion", "standard"),
    }
    assert "noise" in glossary()["haha"][0].labels
