"""From a project's requirements to locked wheels and source trees. torch is never among them."""

import datetime
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.utils import InvalidName, canonicalize_name
from packaging.version import InvalidVersion, Version

from matrixbuild.build import StepError
from matrixbuild.errors import InputError, UnsolvableError
from matrixbuild.fetch import fetch_inputs
from matrixbuild.model.lock import Input
from matrixbuild.model.recipe import Recipe
from matrixbuild.project import direct
from matrixbuild.project.facts import facts
from matrixbuild.project.metadata import Answer, Inspector, Tree
from matrixbuild.project.requirements import parse
from matrixbuild.project.solving import NeedsSdistError, Package, Problem, solve
from matrixbuild.resolve.spelling import COMPANIONS
from matrixbuild.sources import pypi

MOST_TREES = 100


class NeedsCompanionsError(UnsolvableError):
    """The index's torchvision or torchaudio would not fit the cell's torch, so the cell must bring them."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(sorted(names))
        super().__init__(f"The project needs {' and '.join(self.names)}, which the cell lacks.")


@dataclass(frozen=True, kw_only=True)
class Dependencies:
    wheels: tuple[Input, ...]
    trees: tuple[Tree, ...]


class Solver:
    def __init__(
        self, inspector: Inspector, recipe: Recipe, target: pypi.Target, date: datetime.date
    ) -> None:
        self._inspector, self._work = inspector, inspector.work
        self._recipe, self._target, self._date = recipe, target, date
        self._installed = inspector.installed()
        self._pinned = [name for name in ("torch", *COMPANIONS) if name in self._installed]
        self._fixed = [Package(name=name, version=self._installed[name]) for name in self._pinned]
        self._wanted: list[str] = []
        self._direct: dict[str, tuple[str, Tree]] = {}
        self._sdists: dict[str, list[Package]] = {}
        self._described = 0

    def describe_own(self, tree: Tree) -> tuple[Answer, Sequence[str]]:
        """A tree's metadata, and what it needs to be built."""
        self._described += 1
        if self._described > MOST_TREES:
            raise InputError(f"The project needs more than the limit of {MOST_TREES} source packages.")
        needed: list[str] = []
        while True:
            tools = self._lock_tools(needed)
            answer = self._inspector.describe(tree, tools)
            undeclared = facts().build_modules.get((answer.missing_module or "").partition(".")[0])
            asked = self._parse([*answer.build_requires, *filter(None, [undeclared])], tree.name)
            new = [str(each) for each in asked if self._lacks(each) and str(each) not in needed]
            needed += new
            if answer.metadata:
                return answer, needed
            if not new:
                raise StepError(f"Reading the metadata of {tree.name}", answer.output)

    def lock(
        self, requirements: Iterable[Requirement], own: Iterable[tuple[Answer, Sequence[str]]]
    ) -> Dependencies:
        for answer, needed in own:
            package = self._package(answer, "the project")
            self._fixed.append(package)
            self._wanted += [package.name, *needed]
        self._wanted += [text for each in requirements if (text := self._plain(each))]
        while True:
            try:
                entries = solve(self._work, self._target, self._problem(self._wanted), self._date)
            except NeedsSdistError as error:
                self._sdists |= {name: [] for name in error.names}
                continue
            if missing := {entry["name"] for entry in entries} & set(COMPANIONS):
                raise NeedsCompanionsError(missing)
            items = [pypi.locked_input(self._work, self._target, entry) for entry in entries]
            sdists = [Tree(name=it.name, archives=(it,)) for it in items if it.name in self._sdists]
            if not [tree for tree in sdists if self._learn(tree)]:
                break
        for item in items:
            if old := self._installed.get(item.name):
                self._work.progress.note(f"The requirements replace {item.name} {old} by {item.version}.")
        everything = [*sdists, *(tree for _, tree in self._direct.values())]
        wheels = [it for it in items if it.name not in self._sdists]
        wheels += [tree.archives[0] for tree in everything if _is_wheel(tree)]
        return Dependencies(wheels=tuple(wheels), trees=tuple(it for it in everything if not _is_wheel(it)))

    def _problem(self, requirements: Sequence[str]) -> Problem:
        return Problem(
            requirements=requirements,
            fixed=self._fixed,
            installed=self._installed,
            caps=self._recipe.caps,
            undated=self._recipe.undated,
            sdists=self._sdists,
        )

    def _lock_tools(self, needed: Sequence[str]) -> list[Input]:
        if not needed:
            return []
        entries = solve(self._work, self._target, self._problem(needed), self._date)
        tools = [
            pypi.locked_input(self._work, self._target, it)
            for it in entries
            if it["name"] not in self._sdists
        ]
        fetch_inputs(self._work, tools, self._target)
        return tools

    def _learn(self, tree: Tree) -> bool:
        """Describe an sdist that the solver chose. False if the solver knew it already."""
        (item,) = tree.archives
        known = self._sdists[item.name]
        if any(package.version == item.version for package in known):
            return False
        fetch_inputs(self._work, [item], self._target)
        answer, needed = self.describe_own(tree)
        package = self._package(answer, tree.name)
        known.append(
            Package(name=item.name, version=item.version, requires=package.requires, extras=package.extras)
        )
        self._wanted += needed
        return True

    def _lacks(self, requirement: Requirement) -> bool:
        """Whether a build needs this installed. It always uses the cell's own torch and numpy."""
        version = self._installed.get(requirement.name)
        if requirement.url or requirement.name in (*self._pinned, "numpy"):
            return False
        return not (version and requirement.specifier.contains(version, prereleases=True))

    def _parse(self, texts: Iterable[str], place: str) -> list[Requirement]:
        return [requirement for text in texts if (requirement := parse(text, place))]

    def _package(self, answer: Answer, place: str) -> Package:
        headers = answer.headers
        requires = (self._plain(each) for each in self._parse(headers.get_all("Requires-Dist", ()), place))
        try:
            return Package(
                name=canonicalize_name(headers.get("Name", ""), validate=True),
                version=str(Version(headers.get("Version", ""))),
                requires=tuple(filter(None, requires)),
                extras=tuple(canonicalize_name(extra) for extra in headers.get_all("Provides-Extra", ())),
            )
        except (InvalidName, InvalidVersion) as error:
            raise InputError(f"The metadata of {place} is not valid: {error}.") from error

    def _plain(self, requirement: Requirement) -> str | None:
        """The requirement as the solver may see it: without a URL, and with no say about torch."""
        marker, url = requirement.marker, requirement.url
        if requirement.name in self._pinned:
            version = self._installed[requirement.name]
            if url or not requirement.specifier.contains(version, prereleases=True):
                self._work.progress.note(f"{requirement} is asked for. The cell's {version} stays.")
            return None
        if requirement.name in COMPANIONS and not marker:
            raise NeedsCompanionsError([requirement.name])
        if not url:
            return str(requirement)
        python = self._target.python
        system = {"python_version": python.rpartition(".")[0], "python_full_version": python, "extra": ""}
        if marker and not marker.evaluate(system | {"sys_platform": "linux", "platform_system": "Linux"}):
            return None
        extras = f"[{','.join(sorted(requirement.extras))}]" if requirement.extras else ""
        return self._name_of(url) + extras

    def _name_of(self, url: str) -> str:
        if url not in self._direct:
            tree = direct.obtain(self._work, url, self._date)
            answer, needed = (self._read_wheel(tree), ()) if _is_wheel(tree) else self.describe_own(tree)
            self._direct[url] = canonicalize_name(answer.headers.get("Name", "")), tree
            package = self._package(answer, tree.name)
            if package.name in self._pinned:
                self._work.progress.note(f"{url} is asked for. The cell's {package.name} stays.")
                return self._direct.pop(url)[0]
            self._fixed.append(package)
            self._wanted += needed
            # Its own dependencies are built first.
            self._direct[url] = self._direct.pop(url)
        return self._direct[url][0]

    def _read_wheel(self, tree: Tree) -> Answer:
        try:
            with zipfile.ZipFile(self._work.store.blob(tree.archives[0].sha256)) as wheel:
                (name,) = (
                    it for it in wheel.namelist() if it.count("/") == 1 and it.endswith("-info/METADATA")
                )
                with wheel.open(name) as file:
                    return Answer(metadata=file.read(1 << 20).decode(errors="replace"))
        except (zipfile.BadZipFile, ValueError) as error:
            raise InputError(f"{tree.name} is not a wheel.") from error


def _is_wheel(tree: Tree) -> bool:
    return tree.archives[0].filename.endswith(".whl")
