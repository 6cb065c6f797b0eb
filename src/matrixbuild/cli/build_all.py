"""`matrixbuild build --all`: every entry of the matrix or of one shard, whatever becomes of the others."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path

import typer

from matrixbuild.cli.axes import Axes
from matrixbuild.cli.builder import Builder
from matrixbuild.cli.failures import Failures
from matrixbuild.cli.output import show_json
from matrixbuild.cli.results import ImageResult, show_results
from matrixbuild.cli.selection import entry_folder, whole_matrix
from matrixbuild.errors import BuildError, CheckError, EngineError, MatrixbuildError
from matrixbuild.matrix import Entry
from matrixbuild.matrix.shards import branch_of, lasting_name, parse_shard, split
from matrixbuild.model.record import Record
from matrixbuild.pipeline.together import cells_at_once, leaders, together
from matrixbuild.report.outcomes import Failure, Locked, Outcome, Plan, begin_results, now, write_outcome
from matrixbuild.workspace import Workspace


@dataclass
class _Reached:
    """How far one entry got."""

    locked: Locked | None = None
    record: Record | None = None
    image: ImageResult | None = None
    reference: str | None = None
    expected_error: MatrixbuildError | None = None


@dataclass(frozen=True, kw_only=True)
class MatrixBuild:
    builder: Builder
    axes: Axes
    matrix_file: Path
    shard: str | None
    results: Path | None
    fresh: bool
    failures: Failures
    images: list[ImageResult] = field(default_factory=list)

    def run(self) -> None:
        work, entries = self.builder.work, self._begin()
        numbered = {f"{number}/{len(entries)}": entry for number, entry in enumerate(entries, 1)}
        for alone, run in groupby(numbered.items(), lambda pair: _runs_alone(pair[1])):
            batch = dict(run)
            jobs = {label: partial(self._attempt, entry) for label, entry in batch.items()}
            count, after = 1, {}
            if len(batch) > 1 and not alone:
                cells = {label: entry.choice.cell for label, entry in batch.items()}
                after = leaders(cells)
                # Without an engine, each cell fails by itself and gets its outcome.
                with suppress(EngineError):
                    count = cells_at_once(work, list(cells.values()))
            self.images.extend(filter(None, together(work, jobs, count, after)))
        # The first failure in the matrix decides the exit code, whichever ended first.
        errors = self.failures.errors
        for name in filter(errors.__contains__, map(lasting_name, entries)):
            errors[name] = errors.pop(name)

    def _attempt(self, entry: Entry, work: Workspace) -> ImageResult | None:
        name, reached = lasting_name(entry), _Reached()
        if not work.alone:
            work.progress.note(name)
        with self.failures.of(name):
            self._build(replace(self.builder, work=work), entry, reached)
        if self.results:
            # After Ctrl-C this raises, so that a build which it killed is not recorded as broken.
            work.progress.log(f"Writing the outcome of {name}")
            error = self.failures.errors.get(name, reached.expected_error)
            outcome = Outcome(
                name=name,
                cell=reached.locked[0].cell if reached.locked else entry.choice.cell,
                date=now(),
                branch=branch_of(entry),
                expect_fail=entry.expect_fail,
                record=reached.record,
                error=Failure.of(error) if error else None,
                reference=reached.reference,
            )
            write_outcome(self.results, outcome, reached.locked)
        return reached.image

    def show(self, *, as_json: bool) -> None:
        """An error decides the exit code before a failed check does."""
        try:
            if not as_json:
                show_results(self.images, as_json=False)
                return
            show_json({"images": self.images, "failed": self.failures.as_json()})
            if any(image.failures for image in self.images):
                raise typer.Exit(CheckError.exit_code)
        finally:
            self.failures.conclude()

    def _begin(self) -> tuple[Entry, ...]:
        work = self.builder.work
        position = None if self.shard is None else parse_shard(self.shard)
        matrix = whole_matrix(work, self.axes, self.matrix_file)
        entries = matrix.entries
        if position:
            index, count = position
            entries = split(entries, count, self.matrix_file.parent / "images")[index - 1].entries
            work.progress.note(f"Shard {self.shard} has {len(entries)} of {len(matrix.entries)} cells.")
        if self.results:
            cells = {lasting_name(entry): entry.choice.cell for entry in matrix.entries}
            begin_results(self.results, Plan(date=now(), cells=cells), map(lasting_name, entries))
        return entries

    def _build(self, builder: Builder, entry: Entry, reached: _Reached) -> None:
        work, name = builder.work, entry.choice.cell.name
        try:
            folder, committed = entry_folder(builder, self.axes, self.matrix_file, entry, fresh=self.fresh)
            reached.locked = folder.read_locked()
            built = builder.build(folder, entry.checks)
        except BuildError as error:
            if not entry.expect_fail:
                raise
            reached.expected_error = error
            work.progress.note(f"{name} failed, as expected: {error.cause}")
            return
        reached.record = built.record
        # The records in images/ decide the split, so a shard that wrote one would change the others' cells.
        if committed and not self.shard:
            folder.write_record(built.record)
        image = ImageResult.of(built.record.cell, built.image, built.record.verdict)
        if not entry.expect_fail:
            reached.image = image
            reached.reference = builder.finish(folder, built)
        elif image.failures:
            work.progress.note(f"{name} failed, as expected: {', '.join(image.failures)}")
        else:
            raise CheckError(
                "It was expected to fail, and passed.", "Remove `expect: fail`, and the rule behind it."
            )


def _runs_alone(entry: Entry) -> bool:
    """A compile or a project takes every core. The user's own checks have time limits that assume as much."""
    return entry.choice.cell.origin == "source" or bool(entry.project or entry.checks)
