"""From the wanted versions to cells: the authors' own, and the nearest that runs on the user's card."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from matrixbuild.detect.claims import Claim, Place
from matrixbuild.detect.hazards import problems
from matrixbuild.detect.survey import Survey
from matrixbuild.errors import UsageError
from matrixbuild.model.cell import Cell
from matrixbuild.model.request import Request
from matrixbuild.resolve import Choice, Rules, needs_git, resolve, resolve_or_explain
from matrixbuild.resolve.conflicts import is_possible
from matrixbuild.resolve.known import check_known
from matrixbuild.resolve.pins import as_options
from matrixbuild.resolve.revisions import revisions
from matrixbuild.resolve.versions import numbers

_UNREAD_COMMIT = "The cell of this commit is known once `build` has fetched it."


@dataclass(frozen=True, kw_only=True)
class Edit:
    file: str
    line: int
    text: str
    change: str


@dataclass(frozen=True, kw_only=True)
class Plan:
    request: Request | None = None
    """`None` when nothing can be built."""
    cell: Cell | None = None
    """Also `None` for a commit that git has yet to identify."""
    notes: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()

    @property
    def command(self) -> str | None:
        return f"matrixbuild build {as_options(self.request)}" if self.request else None


def faithful_plan(given: Request, wanted: Request, found: Survey, rules: Rules) -> Plan:
    """The project's torch or nothing. Its CUDA and Python give way, with a note, where no cell has them."""
    wanted = replace(wanted, gpu=None, driver=None)
    if needs_git(wanted, rules):
        return Plan(request=wanted, notes=(_UNREAD_COMMIT,))
    trials = _loosened(given, wanted)
    outcomes = [_outcome(each, rules) for each in trials]
    if not any(isinstance(each, Choice) for each in outcomes):
        outcomes += (_outcome(replace(each, flavor="runtime"), rules) for each in trials)
    choices = [each for each in outcomes if isinstance(each, Choice)]
    if not choices:
        return Plan(notes=_reasons(outcomes[len(trials) - 1]))
    # The CUDA that a README names is often the machine's, beside a torch that brought its own.
    best = min(choices, key=_compiles)
    no_binary = (f"No binary of torch {wanted.torch} has all of these versions.",)
    return _plan(best, wanted, found, () if best is outcomes[0] else _reasons(outcomes[0]) or no_binary)


def nearest_plan(given: Request, wanted: Request, found: Survey, rules: Rules) -> Plan:
    """The cell for the user's card and driver with the fewest drawbacks, and of those the nearest."""
    if needs_git(wanted, rules):
        return Plan(notes=(_UNREAD_COMMIT,))
    oldest = replace(given, torch=given.torch or rules.releases[-1])
    starts = [each for each in _loosened(given, wanted) if _exists(each, rules)] or [oldest]
    others = [] if given.torch else _by_distance(starts[0].torch or rules.releases[0], rules)
    moved = (replace(start, torch=torch) for torch in others for start in starts if start.cuda == given.cuda)
    choices = [resolve(each, rules) for each in (*starts, *moved) if is_possible(rules, each)]
    if not choices:
        return Plan(notes=_reasons(_outcome(given, rules)))

    def drawbacks(choice: Choice) -> tuple[int, ...]:
        edits = len(_broken(found.claims, choice.cell))
        return _compiles(choice), choice.request.torch != wanted.torch, edits, bool(choice.warnings)

    best = min(choices, key=drawbacks)
    return _plan(
        best, wanted, found, () if best.request == starts[0] else _reasons(_outcome(starts[0], rules))
    )


def _compiles(choice: Choice) -> bool:
    return choice.cell.origin == "source"


def _by_distance(torch: str, rules: Rules) -> list[str]:
    """Later releases, then earlier ones. A commit is placed at the version that it declares."""
    version = numbers(revisions(rules, torch, None, None, False)[0].version)
    later = [each for each in reversed(rules.releases) if numbers(each) > version]
    return later + [each for each in rules.releases if numbers(each) < version]


def _loosened(given: Request, wanted: Request) -> list[Request]:
    """The request, then without the project's Python, its CUDA, and both. The user's own pins stay."""
    choices = product((wanted.cuda, given.cuda), (wanted.python, given.python))
    return list(dict.fromkeys(replace(wanted, cuda=cuda, python=python) for cuda, python in choices))


def _exists(request: Request, rules: Rules) -> bool:
    try:
        check_known(request, rules)
        is_possible(rules, request)
    except UsageError:
        return False
    return True


def _outcome(request: Request, rules: Rules) -> Choice | tuple[str, ...]:
    try:
        return resolve_or_explain(request, rules)
    except UsageError as error:
        return (error.cause,)


def _reasons(outcome: Choice | tuple[str, ...]) -> tuple[str, ...]:
    return () if isinstance(outcome, Choice) else outcome


def _broken(claims: Sequence[Claim], cell: Cell) -> list[Claim]:
    versions = {"torch": cell.version.partition("a")[0], "python": cell.python}
    return [each for each in claims if each.why and not each.allows(versions[each.axis])]


def _plan(choice: Choice, wanted: Request, found: Survey, reasons: Sequence[str]) -> Plan:
    cell = choice.cell
    moves = [
        f"{axis} moves from {getattr(wanted, axis)} to {getattr(cell, axis) or 'none'}."
        for axis in ("torch", "cuda", "python", "flavor")
        if getattr(wanted, axis) not in (None, getattr(choice.request, axis))
    ]
    changes: list[tuple[Place, str]] = [
        *(
            (each.place, f"{each.edit} It needs {each.says}.".lstrip())
            for each in _broken(found.claims, cell)
        ),
        *problems(found.hazards, choice),
    ]
    return Plan(
        request=choice.request,
        cell=cell,
        notes=(*reasons, *moves, *choice.warnings),
        edits=tuple(
            Edit(file=place.file, line=place.line, text=place.text, change=change)
            for place, change in sorted(changes, key=lambda each: (each[0].file, each[0].line))
        ),
    )
