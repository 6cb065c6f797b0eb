"""Local images and their check results, as `build`, `test`, `pull` and `run` name and show them."""

import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

import docker.errors
import typer

from matrixbuild.cli.output import show_json
from matrixbuild.engine import Engine
from matrixbuild.errors import CheckError, UsageError
from matrixbuild.model.cell import Cell
from matrixbuild.model.record import CheckResult, Status, Verdict
from matrixbuild.settings import Settings
from matrixbuild.verify import cell_of

ImageArgument = Annotated[
    str, typer.Argument(metavar="IMAGE", help="A local image, or the name of its cell.")
]

REFERENCE = re.compile(r"\w[\w.:@-]*(/\w[\w.:@-]*)*", re.ASCII)
# What a program in the image printed must not steer the terminal.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True, kw_only=True)
class ImageResult:
    cell: Cell
    image: str
    checks: tuple[CheckResult, ...]
    status: Status | None = None
    gpu: str | None = None

    @classmethod
    def of(cls, cell: Cell, image: str, verdict: Verdict) -> ImageResult:
        return cls(cell=cell, image=image, checks=verdict.checks, status=verdict.status, gpu=verdict.gpu)

    @property
    def failures(self) -> list[str]:
        return [check.name for check in self.checks if check.status == "failed"]


def find_image(engine: Engine, settings: Settings, name: str) -> tuple[str, Cell]:
    """The reference and the cell of the image that the user named."""
    for reference in (name, f"{settings.repository}:{name}"):
        with suppress(docker.errors.APIError):  # The engine's answer to a malformed reference.
            if REFERENCE.fullmatch(reference) and (image := engine.image(reference)):
                return reference, cell_of(image)
    raise UsageError(
        f"The engine has no image {name!r}.",
        f"`docker images {settings.repository}` lists yours; `matrixbuild build` and `pull` add one.",
    )


def show_results(results: Sequence[ImageResult], *, as_json: bool) -> None:
    """Print the results. If a check failed, the command then ends with the exit code for that."""
    if as_json:
        show_json({"images": results})
    else:
        print("\n\n".join(map(_describe, results)))
    if any(result.failures for result in results):
        raise typer.Exit(CheckError.exit_code)


def _describe(result: ImageResult) -> str:
    width = max((len(check.name) for check in result.checks), default=0)
    lines = []
    for check in result.checks:
        status = "FAILED" if check.status == "failed" else check.status
        seconds = f"{check.seconds:.1f} s" if check.seconds else ""
        head = f"  {status:7}  {check.name:{width}}  {seconds:>7}  "
        detail = textwrap.indent(CONTROL_CHARACTERS.sub(" ", check.detail), " " * len(head))
        lines.append(head + detail.lstrip())
    outcome = f"failed {', '.join(result.failures)}" if result.failures else result.status
    card = f" on {result.gpu}" if result.gpu else ""
    return "\n".join([*lines, f"{result.image}: {outcome}{card}" if outcome else result.image])
