import subprocess
import sys

import numpy as np
import pytest

from neolex.corpus.build import corpus_of
from neolex.corpus.phrases import find_phrases
from neolex.corpus.pieces import Pieces
from neolex.settings import Settings
from neolex.text.tokens import tokenize
from neolex.vectors.contexts import mean_contexts
from neolex.vectors.mapping import context_weights
from neolex.vectors.space import Space
from neolex.vectors.units import write_units


def keys_of(text):
    return [token.key for token in tokenize(text)]


def test_a_word_lies_among_those_used_like_it(space, nouns):
    ids, cosines = space.nearest(space.vector("doggo"), 5)
    assert space.keys[ids[0]] == "doggo" and cosines[0] == pytest.approx(1)
    assert {space.keys[i] for i in ids[1:]} <= set(nouns["pets"])


def test_keys_are_words_then_phrases_without_punctuation(space):
    assert "ice cream" in space.keys[space.word_count :]
    assert not any(" " in key or key in (".", "</s>") for key in space.keys[: space.word_count])
    assert np.linalg.norm(space.matrix, axis=1) == pytest.approx(1, abs=1e-5)
    assert space.ids(["dog", "zzz"]).tolist() == [space.index["dog"], -1]
    assert np.linalg.norm(space.piece_vector(space.piece_keys[0])) == pytest.approx(1)


def test_topics_ignore_the_part_of_speech(space):
    dog, groom, pizza = space.topical(space.ids(["dog", "groom", "pizza"]))
    assert dog @ groom > dog @ pizza + 0.3


@pytest.mark.parametrize("queries", [1, 20])
def test_nearest_agrees_with_sorting(space, queries):
    vectors = np.random.default_rng(0).normal(size=(queries, space.dimensions))
    among = np.arange(3, len(space), 2)
    assert np.array_equal(space.nearest(vectors, 4)[0], np.argsort(-vectors @ space.matrix.T)[:, :4])
    assert np.array_equal(space.nearest(vectors, 999, among)[0], among[np.argsort(-vectors @ space.matrix[among].T)])
    assert space.nearest(vectors, 3, among[:0])[0].shape == (queries, 0)


@pytest.mark.parametrize(
    ("word", "topic"), [("kittten", "pets"), ("pizzaburger", "food"), ("#guitars", "music"), ("rusty truck", "cars")]
)
def test_an_unseen_word_is_placed_by_its_spelling(space, topic_of, word, topic):
    assert topic_of(space, space.embed(word)) == topic


@pytest.mark.parametrize("topic", ["pets", "food", "cars", "music"])
def test_an_unseen_word_is_placed_by_its_contexts(space, posts, topic_of, topic):
    contexts = [keys_of(text) for text in posts(300, 1, **{topic: "xyzzy"}) if "xyzzy" in text]
    assert topic_of(space, space.embed("xyzzy", contexts)) == topic


@pytest.mark.parametrize("word", ["", " ", "\U0001f9cc", "語", "\x00", "\udc80"])
def test_a_string_with_nothing_to_go_on_has_no_vector(space, word):
    assert space.embed(word, [[]]) is None


def test_the_compiled_context_means_agree_with_the_plain_ones(space, posts, tmp_path):
    texts = [text.replace(" the ", ", the ") for text in posts(400, 2)]
    corpus = corpus_of(texts, tmp_path / "corpus")
    phrases = find_phrases(corpus, Settings(phrase_threshold=1.0), tmp_path)
    units = write_units(corpus, phrases, Pieces(), 1, tmp_path / "units", 1)
    ids = space.ids(keys := units.words + units.phrases)
    means = mean_contexts(units, space.mapping.centred(space.rows(ids)), context_weights(space.support)[ids], 0, 2)
    for key in ("dog", "today", "ice cream"):
        plain, _ = space.embedder.mean_context(key, [keys_of(text) for text in texts if key in text])
        assert means[keys.index(key)] == pytest.approx(plain, abs=1e-4)


def test_a_compact_space_keeps_only_what_it_is_told(space, topic_of, tmp_path):
    space.save_compact(tmp_path, set(space.keys) - {"doggo", "ice cream"})
    compact = Space.load(tmp_path)
    assert set(space.keys) - set(compact.keys) == {"doggo", "ice cream"}
    assert compact.vector("dog") @ space.vector("dog") > 0.999
    dog, groom, pizza = compact.topical(compact.ids(["dog", "groom", "pizza"]))
    assert dog @ groom > dog @ pizza
    assert topic_of(compact, compact.embed("kittten")) == "pets"


@pytest.mark.parametrize("preset", ["paper", "baseline"])
def test_the_presets_train_the_published_way(make_space, posts, topic_of, preset):
    space = make_space(posts(4000, pets="doggo"), preset=preset, phrase_threshold=1.0)
    assert topic_of(space, space.vector("doggo")) == "pets"
    assert ("ice cream" in space.index) == bool(space.piece_keys) == (preset == "paper")


def test_foreign_posts_are_left_out(make_space, posts):
    foreign = [f"pero w{n}a muchas gracias w{n}b porque nosotros w{n}c tenemos que hacer" for n in range(20)]
    assert "gracias" not in make_space(posts(50) + foreign).index


@pytest.mark.parametrize("texts", [[""], ["?!"], ["hi"], ["ha ha"], ["we move. we chill."]])
@pytest.mark.parametrize("start", ["nothing", "paper", "base"])
def test_tiny_corpora_pass(make_space, space, texts, start):
    made = make_space(texts, space if start == "base" else None, preset="paper" if start == "paper" else None)
    assert np.linalg.norm(made.matrix, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.isfinite(made.topical(np.arange(len(made)))).all()
    assert made.nearest(np.ones(made.dimensions), 3)[0].shape == (min(3, len(made)),)
    assert (vector := made.embed("hahaha", [["we", "hahaha"]])) is None or np.isfinite(vector).all()


def test_queries_import_nothing_heavy(space, tmp_path):
    space.save(tmp_path)
    code = (
        "import sys; from neolex.vectors.space import Space; import neolex.vectors.files;"
        "s = Space.load(sys.argv[1]); s.nearest(s.embed('kittten'), 3);"
        "print({'numba', 'scipy', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).strip() == "set()"
