"""`matrixbuild resolve`."""

from matrixbuild.cli.axes import Axes, with_axes
from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.resolve import resolve


@with_axes
def command(axes: Axes, as_json: JsonFlag = False) -> None:
    """Show the cell that these axes give and why, or the conflict. Needs no network and no engine."""
    choice = resolve(axes.request, axes.rules)
    cell = choice.cell
    if as_json:
        show_json({"cell": cell, "notes": choice.notes})
        return
    rows = {
        "torch": f"{cell.torch} ({cell.variant})",
        "cuda": cell.cuda or "none",
        "python": cell.python,
        "os": cell.os,
        "gcc": cell.gcc,
        "nvcc": cell.nvcc and f"{cell.nvcc} (from {cell.toolkit})",
        "pybind": cell.pybind,
        "archs": " ".join(cell.archs),
        "with": " ".join(cell.companions),
        "flavor": cell.flavor,
        "sources": ", ".join(cell.sources),
    }
    print(cell.name, *(f"  {key:8} {value}" for key, value in rows.items() if value), "", sep="\n")
    print(*choice.notes, sep="\n")
