"""Several cells at once. Unpacking and writing layers leave most cores idle, which a second cell can use."""

import dataclasses
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass

from matrixbuild.model.cell import Cell
from matrixbuild.pipeline.disk import GB, free_space
from matrixbuild.progress import Progress, Task, Unit
from matrixbuild.workspace import Workspace

MOST_CELLS = 4
MEMORY_PER_CELL = 3 * GB
DISK_PER_CELL = {False: 10 * GB, True: 50 * GB}
"""By whether it has CUDA."""


def cells_at_once(work: Workspace, cells: Sequence[Cell]) -> int:
    info, largest = work.engine.info, max(DISK_PER_CELL[bool(cell.cuda)] for cell in cells)
    limits = (2 * info["NCPU"], info["MemTotal"] // MEMORY_PER_CELL, (free_space(work) or 0) // largest)
    return max(1, min(MOST_CELLS, len(cells), *map(int, limits)))


@dataclass(frozen=True)
class _Labelled(Progress):
    """Says whose each line is, and ends the work that reports to it once `stopping` is set."""

    shared: Progress
    label: str
    stopping: threading.Event

    def _line(self, text: str) -> str:
        if self.stopping.is_set():
            raise CancelledError
        return f"[{self.label}] {text}"

    def note(self, text: str) -> None:
        self.shared.note(self._line(text))

    def log(self, line: str) -> None:
        self.shared.log(self._line(line))

    @contextmanager
    def task(self, title: str, total: int | None = None, unit: Unit = "steps") -> Iterator[Task]:
        with self.shared.task(self._line(title), total, unit) as task:
            yield task


def leaders(cells: Mapping[str, Cell]) -> dict[str, str]:
    """For each label, that of the first cell with the same large layers.

    BuildKit runs a shared step once, but builds that start together each send its inputs and unpack it.
    """
    first: dict[object, str] = {}
    return {label: first.setdefault((it.os, it.torch, it.variant), label) for label, it in cells.items()}


def together[T](
    work: Workspace, jobs: Mapping[str, Callable[[Workspace], T]], count: int, after: Mapping[str, str]
) -> list[T]:
    """Each job's result, in order. Jobs are keyed by the label of their lines, and wait for their leader."""
    if count == 1:
        return [job(work) for job in jobs.values()]
    stopping = threading.Event()
    futures: dict[str, Future[T]] = {}
    followers = {label for label in after if after[label] != label}

    def run(label: str) -> T:
        if label in followers:
            wait([futures[after[label]]])
        progress = _Labelled(work.progress, label, stopping)
        with closing(dataclasses.replace(work, progress=progress, alone=False)) as own:
            return jobs[label](own)

    pool = ThreadPoolExecutor(count)
    try:
        for label in sorted(jobs, key=followers.__contains__):
            futures[label] = pool.submit(run, label)
        return [futures[label].result() for label in jobs]
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)
