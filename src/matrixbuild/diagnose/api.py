"""Errors that name something missing, looked up in the history of torch's and Python's names."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from matrixbuild.diagnose.patterns import capture
from matrixbuild.diagnose.reading import Line
from matrixbuild.diagnose.signatures import HERE, Signature
from matrixbuild.documents import read_data

_PYTHON = r"\W([\w.]+)\W"
_CPP = r"[^\w\s]([\w:]+)[^\w\s]"
# How each tool says it, and how the groups make a name.
MISSING = {
    rf"module {_PYTHON} has no attribute {_PYTHON}": "{0}.{1}",
    rf"cannot import name {_PYTHON} from {_PYTHON}": "{1}.{0}",
    rf"Can.t get attribute {_PYTHON} on <module {_PYTHON}": "{1}.{0}",
    r"No module named \W?([\w.]+)": "{0}",
    rf"\W(?:Tensor|Parameter|Variable)\W object has no attribute {_PYTHON}": "Tensor.{0}",
    rf"(?:[^d]|load|grid)\(\) got an unexpected keyword argument {_PYTHON}": "{0}=",  # not forward()
    rf"{_PYTHON} is an invalid keyword argument": "{0}=",
    r"([\w/]+\.c?u?h)\W*(?:No such file|file not found)": "{0}",
    r"cannot open (?:source|include) file\W+([\w/]+\.c?u?h)": "{0}",
    rf"{_CPP} (?:was not declared|has not been declared|does not name a type)": "{0}",
    rf"{_CPP}(?: is undefined|: identifier not found)": "{0}",
    rf"undeclared identifier {_CPP}": "{0}",
    r"undefined symbol: ((?:AT|TH)\w+)": "{0}",
}


@dataclass(frozen=True, kw_only=True)
class Change:
    names: tuple[str, ...]
    torch: str | None = None
    python: str | None = None
    edit: str = ""


@cache
def _history() -> dict[str, Change]:
    return {name: change for change in read_data(HERE / "api.yaml", list[Change]) for name in change.names}


def missing_names(line: Line) -> Iterator[Signature]:
    """A signature for each name of known history that the line misses."""
    for pattern, form in MISSING.items():
        if pattern in line.matches and (groups := capture(pattern, line.text)):
            name = form.format(*groups)
            while name and name not in _history():
                name = name.rpartition(".")[0]
            if name:
                yield _signature(name, _history()[name], exact=name == form.format(*groups))


def _signature(name: str, change: Change, *, exact: bool) -> Signature:
    axis, versions = ("torch", change.torch) if change.torch else ("python", change.python or "")
    removed = versions.startswith("<")
    event = "was removed in" if removed else "first appeared in"
    return Signature(
        cause=f"{axis}-too-{'new' if removed else 'old'}",
        match=(),
        weight="sure" if exact or removed else "hint",
        advice=f"{name.removesuffix('=')} {event} {axis} {versions.lstrip('<>=')}. {change.edit}".strip(),
        needs={axis: versions},
    )
