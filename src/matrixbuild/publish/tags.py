"""The names that a published image goes by."""

import re
from typing import Any, NamedTuple

from matrixbuild.model.cell import Cell
from matrixbuild.model.lock import Lock, fingerprint
from matrixbuild.model.record import Record
from matrixbuild.model.request import NO_CUDA, Request

MAX_LENGTH = 128
TAG = re.compile(rf"\w[\w.-]{{0,{MAX_LENGTH - 1}}}", re.ASCII)
PASSES = ("verified without a GPU", "verified")
"""From worse to better."""
LEVELS = ("nogpu", "full")
"""The same, as tags spell them."""
ENTRY_PREFIX = "index_"


def lock_tag(lock: Lock) -> str:
    """Never moves."""
    suffix = f"-{lock.sha256[:16]}"
    return lock.cell.name[: MAX_LENGTH - len(suffix)] + suffix


def attachments_tag(digest: str) -> str:
    return f"{digest.replace(':', '-')}.matrixbuild"


def aliases(cell: Cell) -> list[str]:
    """Short names, which the first cell to be published takes for its lineage."""
    if cell.customised:
        return []
    stem = f"{cell.torch}-{f'cuda{cell.cuda}' if cell.cuda else 'cpu'}"
    flavor = "-runtime" if cell.flavor == "runtime" else ""
    names = (f"{stem}-py{cell.python}{flavor}", f"{stem}{flavor}")
    return [name for name in names if name != cell.name]


def lineage(cell: Cell) -> tuple[object, ...]:
    """What those who use a tag rely on, though it may not say so."""
    return cell.os, cell.variant, cell.python, cell.flavor, cell.companions, cell.customised


class Entry(NamedTuple):
    """A tag that spells out a cell's axes and points to its attachments.

    Registries have no search, so the tag list is the index: one listing finds a match among thousands.
    Unlike one shared index file, it cannot lose an entry when several machines publish at once.
    """

    torch: str
    cuda: str
    os: str
    python: str
    gcc: str
    pybind: str
    variant: str
    flavor: str
    level: str
    key: str
    """Tells apart cells that differ in something else."""

    @classmethod
    def of(cls, record: Record) -> Entry:
        cell = record.cell
        axes = (cell.torch, cell.cuda or NO_CUDA, cell.os, cell.python, cell.gcc, cell.pybind, cell.variant)
        level = LEVELS[PASSES.index(record.verdict.status)]
        words = (*axes, cell.flavor, level, fingerprint(cell.name)[:8])
        return cls._make(re.sub("[_+]", "-", word) for word in words)

    @classmethod
    def parse(cls, tag: str) -> Entry | None:
        words = tag.split("_")[1:]
        if tag.startswith(ENTRY_PREFIX) and len(words) == len(cls._fields) and words[-2] in LEVELS:
            return cls._make(words)
        return None

    @property
    def request(self) -> Request:
        """The request that pins every axis of this entry."""
        axes: dict[str, Any] = dict(zip(self._fields[:-2], self, strict=False))
        return Request(**axes)

    @property
    def tag(self) -> str:
        return ENTRY_PREFIX + "_".join(self)
