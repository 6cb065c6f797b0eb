"""`matrixbuild diagnose`."""

import sys
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from matrixbuild.cli.axes import RulesOption, SourcesOption
from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.diagnose import Diagnosis, diagnose
from matrixbuild.diagnose.reading import read_text
from matrixbuild.errors import UsageError
from matrixbuild.resolve import load_rules
from matrixbuild.resolve.spelling import parse_sources

NO_ERROR = """\
This log does not hold the error itself. A failed build prints it well above its last lines.
Capture everything and try again: COMMAND 2>&1 | matrixbuild diagnose -
pip needs -v for that, and docker build needs --progress=plain."""


def command(
    file: Annotated[str, typer.Argument(metavar="FILE|-", help="The log, or - for standard input.")],
    sources: SourcesOption = None,
    rules: RulesOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the first real error in a log, its likely cause, and the command to run next."""
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            found = diagnose(read_text(stream, file), parse_sources(sources), load_rules(rules))
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from error
    if as_json:
        show_json(found)
    else:
        print("\n\n".join(_paragraphs(found)))


def _paragraphs(found: Diagnosis) -> list[str]:
    paragraphs = []
    if found.first_error:
        paragraphs.append("First error:\n" + textwrap.indent(found.first_error, "  "))
    for rank, cause in enumerate(found.causes):
        lines = [
            f"{'Less likely' if rank else 'Cause'}: {cause.title} ({cause.id})",
            f"  line {cause.line}: {cause.evidence}",
            textwrap.fill(
                cause.advice, 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
            ),
            *([f"  Next: {cause.command}"] if cause.command else []),
        ]
        paragraphs.append("\n".join(lines))
    if found.causes:
        return paragraphs
    if found.first_error:
        return [*paragraphs, "No known cause matches this error."]
    return [NO_ERROR]
