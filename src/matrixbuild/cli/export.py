"""`matrixbuild export`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from matrixbuild.cli.axes import Axes, with_axes
from matrixbuild.cli.builder import Builder
from matrixbuild.cli.destination import Destination
from matrixbuild.cli.failures import Failures
from matrixbuild.cli.options import MATRIX_FILE, AllFlag, LockOption, MatrixOption, OfflineFlag, ProjectOption
from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.cli.selection import chosen_folder, entry_folder, locked_cell, whole_matrix, workspace
from matrixbuild.documents import write_file
from matrixbuild.errors import CheckError, UsageError
from matrixbuild.export import export_context, export_project_wheels, export_wheel
from matrixbuild.export.apptainer import find_apptainer, sif_from_engine, sif_from_registry
from matrixbuild.export.bundles import write_bundle
from matrixbuild.matrix.shards import lasting_name
from matrixbuild.publish import find, make_sbom
from matrixbuild.store.folders import CellFolder, cell_folder
from matrixbuild.workspace import Workspace


@with_axes
def command(
    axes: Axes,
    lock: LockOption = None,
    project: ProjectOption = None,
    every: AllFlag = False,
    matrix_file: MatrixOption = MATRIX_FILE,
    bundle: Annotated[Path | None, typer.Option(metavar="FILE", help="The lock and all its inputs.")] = None,
    context: Annotated[Path | None, typer.Option(metavar="DIR", help="For `docker buildx build`.")] = None,
    wheel: Annotated[Path | None, typer.Option(metavar="DIR", help="A project's wheels, or torch's.")] = None,
    sbom: Annotated[Path | None, typer.Option(metavar="FILE", help="SPDX, for a built cell.")] = None,
    sif: Annotated[Path | None, typer.Option(metavar="FILE", help="An Apptainer image.")] = None,
    registry: Annotated[
        str | None, typer.Option(metavar="HOST/PATH", help="With --sif: take the image from there.")
    ] = None,
    offline: OfflineFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Write a cell as a bundle, a build context, a wheel, an SBOM or an Apptainer image."""
    given = {"bundle": bundle, "context": context, "wheel": wheel, "sbom": sbom, "sif": sif}
    targets = {kind: path for kind, path in given.items() if path}
    if [axes.pinned or bool(project), bool(lock), every].count(True) != 1:
        raise UsageError("Say what to export in one way: by axes or --project, with --lock, or with --all.")
    if not targets:
        raise UsageError("Say what to write: --bundle, --context, --wheel, --sbom or --sif.")
    if every and targets.keys() != {"wheel"}:
        raise UsageError("--all goes with --wheel alone.")
    if registry and (targets.keys() != {"sif"} or lock or project or offline):
        raise UsageError("--registry goes with axes and --sif alone.")
    if sif:
        find_apptainer()
    with workspace(offline=offline) as work:
        builder, failures = Builder(work=work), Failures(work.progress)
        if registry and sif:
            source = Destination.choose(registry, matrix_file, axes.rules).registry
            found = find(source, axes.request, work.progress, axes.rules)
            work.progress.note(f"Taking {found.reference}, which is {found.record.cell.name}.")
            sif_from_registry(work, found, sif)
        elif every:
            for entry in whole_matrix(work, axes, matrix_file).entries:
                with failures.of(name := lasting_name(entry)):
                    folder, _ = entry_folder(builder, axes, matrix_file, entry, fresh=False)
                    _export(builder, folder, {"wheel": targets["wheel"] / name})
        else:
            with locked_cell(
                work, lock or chosen_folder(builder, axes, project, update=False).path
            ) as folder:
                targets = _export(builder, folder, targets)
    if as_json:
        show_json({kind: str(path) for kind, path in targets.items()})
    else:
        print(*targets.values(), sep="\n")
    failures.conclude()


def _export(builder: Builder, folder: CellFolder, targets: Mapping[str, Path]) -> dict[str, Path]:
    work, written = builder.work, dict(targets)
    for kind, path in targets.items():
        if kind == "bundle":
            write_bundle(work, folder, path)
        elif kind == "context":
            export_context(work, folder, path)
        elif kind == "sbom":
            write_file(path, _sbom(work, folder))
        elif kind == "sif":
            sif_from_engine(work, _checked_image(builder, folder), path)
        elif folder.read_lock().cell.project:
            export_project_wheels(work, _checked_image(builder, folder), path)
        else:
            written[kind] = export_wheel(work, folder, path)
    return written


def _checked_image(builder: Builder, folder: CellFolder) -> str:
    built = builder.build(folder)
    if built.record.verdict.status == "failed":
        raise CheckError(f"{built.image} failed its checks.", f"`matrixbuild test {built.image}` shows why.")
    return built.image


def _sbom(work: Workspace, folder: CellFolder) -> bytes:
    lock = folder.read_lock()
    for record in (cell_folder(work.store, lock.cell.name).read_record(), folder.read_record()):
        if record and record.lock == lock.sha256:
            return make_sbom(lock, record)
    raise UsageError(f"{lock.cell.name} has not been built from this lock.", "Run `matrixbuild build` first.")
