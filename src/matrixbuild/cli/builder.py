"""What `build` does with a locked folder, for one cell and for each cell of a matrix."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from matrixbuild.cli.destination import PRIVATE, Destination
from matrixbuild.model.record import UserCheck
from matrixbuild.pipeline.building import Built, build_locked
from matrixbuild.pipeline.orders import Order
from matrixbuild.store.folders import CellFolder
from matrixbuild.workspace import Workspace
lazy from matrixbuild.pipeline.projects import lock_on_cell
lazy from matrixbuild.pipeline.publishing import publish_cell
lazy from matrixbuild.pipeline.reproducing import check_reproducible

TEST_SECONDS = 3600


def command_check(command: str | None) -> list[UserCheck]:
    return [UserCheck(name="test", run=command, timeout=TEST_SECONDS)] if command else []


@dataclass(frozen=True, kw_only=True)
class Builder:
    work: Workspace
    find_registry: Callable[[], Destination | None] = lambda: None
    """Asked only for a compile, or to push."""
    push: bool = False
    hold_tags: bool = False
    twice: bool = False

    def build(self, folder: CellFolder, checks: Sequence[UserCheck] = ()) -> Built:
        helps = folder.read_lock().cell.origin == "source" and not self.twice
        found = self.find_registry() if helps else None
        return build_locked(self.work, folder, checks, found.registry if found else None)

    def lock_project(
        self, order: Order, root: Path, locate: Callable[[Order], CellFolder], *, update: bool
    ) -> CellFolder:
        """`locate` gives the folder of the cell that goes below."""

        def build_cell(wanted: Order) -> tuple[CellFolder, Built]:
            folder = locate(wanted)
            return folder, self.build(folder)

        return lock_on_cell(self.work, order, root, build_cell, update=update)

    def finish(self, folder: CellFolder, built: Built) -> str | None:
        """Build again and publish, as far as that was asked for. Returns the published reference."""
        work, cell = self.work, built.record.cell
        if self.twice:
            check_reproducible(work, folder, built)
        destination = self.find_registry() if self.push else None
        if not destination or built.record.verdict.status == "failed":
            return None
        if not destination.takes(cell):
            work.progress.note(f"Not published: {cell.name} holds {PRIVATE}, and needs --registry.")
            return None
        published = publish_cell(work, built.image, cell, destination.registry, hold_tags=self.hold_tags)
        work.progress.note(f"Published {published.reference}")
        return published.reference
