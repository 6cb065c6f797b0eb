"""Finding the best cell whose packages can really be had, and locking it."""

import dataclasses
from collections.abc import Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from matrixbuild.errors import InputError, UnreachableError, UnsolvableError
from matrixbuild.lock import lock
from matrixbuild.model.cell import Cell
from matrixbuild.model.request import Source
from matrixbuild.pipeline.orders import Order
from matrixbuild.resolve import Choice, candidates
from matrixbuild.sources import http
from matrixbuild.sources.addresses import DEFAULTS, address
from matrixbuild.sources.apt import AptUnsolvableError
from matrixbuild.store.folders import locked_folder
from matrixbuild.workspace import Workspace

MOST_ATTEMPTS = 16
MOST_CANDIDATES = 5000


class Chooser:
    def __init__(self, work: Workspace, order: Order, *, update: bool, may_drop_sources: bool) -> None:
        self._work, self._order = work, order
        self._update, self._may_drop_sources = update, may_drop_sources
        self._probed: set[Source] = set()
        self._failures: dict[Hashable, str] = {}
        self.notes: list[str] = []
        """Why better cells were passed over."""

    def choose(self) -> Choice:
        while True:
            try:
                return self._first_lockable()
            except UnreachableError as error:
                self._drop([error])

    def _drop(self, errors: list[UnreachableError]) -> None:
        request = self._order.request
        names = {error.source.removesuffix("-security") for error in errors}
        if not (self._may_drop_sources and names <= request.sources):
            raise errors[0]
        for error in errors:
            self._note(f"{error.cause} Choosing among cells that do without it.")
        sources = frozenset(source for source in request.sources if source not in names)
        self._order = dataclasses.replace(self._order, request=dataclasses.replace(request, sources=sources))

    def _note(self, text: str) -> None:
        self.notes.append(text)
        self._work.progress.note(text)

    def _first_lockable(self) -> Choice:
        for choice in self._untried():
            cell = choice.cell
            folder = locked_folder(self._work.store, cell.name)
            with self._work.store.exclusive(f"{cell.name}.lock"):
                if folder.lock_file.exists() and not self._update:
                    return choice
                if unreachable := self._unreachable(cell):
                    self._drop(unreachable)
                    break
                recipe = self._order.recipe(choice)
                try:
                    folder.update(recipe.files, lock(self._work, recipe), self._work.progress)
                except UnsolvableError as error:
                    key = _system(cell) if isinstance(error, AptUnsolvableError) else _python(cell)
                    self._failures[key] = error.cause
                    self._note(f"Passing over {cell.name}. {error.cause}")
                else:
                    return choice
        else:
            raise InputError(
                f"The sources hold no cell that fits. {next(iter(self._failures.values()))}",
                "Leave more axes open, or allow more sources with --sources.",
            )
        return self._first_lockable()

    def _untried(self) -> Iterator[Choice]:
        for choice in islice(candidates(self._order.request, self._order.rules), MOST_CANDIDATES):
            if len(self._failures) == MOST_ATTEMPTS:
                return
            if _system(choice.cell) not in self._failures and _python(choice.cell) not in self._failures:
                yield choice

    def _unreachable(self, cell: Cell) -> list[UnreachableError]:
        """Ask the cell's sources at once, before any work is spent on it."""
        sources = [source for source in cell.sources if source in DEFAULTS and source not in self._probed]
        self._probed.update(sources)

        def ask(source: str) -> UnreachableError | None:
            url = address(self._work.settings, source)
            try:
                # A mirror of GitHub may be a folder, or be reached over SSH.
                if url.startswith("http"):
                    http.probe(self._work, source, url + "/")
            except UnreachableError as error:
                return error
            return None

        with ThreadPoolExecutor() as pool:
            return [error for error in pool.map(ask, sources) if error]


def _system(cell: Cell) -> Hashable:
    return cell.os, cell.gcc, cell.toolkit, cell.nvcc, cell.origin


def _python(cell: Cell) -> Hashable:
    return cell.variant, cell.torch, cell.python, cell.cuda, cell.toolkit == "conda-forge"
