"""`matrixbuild list`."""

from collections import Counter, defaultdict

from msgspec import to_builtins

from matrixbuild.cli.axes import RulesOption, SourcesOption
from matrixbuild.cli.options import MATRIX_FILE, MatrixOption
from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.matrix import Matrix, load_matrix, status_of
from matrixbuild.model.record import Status
from matrixbuild.resolve import load_rules
from matrixbuild.resolve.pins import as_options
from matrixbuild.resolve.spelling import parse_sources


def command(
    matrix_file: MatrixOption = MATRIX_FILE,
    sources: SourcesOption = None,
    rules: RulesOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Expand the matrix: each cell with its status, and each impossible combination with its reason."""
    matrix = load_matrix(matrix_file, parse_sources(sources), load_rules(rules))
    recorded = {folder.name: folder for folder in matrix_file.parent.glob("images/*")}
    names = [entry.choice.cell.name for entry in matrix.entries]
    statuses: list[Status] = [
        status_of(recorded[name]) if name in recorded and not entry.project else "not built yet"
        for name, entry in zip(names, matrix.entries, strict=True)
    ]
    if as_json:
        cells = [
            {
                **to_builtins(entry.choice.cell),
                "status": status,
                "expect_fail": entry.expect_fail,
                "project": entry.project,
            }
            for entry, status in zip(matrix.entries, statuses, strict=True)
        ]
        show_json({"cells": cells, "skipped": matrix.skipped})
    else:
        print("\n".join(_lines(matrix, statuses)))


def _lines(matrix: Matrix, statuses: list[Status]) -> list[str]:
    width = max(map(len, statuses), default=0)
    lines = [
        f"{status:{width}}  {entry.choice.cell.name}{'  (expected to fail)' if entry.expect_fail else ''}"
        + (f"  (with the project {entry.project})" if entry.project else "")
        for entry, status in zip(matrix.entries, statuses, strict=True)
    ]
    by_reasons = defaultdict(list)
    for skipped in matrix.skipped:
        by_reasons[skipped.reasons].append(f"  skipped: {as_options(skipped.request)}")
    for reasons, requests in by_reasons.items():
        lines += ["", " ".join(reasons), *requests]
    counts = [f"{count} {status}" for status, count in Counter(statuses).items()]
    return [*lines, "", ", ".join([*counts, f"{len(matrix.skipped)} skipped"]) + "."]
