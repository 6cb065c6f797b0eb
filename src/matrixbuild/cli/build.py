"""`matrixbuild build`."""

from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from matrixbuild.cli.axes import Axes, with_axes
from matrixbuild.cli.builder import Builder, command_check
from matrixbuild.cli.destination import Destination, RegistryOption
from matrixbuild.cli.failures import Failures
from matrixbuild.cli.options import (
    MATRIX_FILE,
    AllFlag,
    LockOption,
    MatrixOption,
    OfflineFlag,
    ProjectOption,
    UpdateFlag,
)
from matrixbuild.cli.output import JsonFlag
from matrixbuild.cli.results import ImageResult, show_results
from matrixbuild.cli.selection import chosen_folder, locked_cell, workspace
from matrixbuild.errors import UsageError
from matrixbuild.model.record import UserCheck
from matrixbuild.store.folders import CellFolder
lazy from matrixbuild.cli.build_all import MatrixBuild

TwiceFlag = Annotated[
    bool, typer.Option("--check-reproducible", help="Build again without cache, and compare.")
]
PushFlag = Annotated[bool, typer.Option("--push", help="Publish each image that passes.")]
HoldFlag = Annotated[
    bool, typer.Option("--hold-tags", help="With --push and --results: leave the tags for `promote` to move.")
]
ShardOption = Annotated[
    str | None, typer.Option("--shard", metavar="I/N", help="With --all: only part I of N, counted from 1.")
]
ResultsOption = Annotated[
    Path | None,
    typer.Option("--results", metavar="DIR", help="With --all: write each cell's outcome, for `report`."),
]
FreshFlag = Annotated[bool, typer.Option("--fresh", help="With --all: lock afresh, leaving images/ alone.")]
TestOption = Annotated[
    str | None, typer.Option("--test", metavar="COMMAND", help="A shell command that must pass in the image.")
]
StopOption = Annotated[
    float | None,
    typer.Option("--stop-after", metavar="MINUTES", min=0, help="Then stop a compile, and start no build."),
]


@with_axes
def command(
    axes: Axes,
    lock: LockOption = None,
    project: ProjectOption = None,
    test: TestOption = None,
    every: AllFlag = False,
    matrix_file: MatrixOption = MATRIX_FILE,
    shard: ShardOption = None,
    results: ResultsOption = None,
    fresh: FreshFlag = False,
    update: UpdateFlag = False,
    offline: OfflineFlag = False,
    minutes: StopOption = None,
    twice: TwiceFlag = False,
    push: PushFlag = False,
    hold_tags: HoldFlag = False,
    registry: RegistryOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Resolve, lock, fetch, build and check one cell, one lock, one project, or the whole matrix."""
    if [axes.pinned or bool(project), bool(lock), every].count(True) != 1:
        raise UsageError(
            "Say what to build in one way: by axes or --project, with --lock, or with --all.",
            "For example: matrixbuild build --cuda 11.3 --torch 1.10.2",
        )
    if update and (lock or every):
        raise UsageError("build never rewrites the locks in images/.", "Run `matrixbuild lock --update`.")
    if (shard is not None or results or fresh) and not every:
        raise UsageError("--shard, --results and --fresh go with --all.", "--update locks one cell afresh.")
    if fresh and offline:
        raise UsageError("--fresh asks the sources, which --offline forbids.", "Leave one of them out.")
    if hold_tags and not (push and results):
        raise UsageError("--hold-tags goes with --push and --results.")
    if test and every:
        raise UsageError("--test is for one cell.", "A matrix names its commands under `checks:`.")
    find_registry = cache(
        partial(Destination.choose if push else Destination.find, registry, matrix_file, axes.rules)
    )
    if push:
        find_registry()
    checks = command_check(test)
    with workspace(offline=offline, minutes=minutes) as work:
        builder = Builder(work=work, find_registry=find_registry, push=push, hold_tags=hold_tags, twice=twice)
        if every:
            matrix = MatrixBuild(
                builder=builder,
                axes=axes,
                matrix_file=matrix_file,
                shard=shard,
                results=results,
                fresh=fresh,
                failures=Failures(work.progress),
            )
            matrix.run()
        elif lock:
            with locked_cell(work, lock) as folder:
                image = _build_one(builder, folder, checks, record=True)
        else:
            folder = chosen_folder(builder, axes, project, update=update)
            image = _build_one(builder, folder, checks, record=False)
    if every:
        matrix.show(as_json=as_json)
    else:
        show_results([image], as_json=as_json)


def _build_one(builder: Builder, folder: CellFolder, checks: list[UserCheck], *, record: bool) -> ImageResult:
    if builder.push and (destination := builder.find_registry()):
        destination.require(folder.read_lock().cell)
    built = builder.build(folder, checks)
    if record:
        folder.write_record(built.record)
    builder.finish(folder, built)
    return ImageResult.of(built.record.cell, built.image, built.record.verdict)
