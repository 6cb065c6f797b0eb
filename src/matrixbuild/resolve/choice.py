"""From a request to its cells, or to a conflict."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from matrixbuild.errors import ConflictError, UsageError
from matrixbuild.model.cell import Cell
from matrixbuild.model.request import Request
from matrixbuild.resolve.alternatives import nearest_requests
from matrixbuild.resolve.cells import make_cell
from matrixbuild.resolve.conflicts import explain, is_possible
from matrixbuild.resolve.known import check_known
from matrixbuild.resolve.notes import notes, warnings
from matrixbuild.resolve.pins import as_options
from matrixbuild.resolve.revisions import RELEASE, is_unread, revisions
from matrixbuild.resolve.rules import Rules, extended, load_rules
from matrixbuild.resolve.search import Solution, forced, ranked, solutions

MAX_ALTERNATIVES = 3


@dataclass(frozen=True, kw_only=True)
class Choice:
    cell: Cell
    request: Request
    rules: Rules = field(repr=False)
    solution: Solution = field(repr=False)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What was chosen for each open axis and why, ending with the warnings."""
        return tuple(notes(self.rules, self.request, self.solution, self.cell))

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(warnings(self.rules, self.solution))


class Conflict(ConflictError):
    def __init__(self, reasons: tuple[str, ...], nearest: tuple[Choice, ...], *, forcible: bool) -> None:
        self.reasons = reasons
        self.alternatives = tuple(choice.cell for choice in nearest)
        self.commands = tuple(f"matrixbuild build {as_options(choice.request)}" for choice in nearest)
        steps = [f"  {command}" for command in self.commands]
        if steps:
            patched = ", with the same --patch options" if nearest[0].request.patches else ""
            steps.insert(0, f"The nearest cells that work{patched}:")
        if forcible:
            steps.append("--force builds the refused cell anyway.")
        super().__init__("\n  ".join(reasons), "\n".join(steps) or "Allow more sources with --sources.")

    def as_json(self) -> dict[str, object]:
        return {
            "conflict": {
                "reasons": self.reasons,
                "alternatives": self.alternatives,
                "commands": self.commands,
            }
        }


def needs_git(request: Request, rules: Rules | None = None) -> bool:
    """Whether `request.commit` has to be filled in from git before resolving."""
    return is_unread(request, rules or load_rules())


def git_reference(request: Request, rules: Rules | None = None) -> str:
    """What to ask git for: a release stands for its tag."""
    if request.torch and RELEASE.fullmatch(request.torch):
        return "v" + revisions(rules or load_rules(), request.torch, None, None, False)[0].version
    return request.torch or "HEAD"


def resolve(request: Request, rules: Rules | None = None) -> Choice:
    return next(candidates(request, rules))


def candidates(request: Request, rules: Rules | None = None) -> Iterator[Choice]:
    """Every cell that keeps the pins, best first. Raises `Conflict` at once if there is none."""
    rules = rules or load_rules()
    if request.release:
        rules = extended(rules, request.release)
    choices = _choices(rules, request)
    if best := next(choices, None):
        return chain([best], choices)
    nearest: dict[str, Choice] = {}
    for alternative in nearest_requests(rules, request):
        choice = next(_choices(rules, alternative))
        nearest.setdefault(choice.cell.name, choice)
        if len(nearest) == MAX_ALTERNATIVES:
            break
    forcible = is_possible(rules, replace(request, force=True))
    raise Conflict(explain(rules, request), tuple(nearest.values()), forcible=forcible)


def resolve_or_explain(request: Request, rules: Rules) -> Choice | tuple[str, ...]:
    """The best cell, or the reasons why there is none. It spares the search for alternatives."""
    return next(_choices(rules, request), None) or explain(rules, request)


def _choices(rules: Rules, request: Request) -> Iterator[Choice]:
    check_known(request, rules)
    if is_unread(request, rules):
        raise UsageError(
            f"torch {request.torch or 'HEAD'} is not a release or commit that the rules know, so its version "
            "and date must be read from git first.",
            "`matrixbuild lock` and `matrixbuild build` do that, with the same options.",
        )
    found = ranked(rules, request)
    if request.force and not any(solutions(rules, request, rules.refusing)):
        found = iter(forced(rules, request))
    for solution in found:
        yield Choice(
            cell=make_cell(rules, request, solution), request=request, rules=rules, solution=solution
        )
