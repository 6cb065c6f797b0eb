"""Which signatures the log bears, best first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from matrixbuild.diagnose.api import missing_names
from matrixbuild.diagnose.first import kind_of
from matrixbuild.diagnose.reading import Line
from matrixbuild.diagnose.signatures import Signature, signatures
from matrixbuild.resolve.versions import matches

_OF_FAILURE = {"sure": 5, "likely": 4, "hint": 3}
# A remark, however plain, yields to any error: the program went on after it.
_OF_REMARK = {"sure": 2, "likely": 1, "hint": 0}
MESSAGE_LINES = 3
"""How far below its first line an error's message may go on."""


@dataclass(frozen=True, kw_only=True)
class Hit:
    signature: Signature
    line: Line
    strength: int


def ranked(lines: Sequence[Line], versions: Mapping[str, str], card: str | None) -> list[Hit]:
    """The best hit of each cause. Ties go to the earlier in the log, then in the data."""
    anywhere = frozenset[str]().union(*(line.matches for line in lines))
    possible = [each for each in signatures() if _applies(each, anywhere, versions, card)]
    best: dict[str, Hit] = {}
    for hit in sorted(_hits(lines, possible, versions), key=lambda hit: -hit.strength):
        best.setdefault(hit.signature.cause, hit)
    return list(best.values())


def _applies(
    each: Signature, anywhere: frozenset[str], versions: Mapping[str, str], card: str | None
) -> bool:
    return (
        not anywhere.isdisjoint(each.match)
        and (not each.also or not anywhere.isdisjoint(each.also))
        and anywhere.isdisjoint(each.absent)
        and each.card in (None, card)
        and _lie_in(versions, each.when)
    )


def _lie_in(versions: Mapping[str, str], ranges: Mapping[str, str]) -> bool:
    return all(matches(versions.get(axis, ""), span) for axis, span in ranges.items())


def _hits(lines: Sequence[Line], possible: Sequence[Signature], versions: Mapping[str, str]) -> Iterator[Hit]:
    message_end = 0
    tried: set[tuple[str, bool]] = set()
    for line in lines:
        kind = kind_of(line)
        if kind in ("error", "consequence"):
            message_end = line.number + MESSAGE_LINES
        failed = kind != "warning" and line.number <= message_end
        if not line.matches or kind in ("noise", "command") or (line.text, failed) in tried:
            continue
        tried.add((line.text, failed))
        for signature in _borne(line, possible):
            # The log's own version may already be one that would cure it.
            refuted = signature.needs and _lie_in(versions, signature.needs)
            strength = (_OF_FAILURE if failed else _OF_REMARK)["hint" if refuted else signature.weight]
            yield Hit(signature=signature, line=line, strength=strength)


def _borne(line: Line, possible: Sequence[Signature]) -> list[Signature]:
    found = list(missing_names(line))
    found += (
        s for s in possible if not line.matches.isdisjoint(s.match) and line.matches.isdisjoint(s.unless)
    )
    # A line means one thing: a signature that is sure of it silences the looser ones.
    return [each for each in found if each.weight == "sure"] or found
