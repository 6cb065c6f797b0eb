"""What the user asks for."""

import datetime
from dataclasses import dataclass
from typing import Literal, get_args

Source = Literal["ubuntu", "nvidia", "pytorch", "github", "debian", "conda-forge", "pypi"]
ALL_SOURCES: frozenset[Source] = frozenset(get_args(Source))
Flavor = Literal["devel", "runtime"]

NO_CUDA = "none"


@dataclass(frozen=True, kw_only=True)
class Commit:
    """What a PyTorch commit says about itself."""

    sha: str
    version: str
    """The version that the tree declares, such as `0.5.0a0`."""
    date: datetime.date
    pybind: str | None = None
    """The bundled pybind11, where the tree has one."""
    backend: Literal["setuptools", "scikit-build-core"] = "setuptools"


@dataclass(frozen=True, kw_only=True)
class Release:
    """What the wheels of a release that is newer than the rules say about it."""

    pythons: tuple[str, ...]
    """As major.minor; at least one."""
    cuda: str | None = None
    """The CUDA that PyPI's wheel depends on, as major.minor."""
    date: datetime.date | None = None


@dataclass(frozen=True, kw_only=True)
class Request:
    """Axes in their normal spelling; `None` leaves one open. `resolve.spelling` makes these from text."""

    os: str | None = None
    cuda: str | None = None
    """A version, or `NO_CUDA`."""
    gcc: str | None = None
    python: str | None = None
    torch: str | None = None
    """A release, a minor version, or a git sha, tag or branch."""
    pybind: str | None = None
    flavor: Flavor = "devel"
    variant: str | None = None
    from_source: bool = False
    unity: bool | None = None
    """If torch is compiled, whether neighbouring source files compile as one. Its era decides otherwise."""
    gpu: str | None = None
    driver: str | None = None
    sources: frozenset[Source] = ALL_SOURCES
    as_of: datetime.date | None = None
    companions: tuple[str, ...] = ()
    """`torchvision`, `torchaudio`."""
    repository: str | None = None
    """A fork's URL or a local checkout."""
    patches: tuple[str, ...] = ()
    """The sha256 of each of the user's patches, in order."""
    commit: Commit | None = None
    """Filled in from git, when `torch` is not a release or a known commit."""
    release: Release | None = None
    """Filled in from the index, when `torch` is a release newer than the rules."""
    force: bool = False
