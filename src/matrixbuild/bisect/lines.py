"""The points between two values of an axis."""

import dataclasses
from collections.abc import Sequence

from matrixbuild.errors import UsageError
from matrixbuild.model.request import Request
from matrixbuild.resolve import Rules, git_reference
from matrixbuild.resolve.revisions import RELEASE
from matrixbuild.resolve.spelling import spell
from matrixbuild.resolve.versions import matches, numbers
from matrixbuild.sources.git.addresses import top_address
from matrixbuild.sources.git.names import commits_between
from matrixbuild.sources.git.objects import Session
from matrixbuild.workspace import Workspace

AXES = ("torch", "cuda", "python", "gcc", "pybind", "os")


def _known(rules: Rules, axis: str) -> Sequence[str]:
    """In ascending order."""
    tables = rules.tables
    if axis == "os":
        return sorted(tables.systems, key=lambda name: tables.systems[name].date)
    values = {
        "torch": rules.releases,
        "cuda": tables.cudas,
        "python": tables.pythons,
        "gcc": {gcc for system in tables.systems.values() for gcc in system.gcc.split()},
        "pybind": rules.pybinds,
    }[axis]
    return sorted(values, key=numbers)


def spelt(rules: Rules, axis: str, text: str) -> str:
    if axis not in AXES:
        raise UsageError(f"There is no axis {axis[:40]!r} to bisect.", f"Choose from {', '.join(AXES)}.")
    return str(spell(axis, text, rules)[axis])


def is_in_git(request: Request, axis: str, ends: Sequence[str]) -> bool:
    return axis == "torch" and (bool(request.repository) or not all(map(RELEASE.fullmatch, ends)))


def versions(rules: Rules, axis: str, good: str, bad: str) -> list[str]:
    """From good to bad, which may be downwards. `1.10` is the newest 1.10, as everywhere."""
    known = list(_known(rules, axis))
    if axis == "os":
        known = [name for name in known if name[0] in (good[0], bad[0])]

    def place(value: str) -> int:
        found = [
            i for i, each in enumerate(known) if each == value or (axis != "os" and matches(each, value))
        ]
        if not found:
            raise UsageError(f"The rules know no {axis} {value}.", f"Choose from {', '.join(known)}.")
        return found[-1]

    start, end = place(good), place(bad)
    if start == end:
        raise UsageError(f"--good and --bad are both {axis} {known[start]}.")
    return known[start : end + 1] if start < end else known[end : start + 1][::-1]


def commits(work: Workspace, rules: Rules, request: Request, good: str, bad: str) -> list[str]:
    """Full shas, from good to bad."""
    session, address = Session(work.store, work.settings, work.progress), top_address(request.repository)
    ends = [git_reference(dataclasses.replace(request, torch=end), rules) for end in (good, bad)]
    line = commits_between(session, address, *ends)
    if len(line) == 1:
        line = commits_between(session, address, *reversed(ends))[::-1]
    if len(line) == 1:
        raise UsageError(f"--good and --bad are both the commit {line[0]}.")
    return line
