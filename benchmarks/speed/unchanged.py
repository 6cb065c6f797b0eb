"""`build` when there is nothing to do."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cells import SOURCES, locked, matrixbuild
from rows import Row

from matrixbuild.engine import LOCK_LABEL
from matrixbuild.matrix import load_matrix
from matrixbuild.store import Store
from matrixbuild.store.folders import CellFolder, cell_folder
from matrixbuild.workspace import Workspace

REAL = {"torch": "1.13.1", "cuda": "none"}
MANY = {
    "torch": ["1.12.1", "1.13.1", "2.0.0"],
    "cuda": "none",
    "python": ["3.8", "3.9", "3.10"],
    "gcc": ["9", "10", "11"],
    "flavor": ["devel", "runtime"],
    "sources": SOURCES,
}
REPOSITORY = "matrixbuild-benchmark"
ROUNDS = 5


def unchanged(work: Workspace, scratch: Path) -> Iterator[Row]:
    """The many cells are stand-ins, in a store of their own: one real lock and image under other names."""
    (real,) = locked(scratch / "one", [REAL])
    matrixbuild("build", "--lock", real.path)
    yield _timed("One cell, with nothing changed", 1, "--lock", real.path)

    matrix_file, store = scratch / "matrix.yaml", Store(scratch / "store")
    matrix_file.write_text(json.dumps({"matrix": [MANY]}))
    cells = [entry.choice.cell for entry in load_matrix(matrix_file, frozenset(SOURCES)).entries]
    (lock, files), record = real.read_locked(), real.read_record()
    try:
        for cell in cells:
            copy = replace(lock, cell=cell)
            CellFolder(scratch / "images" / cell.name).write(files, copy)
            cell_folder(store, cell.name).write_record(replace(record, cell=cell, lock=copy.sha256))
            _relabel(f"{work.settings.repository}:{lock.cell.name}", f"{REPOSITORY}:{cell.name}", copy.sha256)
        where = {"MATRIXBUILD_HOME": store.root, "MATRIXBUILD_REPOSITORY": REPOSITORY}
        yield _timed(
            f"{len(cells)} cells, with nothing changed",
            3,
            "--all",
            "--offline",
            "--matrix",
            matrix_file,
            **where,
        )
    finally:
        for cell in cells:
            work.engine.untag(f"{REPOSITORY}:{cell.name}")


def _relabel(image: str, tag: str, lock: str) -> None:
    command = ["docker", "buildx", "build", "--quiet", "--provenance=false", f"--label={LOCK_LABEL}={lock}"]
    subprocess.run(
        [*command, "--tag", tag, "-"], input=f"FROM {image}", text=True, check=True, capture_output=True
    )


def _timed(work: str, target: int, *arguments: object, **environment: object) -> Row:
    times = sorted(matrixbuild("build", *arguments, **environment).seconds for _ in range(ROUNDS))
    median = times[ROUNDS // 2]
    return Row(work=work, result=f"{median:.2f} s", target=f"{target} s", met=median < target)
