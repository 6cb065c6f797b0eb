"""Progress on standard error: live bars on a terminal, plain lines elsewhere, and a full log on disk."""

import datetime
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

lazy from rich import console, progress

from matrixbuild.errors import BuildError, MatrixbuildError
from matrixbuild.progress import Progress, Task, Unit
from matrixbuild.secrets import redact
from matrixbuild.store import Store

SECONDS_BETWEEN_LINES = 15
STEPS_FOR_A_PACE = 10


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60:02} min"


class _Meter(Task):
    def __init__(self, total: int | None, unit: Unit, changed: Callable[[_Meter], None]) -> None:
        self.done, self.total = 0, total or 0
        self.started = time.monotonic()
        self._unit, self._changed, self._detail = unit, changed, ""
        self._mutex = threading.Lock()
        self._recent = deque([(self.started, 0)])

    def advance(self, amount: int) -> None:
        with self._mutex:
            self.done += amount
            self._moved()

    def update(self, done: int, total: int, detail: str = "") -> None:
        with self._mutex:
            self.done, self.total, self._detail = done, total, detail
            self._moved()

    def _moved(self) -> None:
        """The pace is that of the later half of the time: a compile starts with what its cache holds."""
        now = time.monotonic()
        if now - self._recent[-1][0] >= 1:
            self._recent.append((now, self.done))
        while len(self._recent) > 1 and self._recent[1][0] < (self.started + now) / 2:
            self._recent.popleft()
        self._changed(self)

    def __str__(self) -> str:
        scale, suffix = (1e6, " MB") if self._unit == "bytes" else (1, "")
        total = f" of {self.total / scale:.0f}" if self.total else ""
        parts = [f"{self.done / scale:.0f}{total}{suffix}", self._detail]
        # Steps that have names are too unequal to estimate from.
        then, done_then = self._recent[0]
        if done_then + STEPS_FOR_A_PACE <= self.done < self.total and not self._detail:
            left = (time.monotonic() - then) * (self.total - self.done) / (self.done - done_then)
            parts.append(f"about {duration(left)} left")
        return ", ".join(filter(None, parts))


class _Lines(Progress):
    def __init__(self, store: Store, stack: ExitStack) -> None:
        stamp = datetime.datetime.now().strftime("%Y%m%d-%H%M%S")
        self.path = store.root / "logs" / f"{stamp}-{os.getpid()}.log"
        self._stack = stack
        self._file: TextIO | None = None
        self._mutex = threading.Lock()

    def log(self, line: str) -> None:
        with self._mutex:
            if self._file is None:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._file = self._stack.enter_context(self.path.open("a", buffering=1, errors="replace"))
            self._file.write(redact(line) + "\n")

    def note(self, text: str) -> None:
        if self._file and not self._file.closed:
            self.log(text)
        # In one write, because several cells may speak at once.
        print(f"{redact(text)}\n", end="", file=sys.stderr, flush=True)

    @contextmanager
    def task(self, title: str, total: int | None = None, unit: Unit = "steps") -> Iterator[Task]:
        last_line = time.monotonic()

        def changed(meter: _Meter) -> None:
            nonlocal last_line
            if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                self.note(f"{title}: {meter}")

        self.note(f"{title} ...")
        meter = _Meter(total, unit, changed)
        yield meter
        self.note(f"{title}: done in {duration(time.monotonic() - meter.started)}")


class _Bars(_Lines):
    _bars: progress.Progress | None = None

    @contextmanager
    def task(self, title: str, total: int | None = None, unit: Unit = "steps") -> Iterator[Task]:
        with self._mutex:
            bars = self._bars = self._bars or self._start()
        bar = bars.add_task(title, total=total, state="")

        def changed(meter: _Meter) -> None:
            bars.update(bar, completed=meter.done, total=meter.total or None, state=str(meter))

        meter = _Meter(total, unit, changed)
        try:
            yield meter
        finally:
            bars.remove_task(bar)
        self.note(f"{title}: done in {duration(time.monotonic() - meter.started)}")

    def _start(self) -> progress.Progress:
        bars = progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.fields[state]}", markup=False),
            console=console.Console(stderr=True, highlight=False, soft_wrap=True),
            transient=True,
            redirect_stdout=False,
        )
        return self._stack.enter_context(bars)


@contextmanager
def live_progress(store: Store) -> Iterator[Progress]:
    with ExitStack() as stack:
        display = (_Bars if sys.stderr.isatty() else _Lines)(store, stack)
        try:
            yield display
        except MatrixbuildError as error:
            if isinstance(error, BuildError) and display.path.exists():
                error.next_step = f"{error.next_step}\nThe full log is {display.path}".lstrip()
            raise
