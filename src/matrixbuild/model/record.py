"""What came out of a lock, and how far it was proved."""

import datetime
from dataclasses import dataclass, field, replace
from typing import Literal

from msgspec import UNSET, UnsetType

from matrixbuild.model.cell import Cell
from matrixbuild.model.text import Digest, Sha256, Word

Status = Literal["verified", "verified without a GPU", "failed", "not built yet"]


def this_second() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC).replace(microsecond=0)


@dataclass(frozen=True, kw_only=True)
class UserCheck:
    """A shell command from the matrix file that must succeed inside the image."""

    name: Word
    run: str
    timeout: int = 120


@dataclass(frozen=True, kw_only=True)
class CheckResult:
    name: str
    status: Literal["passed", "failed", "skipped"]
    detail: str
    seconds: float = 0


@dataclass(frozen=True, kw_only=True)
class Verdict:
    checks: tuple[CheckResult, ...]
    status: Status
    """A CPU cell needs no GPU to be `verified`."""
    gpu: str | None = None


@dataclass(frozen=True, kw_only=True)
class Record:
    format: Literal[1] = 1
    cell: Cell
    lock: Sha256
    layers: tuple[Digest, ...]
    """Uncompressed layer ids. With the lock's hash, which is also a label, they identify the image."""
    portable: bool = True
    """False if it was built on the classic image store, whose layer ids differ from other engines'."""
    size: int
    peak_disk: int | UnsetType = UNSET
    """The most that the store and the engine grew by during the build, with the inputs that were there."""
    wheel: Sha256 | None = None
    """The compiled wheel of a source cell."""
    verdict: Verdict
    date: datetime.datetime
    seconds: dict[str, float] = field(default_factory=dict)
    """Wall time by stage."""

    def rechecked(self, verdict: Verdict) -> Record:
        """The same image, with the checks that have just been run on it."""
        return replace(self, verdict=verdict, date=this_second())
