"""From what the user pointed at (files, folders, zip files, patterns) to the files to read."""

from __future__ import annotations

import glob
import os
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

from neolex.errors import InputError
from neolex.posts.report import ReadReport
from neolex.storage.folder import is_model_folder
from neolex.tables.compression import COMPRESSIONS
from neolex.tables.files import STANDARD_INPUT, open_input, stem_of, suffix_of

_SUFFIXES = {".txt", ".text", ".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".xlsx", ".parquet", ".zip"}
_ABOUT_THE_DATA = re.compile(r"(?i)readme|licen[cs]e|notice|copying|changelog|citation")
_JUDGED_ITEMS = 1000  # of a list of strings, to tell paths from posts
_MOST_FILE_COMMUNITIES = 500  # with more, a file is a document and its folder is the community
_COLLECTIONS = (
    # A file that gives the collection away, and its files of posts. The rest, such as private messages, stays unread.
    (r"(tweets?(-part\d+)?|direct-messages.*|account)\.js", r"tweets?(-part\d+)?\.js"),
    (r"utterances\.jsonl?", r"utterances\.jsonl?"),
    (r"outbox\.json", r"outbox\.json"),
)


@dataclass
class Source:
    """A file to read. `name` leaves out the folders above what the user gave, since it goes into the manifest."""

    path: Any
    name: str
    group: PurePath  # files of one group are one community
    community: str | None = None


def paths_of(source: Any) -> tuple[list[str] | None, Any]:
    """The paths that `source` names, or else None and the source itself, whole."""
    if isinstance(source, str | os.PathLike):
        return [os.fspath(source)], None
    if hasattr(source, "read") and os.path.isfile(str(getattr(source, "name", ""))):
        return [str(source.name)], None
    if isinstance(source, Iterator):
        first = next(source, None)
        source = chain([] if first is None else [first], source)
        return (sorted(map(os.fspath, source)), None) if isinstance(first, os.PathLike) else (None, source)
    if isinstance(source, list | tuple | set) and source and _are_paths(source):
        paths = list(map(os.fspath, source))
        return sorted(paths) if isinstance(source, set) else paths, None
    if isinstance(source, bytes) or not (isinstance(source, Iterable) or hasattr(source, "__arrow_c_stream__")):
        raise InputError(f"can't read posts from {type(source).__name__}; give paths, strings, dicts or a data frame")
    return None, source


def _are_paths(items: Collection[object]) -> bool:
    """A misspelt name among real ones must be an error, and never be taken for a post."""
    if not all(isinstance(item, str | os.PathLike) for item in items):
        return False
    names = [item for item in islice(items, _JUDGED_ITEMS) if "://" not in str(item)]
    if any(not isinstance(name, str) or (_has_data_suffix(name) and os.path.exists(name)) for name in names):
        return True
    is_short = len(names) == len(items)
    return is_short and all(name == "-" or os.path.exists(name) or _has_data_suffix(name) for name in map(str, names))


def _has_data_suffix(name: str) -> bool:
    return name.lower().endswith((*_SUFFIXES, *COMPRESSIONS, ".js"))


def sources_of(paths: list[str], report: ReadReport) -> list[Source]:
    found: dict[str, Source] = {}
    for given in paths:
        matches = [] if os.path.exists(given) else sorted(glob.glob(os.path.expanduser(given)))
        for path in matches or [given]:
            for source in _expand(path, report):
                found.setdefault(os.path.realpath(str(source.path)), source)
    sources = list(found.values())
    groups = {source.group for source in sources}
    if len(groups) > _MOST_FILE_COMMUNITIES:
        for source in sources:
            source.group = source.group.parent
        groups = {source.group for source in sources}
    if len(groups) > 1:
        stems = Counter(stem_of(group.name) for group in groups)
        for source in sources:
            stem = stem_of(source.group.name)
            source.community = stem if stems[stem] == 1 else f"{source.group.parent.name}/{source.group.name}"
    return sources


def fingerprint(source: Any) -> list[tuple[str, int, int]] | None:
    """Each input file's path, size and time of change; None if the source can't be read twice."""
    paths = None if isinstance(source, Iterator) else paths_of(source)[0]
    if paths is None or "-" in paths:
        return None
    files = [item.path for item in sources_of(paths, ReadReport())]
    files = [Path(str(file.root.filename)) if isinstance(file, zipfile.Path) else Path(file) for file in files]
    if not all(file.is_file() for file in files):
        return None
    return [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]


def _expand(given: str, report: ReadReport) -> list[Source]:
    if given == "-":
        return [Source("-", STANDARD_INPUT, PurePath(STANDARD_INPUT))]
    if not os.path.exists(given):
        hint = "; to give the posts themselves, put them in a list" if len(given.split()) > 3 else ""
        raise InputError("there is no such file or folder" + hint, given[:300])
    path, whole = Path(given), Path(os.path.abspath(given))
    if path.is_dir():
        if is_model_folder(path):
            raise InputError("this is a neolex model, not posts", path)
        members: dict[str, Any] = {file.relative_to(path).as_posix(): file for file in _walk(path)}
    elif (archive := _as_archive(path)) is not None:
        members = {name: zipfile.Path(archive, name) for name in sorted(archive.namelist()) if not name.endswith("/")}
    else:
        return [Source(path, path.name, whole)]
    sources: list[Source] = []
    for name, group in _choose([PurePosixPath(name) for name in members], whole.name, report):
        member = members.get(str(name))
        if isinstance(member, Path) and suffix_of(member.name) == ".zip":
            sources += _expand(str(member), report)
        elif member is not None:
            sources.append(Source(member, f"{whole.name}/{name}", whole / group))
    if not sources:
        raise InputError(f"it holds no file of posts ({' '.join(sorted(_SUFFIXES))}, or tweets.js)", path)
    return sources


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"can't be opened ({error.strerror})", error.filename)

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if name[0] != "." and not is_model_folder(Path(parent, name)))
        yield from (Path(parent, name) for name in sorted(files))


def _as_archive(path: Path) -> zipfile.ZipFile | None:
    """The file as a zip of other files; None if it is anything else, a workbook included."""
    if not path.is_file():
        return None
    with open_input(path) as file:
        if file.suffix == ".xlsx" or not (file.packing == "zip" or file.suffix == ".zip"):
            return None
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        raise InputError("the archive is cut short or damaged; download or copy it again", path) from None
    if "[Content_Types].xml" in archive.namelist() or "mimetype" in archive.namelist():
        archive.close()
        return None
    return archive


def _choose(names: list[PurePosixPath], root: str, report: ReadReport) -> Iterator[tuple[PurePosixPath, PurePosixPath]]:
    """The files of posts among a folder's files, each with its group."""
    names = [name for name in names if not any(part.startswith((".", "__MACOSX", "~$")) for part in name.parts)]
    collections = {
        name.parent.parent if name.suffix == ".js" and name.parent.name == "data" else name.parent: posts
        for name in names
        for sign, posts in _COLLECTIONS
        if re.fullmatch(sign, name.name)
    }
    for name in names:
        if (home := next((folder for folder in name.parents if folder in collections), None)) is not None:
            if re.fullmatch(collections[home], name.name):
                yield name, home
            else:
                report.left_out["other files of the export"] += 1
        elif suffix_of(name.name) in (*_SUFFIXES, "") and not _ABOUT_THE_DATA.fullmatch(name.stem):
            yield name, name
        else:
            report.skip(f"{root}/{name}", None, "not a kind of file that holds posts")
