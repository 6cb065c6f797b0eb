"""One complete point of the matrix."""

import datetime
from dataclasses import dataclass
from typing import Literal

from msgspec import UNSET, UnsetType

from matrixbuild.model.request import Flavor, Source
from matrixbuild.model.text import GitSha, Sha256, Word


@dataclass(frozen=True, kw_only=True)
class OnCell:
    """The cell that a project was built on."""

    cell: Word
    lock: Sha256
    stage: Word
    """Its last stage in the Dockerfile."""
    as_of: datetime.date
    """Chooses the versions of the project's dependencies."""


@dataclass(frozen=True, kw_only=True)
class Cell:
    name: Word
    """Also the image's tag. Cells that differ have different names."""
    os: Word
    """`ubuntu20.04`, `debian11`."""
    cuda: Word | None
    """The CUDA runtime that torch loads, as major.minor."""
    gcc: Word
    python: Word
    torch: Word
    """A release, or the first seven digits of a commit."""
    pybind: Word
    origin: Literal["binary", "source"]
    variant: Word
    """`cpu` and `cu113` (PyTorch's index), `pypi-cu102`, `conda-cpu`, `conda-cuda112`,
    `upstream-source`, `debian-source`."""
    flavor: Flavor
    nvcc: Word | None
    """The nvcc in the image. A `runtime` image has none."""
    archs: tuple[Word, ...]
    """GPU architectures that torch holds code for, as in TORCH_CUDA_ARCH_LIST: `7.5`, `8.6+PTX`."""
    version: Word
    """The release, or the version that the commit declares (`0.5.0a0`)."""
    built_cuda: Word | None
    """The CUDA that torch itself is compiled against."""
    toolkit: Literal["nvidia", "debian", "conda-forge"] | None
    """Where nvcc comes from, for the image or for the compile."""
    as_of: datetime.date
    """Chooses the versions of Python libraries and build tools."""
    sources: tuple[Source, ...]
    """Every source that this cell takes inputs from."""
    commit: GitSha | None = None
    """The tree to compile, when it comes from git."""
    repository: str | None = None
    patches: tuple[Sha256, ...] = ()
    companions: tuple[Word, ...] = ()
    """With their versions: `torchvision-0.11.3`."""
    extrapolated: bool = False
    """The release is newer than the rules."""
    # A field that is unset is left out of the JSON. New fields need that, or every lock's hash would change.
    unity: bool | UnsetType = UNSET
    """Neighbouring source files are compiled as one."""
    project: OnCell | UnsetType = UNSET

    @property
    def distribution(self) -> str:
        return self.os.rstrip("0123456789.")

    @property
    def os_release(self) -> str:
        return self.os.removeprefix(self.distribution)

    @property
    def customised(self) -> bool:
        """Whether the image holds code that upstream did not publish under this version."""
        return bool(self.repository or self.patches or self.project)
