"""The project's part of the Dockerfile, and the files that tell its steps what to build."""

import posixpath
import re
from collections.abc import Mapping, Sequence

from matrixbuild.documents import to_json
from matrixbuild.model.cell import Cell
from matrixbuild.model.lock import Input
from matrixbuild.model.recipe import Layer
from matrixbuild.project.dependencies import Dependencies
from matrixbuild.project.facts import SystemLibraries, facts
from matrixbuild.project.metadata import SCRIPTS, Tree
from matrixbuild.project.snapshot import Snapshot
from matrixbuild.render import templates
from matrixbuild.resolve.versions import numbers

_COMPILES = re.compile(rb"cpp_extension|Extension\(|cythonize")
_PACKAGED = re.compile(rb"^(?:\xef\xbb\xbf)?\[build-system\]", re.MULTILINE)


def own_trees(snapshot: Snapshot, archive: Input) -> list[Tree]:
    """The project's own package, or failing that each extension that has a setup.py deeper down."""

    def holds(name: str, pattern: re.Pattern[bytes]) -> bool:
        path = snapshot.root / name
        return name in snapshot.names and path.is_file() and bool(pattern.search(path.read_bytes()))

    if "setup.py" in snapshot.names or holds("pyproject.toml", _PACKAGED):
        folders = ["."]
    elif "CMakeLists.txt" in snapshot.names:
        folders = []
    else:
        scripts = (name for name in snapshot.names if name.endswith("/setup.py") and holds(name, _COMPILES))
        folders = [posixpath.dirname(name) for name in scripts]
    return [
        Tree(name=f"{snapshot.root.name}/{it}".removesuffix("/."), archives=(archive,), folder=it)
        for it in folders
    ]


def _libraries(found: Dependencies) -> list[SystemLibraries]:
    names = {item.name for item in found.wheels}
    return [entry for entry in facts().system_libraries if names.intersection(entry.packages)]


def system_layer(cell: Cell, found: Dependencies) -> Layer:
    renamed = facts().apt_names.get(cell.os, {})
    packages = {renamed.get(name, name) for entry in _libraries(found) for name in entry.apt}
    return Layer(name="project", after="image", apt=tuple(sorted(packages)))


def arch_for(cell: Cell, gpu: str | None) -> str | None:
    """The one of torch's architectures that serves this card. Every other would only cost compile time."""
    if not (gpu and cell.nvcc):
        return None
    plain = (arch.removesuffix("+PTX") for arch in cell.archs)
    best = max((arch for arch in plain if numbers(arch) <= numbers(gpu)), key=numbers, default=None)
    return best and (best if best == gpu else f"{best}+PTX")


def project_files(
    cell: Cell,
    files: Mapping[str, bytes],
    snapshot: Snapshot,
    own: Sequence[Tree],
    found: Dependencies,
    arch: str | None,
) -> tuple[str, dict[str, bytes]]:
    """The name of the cell's last stage, and the cell's files with the project's added."""
    # That of a runtime cell has no name.
    dockerfile, unnamed = re.subn(rb"(?m)^FROM image$", b"FROM image AS cell", files["Dockerfile"])
    stage = "cell" if unnamed else "image"
    added = (
        templates().get_template("project/Dockerfile.j2").render(stage=stage, layer=system_layer(cell, found))
    )

    def plan(trees: Sequence[Tree], modules: Sequence[str] = (), *, cmake: bool = False) -> bytes:
        return to_json(
            {"trees": [it.plan for it in trees], "modules": modules, "cmake": cmake, "archs": arch}
        )

    modules = sorted({entry.module for entry in _libraries(found)})
    return stage, {
        **files,
        "Dockerfile": dockerfile + added.encode(),
        **{f"scripts/project/{name}": (SCRIPTS / name).read_bytes() for name in ("install.py", "trees.py")},
        "scripts/dependencies-plan/plan.json": plan(found.trees, modules),
        "scripts/project-plan/plan.json": plan(own, cmake=not own and "CMakeLists.txt" in snapshot.names),
    }
