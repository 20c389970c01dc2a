import pytest

from neolex.english.inflection import inflect


@pytest.mark.parametrize(
    "case",
    [
        "plan ed planned",
        "rap ed rapped",
        "hop ing hopping",
        "star ed starred",
        "quit ing quitting",
        "die ing dying",
        "dye ing dyeing",
        "be ing being",
        "agree ed agreed",
        "agree able agreeable",
        "refer ed referred",
        "open ed opened",
        "stream ed streamed",
        "unban ed unbanned",
        "livestream ing livestreaming",
        "box s boxes",
        "maps s maps",
    ],
)
def test_a_word_takes_its_own_form_and_no_other_verbs(case):
    base, ending, expected = case.split()
    assert inflect(base, ending) == expected
