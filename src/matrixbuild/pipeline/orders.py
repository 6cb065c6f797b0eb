"""What one cell is asked for with, from the command line or from a matrix."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

from matrixbuild.model.recipe import Recipe
from matrixbuild.model.request import Request
from matrixbuild.resolve import Choice, Rules, git_reference, needs_git, resolve
from matrixbuild.workspace import Workspace
lazy from matrixbuild.render import render
lazy from matrixbuild.sources import git
lazy from matrixbuild.sources.releases import read_release


@dataclass(frozen=True, kw_only=True)
class Order:
    request: Request
    rules: Rules
    patch_files: tuple[Path, ...] = ()

    def recipe(self, choice: Choice) -> Recipe:
        return render(choice.cell, [path.read_bytes() for path in self.patch_files])


def read_commit(work: Workspace, rules: Rules, request: Request) -> Request:
    reference = git_reference(request, rules)
    commit = git.identify(work.store, work.settings, request.repository, reference, work.progress)
    return dataclasses.replace(request, commit=commit)


def completed(work: Workspace, order: Order) -> Order:
    """The order with what only git or the package index can say about its torch."""
    request = order.request
    if needs_git(request, order.rules):
        request = read_commit(work, order.rules, request)
    elif "pypi" in request.sources and not work.settings.offline:
        cell = resolve(request, order.rules).cell
        if cell.extrapolated:
            request = dataclasses.replace(request, release=read_release(work, cell.version))
    return dataclasses.replace(order, request=request)
