"""Which published cells answer a request, and which of them is best."""

import re
from dataclasses import dataclass

from matrixbuild.model.cell import Cell
from matrixbuild.model.record import Record
from matrixbuild.model.request import NO_CUDA, Request
from matrixbuild.publish.tags import LEVELS, Entry
from matrixbuild.resolve import Rules
from matrixbuild.resolve.gpus import driver_facts, gpu_facts
from matrixbuild.resolve.rules import ABSENT
from matrixbuild.resolve.search import sentence

VERSIONED = ("torch", "cuda", "python", "gcc", "pybind")
SHA = re.compile(r"[0-9a-f]{7,40}")
HARDWARE_FACTS = {"gpu", "gpu_fit", "driver", "driver_fit"}


@dataclass(frozen=True, kw_only=True)
class Fit:
    """What the rules say of a cell on the user's card and driver."""

    refusal: str | None = None
    warnings: tuple[str, ...] = ()


def answers(record: Record, request: Request, rules: Rules) -> bool:
    """Whether a cell that passed has every pinned axis."""
    cell = record.cell
    return not (
        differences(Entry.of(record), request)
        or objection(cell, request)
        or hardware_fit(cell, request, rules).refusal
    )


def differences(entry: Entry, request: Request) -> list[str]:
    """The axes on which a tag alone rules its image out."""
    found = [axis for axis in VERSIONED if not _covers(getattr(request, axis), getattr(entry, axis))]
    found += [
        axis
        for axis in ("os", "variant", "flavor")
        if getattr(request, axis) not in (None, getattr(entry, axis))
    ]
    if request.from_source and not entry.variant.endswith("-source"):
        found.append("origin")
    return found


def objection(cell: Cell, request: Request) -> str | None:
    """Why a cell does not fit, though its tag does."""
    if (cell.repository, cell.patches) != (request.repository, request.patches):
        return "it has another fork or other patches"
    if cell.commit and SHA.fullmatch(request.torch or "") and not cell.commit.startswith(request.torch or ""):
        return f"it is commit {cell.commit}"
    if request.as_of not in (None, cell.as_of):
        return f"its libraries are those of {cell.as_of}"
    if missing := set(request.companions) - {each.partition("-")[0] for each in cell.companions}:
        return f"it lacks {', '.join(sorted(missing))}"
    return None


def hardware_fit(cell: Cell, request: Request, rules: Rules) -> Fit:
    if not (request.gpu or request.driver):
        return Fit()
    if cell.cuda and not (cell.cuda in rules.tables.cudas and cell.archs):
        return Fit(refusal=f"The rules cannot tell what this build for CUDA {cell.cuda} runs on.")
    cuda = cell.cuda or NO_CUDA
    facts = {
        "torch": cell.version,
        "variant": cell.variant,
        "origin": cell.origin,
        "flavor": cell.flavor,
        "cuda": cuda,
        "built_cuda": cell.built_cuda or ABSENT,
        **gpu_facts(rules, request.gpu, cuda, cell.archs, compiled=cell.origin == "source"),
        **driver_facts(rules, request.driver, cuda),
    }
    fired = rules.named_in(rules.mask("build", facts) & rules.decided["build"])
    said = [(rule.effect, sentence(rule, facts)) for _, rule in fired if HARDWARE_FACTS & rule.when.keys()]
    return Fit(
        refusal=next((text for effect, text in said if effect != "warn"), None),
        warnings=tuple(text for effect, text in said if effect == "warn"),
    )


def preference(entry: Entry) -> tuple[object, ...]:
    """Greater is better."""
    return (
        () if SHA.fullmatch(entry.torch) else _numbers(entry.torch),
        entry.cuda != NO_CUDA,
        LEVELS.index(entry.level),
        not entry.variant.endswith("-source"),
        entry.variant.startswith(("cu", "cpu")),
        entry.variant.startswith("pypi"),
        entry.os.startswith("ubuntu"),
        *(_numbers(value) for value in (entry.cuda, entry.os, entry.python, entry.gcc, entry.pybind)),
    )


def _covers(wanted: str | None, value: str) -> bool:
    """`1.10` covers 1.10.2, and a whole sha covers its first digits."""
    if wanted is None or f"{value}.".startswith(f"{wanted}."):
        return True
    return bool(SHA.fullmatch(wanted) and SHA.fullmatch(value)) and wanted.startswith(value)


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("[0-9]+", text)))
