from neolex.english.offensive import allowed, is_slur
from neolex.meanings.glossary import GLOSSARY, Term, glossary

KINDS = {"respelling", "clipping", "initialism", "compound", "blend", "affixed", "nickname", "novel"}


def test_the_file_has_one_row_a_term_and_known_flags():
    header, *rows = (line.split("\t") for line in GLOSSARY.read_text("utf-8").splitlines())
    assert header == ["term", "meanings", "kind", "category", "flags"]
    assert len(rows) == len(glossary()) >= 1500
    assert {flag for row in rows for flag in row[4].split(",")} == {"", "ambiguous", "stay", "aae"}


def test_every_term_is_well_formed():
    for word, term in glossary().items():
        assert word == term.word == word.strip().lower()
        assert term.kind in KINDS, word
        assert term.category in {"coinage", "variant", "initialism", "typo"}, word
        assert len(set(term.meanings)) == len(term.meanings), word
        assert all(meaning and meaning == meaning.strip() and meaning != word for meaning in term.meanings), word


def test_nothing_is_a_slur_or_an_obscenity_that_the_term_does_not_spell():
    for word, term in glossary().items():
        assert not any(map(is_slur, (word, *term.meanings))), word
        assert all(allowed(word, meaning) for meaning in term.meanings), word


def test_dialect_is_never_a_typo():
    assert "typo" not in {term.category for term in glossary().values() if term.aae}


def test_flags_and_meanings_are_read():
    terms = glossary()
    assert terms["ion"] == Term("ion", ("I don't",), "respelling", "variant", ambiguous=True, stay=False, aae=True)
    assert terms["ur"].meanings == ("your", "you're")
    assert not terms["ur"].ambiguous
    assert terms["lol"].stay
