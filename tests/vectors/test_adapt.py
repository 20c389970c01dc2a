import numpy as np
import pytest

from neolex.vectors.files import write_word2vec


@pytest.fixture(scope="module")
def vector_file(space, tmp_path_factory):
    """Like GloVe's, its rows are long and all lean one way."""
    path = tmp_path_factory.mktemp("file") / "vectors.txt"
    with path.open("wb") as file:
        write_word2vec(space.keys, 3 * space.matrix + 0.5, file)
    return path


def test_a_small_corpus_adds_its_words_to_the_base(make_space, space, posts, topic_of):
    made = make_space(posts(200, 1, food="nomz", cars="whipz"), space)
    assert set(made.keys) >= {*space.keys, "nomz", "whipz"}
    assert [topic_of(made, made.vector(word)) for word in ("nomz", "whipz", "doggo")] == ["food", "cars", "pets"]
    assert made.counts[made.index["doggo"]] == 0 < made.counts[made.index["nomz"]]
    nomz, cook, drive = made.topical(made.ids(["nomz", "cook", "drive"]))
    assert nomz @ cook > nomz @ drive


def test_a_known_word_moves_towards_its_new_sense_unless_told_not_to(make_space, space, posts):
    texts = posts(1500, 1, cars="doggo")
    moved, fixed = make_space(texts, space), make_space(texts, space, adapt=False)
    assert np.array_equal(fixed.vector("doggo"), space.vector("doggo"))
    assert moved.vector("doggo") @ moved.vector("truck") > space.vector("doggo") @ space.vector("truck") + 0.1


@pytest.mark.parametrize("adapt", [None, True])
def test_words_that_a_file_lacks_are_mapped_into_it(make_space, space, posts, topic_of, vector_file, adapt):
    made = make_space(posts(600, 1, music="axez"), vectors=vector_file, adapt=adapt, dimensions=8)
    assert topic_of(made, made.vector("axez")) == "music"
    assert topic_of(made, made.embed("kittten")) == "pets"
    given = 3 * space.vector("dog") + 0.5
    assert (made.vector("dog") == pytest.approx(given / np.linalg.norm(given), abs=1e-5)) == (not adapt)


def test_a_files_spellings_become_keys(make_space, tmp_path):
    (tmp_path / "v.txt").write_text("Bet 0 1\nbet 1 0\nParis 0 2\nPARIS 2 0\nBrain_Rot 3 4\nvoid 0 0\n")
    texts = [f"w{n}a brain rot w{n}b" for n in range(20)]
    made = make_space(texts, vectors=tmp_path / "v.txt", phrase_threshold=1.0)
    assert made.rows(made.ids(["bet", "paris", "brain rot"])) == pytest.approx(np.array([[1, 0], [0, 1], [0.6, 0.8]]))
    assert made.vector("void") is None and np.isfinite(made.matrix).all()
