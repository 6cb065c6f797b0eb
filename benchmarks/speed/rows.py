"""One line of the benchmark's table."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Row:
    work: str
    result: str
    target: str = ""
    met: bool | None = None
    """`None` where there is no target."""

    def __str__(self) -> str:
        verdict = {None: "", True: "met", False: "missed"}[self.met]
        return f"| {self.work} | {self.result} | {self.target} | {verdict} |"


def ratio(work: str, ours: float, other: float, unit: str, target: float | None = None) -> Row:
    digits = 0 if min(ours, other) >= 20 else 2
    return Row(
        work=work,
        result=f"{ours:,.{digits}f} against {other:,.{digits}f} {unit}: {other / ours:.2f}x",
        target=f"{target}x" if target else "",
        met=other / ours >= target if target else None,
    )
