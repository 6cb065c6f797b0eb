"""`matrixbuild report`."""

import sys
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from matrixbuild.cli.axes import RulesOption, SourcesOption
from matrixbuild.cli.options import MATRIX_FILE, MatrixOption
from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.documents import write_file
from matrixbuild.errors import CheckError
from matrixbuild.matrix import load_matrix
from matrixbuild.report import text
from matrixbuild.report.comparison import Row, compare, update_images, write_state
from matrixbuild.report.outcomes import read_images, read_results
from matrixbuild.report.page import page
from matrixbuild.resolve import load_rules
from matrixbuild.resolve.spelling import parse_sources

ResultsArgument = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[RESULTS]...", help="Folders from `build --all --results`. Without any, images/."
    ),
]
PreviousOption = Annotated[
    Path | None, typer.Option("--previous", metavar="DIR", help="The report to compare with.")
]
OutOption = Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write the report.")]
UpdateImagesFlag = Annotated[
    bool, typer.Option("--update-images", help="Copy new locks and records that passed into images/.")
]


def command(
    results: ResultsArgument = None,
    previous: PreviousOption = None,
    out: OutOption = Path("report"),
    update: UpdateImagesFlag = False,
    matrix_file: MatrixOption = MATRIX_FILE,
    sources: SourcesOption = None,
    rules: RulesOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say what broke and what changed, as a page, JUnit and Markdown."""
    images = matrix_file.parent / "images"
    if results:
        run = read_results(results)
    else:
        run = read_images(load_matrix(matrix_file, parse_sources(sources), load_rules(rules)), images)
    rows = compare(run, previous, images)
    write_file(out / "index.html", page(rows, run.registry).encode())
    write_file(out / "summary.md", text.markdown(rows).encode())
    write_file(out / "junit.xml", text.junit(rows))
    write_state(rows, out)
    updated = update_images(rows, images) if update else []
    for name in updated:
        print(f"Updated {images / name}", file=sys.stderr)
    if as_json:
        show_json({"cells": list(map(_as_json, rows)), "updated": updated, "page": str(out / "index.html")})
    else:
        for row in rows:
            if row.group not in ("passing", "not built yet"):
                print(f"{row.group}: {row.outcome.name}\n{textwrap.indent(text.details(row), '  ')}\n")
        print(f"{text.headline(rows)}. The page is {out / 'index.html'}")
    if code := next(filter(None, map(_exit_code, rows)), 0):
        raise typer.Exit(code)


def _exit_code(row: Row) -> int:
    """A break that was reported before fails nothing, so that a red night is news."""
    if row.group == "infrastructure failure" and row.outcome.error:
        return row.outcome.error.exit_code
    return CheckError.exit_code if row.group == "newly broken" else 0


def _as_json(row: Row) -> dict[str, object]:
    outcome, history = row.outcome, row.history
    return {
        "name": outcome.name,
        "cell": outcome.cell,
        "group": row.group,
        "problem": text.problem(row),
        "last_green": history.last_green,
        "broken_since": history.broken_since,
        "changes": row.changes and [change._asdict() for change in row.changes],
    }
