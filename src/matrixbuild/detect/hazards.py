"""Build settings that a project hard-codes, and whether they can work with a cell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from matrixbuild.detect.claims import Place
from matrixbuild.detect.files import File
from matrixbuild.model.cell import Cell
from matrixbuild.resolve import Choice
from matrixbuild.resolve.conflicts import is_possible
from matrixbuild.resolve.versions import matches

Setting = Literal["abi", "pybind", "standard", "native", "gpu-test"]
MOST_PER_FILE = 10

_SETTINGS: dict[Setting, re.Pattern[str]] = {
    "abi": re.compile(r"_GLIBCXX_USE_CXX11_ABI=([01])"),
    "pybind": re.compile(r"(?:add_subdirectory\s*\(|path = )[^\s)]{0,200}pybind11()"),
    "standard": re.compile(r"(?:-std=(?:c|gnu)\+\+|CXX_STANDARD )(11|14|17)"),
    "native": re.compile(r"-march=native()"),
    "gpu-test": re.compile(r"torch\.cuda\.is_available\(\)(?!.*FORCE_CUDA)()"),
}
_PYBIND_PART = re.compile(r"#\s*define PYBIND11_VERSION_(?:MAJOR|MINOR|PATCH) (\d+|dev)")
_STANDARD_FROM = {"11": "1.5", "14": "2.1", "17": "2.13"}
"""The torch whose headers no longer compile under each C++ standard."""


@dataclass(frozen=True, kw_only=True)
class Hazard:
    setting: Setting
    value: str
    place: Place


def hazards_in(file: File, lines: list[str]) -> list[Hazard]:
    found = _pybind_version(file, lines) if file.kind == "native" else _settings(file, lines)
    return list(found)[:MOST_PER_FILE]


def _pybind_version(file: File, lines: list[str]) -> Iterator[Hazard]:
    parts = [(number, part[1]) for number, line in enumerate(lines, 1) if (part := _PYBIND_PART.match(line))]
    if len(parts) >= 2:
        version = ".".join(part for _, part in parts[:3] if part != "dev")
        yield Hazard(
            setting="pybind",
            value=version,
            place=Place.quoting(file.name, parts[0][0], f"pybind11 {version}"),
        )


def _settings(file: File, lines: list[str]) -> Iterator[Hazard]:
    text = "\n".join(line.partition("#")[0] for line in lines)
    for setting, pattern in _SETTINGS.items():
        # A file that holds several values chooses between them.
        if len(set(pattern.findall(text))) == 1 and (first := pattern.search(text)):
            index = text.count("\n", 0, first.start())
            yield Hazard(
                setting=setting, value=first[1], place=Place.quoting(file.name, index + 1, lines[index])
            )


def problems(hazards: list[Hazard], choice: Choice) -> Iterator[tuple[Place, str]]:
    """What to change, for each setting that stands in this cell's way."""
    checked_out = any(each.setting == "pybind" and each.value for each in hazards)
    for hazard in hazards:
        if (hazard.value or hazard.setting != "pybind" or not checked_out) and (
            text := _problem(hazard, choice)
        ):
            yield hazard.place, text


def _problem(hazard: Hazard, choice: Choice) -> str | None:
    cell, value = choice.cell, hazard.value
    match hazard.setting:
        case "abi" if value != _abi(cell):
            return (
                f"The C++ ABI is hard-coded as {value}, and this torch has {_abi(cell)}. "
                "Remove the flag; torch's own build settings supply it."
            )
        case "pybind" if not value:
            return f"The project's own pybind11 is not checked out here. It has to be v{cell.pybind}."
        case "pybind" if not _shares_types(value, choice):
            return (
                f"The bundled pybind11 {value} cannot exchange types with torch {cell.torch}. "
                f"Move it to v{cell.pybind}."
            )
        case "standard" if matches(cell.version, f">={_STANDARD_FROM[value]}"):
            return f"torch {cell.torch} needs a later standard than C++{value}. Raise or remove the flag."
        case "native":
            return (
                "-march=native ties the binary to the processor that compiles it. Remove it to run elsewhere."
            )
        case "gpu-test" if cell.cuda and hazard.place.file.endswith("setup.py"):
            return "setup.py looks for a GPU, and images are built without one. Let FORCE_CUDA=1 pass too."
    return None


def _shares_types(version: str, choice: Choice) -> bool:
    rules = choice.rules
    minor = ".".join(version.split(".")[:2])
    known = (
        version
        if version in rules.pybinds
        else next((each for each in rules.pybinds if matches(each, minor)), None)
    )
    return known is not None and is_possible(
        rules, replace(choice.request, pybind=known, variant=choice.cell.variant)
    )


def _abi(cell: Cell) -> str:
    """PyTorch's own wheels kept the old std::string until 2.6 for CUDA 12.6, and 2.7 for the rest."""
    wheel = cell.origin == "binary" and not cell.variant.startswith("conda")
    return "0" if wheel and matches(cell.version, "<2.6" if cell.built_cuda == "12.6" else "<2.7") else "1"
