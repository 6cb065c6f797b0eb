"""Matching combinations against `exclude:`, in time that does not grow with its length."""

from collections.abc import Sequence

from matrixbuild.model.cell import Cell
from matrixbuild.model.request import NO_CUDA, Request
from matrixbuild.resolve.revisions import RELEASE
from matrixbuild.resolve.spelling import Fields
from matrixbuild.resolve.versions import matches

_CHOSEN = ("os", "gcc", "python", "torch", "pybind", "variant")
_PARTIAL_VERSIONS = ("torch", "gcc", "pybind")


class Exclusions:
    """Each exclusion has one bit, and each value of a field a mask of the exclusions that allow for it."""

    def __init__(self, exclusions: Sequence[Fields]) -> None:
        self._exclusions = exclusions
        self._names = {name for fields in exclusions for name in fields}
        self._masks: dict[tuple[str, object], int] = {}

    def cover_pins(self, request: Request) -> bool:
        return self._cover(vars(request))

    def cover_cell(self, request: Request, cell: Cell) -> bool:
        """The same question, once the open axes have been chosen."""
        chosen = {axis: getattr(cell, axis) for axis in _CHOSEN}
        chosen |= {"cuda": cell.cuda or NO_CUDA, "from_source": cell.origin == "source"}
        return self._cover(vars(request) | chosen)

    def _cover(self, values: Fields) -> bool:
        mask = (1 << len(self._exclusions)) - 1
        for name in self._names:
            key = (name, values[name])
            if key not in self._masks:
                fitting = (_fits(fields, *key) for fields in self._exclusions)
                self._masks[key] = sum(fits << bit for bit, fits in enumerate(fitting))
            mask &= self._masks[key]
        return bool(mask)


def _fits(fields: Fields, name: str, value: object) -> bool:
    if name not in fields or fields[name] == value:
        return True
    versions = name in _PARTIAL_VERSIONS and RELEASE.fullmatch(fields[name]) and RELEASE.fullmatch(str(value))
    return bool(versions) and matches(str(value), fields[name])
