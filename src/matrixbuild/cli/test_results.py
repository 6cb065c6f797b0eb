"""`matrixbuild test --results`: a night's CUDA images, pulled by digest and checked on a GPU."""

import dataclasses
from functools import cache
from pathlib import Path

from matrixbuild.cli.failures import Failures
from matrixbuild.cli.results import ImageResult, show_results
from matrixbuild.cli.selection import workspace
from matrixbuild.errors import EngineError
from matrixbuild.matrix import load_matrix
from matrixbuild.matrix.shards import lasting_name
from matrixbuild.model.record import Record, UserCheck
from matrixbuild.publish import find_reference, restore
from matrixbuild.report.outcomes import Failure, now, read_results, write_outcome
from matrixbuild.verify import verify
from matrixbuild.workspace import Workspace


def test_results(results: Path, matrix_file: Path | None, *, as_json: bool) -> None:
    """Each outcome is rewritten where it lies."""
    run, images, load = read_results([results]), [], cache(load_matrix)
    with workspace() as work:
        failures = Failures(work.progress)
        for name, outcome in run.outcomes.items():
            if not (outcome.reference and outcome.cell.cuda and outcome.health == "green"):
                continue
            with failures.of(name):
                entries = load(matrix_file, frozenset(outcome.cell.sources)).entries if matrix_file else ()
                checks = next((entry.checks for entry in entries if lasting_name(entry) == name), ())
                record = _on_gpu(work, outcome.reference, checks)
                images.append(ImageResult.of(record.cell, outcome.reference or "", record.verdict))
                outcome = dataclasses.replace(outcome, record=record)
            error = failures.errors.get(name)
            outcome = dataclasses.replace(outcome, date=now(), error=Failure.of(error) if error else None)
            write_outcome(run.folders[name].path.parent, outcome, None)
    try:
        show_results(images, as_json=as_json)
    finally:
        failures.conclude()


def _on_gpu(work: Workspace, reference: str, checks: tuple[UserCheck, ...]) -> Record:
    found = find_reference(reference)
    name = found.record.cell.name
    with work.store.exclusive(name):
        was_here = work.engine.image(f"{work.settings.repository}:{name}")
        image = restore(work.engine, work.store, work.settings, found, work.progress).image
        try:
            verdict = verify(work.engine, image, found.record.cell, work.progress, checks)
        finally:
            if not was_here:
                work.engine.untag(image)
    if verdict.status == "verified without a GPU":
        raise EngineError("The checks found no GPU on this engine.", "Run `matrixbuild doctor`.")
    return found.record.rechecked(verdict)
