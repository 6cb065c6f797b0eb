"""From a log to its first real error, its likely causes and the command to run next."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain

from matrixbuild.diagnose import api, symbols
from matrixbuild.diagnose.first import first_error_in, kinds
from matrixbuild.diagnose.patterns import PatternSet
from matrixbuild.diagnose.ranking import Hit, ranked
from matrixbuild.diagnose.reading import excerpt
from matrixbuild.diagnose.remedy import card_age, next_command, understood
from matrixbuild.diagnose.revealed import revealed_in, spellings
from matrixbuild.diagnose.signatures import causes, signatures
from matrixbuild.model.request import ALL_SOURCES, Source
from matrixbuild.resolve import Rules, load_rules

MOST_CAUSES = 3


@dataclass(frozen=True, kw_only=True)
class Cause:
    id: str
    title: str
    line: int
    evidence: str
    advice: str
    command: str | None


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    causes: tuple[Cause, ...]
    """Likeliest first; none when the log does not say."""
    first_error: str | None
    versions: Mapping[str, str]
    """What the log gives away about torch, cuda, python, gcc, the driver and the gpu's architecture."""


def first_error(lines: Iterable[str]) -> str | None:
    """The first real error with the lines that belong to it, or `None` if the log holds only consequences."""
    return first_error_in(excerpt(lines, _patterns()))


def diagnose(
    lines: Iterable[str], sources: frozenset[Source] = ALL_SOURCES, rules: Rules | None = None
) -> Diagnosis:
    """Read the log once. Everything quoted from it is redacted."""
    kept = excerpt(lines, _patterns())
    rules = rules or load_rules()
    versions = understood(revealed_in(kept), rules)
    hits = ranked(kept, versions, card_age(versions, rules))[:MOST_CAUSES]
    return Diagnosis(
        causes=tuple(_cause(hit, next_command(hit.signature, versions, sources, rules)) for hit in hits),
        first_error=first_error_in(kept),
        versions=versions,
    )


def _cause(hit: Hit, command: str | None) -> Cause:
    symbol = symbols.decode(hit.line.text)
    return Cause(
        id=hit.signature.cause,
        title=causes()[hit.signature.cause].title,
        line=hit.line.number,
        evidence=hit.line.shown.strip(),
        advice=(f"The symbol is {symbol}. " if symbol else "") + hit.signature.advice,
        command=command,
    )


@cache
def _patterns() -> PatternSet:
    of_signatures = (each.match + each.unless + each.also + each.absent for each in signatures())
    return PatternSet(chain(*kinds().values(), *spellings().values(), *of_signatures, api.MISSING))
