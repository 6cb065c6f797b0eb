"""Results go to standard output; errors and progress go to standard error."""

import sys
from typing import Annotated

import typer

from matrixbuild.documents import to_json
from matrixbuild.errors import MatrixbuildError

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def show_json(value: object) -> None:
    sys.stdout.buffer.write(to_json(value))


def show_error(error: MatrixbuildError, *, as_json: bool = False) -> None:
    print(f"error: {error.cause}\n{error.next_step}".rstrip(), file=sys.stderr)
    if as_json:
        show_json(error.as_json())
