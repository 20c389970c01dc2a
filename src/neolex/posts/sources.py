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
from typing import Any, NamedTuple, TypeVar

from neolex.errors import InputError
from neolex.posts.origins import NAMED_DATE
from neolex.posts.report import ReadReport
from neolex.storage.folder import is_model_folder
from neolex.tables.compression import COMPRESSIONS
from neolex.tables.files import STANDARD_INPUT, open_input, stem_of, suffix_of

_SUFFIXES = {".txt", ".text", ".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".xlsx", ".parquet", ".zip"}
_SUFFIXES |= {".arrow", ".feather", ".log", ".weechatlog"}
AnyPath = TypeVar("AnyPath", bound=PurePath)
_JUDGED_ITEMS = 1000  # of a list of strings, to tell paths from posts
_MOST_FILE_COMMUNITIES = 500  # with more, a file is a document and its folder is the community
_PART_OF_A_SET = re.compile(r"(?i)[-_.]?\d+-of-\d+.*|^(part|shard|chunk)[-_]?\d+.*|^(train|test|validation)(?=-\d|$)")


class _Export(NamedTuple):
    """A folder of which only some files hold posts. The rest, such as profiles and attachments, stays unread."""

    sign: str  # a file that gives it away, from the export's top folder
    posts: str
    opening: bytes = b""  # what the sign must hold near its start, if its name is too common


_OLD_TWEETS = r"(data/js/tweets/)?\d{4}_\d\d\.js"
_EXPORTS = (
    _Export(
        r"(data/)?(tweets?(-part\d+)?|direct-messages.*|account)\.js",
        r"(data/)?(tweets?|note-tweet|community-tweet)(-part\d+)?\.js",
    ),
    _Export(_OLD_TWEETS, _OLD_TWEETS),
    _Export(r"utterances\.jsonl?", r"utterances\.jsonl?"),  # ConvoKit
    _Export(r"outbox\.json", r"outbox\.json"),  # Mastodon
    _Export(r"(channels|groups|dms|mpims|users)\.json", r"[^/]+/\d{4}-\d\d-\d\d\.json"),  # Slack
    _Export(r"result\.json", r"result\.json", rb'"type": ?"\w+_(chat|\w*group|channel|messages)"|"about":|"chats":'),
    _Export(
        r"(((your_\w+/)?messages/)?\w*(inbox|threads|requests|cutover)/[^/]+/)?message_1\.json",
        r"(.*/)?message_\d+\.json",
    ),
    _Export(r"_chat\.txt", r"_chat\.txt"),  # WhatsApp
    _Export(r"([Mm]essages/)?c?\d+/channel\.json", r"([Mm]essages/)?c?\d+/messages\.(csv|json)"),  # Discord
    _Export(r"dataset_(dict|info)\.json", r"([^/]+/)?(?!cache-)[^/]+\.arrow"),  # Hugging Face
)
_NOT_POSTS = re.compile(r"(?i)(readme|licen[cs]e|notice|copying|changelog|citation|dataset_infos?)|_SUCCESS")


@dataclass
class Source:
    """A file to read. `name` leaves out the folders above what the user gave, since it goes into the manifest."""

    path: Any
    name: str
    group: PurePath  # files of one group are one community
    community: str | None = None
    is_member: bool = False  # of a folder or a zip file

    @property
    def place(self) -> Any:
        """The path with all its folders, for finding the files beside it."""
        return self.path if isinstance(self.path, zipfile.Path) else Path(os.path.abspath(self.path or "-"))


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
        return [Source(path, _printable(path.name), _group_of(whole))]
    sources: list[Source] = []
    for name, group in _choose(members, whole.name, report):
        member = members.get(str(name))
        if isinstance(member, Path) and suffix_of(member.name) == ".zip":
            sources += _expand(str(member), report)
        elif member is not None:
            sources.append(Source(member, _printable(f"{whole.name}/{name}"), whole / group, is_member=True))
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


def _choose(members: dict[str, Any], root: str, report: ReadReport) -> Iterator[tuple[PurePosixPath, PurePosixPath]]:
    """The files of posts among a folder's files, each with its group."""
    names = [PurePosixPath(name) for name in members if not re.search(r"(^|/)(\.|__MACOSX|~\$)", name)]
    exports = _exports_among(members)
    for name in names:
        if (home := next((folder for folder in reversed(name.parents) if folder in exports), None)) is not None:
            if re.fullmatch(exports[home].posts, str(name.relative_to(home))):
                yield name, home
            else:
                report.left_out["other files of the export"] += 1
        elif suffix_of(name.name) in (*_SUFFIXES, "") and not _NOT_POSTS.fullmatch(name.stem):
            yield name, _group_of(name)
        else:
            report.skip(_printable(f"{root}/{name}"), None, "not a kind of file that holds posts")


def _exports_among(members: dict[str, Any]) -> dict[PurePosixPath, _Export]:
    """By its top folder, each export that has both its sign and a file of posts."""
    found = {}
    for export in _EXPORTS:
        sign, posts = (re.compile(f"((?:[^/]*/)*?)(?:{pattern})") for pattern in (export.sign, export.posts))
        signs = {match[1]: name for name in members if (match := sign.fullmatch(name))}
        folders = {
            str(folder) for name in members if signs and posts.fullmatch(name) for folder in PurePosixPath(name).parents
        }
        for home, name in signs.items():
            if str(PurePosixPath(home)) in folders and _opens_with(members[name], export.opening):
                found[PurePosixPath(home)] = export
    return found


def _opens_with(path: Any, pattern: bytes) -> bool:
    if not pattern:
        return True
    with open_input(path) as file:
        return bool(re.search(pattern, next(file.byte_chunks(), b"")[:2000]))


def _group_of(path: AnyPath) -> AnyPath:
    """Files that differ only by a date or a shard's number are one community. With no other name, it is the folder."""
    stem = stem_of(path.name)
    rest = _PART_OF_A_SET.sub("", NAMED_DATE.sub("", stem)).strip("-_. ")
    return (
        path if rest == stem else path.with_name(f"{rest}.{suffix_of(path.name)[1:] or 'txt'}") if rest else path.parent
    )


def _printable(name: str) -> str:
    """A file's name need not be UTF-8, and what a model stores must be."""
    return os.fsencode(name).decode("utf-8", "replace")
