"""The data: causes, and the signatures that point to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from matrixbuild.documents import read_data

HERE = Path(__file__).parent
Weight = Literal["sure", "likely", "hint"]


@dataclass(frozen=True, kw_only=True)
class CauseKind:
    title: str
    given: str | None = None
    """The version that the log must reveal for a build to be suggested."""
    keep: tuple[str, ...] = ()
    """The log's versions that the build pins."""
    command: str | None = None
    """The next command otherwise."""


@dataclass(frozen=True, kw_only=True)
class Signature:
    cause: str
    match: tuple[str, ...]
    """Any of these, in one line."""
    advice: str
    weight: Weight = "sure"
    unless: tuple[str, ...] = ()
    """None of these, in the same line."""
    also: tuple[str, ...] = ()
    """Any of these, anywhere in the log."""
    absent: tuple[str, ...] = ()
    """None of these, anywhere in the log."""
    when: Mapping[str, str] = field(default_factory=dict)
    """Ranges that the log's versions must be known to lie in."""
    card: Literal["newer", "older"] | None = None
    """How the log's GPU must be known to stand to the log's CUDA."""
    curable: bool = True
    """Whether another image could help."""
    needs: Mapping[str, str] = field(default_factory=dict)
    """Ranges of torch or Python that cure it."""


@cache
def causes() -> dict[str, CauseKind]:
    return read_data(HERE / "causes.yaml", dict[str, CauseKind])


@cache
def signatures() -> list[Signature]:
    files = sorted((HERE / "signatures").glob("*.yaml"))
    return [signature for path in files for signature in read_data(path, list[Signature])]
