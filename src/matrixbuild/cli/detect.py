"""`matrixbuild detect`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from matrixbuild.cli.axes import Axes, with_axes
from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.detect import Detection, Evidence, detect
from matrixbuild.detect.plans import Plan


@with_axes
def command(
    axes: Axes,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project's checkout.")],
    as_json: JsonFlag = False,
) -> None:
    """Work out which torch, CUDA and Python a project needs, without running any of it."""
    found = detect(folder, axes.request, axes.rules)
    if not as_json:
        print(*_report(found), sep="\n")
        return
    facts = {name: getattr(found, name) for name in ("wanted", "evidence", "conflicts", "date", "unread")}
    show_json(facts | _as_json(found.authors) | {"nearest": found.nearest and _as_json(found.nearest)})


def _as_json(plan: Plan) -> dict[str, object]:
    return {"cell": plan.cell, "command": plan.command, "notes": plan.notes, "edits": plan.edits}


def _report(found: Detection) -> Iterator[str]:
    for axis, version in found.wanted.items():
        yield f"{axis} {version or 'is not stated'}"
        yield from (_quote(each, "") for each in found.evidence if each.axis == axis)
        yield from (_quote(each, "conflict: ") for each in found.conflicts if each.axis == axis)
    for kind, count in found.unread.items():
        yield f"{count} {kind} files lie past the limit and were not read."
    yield from _plan("As the authors ran it", found.authors)
    if found.nearest:
        yield from _plan("Nearest that runs on this card", found.nearest)


def _quote(evidence: Evidence, label: str) -> str:
    return f"  {label}{evidence.file}:{evidence.line}: {evidence.says}\n      {evidence.text}"


def _plan(title: str, plan: Plan) -> Iterator[str]:
    yield f"\n{title}: {plan.cell.name if plan.cell else 'no cell'}"
    yield from (f"  {note}" for note in plan.notes)
    for edit in plan.edits:
        yield f"  edit {edit.file}:{edit.line}: {edit.change}\n      {edit.text}"
    if plan.command:
        yield f"  {plan.command}"
