"""A project's second pass: its cell is built and checked, and then the project is locked on top."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

from matrixbuild.build import StepError
from matrixbuild.detect import detect
from matrixbuild.errors import CheckError, ConflictError, UsageError
from matrixbuild.pipeline.building import Built, explained
from matrixbuild.pipeline.orders import Order
from matrixbuild.project import NeedsCompanionsError, Snapshot, lock_project, read_requirements, take_snapshot
from matrixbuild.resolve.pins import as_options
from matrixbuild.resolve.spelling import COMPANIONS
from matrixbuild.store.folders import CellFolder
from matrixbuild.workspace import Workspace

NAMES_SHOWN = 8


def detected(work: Workspace, order: Order, root: Path) -> Order:
    """The order, with the torch that the project asks for unless the user has named one."""
    if order.request.torch:
        return order
    found = detect(root, order.request, order.rules)
    plan = found.nearest or found.authors
    if not plan.request:
        kind = ConflictError if found.wanted["torch"] else UsageError
        raise kind(" ".join(plan.notes), "`matrixbuild detect DIR` shows what the project says.")
    work.progress.note(f"The project leads to {as_options(plan.request)}; `matrixbuild detect` shows why.")
    edits = (f"Edit {edit.file}:{edit.line}: {edit.change}" for edit in plan.edits)
    for note in (*plan.notes, *edits):
        work.progress.note(f"  {note}")
    return dataclasses.replace(order, request=plan.request)


def lock_on_cell(
    work: Workspace,
    order: Order,
    root: Path,
    build_cell: Callable[[Order], tuple[CellFolder, Built]],
    *,
    update: bool,
) -> CellFolder:
    snapshot = take_snapshot(root)
    _say_what_stays_out(work, snapshot)
    requirements = read_requirements(snapshot.root, work.progress)
    companions = {each.name for each in requirements if not each.marker} & set(COMPANIONS)
    while True:
        companions |= set(order.request.companions)
        request = dataclasses.replace(order.request, companions=tuple(sorted(companions)))
        folder, built = build_cell(dataclasses.replace(order, request=request))
        if failed := [check.name for check in built.record.verdict.checks if check.status == "failed"]:
            raise CheckError(
                f"The cell failed {', '.join(failed)}, so no project is built on it.",
                f"`matrixbuild test {built.image}` shows why.",
            )
        try:
            return lock_project(work, folder, built.image, snapshot, requirements, request, update=update)
        except StepError as error:
            raise explained(error, folder.read_lock()) from error
        except NeedsCompanionsError as error:
            if companions.issuperset(error.names):
                raise
            work.progress.note(f"{error.cause} Taking a cell that has it.")
            companions.update(error.names)


def _say_what_stays_out(work: Workspace, snapshot: Snapshot) -> None:
    for reason, names in snapshot.left_out.items():
        shown = [name if name.isprintable() else ascii(name) for name in names]
        more = f", and {len(names) - NAMES_SHOWN} more that the log names" if shown[NAMES_SHOWN:] else ""
        work.progress.note(f"Left out of the image ({reason}): {', '.join(shown[:NAMES_SHOWN])}{more}")
        for name in shown[NAMES_SHOWN:]:
            work.progress.log(f"Left out ({reason}): {name}")
