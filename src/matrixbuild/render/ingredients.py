"""The data files' entries: what goes into which layer, for which cells."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Literal

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from matrixbuild.documents import read_data
from matrixbuild.model.cell import Cell
from matrixbuild.model.recipe import Archive, SourcePackage

DATA = Path(__file__).parent / "data"
LayerName = Literal["tools", "system", "compiler", "cuda", "toolchain", "image", "probe"]


@dataclass(frozen=True, kw_only=True)
class Ingredient:
    """Text may use `{field}` of the cell, and what `render.fields` adds."""

    when: dict[str, str] = field(default_factory=dict)
    """A field of the cell, and a version range or globs (`a|b`) for it. An absent value is `none`."""
    unless: dict[str, str] = field(default_factory=dict)
    into: tuple[LayerName | Literal["libraries"], ...] = ()
    """`libraries` is the layer `cuda`, and also a `runtime` image, which does not build on that layer."""
    apt: tuple[str, ...] = ()
    conda: tuple[str, ...] = ()
    wheels: tuple[str, ...] = ()
    pytorch_wheels: tuple[str, ...] = ()
    parts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Groups of inputs, each with globs for the names of the packages that move into it."""
    any_python: tuple[str, ...] = ()
    """Parts whose wheels are programs that nothing imports, so that one layer serves every Python."""
    env: dict[str, str] = field(default_factory=dict)
    archives: tuple[Archive, ...] = ()
    caps: tuple[str, ...] = ()
    undated: tuple[str, ...] = ()
    source_packages: tuple[SourcePackage, ...] = ()
    prepare: tuple[str, ...] = ()
    """Patches and scripts in `templates/prepare` that the tree needs before it compiles."""

    def fits(self, cell: Cell) -> bool:
        return _all_match(cell, self.when) and not (self.unless and _all_match(cell, self.unless))

    def goes_into(self, layer: LayerName, cell: Cell) -> bool:
        has_libraries = layer == "cuda" or (layer == "image" and cell.flavor == "runtime")
        return layer in self.into or (has_libraries and "libraries" in self.into)


@dataclass(frozen=True, kw_only=True)
class System:
    codename: str
    glibc: str


def _all_match(cell: Cell, conditions: dict[str, str]) -> bool:
    return all(_matches(getattr(cell, name), wanted) for name, wanted in conditions.items())


def _matches(value: str | tuple[str, ...] | None, wanted: str) -> bool:
    if isinstance(value, tuple):
        return any(_matches(item, wanted) for item in value)
    if wanted[0] in "<>=":
        # A tree that calls itself 1.2.0a0 has the build system of 1.2.
        return value is not None and Version(value).base_version in SpecifierSet(wanted)
    return any(fnmatchcase(value or "none", glob) for glob in wanted.split("|"))


@cache
def all_ingredients() -> tuple[Ingredient, ...]:
    files = sorted(DATA.glob("ingredients/*.yaml"))
    return tuple(entry for file in files for entry in read_data(file, list[Ingredient]))


@cache
def systems() -> dict[str, System]:
    return read_data(DATA / "systems.yaml", dict[str, System])
