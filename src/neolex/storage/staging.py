"""Writing a model folder: staging, resuming and committing.

A build works in a hidden folder beside the model. Its parts then move in under a new name, and one atomic
replacement of manifest.json makes them the model.
"""

from __future__ import annotations

import gc
import json
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from neolex.errors import ModelError
from neolex.storage.atomic import explaining_disk_faults, real_path, refuse_url, sync
from neolex.storage.folder import (
    MANIFEST,
    MARKER,
    PARTS,
    PEOPLES_WORK,
    REPORT,
    belongs_to_a_model,
    fault_in,
    generations,
    read_manifest,
    signatures,
)
from neolex.storage.manifest import FORMAT_VERSION, Manifest, PostsRead, Signatures

_WORK = ".neolex-build"
_HARMLESS = {_WORK, ".DS_Store", "Thumbs.db", "desktop.ini", *PEOPLES_WORK}

Part = TypeVar("Part")


class _Stage(msgspec.Struct):
    seconds: float
    files: Signatures


class _State(msgspec.Struct):
    """What a resumed build must remember. It is saved after each stage."""

    fingerprint: str | None
    stages: dict[str, _Stage] = {}
    read: PostsRead = PostsRead()


class Work:
    """A build in progress. The stage that reads the posts puts its account in `read`, which a resumed build keeps."""

    def __init__(self, out: Path, place: Path, fingerprint: object) -> None:
        self.out, self.place, self.parts = out, place, place / "parts"
        self._fingerprint = None if fingerprint is None else json.dumps(fingerprint, default=repr, sort_keys=True)
        state = _State(None)
        with suppress(OSError, ValueError, msgspec.ValidationError):
            state = msgspec.convert(json.loads((place / "state.json").read_bytes()), _State)
        if self._fingerprint is None or state.fingerprint != self._fingerprint:
            state = _State(None)
            _remove(place / "state.json", self.parts)
        self._earlier = state.stages
        self._stages: dict[str, _Stage] = {}
        self.read = state.read
        self.resumed: list[str] = []
        self.parts.mkdir(exist_ok=True)

    @property
    def seconds(self) -> dict[str, float]:
        return {name: stage.seconds for name, stage in self._stages.items()}

    def finished(self, name: str) -> bool:
        """Whether an interrupted build of the same input left this stage whole."""
        return name in self._earlier and not fault_in(self.parts / name, self._earlier[name].files)

    def stage(self, name: str, make: Callable[[Path], Part], load: Callable[[Path], Part]) -> Part:
        """`make(folder)`, or `load(folder)` if the stage is finished."""
        folder = self.parts / name
        if self.finished(name):
            self._stages[name] = self._earlier[name]
            self.resumed.append(name)
            return load(folder)
        self._earlier = {}  # later stages were made from this one
        self._save_state()
        _remove(folder)
        folder.mkdir()
        start = time.perf_counter()
        part = make(folder)
        self._stages[name] = _Stage(round(time.perf_counter() - start, 2), signatures(folder))
        self._save_state()
        return part

    def copy_parts(self, parts: Path) -> None:
        """Start from another model's parts."""
        shutil.copytree(parts, self.parts, copy_function=shutil.copyfile, dirs_exist_ok=True)
        for folder, _, _ in os.walk(self.parts):  # the copy of a read-only install must take new files
            os.chmod(folder, self.place.stat().st_mode)

    def commit(self, manifest: Manifest, report_html: str | None, drop: Iterable[str] = ()) -> None:
        """Make the parts, but for those in `drop`, the model. Reviews and the user's other files stay in place."""
        gc.collect()  # closes what only a cycle still holds: Windows neither moves nor deletes an open or mapped file
        staged, trash = self.place / "model", self.place / "trash"
        _remove(staged, trash, *(self.parts / name for name in drop))
        staged.mkdir()
        trash.mkdir()
        _check_destination(self.out)
        taken = [int(match[1]) for path in self.out.glob("parts-*") if (match := PARTS.fullmatch(path.name))]
        name = f"parts-{max(taken, default=0) + 1}"
        (self.parts / MARKER).write_bytes(b"A rebuild replaces this folder. Keep your own files outside it.\n")
        files = signatures(self.parts)
        _write_json(staged / MANIFEST, replace(manifest, format_version=FORMAT_VERSION, parts=name, files=files))
        if report_html is not None:
            (staged / REPORT).write_bytes(report_html.encode("utf-8", "replace"))
        sync(*self.parts.rglob("*"), *staged.iterdir())
        if not self.out.exists():
            self.parts.rename(staged / name)
            staged.rename(self.out)
            sync(self.out, self.out.parent)
            return
        self.parts.rename(self.out / name)
        sync(self.out)
        os.replace(staged / MANIFEST, self.out / MANIFEST)
        if report_html is None:
            (self.out / REPORT).unlink(missing_ok=True)
        else:
            os.replace(staged / REPORT, self.out / REPORT)
        sync(self.out)
        for old in generations(self.out):
            if old.name != name:
                with suppress(OSError):  # Windows can't move what a running server has open; the next build will
                    old.rename(trash / old.name)

    @property
    def resumable(self) -> bool:
        return self._fingerprint is not None and bool(self._stages or self._earlier) and self.parts.exists()

    def _save_state(self) -> None:
        _write_json(self.place / "state.part", _State(self._fingerprint, self._stages, self.read))
        os.replace(self.place / "state.part", self.place / "state.json")


@contextmanager
def building(out: str | os.PathLike[str], fingerprint: object = None) -> Iterator[Work]:
    """Build into `out`, which changes only at `work.commit`.

    `fingerprint` is any JSON value that stands for the inputs and settings. If an interrupted build had the same
    one, its finished stages are reused. None never resumes.
    """
    from filelock import FileLock, Timeout

    refuse_url(out)
    folder = real_path(out)
    with explaining_disk_faults(out, ModelError):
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
                if not keep:
                    _remove(*sorted(place.iterdir(), key=lambda path: path.name == "lock"))  # the lock goes last
            lock.release()
            with suppress(OSError):
                place.rmdir()


def _check_destination(folder: Path) -> None:
    if belongs_to_a_model(folder):
        raise ModelError(f"{folder}: this place belongs to another model; choose another -o")
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ModelError(f"{folder}: this is a file; a model is a folder, so choose another -o")
    is_model = read_manifest(folder) is not None or generations(folder)
    if not is_model and not set(os.listdir(folder)) <= _HARMLESS:
        raise ModelError(f"{folder}: this folder holds other files and isn't a neolex model; choose a new or empty one")
    if not os.access(folder, os.W_OK):
        raise ModelError(f"{folder}: this folder is read-only; choose another -o")


def _write_json(path: Path, value: msgspec.Struct) -> None:
    """Through `json`, which unlike msgspec can escape a file name that isn't UTF-8."""
    path.write_text(json.dumps(msgspec.to_builtins(value), indent=1), "ascii")


def _remove(*paths: Path) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
