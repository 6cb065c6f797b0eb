"""What a project asks for in its requirements files and its conda environment."""

import math
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from charset_normalizer import from_path
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from matrixbuild.errors import UsageError
from matrixbuild.progress import Progress
from matrixbuild.project.facts import facts
from matrixbuild.resolve.plain_yaml import read_yaml

UNNAMED = "unnamed"
"""Stands for the name of a requirement that is only a URL."""
LARGEST_FILE = 1 << 20
_TOP_FILES = ("requirements.txt", "requirement.txt", "requirements/requirements.txt")
_ENVIRONMENTS = ("environment.yml", "environment.yaml")
_INCLUDE = re.compile(r"(?:-r\s*|--requirement[=\s]\s*)(.+)")
_EDITABLE = re.compile(r"(?:-e|--editable)[=\s]\s*")
_URL = re.compile(r"[a-z][a-z+]*://|git\+git@")


def read_requirements(root: Path, progress: Progress) -> list[Requirement]:
    reader = _Reader(root, progress)
    if file := _first(root, _TOP_FILES):
        return list(reader.file(file))
    if file := _first(root, _ENVIRONMENTS):
        return list(reader.environment(file))
    return []


def _first(root: Path, names: Iterable[str]) -> Path | None:
    return next((root / name for name in names if (root / name).is_file()), None)


def parse(text: str, place: str) -> Requirement | None:
    """`None` for what needs no installing: a part of the project itself, or a name that is no package."""
    text = re.sub(r"\s--(?:hash|install-option|global-option|config-settings)\b.*", "", text)
    text = text.removeprefix(found[0]) if (found := _EDITABLE.match(text)) else text
    if text.startswith((".", "/")):
        return None
    if _URL.match(text):
        egg = re.search(r"[#&]egg=([\w.-]+)|/([\w.]+)-[^/]*\.whl(?:#|$)", text)
        text = f"{(egg[1] or egg[2]) if egg else UNNAMED} @ {text}"
    try:
        requirement = Requirement(text)
    except InvalidRequirement as error:
        raise UsageError(
            f"{place}: {text[:200]!r} is not a requirement.",
            "Write it as pip takes it, such as numpy==1.19.5.",
        ) from error
    name = canonicalize_name(requirement.name)
    requirement.name = facts().renamed.get(name, name)
    # `pip freeze` in a conda environment writes the folders in which its packages were built.
    if requirement.url and requirement.url.startswith("file:"):
        requirement.url = None
    return requirement if requirement.name else None


class _Reader:
    def __init__(self, root: Path, progress: Progress) -> None:
        self._root, self._progress = root, progress
        self._seen: set[Path] = set()

    def _inside(self, path: Path) -> Path:
        real = Path(os.path.realpath(path))
        if not (real.is_relative_to(self._root) and real.is_file()):
            raise UsageError(f"The requirements name {path}, which is not a file of the project.")
        if real.stat().st_size > LARGEST_FILE:
            raise UsageError(f"{path} is larger than the limit of {LARGEST_FILE >> 20} MiB.")
        return real

    def file(self, path: Path) -> Iterator[Requirement]:
        path = self._inside(path)
        if path in self._seen:
            return
        self._seen.add(path)
        # `pip freeze > requirements.txt` writes UTF-16 in PowerShell.
        text = from_path(path, threshold=math.inf, cp_isolation=["utf_8", "utf_16", "latin_1"]).best()
        yield from self._lines(str(text).splitlines(), path)

    def environment(self, path: Path) -> Iterator[Requirement]:
        document = read_yaml(self._inside(path))
        listed = document.get("dependencies") if isinstance(document, dict) else None
        for item in listed if isinstance(listed, list) else ():
            if isinstance(item, dict) and isinstance(item.get("pip"), list):
                yield from self._lines(map(str, item["pip"]), path)
        self._progress.note(f"Of {path.name}, only the list under `pip:` is installed.")

    def _lines(self, lines: Iterable[str], path: Path) -> Iterator[Requirement]:
        pending = ""
        for number, raw in enumerate([*lines, ""], 1):
            line = pending + " ".join(re.sub(r"(^|\s)#.*", "", raw).split())
            pending = line.removesuffix("\\") + " " if line.endswith("\\") else ""
            place = f"{path.relative_to(self._root)}:{number}"
            if pending or not line.strip():
                continue
            if included := _INCLUDE.fullmatch(line):
                yield from self.file(path.parent / included[1])
            elif line.startswith("-") and not _EDITABLE.match(line):
                self._progress.note(f"{place}: the option {re.split('[= ]', line)[0]} is not followed.")
            elif requirement := parse(line, place):
                yield requirement
