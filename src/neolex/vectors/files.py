"""Vector files: GloVe text, and word2vec text and binary."""

from __future__ import annotations

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

import numpy as np

from neolex.errors import InputError
from neolex.tables.files import InputFile, open_input

Wanted = Callable[[int, str], bool]
Rows = Iterator[tuple[str, np.ndarray]]

LONGEST_WORD_BYTES = 1000
MOST_DIMENSIONS = 10_000

_HEADER = re.compile(r"[ \t]*(\d+)[ \t]+(\d+)[ \t\r]*\n")
_FASTTEXT = b"\xba\x16\x4f\x2f"
_DECIMAL = re.compile(r".* -?\d+\.\d+(e-?\d+)?", re.DOTALL)
_FORMATS = "give a GloVe or word2vec file, with a word and then its numbers on each line"


def read_vectors(
    path: Any, wanted: Wanted = lambda number, word: True, limit: int | None = None
) -> tuple[list[str], np.ndarray]:
    """The words as they are spelt in the file, and their vectors. `wanted` sees each row's number and word.

    With a small `limit`, this is a quick check that the file is of the right kind.
    """
    with open_input(path) as file:
        if file.packing == "zip":
            return read_vectors(_only_member(file), wanted, limit)
        chunks = file.byte_chunks()
        first = next(chunks, b"")
        if first.startswith(_FASTTEXT):
            raise InputError("this is a fastText model; give the .vec file that goes with it", file.name)
        header = _HEADER.match(first[:100].decode("latin-1"))
        if header and _is_binary(first[header.end() :], int(header[2])):
            rows = _binary_rows(chain([first[header.end() :]], chunks), *_shape(header, file.name), wanted, file.name)
        else:
            rows = _text_rows(InputFile(io.BufferedReader(_Joined(chain([first], chunks))), file.name), wanted)
        found = list(islice(rows, limit))
    if not found:
        raise InputError(f"there are no vectors in it; {_FORMATS}", file.name)
    return [word for word, _ in found], np.stack([vector for _, vector in found])


def write_word2vec(keys: Sequence[str], matrix: np.ndarray, file: IO[bytes], binary: bool = False) -> None:
    """A phrase's words are joined by "_", as in Google's files. Of two keys that then coincide, the first is kept."""
    rows: dict[str, int] = {}
    for number, key in enumerate(keys):
        rows.setdefault(re.sub(r"\s", "_", key), number)
    file.write(f"{len(rows)} {matrix.shape[1]}\n".encode())
    layout = " ".join(["%.5f"] * matrix.shape[1])
    for name, number in rows.items():
        values = matrix[number].astype("<f4")
        file.write(
            b"%s %s\n" % (name.encode(), values.tobytes() if binary else (layout % (*values.tolist(),)).encode())
        )


def _only_member(file: InputFile) -> zipfile.Path:
    try:
        archive = zipfile.ZipFile(file.seekable)
    except zipfile.BadZipFile:
        raise InputError("the archive is cut short or damaged; download or copy it again", file.name) from None
    names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
    if len(names) != 1:
        raise InputError(f"the archive holds {len(names)} files; unpack it and give one of them", file.name)
    return zipfile.Path(archive, names[0])


def _shape(header: re.Match[str], name: str) -> tuple[int, int]:
    if not 2 <= int(header[2]) <= MOST_DIMENSIONS:
        raise InputError(f"the header gives {header[2]} dimensions; {_FORMATS}", name, 1)
    return int(header[1]), int(header[2])


def _is_binary(rows: bytes, dimensions: int) -> bool:
    """In a text file, the bytes that would hold the first vector hold no control or high byte before the line ends."""
    vector = rows.partition(b" ")[2][: 4 * dimensions]
    return len(vector) == 4 * dimensions and not re.match(rb"[\t\r -~]{3,}(\n|\Z)", vector)


def _binary_rows(chunks: Iterator[bytes], count: int, dimensions: int, wanted: Wanted, name: str) -> Rows:
    data, place, size = b"", 0, 4 * dimensions
    for number in range(count):
        while len(data) - place < LONGEST_WORD_BYTES + size and (chunk := next(chunks, None)) is not None:
            data, place = data[place:] + chunk, 0
        space = data.find(b" ", place, place + LONGEST_WORD_BYTES)
        if space < 0 or space + size >= len(data):
            raise InputError(f"the file is cut short or damaged after {number:,} of its {count:,} vectors", name)
        word = data[place:space].lstrip(b"\n").decode(errors="replace")  # word2vec cuts long words at any byte
        if wanted(number, word):
            vector = np.frombuffer(data, "<f4", dimensions, space + 1).astype(np.float32)
            yield word, _finite(vector, word, name, None)
        place = space + 1 + size


def _text_rows(file: InputFile, wanted: Wanted) -> Rows:
    lines: Iterator[tuple[int, str]] = ((n, line) for n, line in enumerate(file, 1) if line.strip(" \t\r\n"))
    first = list(islice(lines, 100))
    if not first:
        return
    count = None
    if header := _HEADER.fullmatch(first[0][1]):
        count, dimensions = _shape(header, file.name)
        del first[0]
    else:
        dimensions = max(2, Counter(len(_trimmed(line).split(" ")) - 1 for _, line in first).most_common(1)[0][0])
    number = 0
    for number, (line_number, line) in enumerate(chain(first, lines), 1):
        word, *values = _trimmed(line).rsplit(" ", dimensions)  # from the right: a word can be, or hold, a space
        word = word.encode(errors="surrogateescape").decode(errors="replace")
        if len(values) < dimensions or _DECIMAL.fullmatch(word):
            raise InputError(f"this isn't a word and {dimensions} numbers; {_FORMATS}", file.name, line_number)
        if wanted(number - 1, word):
            try:
                with np.errstate(over="ignore"):
                    vector = np.array(values, np.float32)
            except ValueError:
                raise InputError(f"this isn't a word and numbers; {_FORMATS}", file.name, line_number) from None
            yield word, _finite(vector, word, file.name, line_number)
    if count is not None and number < count:
        raise InputError(f"the file is cut short after {number:,} of its {count:,} vectors", file.name)


def _trimmed(line: str) -> str:
    return line.rstrip(" \t\r\n").replace("\t", " ")


def _finite(vector: np.ndarray, word: str, name: str, line: int | None) -> np.ndarray:
    if not np.isfinite(vector).all():
        raise InputError(f"the vector of {word[:40]!r} holds something that isn't a finite number", name, line)
    return vector


class _Joined(io.RawIOBase):
    """Chunks of bytes as a stream."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
