"""`matrixbuild pull`."""

from dataclasses import dataclass

from matrixbuild.cli.axes import Axes, with_axes
from matrixbuild.cli.destination import Destination, RegistryOption
from matrixbuild.cli.options import MATRIX_FILE, MatrixOption
from matrixbuild.cli.output import JsonFlag
from matrixbuild.cli.results import ImageResult, show_results
from matrixbuild.cli.selection import workspace
from matrixbuild.publish import pull


@dataclass(frozen=True, kw_only=True)
class PulledResult(ImageResult):
    reference: str


@with_axes
def command(
    axes: Axes,
    registry: RegistryOption = None,
    matrix_file: MatrixOption = MATRIX_FILE,
    as_json: JsonFlag = False,
) -> None:
    """Fetch the best published image that has the given axes, or that runs on the given GPU."""
    source = Destination.choose(registry, matrix_file, axes.rules).registry
    with workspace() as work:
        pulled = pull(work.engine, work.store, work.settings, source, axes.request, work.progress, axes.rules)
        record = pulled.record
        work.progress.note(
            f"Pulled {pulled.reference}. Its publisher ran these checks on {record.date:%Y-%m-%d}; "
            "`matrixbuild test` runs them here."
        )
    result = ImageResult.of(record.cell, pulled.image, record.verdict)
    show_results([PulledResult(**vars(result), reference=pulled.reference)], as_json=as_json)
