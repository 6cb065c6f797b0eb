"""The pinned axes of a request: listing them, opening them, and writing them as options."""

import shlex
from dataclasses import replace
from typing import Any

from matrixbuild.model.request import ALL_SOURCES, Request
from matrixbuild.resolve.gpus import sm_name

Pin = tuple[str, Any]

# In the order in which users are likeliest to give one up.
OPEN: dict[str, Any] = {
    "pybind": None,
    "gcc": None,
    "variant": None,
    "os": None,
    "python": None,
    "from_source": False,
    "companions": (),
    "cuda": None,
    "torch": None,
    "driver": None,
    "gpu": None,
}


def pins_of(request: Request) -> tuple[Pin, ...]:
    """A commit that was read from git is the subject of the request, and cannot be opened."""
    pins = ((axis, getattr(request, axis)) for axis in OPEN if axis != "torch" or not request.commit)
    return tuple(pin for pin in pins if pin[1])


def without(request: Request, pins: tuple[Pin, ...]) -> Request:
    return replace(request, **{axis: OPEN[axis] for axis, _ in pins})


def as_option(pin: Pin) -> str:
    axis, value = pin
    if value is True:
        return "--" + axis.replace("_", "-")
    if axis == "companions":
        return " ".join(f"--with {name}" for name in value)
    return f"--{axis} {shlex.quote(sm_name(value) if axis == 'gpu' else value)}"


def as_options(request: Request) -> str:
    """The command-line options that make this request again."""
    order = (
        "torch",
        "cuda",
        "python",
        "os",
        "gcc",
        "pybind",
        "variant",
        "from_source",
        "unity",
        "companions",
        "gpu",
        "driver",
    )
    pins: list[Pin] = [
        *((axis, getattr(request, axis)) for axis in order),
        ("no_unity", request.unity is False),
        ("repo", request.repository),
        ("flavor", request.flavor if request.flavor != "devel" else None),
        ("as-of", request.as_of and request.as_of.isoformat()),
        ("sources", ",".join(sorted(request.sources)) if request.sources != ALL_SOURCES else None),
    ]
    return " ".join(as_option(pin) for pin in pins if pin[1])
