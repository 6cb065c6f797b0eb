"""`matrixbuild lock`."""

from pathlib import Path

from matrixbuild.cli.axes import Axes, with_axes
from matrixbuild.cli.failures import Failures
from matrixbuild.cli.options import MATRIX_FILE, AllFlag, MatrixOption, UpdateFlag
from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.cli.selection import images_folder, order_of, whole_matrix, workspace
from matrixbuild.pipeline.locking import lock_order
from matrixbuild.pipeline.orders import Order, completed
from matrixbuild.resolve import resolve
from matrixbuild.store.folders import CellFolder, cell_folder
from matrixbuild.workspace import Workspace


@with_axes
def command(
    axes: Axes,
    every: AllFlag = False,
    matrix_file: MatrixOption = MATRIX_FILE,
    update: UpdateFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Pin every input of a cell, and write its Dockerfile and lock to images/<cell>/."""
    folders = []
    with workspace() as work:
        failures = Failures(work.progress)
        if every or not axes.pinned:
            for entry in whole_matrix(work, axes, matrix_file).entries:
                with failures.of(entry.choice.cell.name):
                    folders.append(_lock(work, order_of(axes, entry), matrix_file, update, alone=False))
        else:
            folders.append(_lock(work, order_of(axes), matrix_file, update, alone=True))
    if as_json:
        locks = [{"cell": folder.read_lock().cell, "lock": str(folder.lock_file)} for folder in folders]
        show_json({"locks": locks, "failed": failures.as_json()})
    else:
        print(*(folder.lock_file for folder in folders), sep="\n")
    failures.conclude()


def _lock(work: Workspace, order: Order, matrix_file: Path, update: bool, *, alone: bool) -> CellFolder:
    order = completed(work, order)
    target = images_folder(matrix_file, resolve(order.request, order.rules).cell.name)
    if update or not target.lock_file.exists():
        lock, files = lock_order(work, order, update=update, may_drop_sources=alone).read_locked()
        target = images_folder(matrix_file, lock.cell.name)
        if update or not target.lock_file.exists():
            target.update(files, lock, work.progress)
    lock, _ = target.read_locked()
    record = cell_folder(work.store, lock.cell.name).read_record()
    if record and record.lock == lock.sha256:
        target.write_record(record)
    return target
