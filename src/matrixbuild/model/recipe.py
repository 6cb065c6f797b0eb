"""What a cell is made from: its Dockerfile and scripts, and the packages wanted in each group of inputs."""

from dataclasses import dataclass

from matrixbuild.model.cell import Cell

EPOCH = 946684800
"""The time of every file that a build writes. It is the same for all cells, so that they share layers."""


@dataclass(frozen=True, kw_only=True)
class Archive:
    """One suite of an apt repository."""

    source: str
    suite: str
    """For a flat repository, its folder within the source."""
    components: tuple[str, ...] = ()
    """None for a flat repository."""
    keys: tuple[str, ...] = ()
    """Fingerprints that may sign a repository that the base's own keyring does not cover."""


@dataclass(frozen=True, kw_only=True)
class SourcePackage:
    """Files of a Debian source package."""

    suite: str
    name: str
    files: str
    """A glob."""


@dataclass(frozen=True, kw_only=True)
class Layer:
    """Packages that are installed on top of those of the layer named in `after`."""

    name: str
    after: str | None
    apt: tuple[str, ...] = ()
    conda: tuple[str, ...] = ()
    wheels: tuple[str, ...] = ()
    pytorch_wheels: tuple[str, ...] = ()
    """From PyTorch's own index, as `name==version`."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    cell: Cell
    files: dict[str, bytes]
    codename: str
    glibc: str
    archives: tuple[Archive, ...]
    layers: tuple[Layer, ...]
    """The groups of inputs are `apt-<layer>`, `conda-<layer>` and `wheels-<layer>`."""
    parts: dict[str, tuple[str, ...]]
    """Further groups, each with globs for the packages that it takes from `conda-image` or `wheels-image`."""
    installer: str
    """The conda package that installs the others. It is a static program."""
    caps: tuple[str, ...]
    """Known-bad versions of Python libraries, for conda packages and wheels alike."""
    undated: tuple[str, ...]
    """Packages whose version the cell's date does not choose."""
    source_packages: tuple[SourcePackage, ...]
