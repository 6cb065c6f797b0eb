"""The OS, gcc and nvcc that can go with a build, best first."""

import datetime
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from matrixbuild.model.request import NO_CUDA, Request, Source
from matrixbuild.resolve.builds import Offer
from matrixbuild.resolve.rules import ABSENT, Facts, Rules
from matrixbuild.resolve.versions import in_words, matches, numbers, range_in_words, same_major

Toolkit = Literal["nvidia", "debian", "conda-forge"]


_NVCC_ON_CONDA = ">=12"


class Nvcc(NamedTuple):
    toolkit: Toolkit
    version: str


class Toolchain(NamedTuple):
    os: str
    gcc: str
    nvcc: Nvcc | None
    facts: Facts
    mask: int


class _Need(NamedTuple):
    cuda: str | None
    """`None` where no nvcc is needed."""
    built_cuda: str
    compiled: bool
    home: str | None
    sources: frozenset[Source]


def distribution(os: str) -> Source:
    return "ubuntu" if os.startswith("ubuntu") else "debian"


def os_title(os: str) -> str:
    return f"{distribution(os).title()} {os.removeprefix(distribution(os))}"


def toolchains(rules: Rules, offer: Offer, request: Request) -> tuple[Toolchain, ...]:
    compiled = offer.origin == "source"
    needs_nvcc = offer.cuda != NO_CUDA and (compiled or request.flavor == "devel")
    need = _Need(offer.cuda if needs_nvcc else None, offer.built_cuda, compiled, offer.home, request.sources)
    return _toolchains(rules, need, _by_period(rules, offer.revision.row.date), request.os, request.gcc)


@cache
def _by_period(rules: Rules, date: datetime.date) -> tuple[str, ...]:
    """The systems that were out on that date, newest first, and then the later ones."""
    systems = rules.tables.systems
    return tuple(sorted(systems, key=lambda os: (systems[os].date > date, abs(systems[os].date - date))))


@cache
def _toolchains(
    rules: Rules, need: _Need, period: tuple[str, ...], os: str | None, gcc: str | None
) -> tuple[Toolchain, ...]:
    systems = [os] if os else [need.home] if need.home else period
    allowed = [each for each in systems if distribution(each) in need.sources] or systems[:1]
    every = [found for each in allowed for found in _on_system(rules, need, each, pinned=bool(os))]
    every.sort(key=lambda found: _preference(need, found))
    if gcc is None:
        return tuple(every)
    fitting = tuple(found for found in every if matches(found.gcc, gcc))
    return fitting or (_without_gcc(rules, allowed, gcc, pinned=bool(os)),)


def _preference(need: _Need, toolchain: Toolchain) -> tuple[int, ...]:
    """Ubuntu with NVIDIA's toolkit first; then the runtime's own nvcc, or the nearest to the binary's."""
    ubuntu, nvcc = distribution(toolchain.os) == "ubuntu", toolchain.nvcc
    if nvcc is None:
        return (not ubuntu,)
    distance = 0 if nvcc.version == need.cuda else 1 + abs(_minor(nvcc.version) - _minor(need.built_cuda))
    return (not ubuntu, nvcc.toolkit != "nvidia", distance)


def _minor(cuda: str) -> int:
    return numbers(cuda)[1]


def _without_gcc(rules: Rules, systems: Sequence[str], gcc: str, *, pinned: bool) -> Toolchain:
    facts = {
        "wanted_gcc": gcc,
        "gcc_fit": "not-packaged" if pinned else "nowhere",
        "os_title": os_title(systems[0]),
        "os_gccs": gccs_of(rules, *systems),
    }
    return Toolchain(systems[0], gcc, None, facts, rules.mask("toolchain", facts))


def gccs_of(rules: Rules, *systems: str) -> str:
    return in_words(
        sorted({gcc for os in systems for gcc in rules.tables.systems[os].gcc.split()}, key=numbers)
    )


def nvccs(rules: Rules, os: str, cuda: str) -> Iterator[Nvcc]:
    """Every nvcc on this OS that can compile for the CUDA runtime, whatever the sources; best first."""
    toolkit, debians = rules.tables.cudas[cuda], rules.tables.systems[os].nvcc
    if distribution(os) == "ubuntu" and numbers(os.removeprefix("ubuntu")) >= numbers(toolkit.ubuntu):
        yield Nvcc("nvidia", cuda)
    if debians == cuda:
        yield Nvcc("debian", cuda)
    if matches(cuda, _NVCC_ON_CONDA):
        yield Nvcc("conda-forge", cuda)
    # An nvcc of an earlier minor version is safe. The very next one is common practice, and gets a warning.
    if debians and debians != cuda and same_major(debians, cuda) and _minor(debians) <= _minor(cuda) + 1:
        yield Nvcc("debian", debians)


@cache
def _on_system(rules: Rules, need: _Need, os: str, *, pinned: bool) -> tuple[Toolchain, ...]:
    system = rules.tables.systems[os]
    usable: list[Nvcc | None] = [
        nvcc
        for nvcc in (nvccs(rules, os, need.cuda) if need.cuda else ())
        if nvcc.toolkit in need.sources
        and (nvcc.version == need.cuda or not need.compiled)
        and (nvcc.toolkit == "debian" or not need.home)
    ]
    common = {
        "os": os,
        "os_title": os_title(os),
        "glibc": system.glibc,
        "lacks_os_source": ABSENT if distribution(os) in need.sources else distribution(os),
    }
    if need.home not in (None, os):
        common |= {"os_fit": "foreign", "home_title": os_title(need.home or os)}
    elif need.cuda and not usable:
        common |= _no_nvcc(rules, need.cuda, f"on {os_title(os)}" if pinned else "on a fitting OS")
    found = []
    for nvcc in usable or [None]:
        for gcc in system.gcc.split():
            facts = {"gcc": gcc, **(_nvcc_facts(rules, need, os, nvcc, gcc) if nvcc else {}), **common}
            found.append(Toolchain(os, gcc, nvcc, facts, rules.mask("toolchain", facts)))
    return tuple(found)


def _no_nvcc(rules: Rules, cuda: str, scope: str) -> Facts:
    return {
        "toolkit": "not-packaged",
        "nvcc_scope": scope,
        "first_ubuntu": rules.tables.cudas[cuda].ubuntu.partition("..")[0],
        "debian_nvccs": in_words(system.nvcc for system in rules.tables.systems.values() if system.nvcc),
    }


def _nvcc_facts(rules: Rules, need: _Need, os: str, nvcc: Nvcc, gcc: str) -> Facts:
    toolkit = rules.tables.cudas[nvcc.version]
    later = nvcc.toolkit == "nvidia" and not matches(os.removeprefix("ubuntu"), toolkit.ubuntu)
    return {
        "nvcc": nvcc.version,
        "toolkit": nvcc.toolkit,
        "nvcc_gccs": range_in_words(toolkit.gcc),
        "gcc_fit": "inside" if matches(gcc, toolkit.gcc) else "outside",
        "nvcc_fit": "newer" if matches(nvcc.version, f">{need.cuda}") else "inside",
        "os_fit": "later" if later else "inside",
    }
