"""Locking and building the cells that a measurement needs, through the command line."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from matrixbuild.errors import CheckError
from matrixbuild.store.folders import CellFolder

SOURCES = ["debian", "conda-forge", "pypi"]
Entry = Mapping[str, object]


@dataclass(frozen=True, kw_only=True)
class Run:
    seconds: float
    resident_bytes: int
    """The most that the command, or one of its children, held."""


def matrixbuild(*arguments: object, checks: bool = True, **environment: object) -> Run:
    program = ["-m", "matrixbuild"] if checks else [Path(__file__).parent / "scripts/unchecked.py"]
    command = [sys.executable, *map(str, (*program, *arguments))]
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    start = time.monotonic()
    with subprocess.Popen(command, env=variables, stdout=sys.stderr) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != (0 if checks else CheckError.exit_code):
        sys.exit(f"matrixbuild {arguments[0]} failed.")
    return Run(seconds=time.monotonic() - start, resident_bytes=usage.ru_maxrss * 1024)


def locked(folder: Path, entries: Sequence[Entry]) -> list[CellFolder]:
    """Writes matrix.yaml and images/ into a new folder."""
    folder.mkdir(parents=True)
    matrix = {"matrix": [{**entry, "sources": SOURCES} for entry in entries]}
    (folder / "matrix.yaml").write_text(json.dumps(matrix))
    matrixbuild("lock", "--all", "--update", "--matrix", folder / "matrix.yaml")
    return [CellFolder(path.parent) for path in sorted(folder.glob("images/*/lock.json"))]
