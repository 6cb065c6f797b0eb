"""How stages say what they are doing. Only the command line prints; these base classes are silent."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

Unit = Literal["bytes", "steps"]


class Task:
    """One piece of work under way. Safe to use from any thread."""

    def advance(self, amount: int) -> None:
        """Count `amount` more units as done."""

    def update(self, done: int, total: int, detail: str = "") -> None:
        """Set the position, for work whose size is learnt on the way."""


class Progress:
    def note(self, text: str) -> None:
        """A sentence that the user should read."""

    def log(self, line: str) -> None:
        """A line for the full log on disk."""

    @contextmanager
    def task(self, title: str, total: int | None = None, unit: Unit = "steps") -> Iterator[Task]:
        yield Task()


SILENT = Progress()
