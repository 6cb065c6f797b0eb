"""Bounds the store. Locked inputs and compiled wheels may be the last copies, and go only on request."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from matrixbuild.store import Store

KEPT_LOGS = 20


@dataclass(frozen=True, kw_only=True)
class Pruned:
    freed: int
    size: int


def prune(store: Store, max_size: int | None, *, include_locked: bool) -> Pruned:
    with store.in_use(alone=True):
        before = _size(store)
        for name in ("tmp", "partial", "indexes", "mutexes"):
            shutil.rmtree(store.root / name, ignore_errors=True)
        pinned = store.pinned()
        unpinned = (blob for blob in store.root.glob("blobs/*") if blob.name not in pinned)
        for path in (*unpinned, *sorted(store.root.glob("logs/*.log"))[:-KEPT_LOGS]):
            path.unlink()
        if max_size is not None and _size(store) > max_size:
            shutil.rmtree(store.root / "git", ignore_errors=True)
            _evict(store, ["ccache"], max_size)
            if include_locked:
                _evict(store, ["blobs"], max_size)
                _evict(store, ["derived"], max_size)
        after = _size(store)
    return Pruned(freed=before - after, size=after)


def _files(store: Store, folders: Iterable[str]) -> Iterator[Path]:
    paths = (path for name in folders for path in (store.root / name).rglob("*"))
    return (path for path in paths if path.is_file() and not path.is_symlink())


def _size(store: Store) -> int:
    return sum(path.stat().st_size for path in _files(store, ["."]))


def _evict(store: Store, folders: list[str], max_size: int) -> None:
    """The oldest first."""
    excess = _size(store) - max_size
    for path in sorted(_files(store, folders), key=lambda path: path.stat().st_mtime):
        if excess <= 0:
            return
        excess -= path.stat().st_size
        path.unlink()
