"""Telling a version that does not exist from one that merely does not fit."""

import re
from functools import cache

from matrixbuild.errors import UsageError
from matrixbuild.model.request import NO_CUDA, Request
from matrixbuild.resolve.rules import Rules
from matrixbuild.resolve.versions import matches, numbers

_VARIANT = re.compile(r"cpu|conda-cpu|(cu|pypi-cu|conda-cuda)\d{2,3}|(upstream|debian)-source")
_TITLES = {"os": "OS", "cuda": "CUDA", "gcc": "gcc", "python": "Python", "pybind": "pybind11"}


def check_known(request: Request, rules: Rules) -> None:
    for axis in _TITLES:
        if value := getattr(request, axis):
            check_value(rules, axis, value)
    if request.variant and not _VARIANT.fullmatch(request.variant):
        raise UsageError(
            f"There is no variant {request.variant!r}.",
            "Variants look like cpu, cu113, pypi-cu102, conda-cpu, conda-cuda112, "
            "upstream-source or debian-source.",
        )


@cache
def check_value(rules: Rules, axis: str, value: str) -> None:
    tables = rules.tables
    gccs = {gcc for system in tables.systems.values() for gcc in system.gcc.split()}
    known = {
        "os": list(tables.systems),
        "cuda": [NO_CUDA, *tables.cudas],
        "gcc": [str(major) for major in sorted({numbers(gcc)[0] for gcc in gccs})],
        "python": list(tables.pythons),
        "pybind": list(rules.pybinds),
    }[axis]
    if axis == "gcc":
        # A minor version that no OS packages is a conflict, which offers the ones that are.
        found = any(matches(value, major) for major in known)
    else:
        found = value in known or (axis == "pybind" and any(matches(each, value) for each in known))
    if not found:
        raise UsageError(
            f"The rules know no {_TITLES[axis]} {value}.",
            f"Choose from {', '.join(known)}; or add it in a --rules file.",
        )
