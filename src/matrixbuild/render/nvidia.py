"""Which of NVIDIA's repositories and package names serve a cell."""

from functools import cache

from matrixbuild.documents import read_data
from matrixbuild.model.cell import Cell
from matrixbuild.render.ingredients import DATA
from matrixbuild.resolve import load_rules
from matrixbuild.resolve.versions import numbers


def nvidia_fields(cell: Cell) -> dict[str, str]:
    if not (cell.toolkit and cell.cuda):
        return {}
    cuda = numbers(cell.cuda)
    rows = [row for first, row in _eras().items() if numbers(first) <= cuda] or list(_eras().values())[:1]
    names = {name: text.format(cuda=cell.cuda, major=cuda[0]) for name, text in rows[-1].items()}
    # A later Ubuntu uses the last repository that has this CUDA. A CUDA newer than the rules uses its own.
    known = load_rules().tables.cudas.get(cell.cuda)
    last = known.ubuntu.partition("..")[2] if known else cell.os_release
    return names | {"nvidia_system": "ubuntu" + min(cell.os_release, last, key=numbers).replace(".", "")}


@cache
def _eras() -> dict[str, dict[str, str]]:
    return read_data(DATA / "nvidia.yaml", dict[str, dict[str, str]])
