"""The first real error of a log, as opposed to the many lines that only report its consequences."""

import textwrap
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Literal

from matrixbuild.diagnose.reading import Line
from matrixbuild.documents import read_data

Kind = Literal["noise", "command", "consequence", "warning", "error"]

LINES_AFTER = 6
LINES_BEFORE = 4


@cache
def kinds() -> dict[Kind, list[str]]:
    return read_data(Path(__file__).with_name("kinds.yaml"), dict[Kind, list[str]])


def kind_of(line: Line) -> Kind | None:
    return next((kind for kind, patterns in kinds().items() if not line.matches.isdisjoint(patterns)), None)


def first_error_in(lines: Sequence[Line]) -> str | None:
    index = next((index for index, line in enumerate(lines) if kind_of(line) == "error"), None)
    if index is None:
        return None
    error = lines[index]
    before = _last_frame(lines[max(0, index - LINES_BEFORE) : index], error)
    after = takewhile(lambda line: _continues(error, line), lines[index + 1 : index + 1 + LINES_AFTER])
    return textwrap.dedent("\n".join(line.shown for line in (*before, error, *after)))


def _last_frame(before: Sequence[Line], error: Line) -> Sequence[Line]:
    """The innermost frame of a Python traceback, when `error` ends one."""
    for index in reversed(range(len(before))):
        if before[index].indent <= error.indent:
            break
        if before[index].text.lstrip().startswith('File "'):
            return before[index:]
    return ()


def _continues(error: Line, line: Line) -> bool:
    """Tools indent what belongs to a message. A Python exception may also start on the next line."""
    if kind_of(line) in ("command", "consequence") or line.text.lstrip().startswith('File "'):
        return False
    opens = error.text.endswith(":") and line.number == error.number + 1
    return opens or line.indent > error.indent or ": note: " in line.text
