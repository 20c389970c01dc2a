"""The model folder: opened quickly, and replaced whole or not at all.

A build works in a hidden folder beside the model. Its parts then move in under a new name, and one atomic
replacement of manifest.json makes them the model. docs/models.md describes the format.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from neolex.errors import InputError, ModelError

FORMAT_VERSION = 1
MANIFEST, REPORT, REVIEWS = "manifest.json", "report.html", "reviews.sqlite"

_PARTS = re.compile(r"parts-(\d{1,9})")
_MARKER = "neolex-parts"  # only a folder that holds this file is ever deleted
_WORK = ".neolex-build"
_PEOPLES_WORK = {REVIEWS, f"{REVIEWS}-journal", "splits.jsonl", "splits.jsonl.lock"}
_HARMLESS = {_WORK, ".DS_Store", "Thumbs.db", "desktop.ini", *_PEOPLES_WORK}
_CHECKED_BYTES = 1 << 14  # at each end of a file; checking all of it would slow every command

Part = TypeVar("Part")


def open_model(path: str | os.PathLike[str]) -> tuple[dict[str, Any], Path]:
    """A model's manifest, and the folder of its parts, checked against what the build recorded."""
    folder = Path(path).expanduser()
    if not os.path.exists(folder):
        raise ModelError(f"{folder}: there is no such model; make one with `neolex build POSTS -o {folder}`")
    manifest = _manifest(folder)
    if manifest is None and not is_model_folder(folder):
        raise ModelError(f"{folder}: this isn't a neolex model; give a folder that `neolex build` made")
    if manifest is None:
        raise _damaged(folder, f"{MANIFEST} is missing or unreadable")
    name, files = manifest.get("parts"), manifest.get("files")
    if not (isinstance(name, str) and _PARTS.fullmatch(name) and isinstance(files, dict)):
        raise _damaged(folder, f"{MANIFEST} doesn't list the parts")
    if fault := _fault_in(folder / name, files):
        if _manifest(folder) != manifest:  # a rebuild finished meanwhile
            return open_model(folder)
        raise _damaged(folder, fault)
    return manifest, (folder / name).absolute()


def is_model_folder(folder: Path) -> bool:
    """True of a damaged or newer model too."""
    try:
        return bool(_generations(folder)) or _manifest(folder) is not None
    except OSError:
        return False
    except ModelError:
        return True


def _manifest(folder: Path) -> dict[str, Any] | None:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes()) if (folder / MANIFEST).is_file() else None
    except (OSError, ValueError, RecursionError):
        return None
    if not isinstance(manifest, dict) or manifest.get("format") != "neolex":
        return None
    version = manifest.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        cause = f"a newer neolex made this model (format {version}; this one reads {FORMAT_VERSION})"
        raise ModelError(f"{folder}: {cause}; upgrade neolex")
    return manifest if version == FORMAT_VERSION else None


def _damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(
        f"{folder}: the model is damaged ({cause}); copy it again, or rebuild it, which keeps its reviews"
    )


def _generations(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if _PARTS.fullmatch(path.name) and (path / _MARKER).is_file()]


def _signatures(folder: Path) -> dict[str, list[int] | None]:
    """Each file's size and the checksum of its ends. None for a link or a device, which could lead anywhere."""
    found: dict[str, list[int] | None] = {}
    for path in [folder] if folder.is_symlink() else sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            found[name] = None
        elif path.is_file() and not name.endswith(("-wal", "-shm", "-journal")):
            with open(path, "rb") as file:
                start, size = file.read(_CHECKED_BYTES), file.seek(0, os.SEEK_END)
                file.seek(max(0, size - _CHECKED_BYTES))
                found[name] = [size, zlib.crc32(start + file.read())]
    return found


