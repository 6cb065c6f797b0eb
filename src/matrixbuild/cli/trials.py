"""One point of a bisection: its image is built, and the user's command judges it."""

import dataclasses
import shlex
import subprocess
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from matrixbuild.bisect import Trial
from matrixbuild.bisect.search import Judgement
from matrixbuild.build import KEPT_LINES
from matrixbuild.cli.builder import Builder, command_check
from matrixbuild.cli.run import docker_run
from matrixbuild.diagnose import diagnose
from matrixbuild.errors import BuildError, CheckError, ConflictError, EngineError, UnsolvableError
from matrixbuild.model.cell import Cell
from matrixbuild.model.request import Request
from matrixbuild.pipeline.building import Built
from matrixbuild.pipeline.locking import lock_order
from matrixbuild.pipeline.orders import Order, completed
from matrixbuild.resolve import resolve
from matrixbuild.secrets import redact
from matrixbuild.sources.http import NotFoundError
from matrixbuild.store.folders import CellFolder

CANNOT_JUDGE = 125
"""As for `git bisect run`."""


class _SkipError(Exception):
    pass


@dataclass(frozen=True, kw_only=True)
class Trials:
    builder: Builder
    order: Order
    axis: str
    project: Path | None
    arguments: Sequence[str]
    made: set[str] = field(default_factory=set)
    """Cells whose images were not on the engine before."""

    def order_at(self, point: str) -> Order:
        axes: dict[str, Any] = {self.axis: point}
        return dataclasses.replace(self.order, request=dataclasses.replace(self.order.request, **axes))

    def attempt(self, point: str) -> Trial:
        try:
            if self.project:
                return self._with_project(self.order_at(point), self.project)
            return self._run(self._build(self._locate(self.order_at(point))))
        except _SkipError as error:
            return Trial(judgement="skipped", why=str(error))

    def _locate(self, order: Order) -> CellFolder:
        work = self.builder.work
        try:
            order = completed(work, order)
            _require_binary(order.request, resolve(order.request, order.rules).cell)
            folder = lock_order(work, order, update=False, may_drop_sources=True)
        except (ConflictError, UnsolvableError, NotFoundError) as error:
            raise _SkipError(error.cause) from error
        _require_binary(order.request, folder.read_lock().cell)
        return folder

    def _build(self, folder: CellFolder) -> Built:
        self._note_new(folder.read_lock().cell)
        try:
            return self.builder.build(folder)
        except (BuildError, NotFoundError) as error:
            raise _SkipError(error.cause) from error

    def _note_new(self, cell: Cell) -> None:
        work = self.builder.work
        if not work.engine.image(f"{work.settings.repository}:{cell.name}"):
            self.made.add(cell.name)

    def _run(self, built: Built) -> Trial:
        """Failed checks do not skip a point, since the break that is looked for may be what fails them."""
        work, cell = self.builder.work, built.record.cell
        command = [*docker_run(work.engine, work.settings, built.image, cell), built.image, *self.arguments]
        last: deque[str] = deque([""], maxlen=KEPT_LINES)
        with (
            work.progress.task("Running the command"),
            subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
            ) as process,
        ):
            for line in filter(None, map(str.rstrip, process.stdout or ())):
                work.progress.log(line)
                last.append(line)
        status = process.returncode
        first = diagnose(last, frozenset(cell.sources)).first_error if status else None
        said = "".join(each if each.isprintable() else " " for each in redact(first or last[-1])[:300])
        if status == CANNOT_JUDGE and last[-1].startswith(("docker:", "See 'docker", "Run 'docker")):
            raise EngineError(f"The engine cannot run {built.image}.", "The log has its answer.")
        judgement: Judgement = "skipped" if status == CANNOT_JUDGE else "bad" if status else "good"
        return Trial(judgement=judgement, why=f"exit {status}. {said}".strip(), cell=cell, image=built.image)

    def _with_project(self, order: Order, root: Path) -> Trial:
        """A project that does not build is bad. A cell that does not is no fault of the project's."""
        cells: list[Cell] = []

        def locate(wanted: Order) -> CellFolder:
            folder = self._locate(wanted)
            cells.append(self._build(folder).record.cell)
            return folder

        test = command_check(shlex.join(self.arguments))
        try:
            folder = self.builder.lock_project(order, root, locate, update=False)
            self._note_new(folder.read_lock().cell)
            built = self.builder.build(folder, test)
        except (CheckError, UnsolvableError) as error:
            raise _SkipError(error.cause) from error
        except BuildError as error:
            return Trial(judgement="bad", why=error.cause, cell=cells[-1])
        failed = [check for check in built.record.verdict.checks if check.status == "failed"]
        why = f"{failed[0].name} failed: {failed[0].detail}" if failed else "every check passed."
        skips = (
            failed
            and failed[0].name == "test"
            and f"status {CANNOT_JUDGE}" in failed[0].detail.partition("\n")[0]
        )
        judgement: Judgement = "skipped" if skips else "bad" if failed else "good"
        return Trial(judgement=judgement, why=why, cell=cells[-1], image=built.image)

    def remove_images(self, but: Sequence[Trial]) -> None:
        work = self.builder.work
        kept = {
            name
            for trial in but
            for name in (trial.cell and trial.cell.name, (trial.image or "").partition(":")[2])
        }
        for name in self.made - kept:
            for kind in ("", "-failed"):
                work.engine.untag(f"{work.settings.repository}{kind}:{name}")


def _require_binary(request: Request, cell: Cell) -> None:
    asked = request.from_source or request.patches or request.variant or cell.torch != cell.version
    if cell.origin == "source" and not asked:
        raise _SkipError("No binary fits, and only --from-source compiles a release.")
