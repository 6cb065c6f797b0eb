"""A cell's folder, in the store or under `images/`: its Dockerfile, scripts, lock and record."""

import dataclasses
import hashlib
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from matrixbuild.documents import read_json, to_json, write_file
from matrixbuild.errors import UsageError
from matrixbuild.model.lock import Lock
from matrixbuild.model.record import Record
from matrixbuild.progress import Progress
from matrixbuild.store import Store


def hash_files(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def differing(one: Mapping[str, object], other: Mapping[str, object]) -> list[str]:
    return sorted(name for name in {*one, *other} if one.get(name) != other.get(name))


@dataclass(frozen=True)
class CellFolder:
    path: Path

    @property
    def lock_file(self) -> Path:
        return self.path / "lock.json"

    @property
    def record_file(self) -> Path:
        return self.path / "record.json"

    def read_lock(self) -> Lock:
        return read_json(self.lock_file, Lock)

    def read_record(self) -> Record | None:
        return read_json(self.record_file, Record) if self.record_file.exists() else None

    def write_record(self, record: Record) -> None:
        write_file(self.record_file, to_json(record))

    def read_files(self) -> dict[str, bytes]:
        """The Dockerfile and scripts. Links are not followed, so nothing outside the folder is read."""
        paths = [self.path / "Dockerfile", *self.path.glob("scripts/**/*")]
        inside = self.path.resolve()
        return {
            path.relative_to(self.path).as_posix(): path.read_bytes()
            for path in paths
            if path.is_file() and path.resolve().is_relative_to(inside)
        }

    def read_locked(self) -> tuple[Lock, dict[str, bytes]]:
        """The lock, and the files that it vouches for."""
        lock, files = self.read_lock(), self.read_files()
        if changed := differing(hash_files(files), lock.files):
            raise UsageError(
                f"{self.lock_file} is stale: {', '.join(changed)} changed since it was written.",
                "Restore the files, or lock afresh with --update.",
            )
        return lock, files

    def write(self, files: Mapping[str, bytes], lock: Lock | None = None) -> None:
        """The lock goes last, so that an interrupted write reads as stale, never as right."""
        if self.read_files() != files:
            shutil.rmtree(self.path / "scripts", ignore_errors=True)
            for name, content in files.items():
                write_file(self.path / name, content)
        if lock:
            write_file(self.lock_file, to_json(lock))

    def update(self, files: Mapping[str, bytes], lock: Lock, progress: Progress) -> None:
        """Write a new lock, and say how it differs from the one that it replaces. An equal one stays."""
        if self.lock_file.exists():
            old = self.read_lock()
            for name, (before, after) in lock_changes(old, lock).items():
                progress.note(f"  {name}: {before.exact} -> {after.exact}")
            if dataclasses.replace(lock, date=old.date) == old:
                lock = old
        self.write(files, lock)


class Pinned(NamedTuple):
    exact: str
    version: str = ""


def lock_changes(old: Lock, new: Lock) -> dict[str, tuple[Pinned, Pinned]]:
    """Each file and package that differs, before and after."""
    before, after, absent = _by_name(old), _by_name(new), Pinned("none", "none")
    return {name: (before.get(name, absent), after.get(name, absent)) for name in differing(before, after)}


def _by_name(lock: Lock) -> dict[str, Pinned]:
    entries = {name: Pinned(sha256[:12]) for name, sha256 in lock.files.items()}
    for group, items in lock.inputs.items():
        for item in items:
            entries[f"{item.name} ({group})"] = Pinned(f"{item.filename} {item.sha256[:8]}", item.version)
    return entries | ({"base image": Pinned(lock.base.digest)} if lock.base else {})


def locked_folder(store: Store, name: str) -> CellFolder:
    """Where a cell that was asked for by its axes keeps its lock."""
    return CellFolder(store.root / "locks" / name)


def cell_folder(store: Store, name: str) -> CellFolder:
    """What the image that has this cell's tag was made from, and its record."""
    return CellFolder(store.root / "cells" / name)
