"""Publishing a cell that the store has a record of, and with it the wheel that was compiled for it."""

from matrixbuild.model.cell import Cell
from matrixbuild.publish import Published, publish, upload_wheel
from matrixbuild.store.folders import cell_folder
from matrixbuild.workspace import Workspace
lazy from matrixbuild.compile import wheel_key


def publish_cell(
    work: Workspace, image: str, cell: Cell, registry: str, *, hold_tags: bool = False
) -> Published:
    folder = cell_folder(work.store, cell.name)
    published = publish(work.engine, image, folder, registry, work.progress, hold_tags=hold_tags)
    if cell.origin == "source":
        key = wheel_key(*folder.read_locked())
        if wheel := work.store.find_derived(key):
            upload_wheel(registry, key, wheel, work.progress)
    return published
