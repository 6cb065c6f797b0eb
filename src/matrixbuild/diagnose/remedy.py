"""What the resolver makes of the versions in a log: whether the card fits, and what to build next."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Literal

from matrixbuild.diagnose.signatures import Signature, causes
from matrixbuild.errors import UsageError
from matrixbuild.model.request import Request, Source
from matrixbuild.resolve import Choice, Rules, resolve, resolve_or_explain
from matrixbuild.resolve.alternatives import nearest_requests
from matrixbuild.resolve.conflicts import is_possible
from matrixbuild.resolve.known import check_known
from matrixbuild.resolve.pins import as_options
from matrixbuild.resolve.spelling import parse_request
from matrixbuild.resolve.versions import matches, newest_first, numbers


def understood(versions: Mapping[str, str], rules: Rules) -> dict[str, str]:
    """Those of the log's versions that exist, in the resolver's spelling."""
    known = {}
    for axis, text in versions.items():
        with suppress(UsageError):
            request = parse_request({axis: text}, rules)
            check_known(request, rules)
            if axis != "torch" or any(matches(release, text) for release in rules.releases):
                known[axis] = getattr(request, axis)
    return known


def card_age(versions: Mapping[str, str], rules: Rules) -> Literal["newer", "older"] | None:
    """How the card stands to the log's torch and CUDA; `None` if it fits or is not known."""
    if "gpu" not in versions:
        return None
    card = numbers(versions["gpu"])
    archs = _archs(versions, rules)
    if card < (numbers(archs[0]) if archs else (5, 0)):
        return "older"
    return "newer" if archs and card > numbers(archs[-1]) else None


def _archs(versions: Mapping[str, str], rules: Rules) -> list[str]:
    """The oldest and newest architecture: the newest by the CUDA, the oldest by torch's binary too."""
    choice = "torch" in versions and resolve_or_explain(
        Request(torch=versions["torch"], cuda=versions.get("cuda")), rules
    )
    cell = choice.cell if isinstance(choice, Choice) else None
    cuda = versions.get("cuda") or (cell and cell.cuda)
    if not cuda:
        return []
    oldest, newest = rules.tables.cudas[cuda].sm.split("..")
    return [cell.archs[0] if cell and cell.archs else oldest, newest]


def next_command(
    signature: Signature, versions: Mapping[str, str], sources: frozenset[Source], rules: Rules
) -> str | None:
    kind = causes()[signature.cause]
    pins = {axis: versions[axis] for axis in kind.keep if axis in versions}
    pins |= {axis: _edge(axis, span, rules) for axis, span in signature.needs.items()}
    if not signature.curable:
        return None
    if not signature.needs and kind.given not in pins:
        return kind.command
    wanted = replace(parse_request(pins, rules), sources=sources)
    required = {**({kind.given: pins[kind.given]} if kind.given in pins else {}), **signature.needs}
    for request in _requests(wanted, rules) if kind.given != "gpu" else _for_card(wanted, rules):
        if all(matches(getattr(request, axis) or "", span) for axis, span in required.items()):
            return f"matrixbuild build {as_options(request)}"
    # That prints why no cell has all of it, and the nearest ones.
    return f"matrixbuild resolve {as_options(wanted)}"


def _edge(axis: str, span: str, rules: Rules) -> str:
    """The version inside the range that is nearest to the one that failed."""
    published = [version for version, row in rules.tables.releases.items() if row.index]
    versions = newest_first(published if axis == "torch" else rules.tables.pythons)
    inside = [each for each in versions if matches(each, span)] or versions[-1:]
    return inside[0] if span.startswith("<") else inside[-1]


def _for_card(wanted: Request, rules: Rules) -> Iterator[Request]:
    """From the log's torch upwards, the binaries that have no known gap on the card."""
    later = [each for each in reversed(rules.releases) if wanted.torch and matches(each, f">{wanted.torch}")]
    for torch, python in product((wanted.torch, *later), (wanted.python, None)):
        if is_possible(rules, request := replace(wanted, torch=torch, python=python)):
            choice = resolve(request, rules)
            if choice.cell.origin == "binary" and not choice.warnings:
                yield request


def _requests(wanted: Request, rules: Rules) -> Iterator[Request]:
    """Requests that have a cell, nearest first. A log's CUDA is not worth compiling torch for."""
    for request in dict.fromkeys((wanted, replace(wanted, cuda=None))):
        for each in [request] if is_possible(rules, request) else nearest_requests(rules, request):
            compiles = each.cuda and resolve(each, rules).cell.origin == "source"
            if (each.gpu, each.driver, each.flavor) == (wanted.gpu, wanted.driver, "devel") and not compiles:
                yield each
