"""The report as one page that loads nothing else."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import jinja2

from matrixbuild.model.cell import Cell
from matrixbuild.report import text
from matrixbuild.report.comparison import Change, Row
from matrixbuild.resolve.versions import numbers

FILES = Path(__file__).with_name("assets")
FILTERS = {"os": "OS", "python": "Python", "gcc": "gcc", "variant": "Variant", "flavor": "Flavor"}
MARKS = {
    "newly broken": "✕",
    "still broken": "✕",
    "infrastructure failure": "!",
    "fixed": "↑",
    "passing": "✓",
    "not built yet": "·",
}


def page(rows: Sequence[Row], registry: str | None) -> str:
    grid: dict[tuple[str, str | None], list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: (numbers(row.outcome.cell.python), row.outcome.name)):
        grid[row.outcome.cell.torch, row.outcome.cell.cuda].append(row)
    cells = [row.outcome.cell for row in rows]
    torches = {cell.torch: numbers(cell.version) for cell in cells}
    options = {axis: _in_order(getattr(cell, axis) for cell in cells) for axis in FILTERS}
    script = (FILES / "page.js").read_text("utf-8")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FILES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        rows=rows,
        registry=registry,
        date=max((row.outcome.date for row in rows if row.group != "not built yet"), default=None),
        news=_news(rows),
        grid=grid,
        labels={name: label for shared in grid.values() for name, label in _labels(shared).items()},
        torches=sorted(torches, key=lambda torch: (torches[torch], torch), reverse=True),
        cudas=sorted({cell.cuda for cell in cells}, key=lambda cuda: numbers(cuda or "")),
        filters={axis: (FILTERS[axis], values) for axis, values in options.items() if len(values) > 1},
        marks=MARKS,
        text=text,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _news(rows: Sequence[Row]) -> list[tuple[str, list[Row], list[Change]]]:
    """The new breaks by what they say, each with the changes that all of its cells share."""
    alike = defaultdict(list)
    for row in rows:
        if row.group == "newly broken":
            alike[" ".join(text.problem(row).splitlines()[:2])].append(row)
    news = []
    for problem, same in alike.items():
        shared = set.intersection(*(set(row.changes or ()) for row in same))
        news.append((problem, same, [change for change in same[0].changes or () if change in shared]))
    return news


def _in_order(values: Iterable[str]) -> list[str]:
    return sorted(set(values), key=lambda value: (numbers(value), value))


def _labels(rows: Sequence[Row]) -> dict[str, str]:
    """What follows Python: the OS, and whatever else tells apart the cells of one square."""
    labels = {row.outcome.name: row.outcome.cell.os for row in rows}
    extras = {row.outcome.name: _extras(row.outcome.cell) for row in rows}
    alike = defaultdict(list)
    for row in rows:
        alike[row.outcome.cell.python, row.outcome.cell.os].append(row.outcome.name)
    for names in alike.values():
        common = set.intersection(*(set(extras[name]) for name in names))
        for name in names:
            labels[name] = " ".join([labels[name], *(word for word in extras[name] if word not in common)])
    return labels


def _extras(cell: Cell) -> tuple[str, ...]:
    unnamed = cell.name.rpartition(cell.flavor)[2].lstrip("-")
    return f"gcc{cell.gcc}", f"pybind{cell.pybind}", cell.variant, cell.flavor, unnamed
