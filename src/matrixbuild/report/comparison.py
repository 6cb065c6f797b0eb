"""Sorting a run's cells by what changed, and the state that the next run is compared with.

A report's folder holds that state:

state.json        when each entry was last green, and since when it is broken
green/<entry>/    the lock of its last green run, with the Dockerfile and scripts
broken/<entry>/   the same for tonight's break
"""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from matrixbuild.documents import read_json, to_json, write_file
from matrixbuild.matrix import status_of
from matrixbuild.model.record import Record
from matrixbuild.model.text import Word
from matrixbuild.publish.tags import PASSES
from matrixbuild.report.outcomes import Moment, Outcome, Run
from matrixbuild.store.folders import CellFolder, lock_changes

STATE, GREEN, BROKEN = "state.json", "green", "broken"
Group = Literal["newly broken", "still broken", "infrastructure failure", "fixed", "passing", "not built yet"]
GROUPS: tuple[Group, ...] = get_args(Group)


@dataclass(frozen=True, kw_only=True)
class History:
    last_green: Moment | None = None
    broken_since: Moment | None = None


@dataclass(frozen=True, kw_only=True)
class State:
    format: Literal[1] = 1
    cells: dict[Word, History]


class Change(NamedTuple):
    name: str
    before: str
    after: str


@dataclass(frozen=True, kw_only=True)
class Row:
    outcome: Outcome
    group: Group
    history: History
    folder: CellFolder | None
    green: CellFolder | None
    """The lock of the last green run, which may be this one."""
    changes: tuple[Change, ...] | None = None
    """For a break, since the last green run. `None` if either has no lock."""


def compare(run: Run, previous: Path | None, images: Path) -> list[Row]:
    """Worst first. A cell that no earlier report saw green is compared with its pass in `images`."""
    histories = read_json(previous / STATE, State).cells if previous else {}
    rows = []
    for name, outcome in sorted(run.outcomes.items()):
        history, green = histories.get(name, History()), None
        committed = CellFolder(images / outcome.cell.name)
        if previous and history.last_green:
            kept = CellFolder(previous / GREEN / name)
            green = kept if kept.lock_file.exists() else None
        elif not outcome.expect_fail and (record := _pass_in(committed)):
            history, green = replace(history, last_green=record.date), committed
        rows.append(_row(outcome, run.folders.get(name), history, green))
    return sorted(rows, key=lambda row: GROUPS.index(row.group))


def _pass_in(folder: CellFolder) -> Record | None:
    return folder.read_record() if status_of(folder.path) in PASSES else None


def _row(outcome: Outcome, folder: CellFolder | None, history: History, green: CellFolder | None) -> Row:
    group: Group
    changes = None
    if outcome.health == "green":
        group = "fixed" if history.broken_since else "passing"
        history, green = History(last_green=outcome.date), folder
    elif outcome.health == "broken":
        # By date, so that reporting the same results twice does not age a break.
        history = replace(history, broken_since=history.broken_since or outcome.date)
        group = "newly broken" if history.broken_since == outcome.date else "still broken"
        changes = _changes(green, folder) if green and folder else None
    else:
        group = "infrastructure failure" if outcome.error else "not built yet"
    return Row(outcome=outcome, group=group, history=history, folder=folder, green=green, changes=changes)


def _changes(green: CellFolder, broken: CellFolder) -> tuple[Change, ...]:
    """The system's packages go last: they change often, and seldom break torch."""
    changes = (
        Change(name, old.exact, new.exact)
        if old.version == new.version or not (old.version and new.version)
        else Change(name, old.version, new.version)
        for name, (old, new) in lock_changes(green.read_lock(), broken.read_lock()).items()
    )
    return tuple(sorted(changes, key=lambda change: "(apt" in change.name or "(bootstrap" in change.name))


def write_state(rows: Sequence[Row], out: Path) -> None:
    """`out` may be the folder that the previous state was read from."""
    _keep({row.outcome.name: row.green for row in rows if row.green}, out / GREEN)
    broken = (row for row in rows if row.outcome.health == "broken")
    _keep({row.outcome.name: row.folder for row in broken if row.folder}, out / BROKEN)
    write_file(out / STATE, to_json(State(cells={row.outcome.name: row.history for row in rows})))


def _keep(folders: Mapping[str, CellFolder], place: Path) -> None:
    for name, folder in folders.items():
        CellFolder(place / name).write(folder.read_files(), folder.read_lock())
    for old in [file.parent for file in place.glob("*/lock.json") if file.parent.name not in folders]:
        shutil.rmtree(old)


def update_images(rows: Sequence[Row], images: Path) -> list[str]:
    """Copy each pass into `images`, unless the same inputs have passed there as fully. Returns the cells."""
    updated = []
    for row in rows:
        outcome, record = row.outcome, row.outcome.record
        if not (record and row.folder and outcome.health == "green") or outcome.expect_fail:
            continue
        # These are other cells after every commit.
        if outcome.branch or record.cell.project:
            continue
        lock, files = row.folder.read_locked()
        target, as_good = CellFolder(images / lock.cell.name), PASSES[PASSES.index(record.verdict.status) :]
        if status_of(target.path) not in as_good or lock_changes(target.read_lock(), lock):
            target.write(files, lock)
            target.write_record(record)
            updated.append(lock.cell.name)
    return updated
