"""A project's lock: that of a verified cell, with the project's files and dependencies added."""

import dataclasses
import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass

from packaging.requirements import Requirement

from matrixbuild.documents import read_json, to_json, write_file
from matrixbuild.errors import InputError
from matrixbuild.fetch import fetch
from matrixbuild.model.cell import OnCell
from matrixbuild.model.lock import Input, Lock, fingerprint
from matrixbuild.model.recipe import Recipe
from matrixbuild.model.request import Request
from matrixbuild.project.dependencies import Dependencies, NeedsCompanionsError, Solver
from matrixbuild.project.metadata import Inspector
from matrixbuild.project.recipe import arch_for, own_trees, project_files, system_layer
from matrixbuild.project.requirements import read_requirements
from matrixbuild.project.snapshot import Snapshot, pack, take_snapshot
from matrixbuild.render import render
from matrixbuild.sources import apt, base, pypi
from matrixbuild.store.folders import CellFolder, hash_files, locked_folder
from matrixbuild.workspace import Workspace

__all__ = ["NeedsCompanionsError", "Snapshot", "lock_project", "read_requirements", "take_snapshot"]


@dataclass(frozen=True, kw_only=True)
class Solved:
    """Kept in the store, so that an edit to the project's code asks no index."""

    python: Dependencies
    apt: tuple[Input, ...]


def lock_project(
    work: Workspace,
    cell: CellFolder,
    image: str,
    snapshot: Snapshot,
    requirements: Sequence[Requirement],
    request: Request,
    *,
    update: bool,
) -> CellFolder:
    """`image` is the cell's, on the engine."""
    below, files = cell.read_locked()
    recipe, date = render(below.cell), request.as_of or snapshot.date or below.cell.as_of
    (python,) = (item.version for item in below.inputs["conda-image"] if item.name == "python")
    solver = Solver(Inspector(work, image, below.sha256), recipe, pypi.Target(python, recipe.glibc), date)
    archive = pack(work.store, snapshot)
    trees = own_trees(snapshot, archive)
    own = [solver.describe_own(tree) for tree in trees]
    asked = [(answer.metadata, needed) for answer, needed in own], list(map(str, requirements))
    memo = work.store.root / "requests" / fingerprint("project", below.sha256, date, asked)
    solved = read_json(memo, Solved) if memo.exists() and not update else None
    if not (solved and _is_whole(work, solved.python)):
        if work.settings.offline:
            raise InputError("The project's requirements have no lock yet, and --offline forbids making one.")
        with work.progress.task(f"Solving the project's requirements as of {date}"):
            found = solver.lock(requirements, own)
            solved = Solved(python=found, apt=_lock_system(work, below, recipe, found))
        write_file(memo, to_json(solved))
    arch = arch_for(below.cell, request.gpu)
    stage, files = project_files(below.cell, files, snapshot, trees, solved.python, arch)
    groups = {
        "apt-project": solved.apt,
        "wheels-project": solved.python.wheels,
        "sources-project": tuple(item for tree in solved.python.trees for item in tree.archives),
        "project": (archive,),
    }
    on = OnCell(cell=below.cell.name, lock=below.sha256, stage=stage, as_of=date)
    named = dataclasses.replace(below.cell, name=_name(below.cell.name, snapshot, arch), project=on)
    today = datetime.datetime.now(datetime.UTC).date()
    lock = dataclasses.replace(
        below, cell=named, date=today, files=hash_files(files), inputs=below.inputs | groups
    )
    folder = locked_folder(work.store, named.name)
    with work.store.exclusive(f"{named.name}.lock"):
        folder.update(files, lock, work.progress)
    return folder


def _is_whole(work: Workspace, found: Dependencies) -> bool:
    """What came from a URL cannot be fetched again by the lock alone."""
    items = (*found.wheels, *(item for tree in found.trees for item in tree.archives))
    return all(item.source == pypi.SOURCE or work.store.holds(item) for item in items)


def _lock_system(work: Workspace, below: Lock, recipe: Recipe, found: Dependencies) -> tuple[Input, ...]:
    layer = system_layer(below.cell, found)
    if not layer.apt:
        return ()
    tarball = fetch(work, below, ())
    recipe = dataclasses.replace(recipe, layers=(*recipe.layers, layer), source_packages=())
    return apt.lock_layers(work, recipe, tarball, base.as_image(work.engine, work.settings, tarball))[
        "apt-project"
    ]


def _name(cell: str, snapshot: Snapshot, arch: str | None) -> str:
    """It outlasts edits, so that each does not leave an image behind."""
    label = re.sub(r"[^a-z0-9]+", "-", snapshot.root.name.lower())[:20].strip("-") or "project"
    suffix = f"-{label}-{fingerprint(cell, ascii(snapshot.root), arch)[:8]}"
    return cell[: 128 - len(suffix)] + suffix
