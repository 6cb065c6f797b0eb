"""`matrixbuild bisect`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from matrixbuild.bisect import Bisection, Finding, Trial
from matrixbuild.bisect.lines import AXES, spelt
from matrixbuild.cli.axes import Axes, with_axes
from matrixbuild.cli.builder import Builder
from matrixbuild.cli.options import ProjectOption
from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.cli.run import require_local
from matrixbuild.cli.selection import order_of, workspace
from matrixbuild.cli.trials import Trials
from matrixbuild.errors import UsageError
from matrixbuild.model.lock import fingerprint
from matrixbuild.resolve.pins import as_options


@with_axes
def command(
    axes: Axes,
    good: Annotated[str, typer.Option(metavar="VALUE", help="Where the command passes.")],
    bad: Annotated[str, typer.Option(metavar="VALUE", help="Where it fails.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[-- COMMAND...]", help="Exit 0 is good, and 125 skips.")
    ] = None,
    axis: Annotated[str, typer.Option(metavar="NAME", help=f"One of {', '.join(AXES)}.")] = "torch",
    project: ProjectOption = None,
    releases_only: Annotated[bool, typer.Option("--releases-only", help="Compile no commit.")] = False,
    restart: Annotated[bool, typer.Option("--restart", help="Forget an interrupted run.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Find the first value of an axis at which a command fails, or a project no longer builds."""
    ends = [spelt(axes.rules, axis, end) for end in (good, bad)]
    if getattr(axes.request, axis):
        raise UsageError(f"{axis} is the axis that is bisected, so it cannot be pinned too.")
    if axis != "torch" and not axes.request.torch:
        raise UsageError(f"Bisecting {axis} needs --torch, or each point would take another torch.")
    if not (arguments or project):
        raise UsageError("Say what to try at each point.", "End with `-- COMMAND`, or give --project DIR.")
    with workspace() as work:
        require_local(work.engine)
        order = order_of(axes)
        trials = Trials(
            builder=Builder(work=work), order=order, axis=axis, project=project, arguments=arguments or ()
        )
        asked = ascii((axis, ends, arguments, Path.cwd(), project))
        journal = work.store.root / "bisections" / fingerprint(axes.request, asked)
        if restart:
            journal.unlink(missing_ok=True)
        found = Bisection(work, order, axis, journal, trials.attempt).run(*ends, releases_only=releases_only)
        trials.remove_images(but=[found.trials[found.boundary.good], found.trials[found.boundary.bad]])
    _show(trials, found, as_json=as_json)


def _show(trials: Trials, found: Finding, *, as_json: bool) -> None:
    axis, boundary = trials.axis, found.boundary
    good, bad = found.trials[boundary.good], found.trials[boundary.bad]
    others = {
        name: (getattr(good.cell, name), getattr(bad.cell, name))
        for name in (*AXES, "variant")
        if name != axis and getattr(good.cell, name) != getattr(bad.cell, name)
    }
    again = _reproduction(trials, boundary.bad, bad)
    if as_json:
        show_json(
            {"axis": axis, **vars(boundary), "also_changed": others, "command": again, "trials": found.trials}
        )
        return
    print(f"The first bad {axis} is {boundary.bad}: {bad.why}\nThe last good one is {boundary.good}.")
    if boundary.skipped:
        print(f"These could not be tried, and any may be the first: {', '.join(boundary.skipped)}")
    for name, (before, after) in others.items():
        print(f"{name} changes there too, from {before} to {after}. Pin --{name} to rule it out.")
    print(f"To reproduce it:\n  {again}")


def _reproduction(trials: Trials, point: str, bad: Trial) -> str:
    order = trials.order_at(point)
    patches = "".join(f" --patch {shlex.quote(str(path))}" for path in order.patch_files)
    build = f"matrixbuild build {as_options(order.request)}{patches}"
    if not trials.project:
        # Not &&: the image of a point whose checks fail is made all the same.
        return f"{build}; matrixbuild run {bad.image} -- {shlex.join(trials.arguments)}"
    test = ["--test", shlex.join(trials.arguments)] if trials.arguments else []
    return f"{build} {shlex.join(['--project', str(trials.project), *test])}"
