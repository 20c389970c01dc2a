from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA, LCSseq

from neolex.spelling.lookalikes import with_other_start, with_same_start
from neolex.spelling.sieve import Sieve

SPELLINGS = st.text("abcdeA1 'é", min_size=1, max_size=7)


@settings(derandomize=True, deadline=None)
@given(st.lists(SPELLINGS, unique=True, max_size=40), SPELLINGS, st.integers(1, 4))
def test_the_sieve_finds_what_comparing_every_text_does(texts, word, most):
    sieve = Sieve(texts)
    assert sieve.near(word, most) == {text: edits for text in texts if (edits := OSA.distance(word, text)) <= most}
    assert set(sieve.holding(word)) == {text for text in texts if LCSseq.similarity(word, text) == len(word)}


def test_each_edit_of_a_first_letter():
    for typed in ("ouse", "bhouse", "jouse", "ohuse"):
        assert "house" in with_other_start(typed) and "house" not in with_same_start(typed, 1)
