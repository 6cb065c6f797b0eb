"""From a project's files to the versions that it wants, and to a cell. The project is never executed."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from matrixbuild.detect.choosing import Conclusion, choose
from matrixbuild.detect.plans import Plan, faithful_plan, nearest_plan
from matrixbuild.detect.survey import survey
from matrixbuild.errors import UsageError
from matrixbuild.model.request import Request
from matrixbuild.resolve import Rules, load_rules

SHOWN_PER_AXIS = 8


@dataclass(frozen=True, kw_only=True)
class Evidence:
    axis: str
    file: str
    line: int
    text: str
    says: str


@dataclass(frozen=True, kw_only=True)
class Detection:
    wanted: Mapping[str, str | None]
    """One version or commit for each of torch, cuda and python."""
    evidence: tuple[Evidence, ...]
    conflicts: tuple[Evidence, ...]
    """Lines that disagree with what was chosen."""
    date: datetime.date | None
    """Of the last commit; without git, the end of the last year that the README names."""
    authors: Plan
    """As the authors ran it."""
    nearest: Plan | None
    """The nearest that runs on the card and driver, when one was given."""
    unread: Mapping[str, int]
    """Files past the limits, by kind."""


def detect(root: Path, given: Request | None = None, rules: Rules | None = None) -> Detection:
    """`given` holds the user's sources, card and driver. An axis that it pins replaces the project's."""
    if not root.is_dir():
        raise UsageError(f"{root} is not a folder.", "Give the project's top folder.")
    given, rules = given or Request(), rules or load_rules()
    found = survey(root)
    chosen = choose(found.claims, found.dated, rules)
    wanted = {axis: conclusion.version for axis, conclusion in chosen.items()}
    # The project's CUDA and Python were chosen for its own torch.
    request = given
    if not given.torch:
        cuda, python = given.cuda or wanted["cuda"], given.python or wanted["python"]
        request = replace(given, torch=wanted["torch"], cuda=cuda, python=python)
    knows = any(wanted.values()) or given.torch
    nothing = Plan(notes=("Nothing in the project names or implies a version. Choose one with --torch.",))
    return Detection(
        wanted=wanted,
        evidence=tuple(each for axis, conclusion in chosen.items() for each in _evidence(axis, conclusion)),
        conflicts=tuple(each for axis, conclusion in chosen.items() for each in _conflicts(axis, conclusion)),
        date=found.dated.date if found.dated else None,
        authors=faithful_plan(given, request, found, rules) if knows else nothing,
        nearest=nearest_plan(given, request, found, rules) if given.gpu or given.driver else None,
        unread=dict(found.unread),
    )


def _evidence(axis: str, conclusion: Conclusion) -> list[Evidence]:
    # A range that many lines of code impose is shown once.
    places = {
        says if "(" in says else (place, says): (place, says) for place, says in reversed(conclusion.because)
    }
    shown = [each for each in conclusion.because if each in places.values()][:SHOWN_PER_AXIS]
    return [
        Evidence(axis=axis, file=place.file, line=place.line, text=place.text, says=says)
        for place, says in shown
    ]


def _conflicts(axis: str, conclusion: Conclusion) -> list[Evidence]:
    """A line that lists the chosen version among others does not disagree."""
    agreeing = {place for place, _ in conclusion.because}
    against = tuple(
        (each.place, each.says) for each in conclusion.against if each.span or each.place not in agreeing
    )
    return _evidence(axis, Conclusion(because=against))
