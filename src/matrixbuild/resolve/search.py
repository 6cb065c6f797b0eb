"""Combining a build, a toolchain, a Python and a pybind11 under the rules."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from string import Template
from typing import NamedTuple

from matrixbuild.model.request import NO_CUDA, Request, Source
from matrixbuild.resolve.bindings import Option, pybinds, pythons
from matrixbuild.resolve.builds import Build, builds
from matrixbuild.resolve.rules import Facts, Part, Rules
from matrixbuild.resolve.tables import Rule
from matrixbuild.resolve.toolchains import Toolchain, distribution, toolchains


class Solution(NamedTuple):
    build: Build
    toolchain: Toolchain
    python: Option
    pybind: Option
    fired: int

    @property
    def facts(self) -> Facts:
        return merged_facts((self.build, self.toolchain, self.python, self.pybind))

    @property
    def sources(self) -> frozenset[Source]:
        nvcc = self.toolchain.nvcc
        return self.build.sources | {distribution(self.toolchain.os), *([nvcc.toolkit] if nvcc else [])}


class Refusal(NamedTuple):
    depth: int
    """How many steps the search had passed."""
    fired: int
    parts: tuple[Build | Toolchain | Option, ...]


def merged_facts(parts: Iterable[Build | Toolchain | Option]) -> Facts:
    return {key: value for part in parts for key, value in part.facts.items()}


def sentence(rule: Rule, facts: Facts) -> str:
    return Template(rule.reason).safe_substitute(facts)


def solutions(
    rules: Rules, request: Request, blocking: int, refusals: list[Refusal] | None = None
) -> Iterator[Solution]:
    """Every combination that fires no `blocking` rule, in the order of preference of its parts."""

    def passing[T: (Option, Toolchain)](
        build: Build, part: Part, depth: int, options: tuple[T, ...]
    ) -> list[T]:
        live = build.mask & blocking & rules.decided[part]
        kept = [option for option in options if not live & option.mask]
        if refusals is not None and not kept:
            refusals.extend(Refusal(depth, live & option.mask, (build, option)) for option in options)
        return kept

    for build in builds(rules, request):
        if fired := build.mask & blocking & rules.decided["build"]:
            if refusals is not None:
                refusals.append(Refusal(0, fired, (build,)))
            continue
        offer = build.offer
        interpreters = pythons(rules, offer.pythons, offer.revision.row.date, request.python)
        if (
            (python := passing(build, "python", 1, interpreters))
            and (pybind := passing(build, "pybind", 1, pybinds(rules, offer.pybind, request.pybind)))
            and (toolchain := passing(build, "toolchain", 2, toolchains(rules, offer, request)))
        ):
            yield from _combine(build, python, toolchain, pybind, blocking, refusals)


def _combine(
    build: Build,
    python_options: list[Option],
    toolchain_options: list[Toolchain],
    pybind_options: list[Option],
    blocking: int,
    refusals: list[Refusal] | None,
) -> Iterator[Solution]:
    for python in python_options:
        for toolchain in toolchain_options:
            live = build.mask & python.mask & toolchain.mask
            pybind = pybind_options[0]
            if live & pybind.mask:
                # A later pybind11 is the smallest step that avoids a refusal, or failing that a warning.
                allowed = [each for each in pybind_options if not live & each.mask & blocking]
                pybind = next((each for each in allowed if not live & each.mask), (allowed or [pybind])[0])
            fired = live & pybind.mask
            if not fired & blocking:
                yield Solution(build, toolchain, python, pybind, fired)
            elif refusals is not None:
                refusals.append(Refusal(3, fired & blocking, (build, toolchain, python, pybind)))


def _kind(solution: Solution) -> tuple[bool, bool]:
    offer = solution.build.offer
    return offer.origin == "source", offer.cuda == NO_CUDA


def ranked(rules: Rules, request: Request) -> Iterator[Solution]:
    """CUDA binaries, CPU binaries, then the same for compiles. Within each, cells with warnings come last."""
    found = solutions(rules, request, rules.refusing)
    for _, group in groupby(found, key=_kind):
        warned = []
        for solution in group:
            if solution.fired:
                warned.append(solution)
            else:
                yield solution
        yield from sorted(warned, key=lambda solution: solution.fired.bit_count())


def forced(rules: Rules, request: Request) -> list[Solution]:
    """Refused cells too, those that break the fewest rules first."""
    return sorted(
        solutions(rules, request, rules.unavailable),
        key=lambda solution: (
            (solution.fired & rules.refusing).bit_count(),
            _kind(solution),
            solution.fired.bit_count(),
        ),
    )
