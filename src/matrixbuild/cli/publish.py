"""`matrixbuild publish`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from matrixbuild.cli.axes import Axes, with_axes
from matrixbuild.cli.destination import PRIVATE, Destination, RegistryOption
from matrixbuild.cli.failures import Failures
from matrixbuild.cli.options import MATRIX_FILE, MatrixOption
from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.cli.results import ImageResult, find_image
from matrixbuild.cli.selection import whole_matrix, workspace
from matrixbuild.errors import UsageError
from matrixbuild.model.cell import Cell
from matrixbuild.pipeline.publishing import publish_cell
from matrixbuild.publish import Published
from matrixbuild.publish.attachments import passed
from matrixbuild.publish.matching import answers
from matrixbuild.resolve.pins import as_options
from matrixbuild.store import Store
from matrixbuild.store.folders import CellFolder
from matrixbuild.workspace import Workspace

Images = dict[str, Cell]


@with_axes
def command(
    axes: Axes,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[IMAGE]...", help="Local images, or their cells' names.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every cell of the matrix that is built.")
    ] = False,
    registry: RegistryOption = None,
    matrix_file: MatrixOption = MATRIX_FILE,
    as_json: JsonFlag = False,
) -> None:
    """Push images whose checks passed, with their locks, records and SBOMs."""
    if bool(names) + axes.pinned + everything != 1:
        raise UsageError("Say what to publish in one way.", "Name images, or give axes, or give --all.")
    destination = Destination.choose(registry, matrix_file, axes.rules)
    published: dict[str, Published] = {}
    with workspace() as work:
        engine, store, failures = work.engine, work.store, Failures(work.progress)
        if everything:
            images = _of_matrix(work, matrix_file, axes, destination)
        else:
            images = dict(
                find_image(engine, work.settings, name) for name in names or [_built_for(store, axes)]
            )
        for cell in images.values():
            destination.require(cell)
        for image, cell in images.items():
            with failures.of(image) if len(images) > 1 else nullcontext():
                published[image] = publish_cell(work, image, cell, destination.registry)
    show_published(published, failures, as_json=as_json)
    failures.conclude()


def _built_for(store: Store, axes: Axes) -> str:
    """The one built cell with these axes. Resolving afresh might give another than `build` fell back on."""
    records = (CellFolder(path).read_record() for path in sorted(store.root.glob("cells/*")))
    names = [it.cell.name for it in records if it and passed(it) and answers(it, axes.request, axes.rules)]
    if not names:
        raise UsageError(
            "No cell with these axes has been built and has passed its checks.",
            f"Run `matrixbuild build {as_options(axes.request)}` first.",
        )
    if len(names) > 1:
        raise UsageError(
            "\n  ".join([f"{len(names)} built cells have these axes:", *names]),
            "Name those to publish, or pin more axes.",
        )
    return names[0]


def _of_matrix(work: Workspace, file: Path, axes: Axes, destination: Destination) -> Images:
    images, progress = {}, work.progress
    matrix = whole_matrix(work, axes, file)
    for cell in (entry.choice.cell for entry in matrix.entries if not (entry.expect_fail or entry.project)):
        image = f"{work.settings.repository}:{cell.name}"
        if not work.engine.image(image):
            progress.note(f"Left out {cell.name}: it is not built, or it failed its checks.")
        elif not destination.takes(cell):
            progress.note(f"Left out {cell.name}: it holds {PRIVATE}, and needs --registry.")
        else:
            images[image] = cell
    if not images:
        raise UsageError(f"No cell of {file} is ready to publish.", "Run `matrixbuild build --all` first.")
    return images


def show_published(published: dict[str, Published], failures: Failures, *, as_json: bool) -> None:
    if as_json:
        images = [
            vars(ImageResult.of(it.record.cell, image, it.record.verdict))
            | {"reference": it.reference, "tags": it.tags, "moved": it.moved}
            for image, it in published.items()
        ]
        show_json({"images": images, "failed": failures.as_json()})
    else:
        for it in published.values():
            tags = (f"  {'set' if tag in it.moved else 'unchanged':9}  {tag}" for tag in it.tags)
            print("\n".join([it.reference, *tags]))
