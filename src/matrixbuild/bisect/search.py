"""Binary search along a line of points, some of which cannot be judged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

Judgement = Literal["good", "bad", "skipped"]


@dataclass(frozen=True, kw_only=True)
class Boundary:
    good: str
    bad: str
    skipped: tuple[str, ...]
    """Those that lie between the two. Any of them may be the first bad point."""


def narrow(points: Sequence[str], judge: Callable[[str, int], Judgement]) -> Boundary:
    """The first point is good and the last is bad. `judge` also hears how many points are still in doubt."""
    low, high = 0, len(points) - 1
    skipped: set[int] = set()
    while doubtful := [index for index in range(low + 1, high) if index not in skipped]:
        # What does not build usually has neighbours that do not either, so each skip doubles the step aside.
        middle, near = len(doubtful) // 2, sum(low < index < high for index in skipped)
        aside = min(2 ** min(near, 30) - 1, len(doubtful) // 4) * (-1) ** near
        index = doubtful[middle + aside]
        judgement = judge(points[index], len(doubtful))
        if judgement == "good":
            low = index
        elif judgement == "bad":
            high = index
        else:
            skipped.add(index)
    return Boundary(good=points[low], bad=points[high], skipped=tuple(points[low + 1 : high]))