def _fault_in(folder: Path, recorded: dict[str, Any]) -> str | None:
    """Recorded names are only compared with what is there, never opened, so they can't lead out of the folder."""
    try:
        found = _signatures(folder)
    except OSError as error:
        return f"{error.filename} can't be read: {error.strerror}"
    for name in [*(name for name in found if found[name] is None), *recorded]:
        if found.get(name) is None or found[name] != recorded[name]:
            state = "is missing" if name not in found else "has changed" if found[name] else "isn't a plain file"
            return f"{f'{folder.name}/{name[:200]}'!r} {state}"
    return None


class Work:
    """A build in progress. `notes` is for what a resumed build must remember: it is saved after each stage."""

    def __init__(self, out: Path, place: Path, fingerprint: object) -> None:
        self.out, self.place, self.parts = out, place, place / "parts"
        self._fingerprint = json.dumps(fingerprint, default=str, sort_keys=True) if fingerprint is not None else None
        state: Any = {}
        with suppress(OSError, ValueError):
            state = json.loads((place / "state.json").read_bytes())
        if self._fingerprint is None or state.get("fingerprint") != self._fingerprint:
            state = {}
            _remove(place / "state.json", self.parts)
        self._earlier: dict[str, Any] = state.get("stages", {})
        self._stages: dict[str, Any] = {}
        self.notes: dict[str, Any] = state.get("notes", {})
        self.seconds: dict[str, float] = {}
        self.resumed: list[str] = []
        self.parts.mkdir(exist_ok=True)

    def finished(self, name: str) -> bool:
        """Whether an interrupted build of the same input left this stage whole."""
        return name in self._earlier and not _fault_in(self.parts / name, self._earlier[name]["files"])

    def stage(self, name: str, make: Callable[[Path], Part], load: Callable[[Path], Part]) -> Part:
        """`make(folder)`, or `load(folder)` if the stage is finished."""
        folder = self.parts / name
        if self.finished(name):
            self._stages[name] = self._earlier[name]
            self.resumed.append(name)
            part = load(folder)
        else:
            self._earlier = {}  # later stages were made from this one
            self._save_state()
            _remove(folder)
            folder.mkdir()
            start = time.perf_counter()
            part = make(folder)
            self._stages[name] = {"seconds": round(time.perf_counter() - start, 2), "files": _signatures(folder)}
            self._save_state()
        self.seconds[name] = self._stages[name]["seconds"]
        return part

    def copy_parts(self, parts: Path) -> None:
        """Start from another model's parts."""
        shutil.copytree(parts, self.parts, copy_function=shutil.copyfile, dirs_exist_ok=True)
        for folder, _, _ in os.walk(self.parts):  # the copy of a read-only install must take new files
            os.chmod(folder, self.place.stat().st_mode)

    def commit(self, manifest: dict[str, Any], report_html: str | None, drop: Iterable[str] = ()) -> None:
        """Make the parts, but for those in `drop`, the model. Reviews and the user's other files stay in place."""
        staged, trash = self.place / "model", self.place / "trash"
        _remove(staged, trash, *(self.parts / name for name in drop))
        staged.mkdir()
        trash.mkdir()
        _check_destination(self.out)
        taken = [int(match[1]) for path in self.out.glob("parts-*") if (match := _PARTS.fullmatch(path.name))]
        name = f"parts-{max(taken, default=0) + 1}"
        (self.parts / _MARKER).write_bytes(b"A rebuild replaces this folder. Keep your own files outside it.\n")
        own = {"format": "neolex", "format_version": FORMAT_VERSION}
        manifest = own | manifest | own | {"parts": name, "files": _signatures(self.parts)}
        (staged / MANIFEST).write_text(json.dumps(manifest, indent=1, default=str), "ascii")
        if report_html is not None:
            (staged / REPORT).write_bytes(report_html.encode("utf-8", "replace"))
        _sync(*self.parts.rglob("*"), *staged.iterdir())
        if not self.out.exists():
            self.parts.rename(staged / name)
            staged.rename(self.out)
            _sync(self.out, self.out.parent)
            return
        self.parts.rename(self.out / name)
        _sync(self.out)
        os.replace(staged / MANIFEST, self.out / MANIFEST)
        if report_html is None:
            (self.out / REPORT).unlink(missing_ok=True)
        else:
            os.replace(staged / REPORT, self.out / REPORT)
        _sync(self.out)
        for old in _generations(self.out):
            if old.name != name:
                with suppress(OSError):  # Windows can't move what a running server has open; the next build will
                    old.rename(trash / old.name)

    @property
    def resumable(self) -> bool:
        return self._fingerprint is not None and bool(self._stages or self._earlier) and self.parts.exists()

    def _save_state(self) -> None:
        state = {"fingerprint": self._fingerprint, "stages": self._stages, "notes": self.notes}
        (self.place / "state.part").write_text(json.dumps(state), "ascii")
        os.replace(self.place / "state.part", self.place / "state.json")


