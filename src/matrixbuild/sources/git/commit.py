"""What a commit says about itself. Its files are read as text, and none of them is run."""

import datetime
import posixpath
import re
import tomllib
from typing import Literal

from packaging.version import InvalidVersion, Version

from matrixbuild.errors import InputError
from matrixbuild.model.request import Commit
from matrixbuild.progress import Progress
from matrixbuild.settings import Settings
from matrixbuild.sources.git.addresses import top_address
from matrixbuild.sources.git.checkout import require_clean
from matrixbuild.sources.git.listing import list_tree
from matrixbuild.sources.git.names import full_sha
from matrixbuild.sources.git.objects import Session, Snapshot, obtain
from matrixbuild.sources.git.pins import submodule_pins, top_pin
from matrixbuild.store import Store

# Each pair is today's place, then that of 2017.
_PYBIND_FOLDERS = ("third_party/pybind11", "torch/lib/pybind11")
_PYBIND_HEADERS = ("include/pybind11/detail/common.h", "include/pybind11/common.h")

_SETUP_VERSION = re.compile(r"""^[ \t]*version *= *["'](\d[^"'\n]*)["']""", re.MULTILINE)
_PYBIND_MACRO = re.compile(r"^#[ \t]*define[ \t]+PYBIND11_VERSION_(\w+)[ \t]+([\w.]+)", re.MULTILINE)
_MAX_VERSION_LENGTH = 64


def _normal_version(text: str, what: str, snapshot: Snapshot) -> str:
    try:
        if len(text) <= _MAX_VERSION_LENGTH:
            return Version(text).public
    except InvalidVersion:
        pass
    raise InputError(f"{what} is {text[:_MAX_VERSION_LENGTH]!r} in {snapshot.pin.title}: not a version.")


def _version(top: Snapshot) -> str:
    if declared := top.text("version.txt"):
        return _normal_version(declared.strip(), "version.txt", top)
    if assignment := _SETUP_VERSION.search(top.text("setup.py") or ""):
        return _normal_version(assignment[1], "setup.py's version", top)
    raise InputError(
        f"Commit {top.pin.sha} declares no version in version.txt or setup.py.",
        "Check that the repository is PyTorch or a fork of it.",
    )


def _date(top: Snapshot) -> datetime.date:
    """The day on which it was committed. The author's date can be months earlier."""
    seconds = top.run("rev-list", "--max-count=1", "--timestamp", top.pin.sha).split()[0]
    try:
        return datetime.datetime.fromtimestamp(int(seconds), datetime.UTC).date()
    except (OverflowError, OSError, ValueError) as error:
        raise InputError(f"Commit {top.pin.sha} has the impossible time stamp {seconds}.") from error


def _pybind_in(snapshot: Snapshot, folder: str) -> str | None:
    for header in _PYBIND_HEADERS:
        macros = dict(_PYBIND_MACRO.findall(snapshot.text(posixpath.join(folder, header)) or ""))
        if "MAJOR" in macros:
            version = ".".join(macros[part] for part in ("MAJOR", "MINOR", "PATCH") if part in macros)
            return _normal_version(version, "pybind11's version", snapshot)
    return None


def _pybind(session: Session, top: Snapshot) -> str | None:
    for pin in submodule_pins(session, top, list_tree(top, *_PYBIND_FOLDERS)):
        if pin.path in _PYBIND_FOLDERS:
            return _pybind_in(obtain(session, pin), "")
    # A fork may have copied the files in.
    return next(filter(None, (_pybind_in(top, folder) for folder in _PYBIND_FOLDERS)), None)


def _backend(top: Snapshot) -> Literal["setuptools", "scikit-build-core"]:
    try:
        project = tomllib.loads(top.text("pyproject.toml") or "")
    except (ValueError, RecursionError) as error:
        raise InputError(f"Cannot read pyproject.toml in {top.pin.title}: {error}.") from error
    match project:
        case {"build-system": {"build-backend": str(name)}} if name.startswith("scikit_build_core"):
            return "scikit-build-core"
    return "setuptools"


def identify(
    store: Store, settings: Settings, repository: str | None, ref: str, progress: Progress
) -> Commit:
    """The one commit that a short or full sha, a tag or a branch names."""
    session = Session(store, settings, progress)
    address = top_address(repository)
    require_clean(session.git, address)
    with progress.task("Finding the PyTorch commit"):
        top = obtain(session, top_pin(session, address, full_sha(session, address, ref)))
        return Commit(
            sha=top.pin.sha,
            version=_version(top),
            date=_date(top),
            pybind=_pybind(session, top),
            backend=_backend(top),
        )
