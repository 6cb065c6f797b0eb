"""Turning a solution into a cell, with its name."""

import datetime

from msgspec import UNSET

from matrixbuild.model.cell import Cell
from matrixbuild.model.request import NO_CUDA, Request
from matrixbuild.resolve.builds import UPSTREAM_SOURCE, unity_is_proved
from matrixbuild.resolve.rules import Rules
from matrixbuild.resolve.search import Solution
from matrixbuild.resolve.toolchains import nvccs
lazy from matrixbuild.model.lock import fingerprint

PERIOD = datetime.timedelta(days=90)


def make_cell(rules: Rules, request: Request, solution: Solution) -> Cell:
    build, toolchain = solution.build, solution.toolchain
    offer, nvcc = build.offer, toolchain.nvcc
    revision = offer.revision
    cuda = None if offer.cuda == NO_CUDA else offer.cuda
    as_of = request.as_of or revision.row.date + PERIOD
    commit = revision.row.commit if offer.variant == UPSTREAM_SOURCE or revision.from_git else None
    companions = tuple(f"{name}-{offer.companion(name)}" for name in sorted(set(request.companions)))
    name = (
        f"torch{revision.label}-{f'cuda{cuda}' if cuda else 'cpu'}-py{solution.python.version}-{toolchain.os}"
        f"-gcc{toolchain.gcc}-pybind{solution.pybind.version}-{offer.variant}-{request.flavor}"
    )
    unity = False
    if offer.origin == "source":
        proved = unity_is_proved(rules, offer)
        unity = proved if request.unity is None else request.unity
        name += "-unity" if request.unity else "-plain" if proved and not unity else ""
    # The readable part implies every other field, unless one of these holds.
    if (
        request.patches
        or companions
        or revision.from_git
        or revision.extrapolated
        or rules.custom_facts
        or as_of != revision.row.date + PERIOD
        or (request.gpu and cuda and offer.origin == "source")
        or (nvcc and nvcc != next(nvccs(rules, toolchain.os, offer.cuda)))
    ):
        unnamed = (commit, request.repository, request.patches, companions, as_of, build.archs, nvcc)
        name += "-" + _short_hash(*unnamed, revision.version)
    return Cell(
        name=name,
        os=toolchain.os,
        cuda=cuda,
        gcc=toolchain.gcc,
        python=solution.python.version,
        torch=revision.label,
        pybind=solution.pybind.version,
        origin=offer.origin,
        variant=offer.variant,
        flavor=request.flavor,
        nvcc=nvcc.version if nvcc and request.flavor == "devel" else None,
        archs=build.archs,
        version=revision.version,
        built_cuda=offer.built_cuda if cuda else None,
        toolkit=nvcc.toolkit if nvcc else None,
        as_of=as_of,
        sources=tuple(sorted(solution.sources)),
        commit=commit,
        repository=request.repository,
        patches=request.patches,
        companions=companions,
        extrapolated=revision.extrapolated,
        unity=unity or UNSET,
    )


def _short_hash(*values: object) -> str:
    return fingerprint(*values)[:8]
