"""Which releases or commit the `torch` axis stands for."""

import datetime
import re
from dataclasses import dataclass
from functools import cache

from msgspec.structs import replace

from matrixbuild.errors import UsageError
from matrixbuild.model.request import Commit, Release, Request
from matrixbuild.resolve.rules import Rules
from matrixbuild.resolve.tables import ReleaseRow
from matrixbuild.resolve.versions import in_words, matches, newest_first, numbers

RELEASE = re.compile(r"\d{1,2}(\.\d{1,3}){0,2}")
_SHA = re.compile(r"[0-9a-f]{7,40}")
_RELEASE_INTERVAL = datetime.timedelta(weeks=8)


@dataclass(frozen=True, kw_only=True, eq=False)
class Revision:
    label: str
    """The release, or the first seven digits of the commit."""
    version: str
    row: ReleaseRow
    """Its own row, or one adapted from the nearest release."""
    extrapolated: bool = False
    from_git: bool = False
    """The facts were read from a repository, not from the tables."""
    preferred_cuda: str | None = None


def is_unread(request: Request, rules: Rules) -> bool:
    """Whether git has to say what `torch` is before it can be resolved."""
    if request.commit:
        return False
    if request.repository:
        return True
    if request.torch is None:
        return False
    if not RELEASE.fullmatch(request.torch):
        return _known_commit(rules, request.torch) is None
    compiled = request.from_source or request.patches or request.variant == "upstream-source"
    return bool(compiled) and not any(each.row.commit for each in _releases(rules, request.torch, None))


@cache
def revisions(
    rules: Rules, torch: str | None, commit: Commit | None, release: Release | None, forked: bool
) -> tuple[Revision, ...]:
    """Newest first."""
    if commit:
        tagged = torch is not None and RELEASE.fullmatch(torch) and not forked
        version = _releases(rules, torch, release)[0].version if tagged else None
        return (_read_commit(rules, commit, version),)
    if torch is not None and (known := _known_commit(rules, torch)):
        return (known,)
    return _releases(rules, torch, release)


@cache
def _releases(rules: Rules, torch: str | None, metadata: Release | None) -> tuple[Revision, ...]:
    found = [version for version in rules.releases if torch is None or matches(version, torch)]
    if torch is not None and not found:
        return (_extrapolate(rules, torch, metadata),)
    return tuple(Revision(label=each, version=each, row=rules.tables.releases[each]) for each in found)


def _nearest_release(rules: Rules, version: str) -> str:
    """The newest release of the same minor version, or else of the one before."""
    earlier = (each for each in rules.releases if numbers(each)[:2] <= numbers(version)[:2])
    return next(earlier, rules.releases[-1])


def _extrapolate(rules: Rules, torch: str, metadata: Release | None) -> Revision:
    wanted, newest = (*numbers(torch), 0, 0)[:3], numbers(rules.releases[0])
    if wanted < newest or wanted[0] > newest[0] + 1:
        nearest = _nearest_release(rules, torch)
        siblings = [each for each in rules.releases if numbers(each)[:2] == numbers(nearest)[:2]]
        raise UsageError(
            f"There is no torch release {torch}.", f"Did you mean {in_words(reversed(siblings), 'or')}?"
        )
    last = rules.tables.releases[rules.releases[0]]
    date = last.date + max(1, wanted[1] - newest[1]) * _RELEASE_INTERVAL
    row = ReleaseRow(
        date=date, python=last.python, cuda=last.cuda, pybind=last.pybind, pypi=last.pypi, index=last.index
    )
    if metadata:
        pythons = newest_first(metadata.pythons)
        row = replace(row, date=metadata.date or row.date, python=f"{pythons[-1]}..{pythons[0]}")
        if metadata.cuda:
            row = replace(row, pypi=metadata.cuda, index=f"cpu {metadata.cuda}")
    version = ".".join(map(str, wanted))
    return Revision(label=version, version=version, row=row, extrapolated=True)


@cache
def _known_commit(rules: Rules, torch: str) -> Revision | None:
    if not _SHA.fullmatch(torch):
        return None
    for sha, known in rules.tables.commits.items():
        if sha.startswith(torch):
            row = _source_only(rules, known.version, sha, known.date)
            return Revision(label=sha[:7], version=known.version, row=row, preferred_cuda=known.cuda)
    for version, row in rules.tables.releases.items():
        if row.commit and row.commit.startswith(torch):
            row = _source_only(rules, version, row.commit, row.date)
            return Revision(label=torch[:7], version=version, row=row)
    return None


def _read_commit(rules: Rules, commit: Commit, release: str | None) -> Revision:
    # A tag's tree may declare another version than the release has: 0.4.1 says 0.5.0a0.
    version = release or commit.version
    row = _source_only(rules, version, commit.sha, commit.date)
    # 2.3.dev0 spans three incompatible layouts and is no release, so there the row's pybind11 stays.
    if commit.pybind and commit.pybind.partition(".dev")[0] in rules.pybinds:
        row = replace(row, pybind=commit.pybind.partition(".dev")[0])
    return Revision(
        label=release or commit.sha[:7],
        version=version,
        row=row,
        extrapolated=numbers(version)[:2] > numbers(rules.releases[0])[:2],
        from_git=True,
    )


def _source_only(rules: Rules, version: str, sha: str, date: datetime.date) -> ReleaseRow:
    releases = rules.tables.releases
    row = releases.get(version) or releases[_nearest_release(rules, version)]
    return ReleaseRow(date=date, python=row.python, cuda=row.cuda, pybind=row.pybind, commit=sha)


@cache
def newest_tried_cuda(rules: Rules, version: str) -> str:
    """The newest CUDA that PyTorch or conda-forge built this minor version with."""
    minor = numbers(_nearest_release(rules, version))[:2]
    rows = (row for each, row in rules.tables.releases.items() if numbers(each)[:2] == minor)
    return max((cuda for row in rows for cuda in f"cpu {row.index} {row.conda}".split()), key=numbers)
