from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA, LCSseq

from neolex.spelling.index import SpellingIndex
from neolex.spelling.speller import speller
from neolex.spelling.splitting import best_splits
from neolex.spelling.stretching import squeeze, unstretched

SPELLINGS = st.text("abcdeA1 'é", min_size=1, max_size=7)


@settings(derandomize=True, deadline=None)
@given(st.lists(SPELLINGS, unique=True, max_size=40), SPELLINGS, st.integers(1, 4))
def test_the_index_finds_what_comparing_every_text_does(texts, word, most):
    index, rivals = SpellingIndex(sorted(texts)), [text for text in texts if text[0] == word[0]]
    assert index.near(word, most) == {text: edits for text in rivals if (edits := OSA.distance(word, text)) <= most}
    assert set(index.holding(word)) == {text for text in rivals if LCSseq.similarity(word, text) == len(word)}


def test_each_edit_of_a_first_letter():
    for typed in ("ouse", "bhouse", "jouse", "ohuse"):
        assert "house" in speller().with_other_start(typed) and "house" not in speller().index.near(typed, 1)


@settings(derandomize=True, deadline=None)
@given(st.text("ab", max_size=12))
def test_unstretching_changes_only_the_length_of_runs(word):
    assert all(squeeze(form) == squeeze(word) and len(form) < len(word) for form in unstretched(word))


def test_the_best_split_is_the_best_of_all_splits():
    text, scores = "abaab", {"a": -2.0, "b": -3.0, "ab": -3.5, "aa": -1.0, "ba": -4.0, "aab": -6.5}
    ways = [way for size in range(1, 6) for way in product(scores, repeat=size) if "".join(way) == text]

    def read_part(start, end, _):
        return (text[start:end], scores[text[start:end]]) if text[start:end] in scores else None

    best = max(sum(map(scores.get, way)) for way in ways)
    assert best_splits(len(text), read_part, 3)[0][0] == pytest.approx(best)


def test_spelling_finds_each_kind_of_kin():
    kin = speller().kin
    assert kin("recieve").lookalike == "receive"
    assert kin("goooood").unstretched == "good"
    assert kin("walkin").unspoken == "walking"
    assert kin("didnt").contraction == "didn't"
    assert (kin("playerbase").left, kin("playerbase").right) == ("player", "base")
    assert (kin("spammy").stem, kin("spammy").suffix) == ("spam", "playful")
