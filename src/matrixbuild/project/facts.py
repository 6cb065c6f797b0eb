"""`facts.yaml`, typed."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from matrixbuild.documents import read_data


@dataclass(frozen=True, kw_only=True)
class SystemLibraries:
    packages: tuple[str, ...]
    module: str
    apt: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Facts:
    skipped_folders: str
    keys: str
    data: str
    renamed: dict[str, str]
    build_modules: dict[str, str]
    system_libraries: tuple[SystemLibraries, ...]
    apt_names: dict[str, dict[str, str]]


@cache
def facts() -> Facts:
    return read_data(Path(__file__).with_name("facts.yaml"), Facts)
