"""One pass over a checkout, gathering every claim and hazard."""

import datetime
import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from matrixbuild.detect.checkpoints import floors_in
from matrixbuild.detect.claims import Claim, Place
from matrixbuild.detect.files import File, lines_of, walk
from matrixbuild.detect.hazards import Hazard, hazards_in
from matrixbuild.detect.source import SourceReader
from matrixbuild.detect.stated import stated_in

MOST_BYTES = 512 << 20
MOST_FILES = 300
MOST_BYTES_OF_KIND = 2 << 20
"""Code is scanned at a glance. These bound each other kind of file, which is read line by line."""
MOST_CHECKPOINTS = 8
CLAIMS_PER_FILE = 200

_PYBIND_HEADER = "pybind11/detail/common.h"
_TOPICS = (b"torch", b"cuda", b"python")
_YEAR = re.compile(r"(?<![\w./=-])20(?:1[7-9]|[2-3]\d)(?![\w/]|\.\d)")


@dataclass(frozen=True, kw_only=True)
class Dated:
    date: datetime.date
    place: Place


@dataclass(kw_only=True)
class Survey:
    claims: list[Claim] = field(default_factory=list)
    hazards: list[Hazard] = field(default_factory=list)
    dated: Dated | None = None
    unread: Counter[str] = field(default_factory=Counter)
    """Files past the limits, by kind."""


def survey(root: Path) -> Survey:
    found, source = Survey(), SourceReader()
    files: Counter[str] = Counter()
    size: Counter[str] = Counter()
    total = 0
    for file in walk(root):
        kind = file.kind
        if file.name.endswith(_PYBIND_HEADER):
            kind = "build"
        elif file.vendored:
            continue
        most = MOST_CHECKPOINTS if kind == "checkpoint" else MOST_FILES
        if files[kind] >= most or size[kind] >= MOST_BYTES_OF_KIND or total >= MOST_BYTES:
            found.unread[kind] += 1
        elif kind == "checkpoint":
            floors = list(floors_in(file))
            found.claims += floors
            files[kind] += bool(floors)
        else:
            data = file.read()
            total += len(data)
            if kind in ("python", "native") or file.name.endswith("setup.py"):
                source.read(file, data)
            if _may_state(file, kind, data):
                files[kind] += 1
                size[kind] += len(data)
                _read_lines(file, lines_of(data), found)
    found.claims += source.claims
    found.dated = _last_commit(root) or found.dated
    return found


def _may_state(file: File, kind: str, data: bytes) -> bool:
    if kind == "yaml":  # A conda environment may have any name.
        return b"dependencies:" in data
    if kind in ("document", "script") and "/" in file.name:
        return any(map(data.lower().__contains__, _TOPICS))
    return kind not in ("python", "native")


def _read_lines(file: File, lines: list[str], found: Survey) -> None:
    builds = file.kind in ("build", "native")
    if builds or file.name.endswith(("setup.py", ".sh")):
        found.hazards += hazards_in(file, lines)
    if not builds:
        found.claims += islice(stated_in(file, lines), CLAIMS_PER_FILE)
    if file.name.lower().startswith("readme"):
        found.dated = found.dated or _latest_year(file, lines)


def _latest_year(file: File, lines: list[str]) -> Dated | None:
    """Without git, the end of the last year that the README names."""
    years = [(int(year), -number) for number, line in enumerate(lines, 1) for year in _YEAR.findall(line)]
    years = [each for each in years if each[0] <= datetime.date.today().year]
    if not years:
        return None
    year, number = max(years)
    return Dated(
        date=datetime.date(year, 12, 31), place=Place.quoting(file.name, -number, lines[-number - 1])
    )


def _last_commit(root: Path) -> Dated | None:
    # Plumbing, with every transport off: a repository's own configuration cannot make it run a program.
    query = ["git", "-C", str(root), "rev-list", "-1", "--format=%as", "HEAD", "--", "."]
    environment = os.environ | {"GIT_ALLOW_PROTOCOL": "none"}
    try:
        answer = subprocess.run(query, env=environment, capture_output=True, text=True, check=True, timeout=3)
        _, sha, date = answer.stdout.split()
        text = f"the last commit, {sha[:7]}, is from {date}"
        return Dated(date=datetime.date.fromisoformat(date), place=Place(file=".git", line=1, text=text))
    except OSError, ValueError, subprocess.SubprocessError:
        return None
