"""`matrixbuild render`."""

from typing import Annotated

import typer

from matrixbuild.cli.axes import Axes, with_axes
from matrixbuild.cli.options import MATRIX_FILE, AllFlag, MatrixOption
from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.cli.selection import images_folder, order_of, whole_matrix, workspace
from matrixbuild.errors import UsageError
from matrixbuild.pipeline.orders import completed
from matrixbuild.resolve import resolve
from matrixbuild.store.folders import differing

CheckFlag = Annotated[bool, typer.Option("--check", help="Write nothing; fail if images/ is out of date.")]


@with_axes
def command(
    axes: Axes,
    every: AllFlag = False,
    matrix_file: MatrixOption = MATRIX_FILE,
    check: CheckFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Write the Dockerfile and scripts of a cell, or of the whole matrix, to images/<cell>/."""
    with workspace() as work:
        if every or not axes.pinned:
            entries = whole_matrix(work, axes, matrix_file).entries
            recipes = [order_of(axes, entry).recipe(entry.choice) for entry in entries]
        else:
            order = completed(work, order_of(axes))
            recipes = [order.recipe(resolve(order.request, order.rules))]
    folders = [images_folder(matrix_file, recipe.cell.name) for recipe in recipes]
    stale = []
    for recipe, folder in zip(recipes, folders, strict=True):
        changed = differing(folder.read_files(), recipe.files)
        # A lock vouches for the files beside it, so only a new lock replaces them.
        if changed and (check or folder.lock_file.exists()):
            stale.append(f"  {folder.path}: {', '.join(changed)}")
        elif changed:
            folder.write(recipe.files)
    if stale:
        raise UsageError(
            "These files are not what the templates give:\n" + "\n".join(stale),
            "Run `matrixbuild render`, or `matrixbuild lock --update` for a cell that has a lock.",
        )
    if as_json:
        show_json({"cells": [recipe.cell for recipe in recipes], "folders": [str(f.path) for f in folders]})
    else:
        print(*(folder.path / "Dockerfile" for folder in folders), sep="\n")
