"""One input file as a stream of text, whatever its compression, encoding and line ends."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from pathlib import PurePath
from typing import IO, Any

from neolex.errors import InputError
from neolex.tables import limits
from neolex.tables.compression import BLOCK_BYTES, COMPRESSIONS, decompressed, is_damage

STANDARD_INPUT = "standard input"
UNDECODED = re.compile("[\udc80-\udcff]")
"""Bytes that aren't text in the file's encoding are carried as these, so that they can be written back."""

_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "lzma": rb"\xfd7zXZ\x00",
    "zstandard": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "parquet": rb"PAR1[\x00-\x1f]",
    "arrow": rb"ARROW1\x00\x00|\xff\xff\xff\xff(?s:...)\x00",
}
_NOT_TEXT = {
    rb"%PDF-": "a PDF; save its text as a .txt file",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as .xlsx or CSV",
    rb"\{\\rtf": "rich text; save it as plain text",
    rb"7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[ \x00]": "an archive that neolex can't open; unpack it first",
    rb"\x80[\x02-\x05]": "a pickle, which could run code; save the data as CSV, JSON Lines or Parquet",
    rb"SQLite format 3\x00": "a database; export the table as CSV",
    rb"(?i)\s*<(!doctype html|html[\s>])": "a web page, perhaps from a failed download; export a chat as JSON",
    rb"version https://git-lfs": "a Git LFS pointer; run `git lfs pull` to get the file",
}
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_BINARY_SHARE = 0.04  # of control characters: random bytes have 10%, text has next to none
_BROKEN_RUN = re.compile("[\udc80-\udcff]+")
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def suffix_of(name: str) -> str:
    """The ending that tells the format: `.csv` for `Posts.CSV.gz`."""
    return _without_compression(name).suffix.lower()


def stem_of(name: str) -> str:
    return _without_compression(name).stem


def _without_compression(name: str) -> PurePath:
    path = PurePath(name)
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


@contextmanager
def open_input(path: Any, live: bool = False) -> Iterator[InputFile]:
    """Open a path, a member of a zip file, or "-". With `live`, lines are handed on as soon as they arrive."""
    if str(path) == "-":
        yield InputFile(sys.stdin.buffer, STANDARD_INPUT, live)
        return
    try:
        stream = open(path, "rb") if isinstance(path, str | os.PathLike) else path.open("rb")  # noqa: SIM115
    except FileNotFoundError:
        raise InputError("there is no such file", path) from None
    except IsADirectoryError:
        raise InputError("this is a folder; give a file", path) from None
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"can't be opened ({getattr(error, 'strerror', None) or error})", path) from None
    with stream:
        yield InputFile(stream, str(path), live)


class InputFile:
    """An open file, read once. Iterating gives its lines, with their line ends."""

    def __init__(self, stream: IO[bytes], name: str, live: bool = False) -> None:
        self.name, self.suffix, self.live = name, suffix_of(name), live
        self.encoding: str | None = None  # unknown while all is ASCII
        self.mark, self.newline = b"", "\n"
        self._stream: Any = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
        with self._reading():
            start = self._stream.peek(16)
        self.packing = next((name for name, magic in _SIGNATURES.items() if re.match(magic, start)), None)

    @cached_property
    def seekable(self) -> IO[bytes]:
        """The bytes as they are, for formats that keep their index at the end."""
        return self._stream if self._stream.seekable() else io.BytesIO(self._stream.read())

    @cached_property
    def head(self) -> str:
        """The first lines, for telling the format. Reading them doesn't use them up."""
        self._rest = self._decoded()
        head = next(self._rest, "")
        start = head[:4096]
        if len(_CONTROLS.findall(start)) > 4 + _BINARY_SHARE * len(start):
            raise InputError("this isn't text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8", self.name)
        return head

    def blocks(self) -> Iterator[str]:
        """The text in stretches of whole lines."""
        return filter(None, chain([self.head], self._rest))

    def split(self, block: str) -> list[str]:
        """A block's lines with their ends. Unlike `str.splitlines`, U+0085 and U+2028 break no line."""
        return io.StringIO(block, newline=self.newline).readlines()

    def numbered_blocks(self) -> Iterator[tuple[range, list[str]]]:
        """Each block's line numbers and lines."""
        first = 1
        for lines in map(self.split, self.blocks()):
            yield range(first, first + len(lines)), lines
            first += len(lines)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(self.split, self.blocks()))

    def read(self) -> str:
        return "".join(self.blocks())

    def encode(self, text: str) -> bytes:
        """Text as this file would hold it, with any bytes that couldn't be decoded as they were."""
        try:
            data = text.encode("cp1252" if self.encoding == "cp1252" else "utf-8", "surrogateescape")
        except UnicodeEncodeError as error:
            cause = f"its encoding can't hold {error.object[error.start]!r}; save the file as UTF-8"
            raise InputError(cause, self.name) from None
        if self.encoding and self.encoding.startswith("utf-16"):
            return data.decode("utf-8", "surrogatepass").encode(self.encoding, "surrogatepass")
        return data

    def _decoded(self) -> Iterator[str]:
        """Windows-1252 while most of the other bytes so far aren't UTF-8, so that a damaged one decides nothing."""
        lead = 0
        for block in self._whole_lines(self._unmarked(self.byte_chunks())):
            if not self.mark and not block.isascii():
                lead += _utf8_lead(block)
                self.encoding = "utf-8" if lead >= 0 else "cp1252"
            yield block.decode("cp1252" if self.encoding == "cp1252" else "utf-8", "surrogateescape")

    def _unmarked(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Take off a byte-order mark, and recode UTF-16 so that a line end is one byte."""
        first = next(chunks, b"")
        for signature, what in _NOT_TEXT.items():
            if re.match(signature, first) and not self.live:
                raise InputError(f"this is {what}", self.name)
        self.mark = next(filter(first.startswith, _MARKS), b"")
        self.encoding = _MARKS.get(self.mark)
        chunks = chain([first[len(self.mark) :]], chunks)
        if self.encoding in (None, "utf-8"):
            yield from chunks
        else:
            try:
                for text in codecs.iterdecode(chunks, self.encoding, "surrogatepass"):
                    yield text.encode("utf-8", "surrogatepass")
            except UnicodeDecodeError:
                raise InputError("the file is cut short inside a UTF-16 character", self.name) from None

    def _whole_lines(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        waiting: list[bytes] = []
        size = lines = 0
        for chunk in chunks:
            if not lines and b"\n" not in chunk and b"\r" in chunk[:-1]:
                self.newline = "\r"
            newline = self.newline.encode()
            end = chunk.rfind(newline) + 1
            if end:
                yield b"".join([*waiting, chunk[:end]])
                waiting, size, lines = [], 0, lines + chunk.count(newline)
            waiting.append(chunk[end:])
            size += len(chunk) - end
            if size > limits.LINE_BYTES:
                cause = f"the line is longer than the limit of {limits.LINE_BYTES >> 20} MiB; put one post on each line"
                raise InputError(cause, self.name, lines + 1)
        yield b"".join(waiting)

    def byte_chunks(self) -> Iterator[bytes]:
        """The decompressed bytes, for a caller that reads them instead of the text."""
        if self.packing in ("zip", "parquet", "arrow"):
            raise InputError(f"this is a binary file ({self.packing}), not text", self.name)
        with self._reading():
            if self.packing:
                yield from decompressed(self._stream, self.packing)
            else:
                read = self._stream.read1 if self.live else self._stream.read
                while chunk := read(BLOCK_BYTES):
                    yield chunk

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except EOFError:
            raise InputError("the archive is cut short; download or copy it again", self.name) from None
        except Exception as error:
            if isinstance(error, OSError) or is_damage(error):
                raise InputError(f"the file is damaged or can't be read ({error})", self.name) from None
            raise


def _utf8_lead(block: bytes) -> int:
    """By how many the block's UTF-8 characters outnumber its runs of bytes that only Windows-1252 can explain."""
    sound = block.decode("utf-8", "ignore")
    characters = len(sound) - len(sound.encode("ascii", "ignore"))
    runs = _BROKEN_RUN.findall(block.decode("utf-8", "surrogateescape")) if len(sound.encode()) < len(block) else []
    # A quotation mark or an emoji that has lost a byte still opens as no word in Windows-1252 does.
    return characters - sum(not run.startswith(("\udce2\udc80", "\udcf0\udc9f")) for run in runs)
