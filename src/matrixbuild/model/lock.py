"""Every input of one image, by hash. No part of a lock names a host."""

import datetime
import hashlib
from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec

from matrixbuild.model.cell import Cell
from matrixbuild.model.text import Digest, RelativePath, Sha256, Word

PROJECT_SOURCE = "project"
"""A project's own files, and what it asks for by URL. Only the project says where to get these again."""


@dataclass(frozen=True, kw_only=True)
class Input:
    source: Word
    """`debian`, `debian-security`, `conda-forge`, `pypi`, `git`, and so on."""
    name: str
    """The package or project."""
    version: str
    path: RelativePath
    """Where the file lies within the source."""
    size: Annotated[int, msgspec.Meta(ge=0)]
    sha256: Sha256

    @property
    def filename(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True, kw_only=True)
class ImageBase:
    """A base from a registry."""

    repository: Word
    digest: Digest


@dataclass(frozen=True, kw_only=True)
class Lock:
    format: Literal[1] = 1
    cell: Cell
    date: datetime.date
    """When the archives held these inputs: where to look for them in a snapshot service."""
    files: dict[RelativePath, Sha256]
    """The Dockerfile and the scripts that lie beside the lock."""
    base: ImageBase | None
    """`None` when the base is bootstrapped from the `bootstrap` inputs."""
    inputs: dict[Word, tuple[Input, ...]]
    """By group: the Dockerfile sees each as the folder `inputs/<group>`."""

    @property
    def sha256(self) -> str:
        return fingerprint(self)


def fingerprint(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="deterministic")).hexdigest()
