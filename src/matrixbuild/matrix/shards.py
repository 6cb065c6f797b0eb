"""Splitting a matrix among machines. The split depends only on the matrix and the records in images/.

Cells are lined up so that neighbours share layers, and the line is cut where the longest shard is shortest.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from matrixbuild.errors import UsageError
from matrixbuild.matrix.expand import Entry
from matrixbuild.model.lock import fingerprint
from matrixbuild.resolve.notes import compile_hours
from matrixbuild.resolve.revisions import RELEASE
from matrixbuild.store.folders import CellFolder

MAX_SHARDS = 10_000
# Guesses in seconds, for what no record has measured. The pairs are without and with CUDA.
IMAGE_SECONDS = (180, 600)
SYSTEM_SECONDS = (60, 300)
# Those of the smallest hosted runner.
CORES = 2
# A shorter compile took its wheel or its objects from the store, and says nothing of a new machine.
SHORTEST_COMPILE = 600


@dataclass(frozen=True, kw_only=True)
class Shard:
    entries: tuple[Entry, ...] = ()
    seconds: int = 0
    """Expected."""


def parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)
    if not (match and 1 <= int(match[1]) <= int(match[2]) <= MAX_SHARDS):
        raise UsageError(
            f"--shard {text[:40]!r} is not I/N, with I from 1 to N and N at most {MAX_SHARDS:,}.",
            "The first of four machines takes --shard 1/4.",
        )
    return int(match[1]), int(match[2])


def lasting_name(entry: Entry) -> str:
    """What an entry is called from night to night: its cell's name, unless that changes."""
    name = entry.choice.cell.name
    if branch := branch_of(entry):
        asked = fingerprint(replace(entry.request, commit=None))
        name = f"torch-{re.sub(r'[^A-Za-z0-9.]+', '-', branch)[:60]}-{asked[:12]}"
    return f"{name[:111]}-project-{fingerprint(name, entry.project)[:8]}" if entry.project else name


def branch_of(entry: Entry) -> str | None:
    """The name in git that the entry follows, unless it pins a release or a sha."""
    commit, asked = entry.request.commit, entry.request.torch or "HEAD"
    return asked if commit and not (RELEASE.fullmatch(asked) or commit.sha.startswith(asked)) else None


def split(entries: Sequence[Entry], count: int, images: Path) -> list[Shard]:
    """Exactly `count` shards; the last may be empty. Given a shard for each runner label, none mixes two."""
    by_runner = len({entry.runner for entry in entries}) <= count
    ordered = sorted(entries, key=lambda entry: (_torch(entry), lasting_name(entry)))
    units = [_unit(tuple(same), images) for _, same in groupby(ordered, _torch)]
    longest = sum(unit.seconds + max(SYSTEM_SECONDS) for unit in units)
    limit = bisect_left(range(longest), True, key=lambda limit: len(_cut(units, limit, by_runner)) <= count)
    shards = _cut(units, limit, by_runner)
    return shards + [Shard()] * (count - len(shards))


def _system(entry: Entry) -> tuple[str, ...]:
    """Equal for cells that share the layers below Python's."""
    cell = entry.choice.cell
    return entry.runner or "", cell.origin, cell.os, cell.gcc, cell.toolkit or "", cell.cuda or ""


def _torch(entry: Entry) -> tuple[str, ...]:
    """Equal for cells that install the same torch, downloaded or compiled. These are never parted."""
    cell = entry.choice.cell
    build = (cell.variant, cell.python, cell.repository or "", *cell.archs, *cell.patches)
    return *_system(entry), branch_of(entry) or cell.torch, *build


def _unit(entries: tuple[Entry, ...], images: Path) -> Shard:
    cells = [entry.choice.cell for entry in entries]
    cuda = bool(cells[0].cuda)
    records = [CellFolder(images / cell.name).read_record() for cell in cells]
    stages = [record.seconds if record else {} for record in records]
    seconds = sum(each.get("build", IMAGE_SECONDS[cuda]) + each.get("verify", 0) for each in stages)
    if cells[0].origin == "source":
        compiled = max(each.get("compile", 0) for each in stages)
        seconds += compiled if compiled >= SHORTEST_COMPILE else compile_hours(cells[0]) * 3600 / CORES
    return Shard(entries=entries, seconds=round(min(max(seconds, 1), 1e7)))


def _cut(units: Sequence[Shard], limit: int, by_runner: bool) -> list[Shard]:
    """Fill each shard up to the limit. A unit that is longer gets a shard to itself."""
    runs: list[list[Entry]] = []
    loads: list[int] = []
    for unit in units:
        first = unit.entries[0]
        alone = unit.seconds + SYSTEM_SECONDS[bool(first.choice.cell.cuda)]
        last = runs[-1][-1] if runs else None
        added = unit.seconds if last and _system(last) == _system(first) else alone
        if last and loads[-1] + added <= limit and (last.runner == first.runner or not by_runner):
            runs[-1] += unit.entries
            loads[-1] += added
        else:
            runs.append(list(unit.entries))
            loads.append(alone)
    return [Shard(entries=tuple(run), seconds=load) for run, load in zip(runs, loads, strict=True)]
