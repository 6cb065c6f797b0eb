"""Expanding a matrix file's products, and resolving each combination."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from matrixbuild.errors import UsageError
from matrixbuild.matrix.document import Product, located, read_document
from matrixbuild.matrix.exclusions import Exclusions
from matrixbuild.model.record import UserCheck
from matrixbuild.model.request import ALL_SOURCES, Request, Source
from matrixbuild.resolve import Choice, Rules, load_rules, needs_git, resolve_or_explain
from matrixbuild.resolve.spelling import combine, patch_hashes


@dataclass(frozen=True, kw_only=True)
class Entry:
    request: Request
    choice: Choice
    expect_fail: bool = False
    checks: tuple[UserCheck, ...] = ()
    patch_files: tuple[Path, ...] = ()
    runner: str | None = None
    """The label of the CI runner that should build it."""
    project: str | None = None
    """The folder of a project to build on the cell, relative to the matrix file's."""


@dataclass(frozen=True, kw_only=True)
class Skipped:
    request: Request
    reasons: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Matrix:
    registry: str | None
    entries: tuple[Entry, ...]
    skipped: tuple[Skipped, ...]


def load_matrix(
    path: Path,
    sources: frozenset[Source] = ALL_SOURCES,
    rules: Rules | None = None,
    read_commit: Callable[[Request], Request] | None = None,
) -> Matrix:
    """`sources` serves the entries that name none of their own.

    `read_commit` fills in `Request.commit` from git. Without it, commits that need that are skipped.
    """
    rules = rules or load_rules()
    document = read_document(path, rules)
    exclusions = Exclusions(document.excludes)
    entries: dict[str, Entry] = {}
    skipped = []
    for product in document.products:
        with located(product.place):
            for request in _requests(product, exclusions, sources):
                if read_commit and needs_git(request, rules):
                    request = read_commit(request)
                outcome = _outcome(request, rules)
                if not isinstance(outcome, Choice):
                    skipped.append(Skipped(request=request, reasons=outcome))
                elif not exclusions.cover_cell(request, outcome.cell):
                    _add(entries, product, outcome)
    return Matrix(registry=document.registry, entries=tuple(entries.values()), skipped=tuple(skipped))


def _requests(product: Product, exclusions: Exclusions, sources: frozenset[Source]) -> Iterator[Request]:
    patches = patch_hashes(product.patch_files)
    for parts in itertools.product(*product.dimensions):
        request = combine(parts, sources=sources, patches=patches, force=product.expect_fail)
        if not exclusions.cover_pins(request):
            yield request


def _outcome(request: Request, rules: Rules) -> Choice | tuple[str, ...]:
    if needs_git(request, rules):
        return (f"torch {request.torch or 'HEAD'} must be read from git first, which `build --all` does.",)
    return resolve_or_explain(request, rules)


def _add(entries: dict[str, Entry], product: Product, choice: Choice) -> None:
    """A cell that several combinations lead to is built once, with the checks of all."""
    entry = Entry(
        request=choice.request,
        choice=choice,
        expect_fail=product.expect_fail,
        checks=product.checks,
        patch_files=product.patch_files,
        runner=product.runner,
        project=product.project,
    )
    key = f"{choice.cell.name} {product.project or ''}"
    earlier = entries.setdefault(key, entry)
    if earlier is entry:
        return
    if earlier.expect_fail != entry.expect_fail:
        raise UsageError(f"{choice.cell.name} is listed both with and without `expect: fail`.")
    checks = tuple(dict.fromkeys(earlier.checks + entry.checks))
    entries[key] = replace(earlier, checks=checks, runner=earlier.runner or entry.runner)
