"""Checking an image that exists already."""

from collections.abc import Sequence

from matrixbuild.engine import is_recorded
from matrixbuild.model.cell import Cell
from matrixbuild.model.record import UserCheck, Verdict
from matrixbuild.store.folders import cell_folder
from matrixbuild.verify import verify
from matrixbuild.workspace import Workspace


def retest(work: Workspace, reference: str, cell: Cell, checks: Sequence[UserCheck]) -> Verdict:
    """A first pass on a GPU goes into the cell's record, for `publish` to pass on."""
    image = work.engine.client.images.get(reference)
    verdict = verify(work.engine, reference, cell, work.progress, checks)
    if verdict.status == "verified":
        with work.store.exclusive(cell.name):
            kept = cell_folder(work.store, cell.name)
            record = kept.read_record()
            if record and record.verdict.status != "verified" and is_recorded(image, record):
                kept.write_record(record.rechecked(verdict))
    return verdict
