import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neolex.corpus import phrases as module
from neolex.corpus.build import corpus_of
from neolex.corpus.phrases import Phrases, find_phrases
from neolex.corpus.pieces import Pieces, learn_pieces
from neolex.settings import Settings


def phrases_of(texts, folder, **given):
    return find_phrases(corpus_of(texts, folder / "corpus"), Settings(**given), folder / "phrases")


def scored(scores):
    left, right = np.array(list(scores), np.int32).reshape(-1, 2).T
    return Phrases([str(pair) for pair in scores], left, right, left * 0, np.array(list(scores.values())), left[:0])


def test_the_score_is_gensims(tmp_path):
    texts = [f"w{n}a brain rot w{n}b" for n in range(20)] + ["brain cell"]
    found = phrases_of(texts, tmp_path, phrase_threshold=1.0)
    words, pairs = 43, 42
    assert found.texts == Phrases.load(tmp_path / "phrases").texts == ["brain rot"]
    assert found.scores[0] == pytest.approx((20 - 5) / (21 * 20) * (words + pairs))
    assert found.attracted.tolist() == [[found.left[0], found.right[0]]]


@pytest.mark.parametrize("between", [", ", ". ", "\n", " https://example.org ", " @sam ", " \U0001f525 "])
def test_nothing_but_a_space_joins_a_phrase(tmp_path, between):
    texts = [f"w{n}a brain{between}rot w{n}b" for n in range(20)]
    assert phrases_of(texts, tmp_path, phrase_threshold=1.0).texts == []


def test_foreign_posts_give_no_phrases(tmp_path):
    texts = [f"pero w{n}a muchas gracias w{n}b porque nosotros w{n}c tenemos que hacer" for n in range(20)]
    assert phrases_of(texts, tmp_path, phrase_threshold=0.1).texts == []


def test_rare_pairs_are_forgotten_when_there_are_too_many(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "MOST_PAIRS", 10)
    found = phrases_of([f"w{n}a brain rot w{n}b" for n in range(20)], tmp_path, phrase_threshold=1.0)
    assert (found.texts, found.counts.tolist()) == (["brain rot"], [20])


def test_a_weak_phrase_does_not_steal_a_word():
    total, brain, rot = 1, 2, 3
    phrases = scored({(total, brain): 11, (brain, rot): 90})
    assert phrases.mark(np.array([total, brain, rot, 0, total, brain])).tolist() == [-1, 1, -1, -1, 0, -1]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.integers(0, 3), max_size=30),
    st.dictionaries(st.tuples(st.integers(1, 3), st.integers(1, 3)), st.integers(1, 4)),
)
def test_marks_agree_with_taking_the_strongest_first(ids, scores):
    pairs, expected, taken = list(zip(ids, ids[1:], strict=False)), [-1] * len(ids), set()
    for at in sorted(range(len(pairs)), key=lambda at: -scores.get(pairs[at], 0)):
        if pairs[at] in scores and not {at, at + 1} & taken:
            expected[at] = list(scores).index(pairs[at])
            taken |= {at, at + 1}
    assert scored(scores).mark(np.array(ids, np.int32)).tolist() == expected


def test_pieces_join_back_and_follow_the_counts(tmp_path, posts):
    learn_pieces(corpus_of(posts(200), tmp_path / "corpus"), Settings(), tmp_path)
    pieces = Pieces.load(tmp_path)
    for word in ["kittenish", "naïve", "日本語x", "my_notes", "two words", "▁x", ""]:
        assert "".join(pieces.split(word)) == word
    assert len(pieces.split("there")) < len("there")
    assert not any("▁" in piece for piece in pieces.texts)


def test_phrases_and_pieces_can_be_off(tmp_path, posts):
    corpus, off = corpus_of(posts(200), tmp_path / "corpus"), Settings.of(preset="baseline", phrase_threshold=0.0)
    assert find_phrases(corpus, off, tmp_path).texts == []
    assert learn_pieces(corpus, off, tmp_path).split("kitten") == ["kitten"]
