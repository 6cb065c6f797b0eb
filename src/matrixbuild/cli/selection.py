"""Which cells `lock`, `render` and `build` work on: one by its axes, or all of a matrix."""

import math
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from matrixbuild.cli.axes import Axes
from matrixbuild.cli.display import live_progress
from matrixbuild.errors import UsageError
from matrixbuild.pipeline.locking import lock_order
from matrixbuild.pipeline.orders import Order, read_commit
from matrixbuild.resolve import resolve
from matrixbuild.resolve.pins import as_options
from matrixbuild.settings import Settings
from matrixbuild.store import Store
from matrixbuild.store.folders import CellFolder
from matrixbuild.workspace import Workspace
lazy from matrixbuild.cli.builder import Builder
lazy from matrixbuild.export.bundles import opened_bundle
lazy from matrixbuild.matrix import Entry, Matrix, load_matrix
lazy from matrixbuild.pipeline.projects import detected


@contextmanager
def workspace(*, offline: bool = False, minutes: float | None = None) -> Iterator[Workspace]:
    settings = Settings.from_environment(offline=offline)
    store = Store(settings.home)
    with store.in_use(), live_progress(store) as progress:
        deadline = math.inf if minutes is None else time.monotonic() + 60 * minutes
        with closing(Workspace(settings=settings, progress=progress, deadline=deadline)) as work:
            yield work


@contextmanager
def locked_cell(work: Workspace, path: Path) -> Iterator[CellFolder]:
    """What --lock names: a cell's folder, the lock in one, or a bundle."""
    folder = CellFolder(path if path.is_dir() else path.parent)
    if path in (folder.path, folder.lock_file):
        yield folder
    elif path.suffix == ".json":
        raise UsageError(
            f"A lock is the file {folder.lock_file.name} beside its Dockerfile, and {path} is not."
        )
    else:
        with opened_bundle(work, path) as unpacked:
            yield unpacked


def order_of(axes: Axes, entry: Entry | None = None) -> Order:
    asked = entry or axes
    return Order(request=asked.request, rules=axes.rules, patch_files=asked.patch_files)


def whole_matrix(work: Workspace, axes: Axes, path: Path) -> Matrix:
    if axes.pinned:
        raise UsageError("--all takes its cells from the matrix, so it cannot be given with axes.")
    matrix = load_matrix(path, axes.request.sources, axes.rules, partial(read_commit, work, axes.rules))
    for skipped in matrix.skipped:
        work.progress.note(f"Skipping {as_options(skipped.request)}: {' '.join(skipped.reasons)}")
    return matrix


def images_folder(matrix_file: Path, name: str) -> CellFolder:
    return CellFolder(matrix_file.parent / "images" / name)


def chosen_folder(builder: Builder, axes: Axes, project: Path | None, *, update: bool) -> CellFolder:
    """The locked folder of one cell, or of a project on it."""
    locate = partial(lock_order, builder.work, update=update, may_drop_sources=not builder.push)
    if not project:
        return locate(order_of(axes))
    order = detected(builder.work, order_of(axes), project)
    return builder.lock_project(order, project, locate, update=update)


def entry_folder(
    builder: Builder, axes: Axes, matrix_file: Path, entry: Entry, *, fresh: bool
) -> tuple[CellFolder, bool]:
    """The locked folder of an entry of the matrix, and whether it is the one in images/."""

    def committed(name: str) -> CellFolder | None:
        folder = images_folder(matrix_file, name)
        return folder if not fresh and folder.lock_file.exists() else None

    def locate(order: Order) -> CellFolder:
        # A project may have added a companion to the entry's request.
        cell = (
            entry.choice.cell if order.request == entry.request else resolve(order.request, order.rules).cell
        )
        if folder := committed(cell.name):
            return folder
        stored = lock_order(builder.work, order, update=fresh, may_drop_sources=False)
        # `lock` may have had to take a later candidate than the entry's first.
        return committed(stored.path.name) or stored

    order = order_of(axes, entry)
    if entry.project:
        return builder.lock_project(order, matrix_file.parent / entry.project, locate, update=fresh), False
    folder = locate(order)
    return folder, folder == images_folder(matrix_file, folder.path.name)
