import bz2
import gzip
import io
import lzma
import pickle
import zipfile

import numpy as np
import pytest
import zstandard

from neolex.errors import InputError
from neolex.vectors.files import read_vectors, write_word2vec

WORDS = ["bet", "jalapeño", "42"]
MATRIX = np.array([[0.5, -1.25, 2], [0.25, 0, -3], [1, 2, 0.125]], np.float32)
GLOVE = "bet 0.5 -1.25 2\njalapeño 0.25 0 -3e0\n42 1 2 0.125\n"


def binary(words, end):
    return b"3 3\n" + b"".join(word + b" " + row.tobytes() + end for word, row in zip(words, MATRIX, strict=True))


def zipped(*members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for number, member in enumerate(members):
            archive.writestr(f"{number}.txt", member)
    return data.getvalue()


def read(tmp_path, data):
    (tmp_path / "vectors").write_bytes(data)
    return read_vectors(tmp_path / "vectors")


LAYOUTS = {
    "glove": GLOVE.encode(),
    "no last newline": GLOVE.strip().encode(),
    "windows": (GLOVE + "\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": GLOVE.encode("utf-16"),
    "tabs": GLOVE.replace(" ", "\t").encode(),
    "word2vec text": ("3 3\n" + GLOVE.replace("\n", " \n")).encode(),
    "word2vec binary": binary(map(str.encode, WORDS), b"\n"),
    "google news": binary(map(str.encode, WORDS), b""),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zstandard.compress, zipped])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_vectors(tmp_path, layout, pack):
    words, matrix = read(tmp_path, pack(LAYOUTS[layout]))
    assert words == WORDS and np.array_equal(matrix, MATRIX)


def test_tokens_can_be_or_hold_whitespace(tmp_path):
    words, matrix = read(tmp_path, "bet 0.1 0.2\n\x85 0.3 0.4\nx\xa0y 0.5 0.6\n42 0.7 0.8\n".encode())
    assert words == ["bet", "\x85", "x\xa0y", "42"] and matrix.shape == (4, 2)
    assert read(tmp_path, b". . . 1 2\n  3 4\na 5 6\nb 7 8\n")[0] == [". . .", " ", "a", "b"]


def test_a_limit_stops_before_the_rest_is_read(tmp_path):
    (tmp_path / "vectors").write_text(GLOVE + "cut 1")
    assert read_vectors(tmp_path / "vectors", limit=1)[0] == ["bet"]


def test_a_word_cut_inside_a_character_is_read(tmp_path):
    assert read(tmp_path, binary([b"a", b"caf\xc3", b"b"], b"\n"))[0] == ["a", "caf\ufffd", "b"]
    assert read(tmp_path, b"2 2\ncaf\xc3 1.0 2.0 \nb 3.0 4.0 \n")[0][1] == "b"


@pytest.mark.parametrize("as_binary", [False, True])
def test_what_is_written_reads_back(tmp_path, as_binary):
    matrix = np.random.default_rng(0).normal(size=(3000, 100)).astype(np.float32)  # more than one block
    keys = ["brain rot", *(f"é{n}" for n in range(2999))]
    write_word2vec(keys, matrix, data := io.BytesIO(), as_binary)
    words, found = read(tmp_path, data.getvalue())
    assert words == ["brain_rot", *keys[1:]] and np.allclose(found, matrix, atol=1e-5)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<html>try later</html>", "web page"),
        (b"404: Not Found", "line 1: this isn't a word and numbers"),
        (b"", "no vectors"),
        (b"\xba\x16\x4f\x2f\x0c\x00\x00\x00", "fastText"),
        (pickle.dumps({"bet": [1, 2]}), "pickle"),
        (b"a 1 2\nb 3 4\nc 5\n", "line 3: this isn't a word and 2 numbers"),
        (b"a 1 2\nb 3.0 4.0 5.0\nc 5 6\n", "line 2: this isn't a word and 2 numbers"),
        (b"a 1 2\nb nan 4\n", "line 2: the vector of 'b'"),
        (b"3 2\na 1 2\n", "cut short after 1 of its 3"),
        (b"5 999999999\na 1 2\n", "999999999 dimensions"),
        (LAYOUTS["google news"][:-5], "after 2 of its 3"),
        (gzip.compress(LAYOUTS["glove"], mtime=0)[:-12], "cut short"),
        (zipped(GLOVE, GLOVE), "holds 2 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line_that_names_it(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause) as error:
        read(tmp_path, data)
    assert str(error.value).startswith(str(tmp_path / "vectors")) and "\n" not in str(error.value)
