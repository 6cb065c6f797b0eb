"""Which checks there are, and which of them a cell must pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from packaging.version import Version

from matrixbuild.documents import read_data
from matrixbuild.errors import UsageError
from matrixbuild.model.cell import Cell
from matrixbuild.model.record import UserCheck

MAX_USER_CHECK_BYTES = 48 << 10


@dataclass(frozen=True, kw_only=True)
class Since:
    torch: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Check:
    name: str
    timeout: int
    run: str | None = None
    """A user's shell command. A built-in check has a probe instead."""
    needs: Literal["compiler", "cuda", "nvcc", "project"] | None = None
    since: Since | None = None
    except_variants: dict[str, str] = field(default_factory=dict)

    def exemption(self, cell: Cell) -> str | None:
        """Why this check does not apply to the cell, or `None` when it is required."""
        if self.needs in ("cuda", "nvcc") and cell.cuda is None:
            return "the cell has no CUDA"
        if self.needs in ("compiler", "nvcc") and cell.flavor == "runtime":
            return f"a runtime image has no {self.needs}"
        if self.since and Version(cell.version).release < Version(self.since.torch).release:
            return self.since.reason
        return self.except_variants.get(cell.variant)


def all_checks(user_checks: Sequence[UserCheck] = ()) -> list[Check]:
    """The built-in checks, then the user's."""
    if sum(len((check.name + check.run).encode()) for check in user_checks) > MAX_USER_CHECK_BYTES:
        raise UsageError(
            f"Your checks are longer than the limit of {MAX_USER_CHECK_BYTES >> 10} KiB in all.",
            "Move the long ones into scripts in your project, and call those.",
        )
    checks = {c.name: c for c in read_data(Path(__file__).with_name("checks.yaml"), list[Check])}
    for check in user_checks:
        if check.name in checks:
            raise UsageError(f"There is already a check named {check.name}.", "Give yours another name.")
        checks[check.name] = Check(name=check.name, timeout=check.timeout, run=check.run)
    return list(checks.values())
