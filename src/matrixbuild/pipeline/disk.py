"""How much disk a build takes at its fullest, and whether a recorded one fits this machine."""

import shutil
import threading
from pathlib import Path
from typing import Self

from msgspec import UNSET, UnsetType

from matrixbuild.errors import EngineError
from matrixbuild.model.lock import Lock
from matrixbuild.model.record import Record
from matrixbuild.workspace import Workspace

GB = 10**9


def free_space(work: Workspace) -> int | None:
    """On the disks of the store and the engine together. Unknown if the engine's is out of sight."""
    folders = [work.store.folder(), Path(work.engine.info["DockerRootDir"])]
    try:
        disks = {folder.stat().st_dev: shutil.disk_usage(folder).free for folder in folders}
    except OSError:
        return None
    return sum(disks.values()) if work.engine.is_local else None


def _held(work: Workspace, lock: Lock) -> int:
    items = {item for items in lock.inputs.values() for item in items}
    return sum(item.size for item in items if work.store.blob(item.sha256).exists())


def require_room(work: Workspace, lock: Lock, record: Record | None) -> None:
    if not (record and record.peak_disk) or (free := free_space(work)) is None:
        return
    needed = record.peak_disk - _held(work, lock)
    if needed > free:
        raise EngineError(
            f"Its record says that this cell needs {needed / GB:.1f} GB of disk, "
            f"and {free / GB:.1f} GB are free.",
            "Free some with `docker builder prune` and `matrixbuild prune`, or give the cell a `runner:`.",
        )


class DiskWatch:
    """Samples the free space. Inputs that were in the store already count, since a new machine lacks them."""

    def __init__(self, work: Workspace, lock: Lock) -> None:
        self._work, self._held = work, _held(work, lock)
        self._start = self._least = free_space(work) if work.alone else None
        self._stop = threading.Event()

    def peak(self, image_size: int) -> int | UnsetType:
        """A warm builder had some of the layers already, so the image's own size is the least that counts."""
        if self._start is None or self._least is None:
            return UNSET
        return self._held + max(self._start - self._least, image_size)

    def _watch(self) -> None:
        while self._least is not None and not self._stop.wait(0.5):
            self._least = min(self._least, free_space(self._work) or self._least)

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
