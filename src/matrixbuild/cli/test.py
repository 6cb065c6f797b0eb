"""`matrixbuild test`."""

from pathlib import Path
from typing import Annotated

import typer

from matrixbuild.cli.output import JsonFlag
from matrixbuild.cli.results import ImageResult, find_image, show_results
from matrixbuild.cli.selection import workspace
from matrixbuild.errors import UsageError
from matrixbuild.matrix import load_matrix
from matrixbuild.model.cell import Cell
from matrixbuild.model.record import UserCheck
from matrixbuild.pipeline.retesting import retest
lazy from matrixbuild.cli.test_results import test_results


def command(
    image: Annotated[
        str | None, typer.Argument(metavar="[IMAGE]", help="A local image, or the name of its cell.")
    ] = None,
    matrix_file: Annotated[
        Path | None,
        typer.Option("--matrix", metavar="FILE", help="Also run your checks for this cell, from a matrix."),
    ] = None,
    results: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="On a GPU, test each CUDA image that these results say was pushed."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Run an image's checks again, on this machine's GPU if it has one."""
    if bool(image) == bool(results):
        raise UsageError("Say what to test in one way: name an image, or give --results.")
    if results:
        test_results(results, matrix_file, as_json=as_json)
        return
    with workspace() as work:
        reference, cell = find_image(work.engine, work.settings, image or "")
        verdict = retest(work, reference, cell, checks_for(cell, matrix_file) if matrix_file else ())
    show_results([ImageResult.of(cell, reference, verdict)], as_json=as_json)


def checks_for(cell: Cell, matrix_file: Path) -> tuple[UserCheck, ...]:
    name = cell.project.cell if cell.project else cell.name
    for entry in load_matrix(matrix_file, frozenset(cell.sources)).entries:
        if entry.choice.cell.name == name and bool(entry.project) == bool(cell.project):
            return entry.checks
    raise UsageError(
        f"No entry of {matrix_file} leads to the cell {cell.name}.", "`matrixbuild list` shows its cells."
    )
