"""gzip, bzip2, xz and zstd, read and written. Each library is imported only when a file needs it."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from pathlib import PurePath
from typing import IO

from neolex.tables import limits

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "zstandard", ".zstd": "zstandard"}
"""The module for each ending."""

BLOCK_BYTES = 1 << 20
_ZSTD_SLICE_BYTES = 4096  # zstd expands at most 32,768-fold, so one step yields at most 128 MiB


@contextmanager
def compressed(out: IO[bytes], name: str) -> Iterator[IO[bytes]]:
    """Compress what is written to `out` if the name's ending asks for it."""
    module = COMPRESSIONS.get(PurePath(name).suffix.lower())
    options = {"closefd": False} if module == "zstandard" else {}
    with import_module(module).open(out, "wb", **options) if module else nullcontext(out) as stream:
        yield stream


def decompressed(stream: IO[bytes], module: str) -> Iterator[bytes]:
    """A stream's content in blocks. One that is cut short raises EOFError."""
    if module == "zstandard":
        yield from _zstandard_blocks(stream)
    else:
        with import_module(module).open(stream) as content:
            while block := content.read(BLOCK_BYTES):
                yield block


def is_damage(error: Exception) -> bool:
    """Each decompressor has an error class of its own, and importing them all would slow every start."""
    return isinstance(error, zlib.error) or type(error).__name__ in ("LZMAError", "ZstdError", "BadZipFile")


def _zstandard_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """Frame by frame, since the library's file reader takes a cut frame for the end of the file."""
    import zstandard

    decompressor = zstandard.ZstdDecompressor(max_window_size=limits.ZSTD_WINDOW_BYTES)
    frame, output = decompressor.decompressobj(), bytearray()
    while data := (frame.eof and frame.unused_data) or stream.read(_ZSTD_SLICE_BYTES):
        if frame.eof:
            frame = decompressor.decompressobj()
        output += frame.decompress(data)
        if len(output) >= BLOCK_BYTES:
            yield bytes(output)
            output.clear()
    if not frame.eof:
        raise EOFError
    yield bytes(output)
