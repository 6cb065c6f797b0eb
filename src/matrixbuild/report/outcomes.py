"""A results folder: what `build --all --results` writes and `report` reads.

plan.json              every entry of the matrix, so that a shard that is lost shows
<entry>/outcome.json   its record or its error
<entry>/lock.json      with the Dockerfile and scripts, if it got as far as a lock
"""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from matrixbuild.documents import read_json, to_json, write_file
from matrixbuild.errors import (
    BuildError,
    EngineError,
    InputError,
    MatrixbuildError,
    RegistryError,
    UsageError,
)
from matrixbuild.matrix import Matrix, status_of
from matrixbuild.model.cell import Cell
from matrixbuild.model.lock import Lock
from matrixbuild.model.record import Record
from matrixbuild.model.text import Word
from matrixbuild.store.folders import CellFolder

PLAN, OUTCOME = "plan.json", "outcome.json"
KINDS = {
    kind.exit_code: kind.__name__.removesuffix("Error").lower() for kind in MatrixbuildError.__subclasses__()
}
INFRASTRUCTURE = (InputError.exit_code, EngineError.exit_code, RegistryError.exit_code)
Moment = Annotated[datetime.datetime, Meta(tz=True)]
Locked = tuple[Lock, Mapping[str, bytes]]


@dataclass(frozen=True, kw_only=True)
class Failure:
    kind: Word
    """`usage`, `conflict`, `input`, `engine`, `build`, `check` or `registry`."""
    exit_code: int
    cause: str
    next_step: str = ""

    @classmethod
    def of(cls, error: MatrixbuildError) -> Failure:
        code = error.exit_code
        return cls(kind=KINDS[code], exit_code=code, cause=error.cause, next_step=error.next_step)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    format: Literal[1] = 1
    name: Word
    """The entry's, which lasts from night to night."""
    cell: Cell
    date: Moment
    branch: str | None = None
    """What the entry follows in git. Its cell is then another one every night."""
    expect_fail: bool = False
    record: Record | None = None
    error: Failure | None = None
    """It comes with a record when something failed after the checks, such as the push."""
    reference: str | None = None
    """The published image, by digest."""

    @property
    def health(self) -> Literal["green", "broken", "unknown", "not built"]:
        code = self.error.exit_code if self.error else None
        if code == BuildError.exit_code or (self.record and self.record.verdict.status == "failed"):
            return "green" if self.expect_fail else "broken"
        if code:
            return "unknown" if code in INFRASTRUCTURE else "broken"
        if not self.record:
            return "not built"
        return "broken" if self.expect_fail else "green"


@dataclass(frozen=True, kw_only=True)
class Plan:
    format: Literal[1] = 1
    date: Moment
    cells: dict[Word, Cell]


@dataclass(frozen=True, kw_only=True)
class Run:
    """One night's outcomes, from all of its shards."""

    outcomes: Mapping[str, Outcome]
    folders: Mapping[str, CellFolder]
    """For the entries that have a lock."""
    registry: str | None = None
    """Where the images may be, when the outcomes cannot say."""


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def begin_results(results: Path, plan: Plan, own: Iterable[str]) -> None:
    """Shards may share a folder, so each clears only what an earlier run left of its own entries."""
    write_file(results / PLAN, to_json(plan))
    for name in own:
        (results / name / OUTCOME).unlink(missing_ok=True)
        CellFolder(results / name).lock_file.unlink(missing_ok=True)


def write_outcome(results: Path, outcome: Outcome, locked: Locked | None) -> None:
    folder = CellFolder(results / outcome.name)
    if locked:
        folder.write(locked[1], locked[0])
    write_file(folder.path / OUTCOME, to_json(outcome))


def read_results(paths: Sequence[Path]) -> Run:
    """Each path is a results folder, or holds several. Of two outcomes for an entry, the later counts."""
    plans = {file.parent: read_json(file, Plan) for path in paths for file in _plan_files(path)}
    found = [
        (read_json(file, Outcome), CellFolder(file.parent))
        for results, plan in plans.items()
        for name in plan.cells
        if (file := results / name / OUTCOME).exists()
    ]
    latest = {each.name: (each, folder) for each, folder in sorted(found, key=lambda pair: pair[0].date)}
    lost = Failure.of(EngineError("No result arrived: its shard was stopped, or never ran."))
    missing = {
        name: Outcome(name=name, cell=cell, date=plan.date, error=lost)
        for plan in plans.values()
        for name, cell in plan.cells.items()
        if name not in latest
    }
    return Run(
        outcomes=missing | {name: outcome for name, (outcome, _) in latest.items()},
        folders={name: folder for name, (_, folder) in latest.items() if folder.lock_file.exists()},
    )


def _plan_files(path: Path) -> list[Path]:
    if files := [*path.glob(PLAN), *sorted(path.glob(f"*/{PLAN}"))]:
        return files
    raise UsageError(f"{path} holds no results.", "`matrixbuild build --all --results DIR` writes them.")


def read_images(matrix: Matrix, images: Path) -> Run:
    """What is committed: the matrix's cells, and any other that has a lock in images/."""
    folders = {file.parent.name: CellFolder(file.parent) for file in images.glob("*/lock.json")}
    cells = {entry.choice.cell.name: entry.choice.cell for entry in matrix.entries}
    cells |= {name: cell for name, it in folders.items() if (cell := it.read_lock().cell).name == name}
    failing = {entry.choice.cell.name for entry in matrix.entries if entry.expect_fail}
    outcomes = {}
    for name, cell in cells.items():
        record = folders[name].read_record() if status_of(images / name) != "not built yet" else None
        date = record.date if record else now()
        outcomes[name] = Outcome(name=name, cell=cell, date=date, expect_fail=name in failing, record=record)
    return Run(registry=matrix.registry, outcomes=outcomes, folders=folders)