@contextmanager
def building(out: str | os.PathLike[str], fingerprint: object = None) -> Iterator[Work]:
    """Build into `out`, which changes only at `work.commit`.

    `fingerprint` is any JSON value that stands for the inputs and settings. If an interrupted build had the same
    one, its finished stages are reused. None never resumes.
    """
    from filelock import FileLock, Timeout

    folder = Path(os.path.realpath(Path(out).expanduser()))
    with _writing(out, ModelError):
        _check_destination(folder)
        is_apart = folder.exists() and (os.path.ismount(folder) or not os.access(folder.parent, os.W_OK))
        place = folder / _WORK if is_apart else folder.with_name(f".{folder.name}{_WORK}")
        if place.is_symlink():
            place.unlink()
        place.mkdir(parents=True, exist_ok=True)
        lock, keep = FileLock(place / "lock", timeout=0), False
        try:
            lock.acquire()
        except Timeout:
            raise ModelError(f"{out}: another build is writing this model; wait for it, or choose another -o") from None
        work = None
        try:
            work = Work(folder, place, fingerprint)
            yield work
        except BaseException:
            keep = work is not None and work.resumable
            raise
        finally:
            with suppress(OSError):
                _remove(*([] if keep else sorted(place.iterdir(), key=lambda path: path.name == "lock")))
            lock.release()
            with suppress(OSError):
                place.rmdir()


def _check_destination(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ModelError(f"{folder}: this is a file; a model is a folder, so choose another -o")
    if _manifest(folder) is None and not _generations(folder) and not set(os.listdir(folder)) <= _HARMLESS:
        raise ModelError(f"{folder}: this folder holds other files and isn't a neolex model; choose a new or empty one")
    if not os.access(folder, os.W_OK):
        raise ModelError(f"{folder}: this folder is read-only; choose another -o")


@contextmanager
def replacing(path: str | os.PathLike[str], mode: str = "w") -> Iterator[Any]:
    """An open file that takes the place of `path` only when all is written. Text is UTF-8, line ends as given."""
    text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "errors": "replace", "newline": ""}
    with _writing(path, InputError):
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device can't be replaced
            with open(path, mode, **text) as file:
                yield file
            return
        target = Path(os.path.realpath(Path(path).expanduser()))
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError("this file is read-only; choose another", path)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.part")
        try:
            with open(draft, mode, **text) as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            _sync(draft)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _writing(path: object, kind: Callable[[str], Exception]) -> Iterator[None]:
    """Turn a full disk or an unwritable place into one line."""
    try:
        yield
    except BrokenPipeError:
        raise
    except Exception as error:
        is_disk = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
        if isinstance(error, FileNotFoundError) or not (is_disk or isinstance(error, OSError)):
            raise
        number = getattr(error, "errno", None)
        cause = os.strerror(number) if number else "the disk is full or failing"
        raise kind(f"{path}: can't be written ({cause}); free some space or choose another place") from error


def _sync(*paths: Path) -> None:
    for path in paths:
        with suppress(PermissionError):  # Windows opens no folder
            descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _remove(*paths: Path) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
