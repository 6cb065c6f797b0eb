"""What was chosen and why, in sentences."""

from collections.abc import Iterator
from dataclasses import replace

from matrixbuild.model.cell import Cell
from matrixbuild.model.request import ALL_SOURCES, Request
from matrixbuild.resolve.builds import DEBIAN_SOURCE
from matrixbuild.resolve.gpus import sm_name
from matrixbuild.resolve.pins import as_options
from matrixbuild.resolve.rules import Rules
from matrixbuild.resolve.search import Solution, ranked, sentence, solutions
from matrixbuild.resolve.toolchains import os_title
from matrixbuild.resolve.versions import in_words, matches, numbers, range_in_words

_ORIGINS = {
    "pytorch": "PyTorch's own wheel",
    "pypi": "PyTorch's wheel on PyPI",
    "conda-forge": "conda-forge's package",
    "github": "a compile of the git tree, with its vendored submodules",
    "debian": "a compile of Debian's tree, which has a reduced feature set",
}


def warnings(rules: Rules, solution: Solution) -> Iterator[str]:
    for name, rule in rules.named_in(solution.fired):
        label = "Warning" if rule.effect == "warn" else "Forced"
        yield f"{label}: {sentence(rule, solution.facts)} ({', '.join(filter(None, (name, rule.source)))})"


def notes(rules: Rules, request: Request, solution: Solution, cell: Cell) -> Iterator[str]:
    yield from _torch(rules, request, solution, cell)
    yield from _open_axes(rules, request, solution, cell)
    if cell.built_cuda != cell.cuda:
        yield f"This binary was built for CUDA {cell.built_cuda}; it runs on the CUDA {cell.cuda} runtime."
    if cell.nvcc not in (None, cell.cuda):
        yield f"nvcc is {cell.nvcc}, of the same major version: no nvcc {cell.cuda} in the sources fits."
    yield from _hardware(rules, request, solution, cell)
    if cell.origin == "source":
        yield _compile_cost(cell)
    yield from warnings(rules, solution)


def _torch(rules: Rules, request: Request, solution: Solution, cell: Cell) -> Iterator[str]:
    if cell.torch != cell.version:
        yield f"torch {cell.torch} is a commit of version {cell.version}."
    elif request.torch != cell.torch:
        yield f"torch {cell.torch}: the newest release with the preferred kind of build that fits."
    if cell.extrapolated:
        basis = "its metadata and " if request.release or request.commit else ""
        yield f"torch {cell.version} is newer than the rules: extrapolated from {basis}{rules.releases[0]}."
    origin = f"Variant {cell.variant}: {_ORIGINS[solution.build.offer.source]}."
    if cell.origin == "source" and not (
        request.from_source or request.variant or request.patches or cell.torch != cell.version
    ):
        origin += " No binary fits."
    yield origin
    if cell.origin == "binary":
        yield f"C++ code that links to it needs _GLIBCXX_USE_CXX11_ABI={solution.facts['cxx11_abi']}."
    if request.sources != ALL_SOURCES:
        ideal = next(ranked(rules, replace(request, sources=ALL_SOURCES)), solution)
        if more := sorted(ideal.sources - request.sources):
            first = f"{ideal.build.offer.variant} on {os_title(ideal.toolchain.os)}"
            yield f"With {in_words(more)} among the sources, the first choice would be {first}."


def _open_axes(rules: Rules, request: Request, solution: Solution, cell: Cell) -> Iterator[str]:
    offer = solution.build.offer
    if not request.cuda and not request.variant:
        if cell.cuda is None:
            yield "No CUDA: no CUDA binary fits."
        elif cell.cuda == offer.revision.preferred_cuda:
            yield f"CUDA {cell.cuda}: reported to work with this commit."
        elif cell.cuda != cell.built_cuda:
            yield f"CUDA {cell.cuda}: the runtime nearest to the binary's own that fits."
        else:
            yield f"CUDA {cell.cuda}: the newest that fits this kind of build."
    if not request.os:
        why = "the nearest to torch's period that fits"
        if cell.variant == DEBIAN_SOURCE:
            why = "the release that this tree belongs to"
        elif cell.toolkit == "debian":
            why = f"its archive has nvcc {solution.facts['nvcc']}"
        yield f"{os_title(cell.os)}: {why}."
    if not request.gcc:
        default = rules.tables.systems[cell.os].gcc.split()[0]
        why = (
            "the default"
            if cell.gcc == default
            else f"the newest that fits, as the default {default} does not,"
        )
        yield f"gcc {cell.gcc}: {why} on {os_title(cell.os)}."
    if not request.python:
        supported = range_in_words(offer.pythons)
        yield f"Python {cell.python}: of {supported}, the nearest to torch's period that fits."
    if not request.pybind:
        why = "matches" if cell.pybind == offer.pybind else "the nearest that fits and exchanges types with"
        yield f"pybind11 {cell.pybind}: {why} the copy inside torch."
    if not request.as_of:
        yield f"Python libraries and build tools as of {cell.as_of}, 90 days after this torch."


def _hardware(rules: Rules, request: Request, solution: Solution, cell: Cell) -> Iterator[str]:
    facts = solution.build.facts
    if facts.get("driver_fit") == "inside":
        yield f"Driver {request.driver} runs CUDA {cell.cuda}, which needs {facts['driver_floor']}."
    fit = facts.get("gpu_fit")
    if request.gpu is None or fit not in ("native", "same-major", "ptx"):
        return
    if fit == "native":
        yield f"This torch has native code for {facts['sm']}."
        return
    gaps = any({"gpu", "gpu_fit"} & rule.when.keys() for _, rule in rules.named_in(solution.fired))
    if fit == "same-major":
        code = [arch for arch in cell.archs if numbers(arch) < numbers(request.gpu)][-1].removesuffix("+PTX")
        known = "with the gaps named below" if gaps else "with no known gaps"
        yield f"{facts['sm']} runs this torch's {sm_name(code)} code by same-major compatibility, {known}."
    if gaps:
        yield from _nearest_without_gaps(rules, request, cell)


def _nearest_without_gaps(rules: Rules, request: Request, cell: Cell) -> Iterator[str]:
    hardware = Request(gpu=request.gpu, driver=request.driver, flavor=request.flavor, sources=request.sources)
    for version in reversed(rules.releases):
        if numbers(version) >= numbers(cell.version):
            trial = replace(hardware, torch=version)
            found = next(solutions(rules, trial, blocking=-1), None)
            if found and found.build.offer.origin == "binary":
                options = as_options(replace(trial, cuda=found.build.offer.cuda))
                yield f"The nearest binary without gaps on this card: matrixbuild build {options}"
                return


def compile_hours(cell: Cell) -> float:
    """Scaled from Debian's 2.6.0 without CUDA, which took 3.6 CPU hours, and 2.1 as a unity build."""
    hours = 1.0 if matches(cell.version, "<1.2") else 3.6
    if cell.variant != DEBIAN_SOURCE:
        hours *= 1.5
    cpu_code = 0.6 if cell.unity else 1
    return hours * (cpu_code + 1.5 * bool(cell.archs) + 0.75 * len(cell.archs))


def _compile_cost(cell: Cell) -> str:
    advice = " --gpu shortens it to one architecture." if len(cell.archs) > 1 else ""
    return (
        f"This cell compiles torch: roughly {compile_hours(cell):.0f} CPU hours, shared among the cores, "
        f"and {25 if cell.archs else 8} GB of disk.{advice}"
    )
