"""One cell's failure never stops the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import typer

from matrixbuild.cli.faults import machine_faults
from matrixbuild.errors import MatrixbuildError
from matrixbuild.progress import Progress


@dataclass(frozen=True)
class Failures:
    progress: Progress
    errors: dict[str, MatrixbuildError] = field(default_factory=dict)

    @contextmanager
    def of(self, name: str) -> Iterator[None]:
        try:
            with machine_faults():
                yield
        except MatrixbuildError as error:
            self.errors[name] = error
            self.progress.note(f"error: {name}: {error.cause}\n{error.next_step}".rstrip())

    def as_json(self) -> list[dict[str, object]]:
        return [{"name": name, **error.as_json()} for name, error in self.errors.items()]

    def conclude(self) -> None:
        """Name the cells that failed, and end with the exit code of the first."""
        for name, error in self.errors.items():
            self.progress.note(f"FAILED {name}: {error.cause.splitlines()[0]}")
        if self.errors:
            raise typer.Exit(next(iter(self.errors.values())).exit_code)
