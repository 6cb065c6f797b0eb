"""The nearest requests that do have a cell."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, combinations
from typing import Any

from matrixbuild.model.request import NO_CUDA, Request
from matrixbuild.resolve.conflicts import is_possible
from matrixbuild.resolve.pins import Pin, pins_of, without
from matrixbuild.resolve.revisions import revisions
from matrixbuild.resolve.rules import Rules
from matrixbuild.resolve.search import ranked
from matrixbuild.resolve.toolchains import distribution
from matrixbuild.resolve.versions import numbers

_HARDWARE = ("gpu", "driver")


def nearest_requests(rules: Rules, request: Request) -> Iterator[Request]:
    """Doing without nvcc comes first where none can be had, and otherwise last."""
    request = replace(request, force=False)
    runtime = [each for each in [replace(request, flavor="runtime")] if is_possible(rules, each)]
    if is_possible(rules, replace(request, force=True)):
        return chain(_with_other_pins(rules, request), runtime)
    return chain(runtime, _with_other_pins(rules, request))


def _with_other_pins(rules: Rules, request: Request) -> Iterator[Request]:
    """Those that change the fewest pins come first. The user's hardware is given up only as a last resort."""
    pins = pins_of(request)
    subsets = [subset for size in range(1, len(pins) + 1) for subset in combinations(pins, size)]
    sufficient: list[set[Pin]] = []
    for changed in sorted(subsets, key=_changes_hardware):
        if sufficient and _changes_hardware(changed):
            return
        opened = without(request, changed)
        if not any(smaller.issubset(changed) for smaller in sufficient) and is_possible(rules, opened):
            sufficient.append(set(changed))
            for axis, value in reversed(changed):
                opened = _pin_nearest(rules, opened, axis, value)
            yield opened


def _changes_hardware(pins: tuple[Pin, ...]) -> bool:
    return any(axis in _HARDWARE for axis, _ in pins)


def _pin_nearest(rules: Rules, request: Request, axis: str, wanted: Any) -> Request:
    """The nearest value, unless a farther one keeps CUDA, or avoids a compile or a warning."""
    unavoidable = (request.cuda == NO_CUDA, request.from_source, False, False)
    fallbacks = []
    for value in _neighbours(rules, axis, wanted):
        changes: dict[str, Any] = {axis: value}
        trial = replace(request, **changes)
        if best := next(ranked(rules, trial), None):
            offer = best.build.offer
            drawbacks = (
                offer.cuda == NO_CUDA,
                offer.origin == "source",
                bool(best.fired),
                offer.cuda != offer.built_cuda,
            )
            if drawbacks <= unavoidable:
                return trial
            fallbacks.append((drawbacks, trial))
    return min(fallbacks, key=lambda fallback: fallback[0])[1] if fallbacks else request


def _neighbours(rules: Rules, axis: str, wanted: Any) -> list[str]:
    tables = rules.tables
    if axis == "os":
        date = tables.systems[wanted].date
        return sorted(
            tables.systems,
            key=lambda os: (distribution(os) != distribution(wanted), abs(tables.systems[os].date - date)),
        )
    if axis == "torch":
        wanted = revisions(rules, wanted, None, None, False)[0].version
    values = {
        "torch": rules.releases,
        "cuda": [*rules.cudas, NO_CUDA],
        "python": list(tables.pythons),
        "pybind": list(rules.pybinds),
        "gcc": [gcc for system in tables.systems.values() for gcc in system.gcc.split()],
    }.get(axis)
    if not values or wanted == NO_CUDA:
        return []
    line = sorted({*values, wanted}, key=numbers, reverse=True)
    place = line.index(wanted)
    return sorted(set(values), key=lambda value: (abs(line.index(value) - place), line.index(value)))
