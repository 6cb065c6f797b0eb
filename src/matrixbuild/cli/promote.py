"""`matrixbuild promote`."""

from pathlib import Path
from typing import Annotated

import typer

from matrixbuild.cli.axes import RulesOption
from matrixbuild.cli.destination import Destination, RegistryOption
from matrixbuild.cli.failures import Failures
from matrixbuild.cli.options import MATRIX_FILE, MatrixOption
from matrixbuild.cli.output import JsonFlag
from matrixbuild.cli.publish import show_published
from matrixbuild.cli.selection import workspace
from matrixbuild.publish import promote
from matrixbuild.report.outcomes import read_results
from matrixbuild.resolve import load_rules


def command(
    results: Annotated[list[Path], typer.Argument(help="Folders from `build --all --push --hold-tags`.")],
    registry: RegistryOption = None,
    matrix_file: MatrixOption = MATRIX_FILE,
    rules: RulesOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Move the tags to each pushed image whose latest checks passed. It needs no engine."""
    destination = Destination.choose(registry, matrix_file, load_rules(rules))
    published = {}
    with workspace() as work:
        failures = Failures(work.progress)
        for name, outcome in read_results(results).outcomes.items():
            if not (outcome.reference and outcome.record):
                continue
            if outcome.health != "green":
                work.progress.note(f"Not promoted: {name} did not pass its latest checks.")
                continue
            with failures.of(name):
                published[name] = promote(
                    destination.registry, outcome.reference, outcome.record, work.progress
                )
    show_published(published, failures, as_json=as_json)
    failures.conclude()
