"""Proves that an image works, by running checks inside it."""

from collections.abc import Sequence

from docker.models.images import Image

from matrixbuild.documents import from_json
from matrixbuild.engine import CELL_LABEL, Engine
from matrixbuild.errors import UsageError
from matrixbuild.model.cell import Cell
from matrixbuild.model.record import CheckResult, Status, UserCheck, Verdict
from matrixbuild.progress import Progress
from matrixbuild.verify.catalog import Check, all_checks
from matrixbuild.verify.gpus import find_gpus
from matrixbuild.verify.sandbox import run_checks

__all__ = ["cell_of", "verify"]


def cell_of(image: Image) -> Cell:
    """The cell that an image says it is."""
    name = image.tags[0] if image.tags else image.short_id
    if CELL_LABEL not in image.labels:
        raise UsageError(
            f"The image {name} was not built by matrixbuild: it has no label {CELL_LABEL}.",
            "Name an image from `matrixbuild build` or `matrixbuild pull`, or one derived from it.",
        )
    return from_json(image.labels[CELL_LABEL].encode(), Cell, f"The label {CELL_LABEL} of {name}")


def verify(
    engine: Engine, image: str, cell: Cell, progress: Progress, user_checks: Sequence[UserCheck] = ()
) -> Verdict:
    checks = [check for check in all_checks(user_checks) if cell.project or check.needs != "project"]
    return judge(engine, image, cell, progress, checks)


def judge(engine: Engine, image: str, cell: Cell, progress: Progress, checks: Sequence[Check]) -> Verdict:
    """Run those of the checks that the cell requires."""
    results = {
        check.name: CheckResult(name=check.name, status="skipped", detail=reason)
        for check in checks
        if (reason := check.exemption(cell))
    }
    required = [check for check in checks if check.name not in results]
    gpus = find_gpus(engine, image, progress) if cell.cuda else None
    gpu = None
    with progress.task("Checking the image", len(required)) as task:
        for report in run_checks(engine, image, cell, required, gpus, progress):
            result = results[report.result.name] = report.result
            gpu = gpu or report.gpu
            for line in (*report.output.splitlines(), f"{result.status}: {result.detail}"):
                progress.log(f"[{result.name}] {line}")
            task.advance(1)
    ordered = tuple(results[check.name] for check in checks)
    return Verdict(checks=ordered, status=_status(cell, ordered, gpu), gpu=gpu)


def _status(cell: Cell, results: Sequence[CheckResult], gpu: str | None) -> Status:
    if any(result.status == "failed" for result in results):
        return "failed"
    return "verified without a GPU" if cell.cuda and not gpu else "verified"
