"""From many claims to one version for each axis."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from matrixbuild.detect.claims import Claim, Place, Weight
from matrixbuild.detect.survey import Dated
from matrixbuild.resolve import Rules
from matrixbuild.resolve.tables import ReleaseRow
from matrixbuild.resolve.versions import matches, newest_first

MOST_CLAIMS = 400
"""For each axis, the most believed claims that take part."""


@dataclass(frozen=True, kw_only=True)
class Conclusion:
    version: str | None = None
    because: tuple[tuple[Place, str], ...] = ()
    against: tuple[Claim, ...] = ()


def choose(claims: Iterable[Claim], dated: Dated | None, rules: Rules) -> dict[str, Conclusion]:
    by_axis: dict[str, list[Claim]] = defaultdict(list)
    for claim in sorted(dict.fromkeys(_through_companions(claims, rules)), key=lambda each: -_belief(each)):
        # Code is always heard, however much the documents say.
        if len(by_axis[claim.axis]) < MOST_CLAIMS or claim.why:
            by_axis[claim.axis].append(claim)
    torch = _torch(by_axis, dated, rules)
    rows = [
        row for version, row in _published(rules).items() if torch.version and matches(version, torch.version)
    ]
    # A container of another torch says nothing about this one's CUDA and Python.
    others = {each.place for each in torch.against if each.version and each.weight <= Weight.IMAGE}
    others -= {place for place, _ in torch.because}
    for axis in ("cuda", "python"):
        by_axis[axis] = [each for each in by_axis[axis] if each.place not in others] or by_axis[axis]
    beside = torch.because[0][0] if torch.because else None
    return {
        "torch": torch,
        "cuda": _axis(
            by_axis["cuda"], rules.cudas, lambda cuda: any(_has_cuda(row, cuda) for row in rows), beside
        ),
        "python": _axis(
            by_axis["python"],
            newest_first({*rules.tables.pythons, "2.7"}),
            lambda python: any(matches(python, row.python) for row in rows),
            beside,
        ),
    }


def _published(rules: Rules) -> dict[str, ReleaseRow]:
    """Releases that have wheels, newest first."""
    return {version: row for version in rules.releases if (row := rules.tables.releases[version]).index}


def _has_cuda(row: ReleaseRow, cuda: str) -> bool:
    return cuda in row.index.split()


def _through_companions(claims: Iterable[Claim], rules: Rules) -> Iterator[Claim]:
    """Each torchvision and torchaudio belongs to one torch."""
    for claim in claims:
        if claim.axis in ("torch", "cuda", "python"):
            yield claim
            continue
        paired = {version: getattr(row, claim.axis) for version, row in _published(rules).items()}
        fitting = [version for version, own in paired.items() if own and claim.allows(own)]
        torch = replace(claim, axis="torch", why=claim.says, weight=Weight(min(claim.weight, Weight.IMAGE)))
        if fitting and claim.version:
            yield replace(torch, version=fitting[0])
        elif fitting and claim.span.startswith(("<", ">")):
            yield replace(torch, span=f"<={fitting[0]}" if claim.span[0] == "<" else f">={fitting[-1]}")


def _belief(claim: Claim) -> float:
    """What a project says at its top counts for more than what it says deep down."""
    return claim.weight - 0.7 * min(claim.place.file.count("/"), 4)


def _best_pin(claims: Sequence[Claim], bonus: Callable[[Claim], float]) -> Claim | None:
    """Agreement from other places counts, and so does lying within the ranges."""
    pins = [claim for claim in claims if claim.version]
    standing = {}
    for version in {pin.version for pin in pins if pin.version}:
        agreeing = {each.place for each in pins if each.weight > Weight.ASIDE and each.allows(version)}
        broken = [each.weight for each in claims if each.span and not each.allows(version)]
        standing[version] = 0.6 * min(len(agreeing), 4) - 2.5 * any(each != Weight.ASIDE for each in broken)
    best = max(pins, key=lambda pin: _belief(pin) + standing[pin.version or ""] + bonus(pin), default=None)
    if best is None or not best.version:
        return None
    # A version outranks a range, unless it is a mere aside, or untested and against code that must compile.
    binding = [each for each in claims if each.span and not each.allows(best.version)]
    if any(best.weight < each.weight and (best.weight == Weight.ASIDE or each.why) for each in binding):
        return None
    finer = (
        pin
        for pin in pins
        if pin.weight > Weight.ASIDE and (pin.version or "").startswith(f"{best.version}.")
    )
    return next(finer, best)


def _within(versions: Sequence[str], claims: Iterable[Claim]) -> list[str]:
    """The versions that the claims allow. One that would leave none yields to those before it."""
    for claim in claims:
        versions = [each for each in versions if claim.allows(each)] or versions
    return list(versions)


def _ranges(claims: Sequence[Claim]) -> list[Claim]:
    ranges = [each for each in claims if each.span]
    return [each for each in ranges if each.weight != Weight.ASIDE] or ranges


def _states_floor(ranges: Iterable[Claim]) -> bool:
    return any(
        each.span.startswith((">", "==")) and each.weight not in (Weight.INFERRED, Weight.FIRM)
        for each in ranges
    )


def _conclude(version: str, claims: Sequence[Claim], first: Sequence[tuple[Place, str]] = ()) -> Conclusion:
    heard = [each for each in claims if each.weight != Weight.ASIDE] or claims
    inferred = [each for each in heard if each.weight == Weight.INFERRED and each.span.startswith(">")]
    # Of the floors in the code, only the highest says anything.
    highest = newest_first(each.span[2:] for each in inferred)[:1]
    heard = [
        each for each in heard if each not in inferred or each.span[2:] in highest or not each.allows(version)
    ]
    because = [*first, *((each.place, each.says) for each in heard if each.allows(version))]
    return Conclusion(
        version=version,
        because=tuple(dict.fromkeys(because)),
        against=tuple(each for each in heard if not each.allows(version)),
    )


def _torch(by_axis: dict[str, list[Claim]], dated: Dated | None, rules: Rules) -> Conclusion:
    claims = by_axis["torch"]
    if (pin := _best_pin(claims, lambda _: 0)) and pin.version:
        return _conclude(pin.version, claims, [(pin.place, pin.says)])
    ranges, releases = _ranges(claims), _published(rules)
    versions = _within(list(releases), ranges)
    reasons = []
    for claim, fitting in _through_other_axes(by_axis, releases, rules):
        if (narrowed := [each for each in versions if each in fitting]) and narrowed != versions:
            versions = narrowed
            reasons.append((claim.place, f"{claim.says} leaves torch {versions[-1]} to {versions[0]}"))
    overruled = next((each.version for each in claims if each.version and each.weight > Weight.ASIDE), None)
    if overruled:
        version = next((each for each in versions if matches(each, f"<={overruled}")), versions[-1])
    elif _states_floor(ranges):
        version = versions[-1]
    elif dated:
        version = next((each for each in versions if releases[each].date <= dated.date), versions[-1])
        reasons.append((dated.place, f"torch {version} is the nearest release to the project's date"))
    elif ranges or reasons:
        version = versions[0]
    else:
        return Conclusion()
    conclusion = _conclude(version, claims)
    return replace(conclusion, because=(*conclusion.because, *reasons))


def _through_other_axes(
    by_axis: dict[str, list[Claim]], releases: dict[str, ReleaseRow], rules: Rules
) -> Iterator[tuple[Claim, set[str]]]:
    """The releases that have wheels for the project's CUDA, and for its Python."""
    for axis, known in (("cuda", rules.cudas), ("python", list(rules.tables.pythons))):
        pin = _best_pin(by_axis[axis], lambda each: each.version in known)  # noqa: B023
        for claim in [pin] if pin else _ranges(by_axis[axis]):
            values = [each for each in known if claim.allows(each)]
            has = _has_cuda if axis == "cuda" else lambda row, python: matches(python, row.python)
            yield (
                claim,
                {version for version, row in releases.items() if any(has(row, each) for each in values)},
            )


def _axis(
    claims: Sequence[Claim], known: Sequence[str], fits: Callable[[str], bool], beside: Place | None
) -> Conclusion:
    """CUDA or Python. What is said in one breath with the chosen torch, and goes with it, comes first."""

    def bonus(pin: Claim) -> float:
        near = beside is not None and pin.place.file == beside.file
        return 2.5 * fits(pin.version or "") + (pin.version in known) + near + (pin.place == beside)

    if (pin := _best_pin(claims, bonus)) and pin.version:
        return _conclude(pin.version, claims, [(pin.place, pin.says)])
    if not (ranges := _ranges(claims)):
        return Conclusion()
    versions = _within(known, (each for each in ranges if each.weight != Weight.INFERRED))
    versions = _within([each for each in versions if fits(each)] or versions, ranges)
    under_ceiling = any(each.span.startswith("<") and each.allows(versions[0]) for each in ranges)
    return _conclude(versions[0] if under_ceiling and not _states_floor(ranges) else versions[-1], claims)
