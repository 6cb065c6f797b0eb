"""The shape of the YAML files in `data/`, which a user's rules file shares."""

import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from matrixbuild.model.text import GitSha
from matrixbuild.resolve.versions import CONDITION, RANGE, VERSION

Version = Annotated[str, Meta(pattern=VERSION)]
Minor = Annotated[str, Meta(pattern=r"\A\d{1,2}\.\d{1,2}\Z")]
Range = Annotated[str, Meta(pattern=RANGE)]
Condition = Annotated[str, Meta(pattern=CONDITION)]
# Lists are words in one string, which loads several times faster than a YAML sequence.
Versions = Annotated[str, Meta(pattern=r"\A\d+\.[\d.]+( \d+\.[\d.]+)*\Z")]
Cudas = Annotated[str, Meta(pattern=r"\A((cpu|\d+\.\d+)( |\Z))*\Z")]
Archs = Annotated[str, Meta(pattern=r"\A(\d+\.\d(\+PTX)?( |\Z))+\Z")]
SystemName = Annotated[str, Meta(pattern=r"\A(ubuntu|debian)[\d.]+\Z")]
Effect = Literal["unavailable", "refuse", "warn", "off"]


class Row(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class ReleaseRow(Row, frozen=True, kw_only=True):
    date: datetime.date
    python: Range
    cuda: Range
    pybind: Version
    commit: GitSha | None = None
    pypi: Cudas = ""
    index: Cudas = ""
    conda: Cudas = ""
    conda_python: Range | None = None
    conda_pybind: Version | None = None
    torchvision: Version | None = None
    torchaudio: Version | None = None
    conda_torchvision: Version | None = None
    conda_torchaudio: Version | None = None


class CommitRow(Row, frozen=True, kw_only=True):
    version: Annotated[str, Meta(pattern=r"\A\d+\.\d+[\w.]*\Z")]
    date: datetime.date
    cuda: Version | None = None


class DebianTree(Row, frozen=True, kw_only=True):
    os: SystemName
    cuda: Cudas
    pybind: Version


class Case[T: str](Row, frozen=True, kw_only=True):
    """A row of a table in which the first match is taken."""

    when: dict[Literal["variant", "torch", "built_cuda"], Condition]
    value: T


class System(Row, frozen=True, kw_only=True):
    codename: str
    date: datetime.date
    glibc: Version
    gcc: Versions
    nvcc: Version | None = None


class Cuda(Row, frozen=True, kw_only=True):
    gcc: Range
    sm: Range
    driver: Version
    ubuntu: Range
    cudnn: Version


class Rule(Row, frozen=True, kw_only=True):
    effect: Effect
    when: dict[str, Condition] = {}
    reason: str = ""
    source: str = ""


class Tables(Row, frozen=True, kw_only=True):
    releases: dict[Annotated[str, Meta(pattern=r"\A\d+\.\d+\.\d+\Z")], ReleaseRow] = {}
    commits: dict[GitSha, CommitRow] = {}
    debian_trees: dict[Version, DebianTree] = {}
    archs: tuple[Case[Archs], ...] = ()
    abis: tuple[Case[Literal["0", "1"]], ...] = ()
    unity: tuple[Case[Literal["0", "1"]], ...] = ()
    systems: dict[SystemName, System] = {}
    cudas: dict[Minor, Cuda] = {}
    driver_floors: dict[int, Version] = {}
    pythons: dict[Minor, datetime.date] = {}
    pybinds: dict[str, Versions] = {}
    gpus: dict[Minor, str] = {}
    rules: dict[str, Rule] = {}
