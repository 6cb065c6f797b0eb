"""Solving a project's requirements on top of what the cell has installed.

uv does the solving, and builds nothing. What is installed, and each source tree, is shown to it as a wheel
that holds only metadata. When it needs an sdist, that is described in a container, and it solves again.
"""

import datetime
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from matrixbuild.errors import UnsolvableError
from matrixbuild.sources import period, pypi
from matrixbuild.workspace import Workspace

_NEEDS_SDIST = re.compile(r"Wheels are required for `([^`]+)`")
_WORD = re.compile(r"[a-z0-9][a-z0-9-]*")


@dataclass(frozen=True, kw_only=True)
class Package:
    """All that the solver knows of a package that it cannot ask the index about."""

    name: str
    version: str
    requires: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Problem:
    requirements: Sequence[str]
    fixed: Sequence[Package]
    """torch, its companions and the source trees."""
    installed: Mapping[str, str]
    """These stay, unless the requirements cannot be met with them."""
    caps: Sequence[str]
    undated: Sequence[str]
    sdists: Mapping[str, Sequence[Package]]
    """The versions that have been described, of each package that has no wheel."""


class NeedsSdistError(UnsolvableError):
    def __init__(self, names: Iterable[str]) -> None:
        self.names = sorted(names)
        super().__init__(f"The Python index has no wheels of {', '.join(self.names)} that fit.")


def solve(
    work: Workspace, target: pypi.Target, problem: Problem, date: datetime.date
) -> list[dict[str, Any]]:
    """The entries of a pylock.toml that come from the index."""
    with work.store.scratch() as scratch:
        errors = []
        for day in (*period.dates(date), None):
            try:
                solution = _at(work, target, problem, day, scratch)
            except NeedsSdistError:
                raise
            except UnsolvableError as error:
                errors.append(error)
                continue
            if day != date:
                work.progress.note(
                    f"The requirements have no solution on {date}. Taking {day or 'the newest'}."
                )
            return [entry for entry in solution if "archive" not in entry]
    raise UnsolvableError(errors[-1].cause, "Change the requirement, or choose another torch or Python.")


def _at(
    work: Workspace, target: pypi.Target, problem: Problem, day: datetime.date | None, scratch: Path
) -> list[dict[str, Any]]:
    fixed = {package.name: _stub(scratch, package) for package in problem.fixed}
    kept = {
        name: _stub(scratch, Package(name=name, version=version))
        for name, version in problem.installed.items()
        if name not in fixed and _is_version(version)
    }
    caps = {Requirement(cap).name: cap for cap in problem.caps}
    options = ["--constraints", str(scratch / "constraints.txt")]
    if day:
        options += [f"--exclude-newer={day}T23:59:59Z"]
        options += [f"--exclude-newer-package={name}=false" for name in problem.undated]
    sdists = {
        name: [
            {"version": it.version, "requires-dist": it.requires, "provides-extra": it.extras} for it in known
        ]
        for name, known in problem.sdists.items()
    }
    while True:
        (scratch / "constraints.txt").write_text("\n".join((caps | kept | fixed).values()))
        try:
            return pypi.solve(work, target, list(problem.requirements), options, sdists)
        except UnsolvableError as error:
            named = set(_WORD.findall(error.cause))
            if wanted := set(_NEEDS_SDIST.findall(error.cause)) - problem.sdists.keys():
                raise NeedsSdistError(wanted) from error
            # The project's word counts for more than ours. The checks then say whether torch still works.
            giving_way = kept if named & kept.keys() else caps
            if not named & giving_way.keys():
                raise
            for name in named & giving_way.keys():
                del giving_way[name]


def _is_version(text: str) -> bool:
    try:
        return bool(Version(text))
    except InvalidVersion:
        return False


def _stub(folder: Path, package: Package) -> str:
    """A constraint that ties the name to a wheel that holds only this metadata."""
    stem = f"{canonicalize_name(package.name, validate=True).replace('-', '_')}-{Version(package.version)}"
    lines = ["Metadata-Version: 2.1", f"Name: {package.name}", f"Version: {package.version}"]
    lines += [f"Provides-Extra: {extra}" for extra in package.extras]
    lines += [f"Requires-Dist: {requirement}" for requirement in package.requires]
    path = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{stem}.dist-info/METADATA", "\n".join(lines) + "\n")
    return f"{package.name} @ {path.as_uri()}"
