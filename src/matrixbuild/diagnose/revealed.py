"""The versions that a log gives away."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from matrixbuild.diagnose.patterns import capture
from matrixbuild.diagnose.reading import Line
from matrixbuild.documents import read_data


@cache
def spellings() -> dict[str, list[str]]:
    return read_data(Path(__file__).with_name("revealed.yaml"), dict[str, list[str]])


def revealed_in(lines: Sequence[Line]) -> dict[str, str]:
    found: dict[str, str] = {}
    for axis, patterns in spellings().items():
        hits = (
            capture(pattern, line.text) for pattern in patterns for line in lines if pattern in line.matches
        )
        if hit := next(filter(None, hits), None):
            found[axis] = hit[0]
    return found
