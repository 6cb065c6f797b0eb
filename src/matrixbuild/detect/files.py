"""The files of a checkout that can say something, nearest to the top first. Links are never followed."""

import os
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from matrixbuild.documents import read_data

Kind = Literal[
    "manifest", "yaml", "dockerfile", "document", "script", "build", "native", "python", "checkpoint"
]
HERE = Path(__file__).parent

LARGEST_TEXT = 1 << 20
MOST_ENTRIES = 500_000


@dataclass(frozen=True, kw_only=True)
class Layout:
    skipped: str
    vendored: str
    aside: str
    kinds: dict[Kind, str]


@dataclass(frozen=True, kw_only=True, slots=True)
class File:
    path: str
    name: str
    """Relative to the project, with forward slashes."""
    kind: Kind
    vendored: bool
    built: bool
    """Whether it lies under a folder that has a build script."""

    @property
    def aside(self) -> bool:
        return self.vendored or bool(re.search(_layout().aside, self.name, re.IGNORECASE))

    def read(self) -> bytes:
        """The start of the file; nothing if it is binary or cannot be read."""
        try:
            with open(self.path, "rb") as file:  # noqa: PTH123 (a Path for each of 50,000 files is slow)
                data = file.read(min(os.fstat(file.fileno()).st_size, LARGEST_TEXT))
        except OSError:
            return b""
        return b"" if b"\0" in data[:512] else data


@cache
def _layout() -> Layout:
    return read_data(HERE / "layout.yaml", Layout)


def lines_of(data: bytes) -> list[str]:
    return re.split(r"\r\n?|\n", data.decode("utf-8-sig", errors="replace"))


def walk(root: Path) -> Iterator[File]:
    layout = _layout()
    kind_of = re.compile(
        "|".join(f"(?P<{kind}>{names})" for kind, names in layout.kinds.items()), re.IGNORECASE
    )
    folders = deque([(str(root), "", False, False)])
    seen = 0
    while folders and seen < MOST_ENTRIES:
        folder, prefix, vendored, built = folders.popleft()
        entries = _entries(folder)
        seen += len(entries)
        if prefix and not entries.keys().isdisjoint(("pyvenv.cfg", "conda-meta")):
            continue
        built = built or not entries.keys().isdisjoint(("setup.py", "CMakeLists.txt", "build.py"))
        parent = prefix.rstrip("/").rpartition("/")[2]
        for name, entry in sorted(entries.items()):
            if entry.is_dir(follow_symlinks=False):
                if not re.fullmatch(layout.skipped, name):
                    foreign = vendored or bool(re.fullmatch(layout.vendored, name, re.IGNORECASE))
                    folders.append((entry.path, f"{prefix}{name}/", foreign, built))
            elif entry.is_file(follow_symlinks=False) and (match := kind_of.fullmatch(f"{parent}/{name}")):
                kind = next(kind for kind in layout.kinds if kind == match.lastgroup)
                yield File(path=entry.path, name=prefix + name, kind=kind, vendored=vendored, built=built)


def _entries(folder: str) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry for entry in entries}
    except OSError:
        return {}
