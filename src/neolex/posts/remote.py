"""Files given as fsspec URLs. They pass through scratch space, where they are like any other file."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from neolex.errors import InputError, MissingExtra
from neolex.parallel.workers import has_cluster, in_order, spread

_URL = re.compile(r"(\w+::)*[a-zA-Z][\w+.-]+://")
_LINK = re.compile(r"(?i)https?://")


class Url(str):
    """Certainly the address of an input, and not a post that is only a link."""


def path_or_url(name: str) -> Path | Url:
    return Url(name) if _URL.match(name) else Path(name)


def with_urls(source: object) -> list[Path | Url] | None:
    """The source's paths and URLs, or None if it has no URL or is a list of posts. No post is ever fetched."""
    names = [source] if isinstance(source, str) else source
    if not isinstance(names, list | tuple) or not all(
        _is_address(name, alone=isinstance(source, str)) for name in names
    ):
        return None
    inputs = [path_or_url(name) if isinstance(name, str) else Path(name) for name in names]
    return inputs if any(isinstance(name, Url) for name in inputs) else None


def _is_address(name: object, alone: bool) -> bool:
    if isinstance(name, Url | os.PathLike) or not isinstance(name, str):
        return isinstance(name, Url | os.PathLike)
    if not _URL.match(name):
        return os.path.exists(name)
    return alone or not (_LINK.match(name) or re.search(r"\s", name))


def fetch(url: Url, folder: Path, workers: int) -> list[Path]:
    """Copy the file, the folder or the files that match into `folder`, and return what stands for them there."""
    system, path = _attempt(url, _file_system, url)
    # On the web, a question mark opens a query. Elsewhere a file whose own name looks like a pattern comes first.
    is_pattern = "*" in _without_query(url) if _LINK.search(url) else glob.has_magic(path)
    matches = _attempt(url, system.glob, path) if is_pattern and not _attempt(url, system.exists, path) else [path]
    if not matches:
        raise InputError("no file matches", shown(url))
    copies, places = [], []
    for number, match in enumerate(matches):
        # The parent's name is kept too, since it tells apart communities whose files have one name.
        places.append(folder.joinpath(str(number), *_safe(_without_query(match))[-2:]))
        members = _attempt(url, system.find, match) if _attempt(url, system.isdir, match) else [match]
        copies += [(member, places[-1].joinpath(*_safe(member.removeprefix(match)))) for member in members]
        if not members:
            raise InputError("the folder is empty", shown(url))
    list((spread if has_cluster() else in_order)(partial(_copy, url), copies, workers))
    return places


@contextmanager
def scratch_space(within: Path | None = None) -> Iterator[Path]:
    """A folder to `fetch` into, by numbered subfolders. An error names a fetched file without them."""
    with TemporaryDirectory(dir=within, ignore_cleanup_errors=True) as name:
        try:
            yield Path(name)
        except InputError as error:
            raise InputError(re.sub(rf"{re.escape(name)}([/\\]\d+){{2}}[/\\]", "", str(error))) from None


@contextmanager
def downloaded(url: Url) -> Iterator[Path]:
    """A copy of one file."""
    with scratch_space() as folder:
        place, *others = fetch(url, folder / "0", 1)
        if others or place.is_dir():
            raise InputError("this is more than one file; give them one at a time", shown(url))
        yield place


@contextmanager
def uploading(url: Url) -> Iterator[Path]:
    """A place for a file, which goes to the URL only when all is written."""
    system, path = _attempt(url, _file_system, url)
    with scratch_space() as folder:
        place = folder.joinpath("0", "0", *_safe(_without_query(path))[-1:])
        yield place
        _attempt(url, system.put_file, str(place), path, doing="written")


def exists(url: Url) -> bool:
    system, path = _attempt(url, _file_system, url)
    return _attempt(url, system.exists, path)


def is_same_file(first: Path | Url, second: Path | Url) -> bool:
    """Whether two names, at least one of them a URL, are of one file in one store."""
    one, other = (_attempt(str(name), _file_system, str(name)) for name in (first, second))
    return one[0].protocol == other[0].protocol and os.path.realpath(one[1]) == os.path.realpath(other[1])


def _file_system(url: str) -> tuple[Any, str]:
    import fsspec

    return fsspec.url_to_fs(str(url))


def _copy(url: Url, copy: tuple[str, Path]) -> None:
    member, place = copy
    place.parent.mkdir(parents=True, exist_ok=True)
    draft = place.with_name(f".{os.urandom(8).hex()}")  # a lost task may still be writing when it is run again
    _attempt(url, _attempt(url, _file_system, url)[0].get_file, member, str(draft))
    draft.replace(place)


def _safe(path: str) -> list[str]:
    """A remote name can't lead out of the scratch folder."""
    return [part for part in PurePosixPath(re.sub(r"[\\:]", "_", path)).parts if part.strip("./")]


def shown(url: str) -> str:
    """Without any password or signature."""
    return re.sub(r"(?<=://)[^/@]*@", "", _without_query(url))


def _without_query(url: str) -> str:
    return url.partition("?")[0] if _LINK.search(url) else re.sub(r"\?[^/]*=.*", "", url)


def _attempt(url: str, action: Any, *arguments: str, doing: str = "read") -> Any:
    try:
        return action(*arguments)
    except ImportError as error:
        advice = "pip install 'neolex[dask]'" if error.name == "fsspec" else str(error)
        raise MissingExtra(f"{shown(url)}: this needs a package: {advice}") from None
    except FileNotFoundError:
        raise InputError("there is no such file or folder", shown(url)) from None
    except Exception as error:  # each store has errors of its own
        cause = shown(" ".join(str(error).split()))[:200] or type(error).__name__
        raise InputError(f"can't be {doing} ({cause})", shown(url)) from None
