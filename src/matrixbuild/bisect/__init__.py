"""Finding the first value of an axis at which a command fails. For torch: releases, and then commits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from matrixbuild.bisect import lines
from matrixbuild.bisect.search import Boundary, Judgement, narrow
from matrixbuild.documents import read_json, to_json, write_file
from matrixbuild.errors import CheckError, UnreachableError
from matrixbuild.model.cell import Cell
from matrixbuild.pipeline.orders import Order
from matrixbuild.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Trial:
    judgement: Judgement
    why: str
    cell: Cell | None = None
    image: str | None = None


@dataclass(frozen=True, kw_only=True)
class Finding:
    boundary: Boundary
    trials: dict[str, Trial]
    """By point, in the order in which they were tried."""


class Bisection:
    """`journal` keeps each trial as it ends, so that an interrupted run goes on where it stopped."""

    def __init__(
        self, work: Workspace, order: Order, axis: str, journal: Path, attempt: Callable[[str], Trial]
    ) -> None:
        self._work, self._order, self._axis = work, order, axis
        self._journal, self._attempt = journal, attempt
        self._trials = read_json(journal, dict[str, Trial]) if journal.exists() else {}

    def run(self, good: str, bad: str, *, releases_only: bool) -> Finding:
        work, rules, request = self._work, self._order.rules, self._order.request
        if self._trials:
            work.progress.note(f"Going on after {len(self._trials)} trials; --restart forgets them.")
        try:
            if lines.is_in_git(request, self._axis, (good, bad)):
                found = self._search(lines.commits(work, rules, request, good, bad))
            else:
                found = self._search(lines.versions(rules, self._axis, good, bad))
                if self._axis == "torch" and "github" in request.sources and not releases_only:
                    found = self._into_commits(found)
        except CheckError:
            self._journal.unlink(missing_ok=True)
            raise
        self._journal.unlink(missing_ok=True)
        return Finding(boundary=found, trials=self._trials)

    def _into_commits(self, releases: Boundary) -> Boundary:
        note, order = self._work.progress.note, self._order
        note(f"The first bad release is {releases.bad}. Going on with commits, each of which compiles.")
        try:
            # The ends are tried again: a compile of a release may behave otherwise than its binary.
            return self._search(
                lines.commits(self._work, order.rules, order.request, releases.good, releases.bad)
            )
        except (CheckError, UnreachableError) as error:
            note(f"The commits cannot be searched. {error.cause}")
            return releases

    def _search(self, points: Sequence[str]) -> Boundary:
        for point, wanted in ((points[0], "good"), (points[-1], "bad")):
            if (found := self._judge(point, 0)) != wanted:
                raise CheckError(
                    f"{self._axis} {point} is said to be {wanted}, and is {found}: {self._trials[point].why}",
                    "Choose another end, or mend the command.",
                )
        return narrow(points, self._judge)

    def _judge(self, point: str, doubtful: int) -> Judgement:
        if point not in self._trials:
            left = f"; about {doubtful.bit_length()} trials to go" if doubtful else ", one of the ends"
            self._work.progress.note(f"Trying {self._axis} {point}{left}")
            self._trials[point] = self._attempt(point)
            write_file(self._journal, to_json(self._trials))
        trial = self._trials[point]
        self._work.progress.note(f"{self._axis} {point} is {trial.judgement}: {trial.why}")
        return trial.judgement
