"""The Python and pybind11 versions that can go with a build, best first."""

import datetime
from functools import cache
from typing import NamedTuple

from matrixbuild.resolve.rules import Facts, Rules
from matrixbuild.resolve.versions import matches, newest_first, numbers, range_in_words

# Libraries take about this long to publish wheels for a new Python.
_SETTLING = datetime.timedelta(days=183)


class Option(NamedTuple):
    version: str
    facts: Facts
    mask: int


@cache
def pythons(rules: Rules, supported: str, date: datetime.date, pin: str | None) -> tuple[Option, ...]:
    released = rules.tables.pythons
    settled = date - _SETTLING
    versions = [pin] if pin else [each for each in released if matches(each, supported)]
    versions.sort(key=lambda each: (released[each] > settled, abs(released[each] - settled)))
    return tuple(_python(rules, each, supported) for each in versions)


@cache
def _python(rules: Rules, version: str, supported: str) -> Option:
    facts = {
        "python": version,
        "python_fit": "inside" if matches(version, supported) else "outside",
        "pythons": range_in_words(supported),
    }
    return Option(version, facts, rules.mask("python", facts))


@cache
def pybinds(rules: Rules, bundled: str, pin: str | None) -> tuple[Option, ...]:
    """Torch's own version first. An open axis moves on only to later versions that share its types."""
    kin = [each for each in rules.pybinds if rules.pybinds[each] == rules.pybinds[bundled]]
    if pin:
        versions = newest_first(each for each in rules.pybinds if matches(each, pin))
    else:
        versions = [each for each in kin if numbers(each) >= numbers(bundled)]
    options = []
    for version in sorted(versions, key=lambda each: each != bundled):
        facts = {
            "pybind": version,
            "pybind_fit": "inside" if version in kin else "outside",
            "pybinds": range_in_words(f"{kin[0]}..{kin[-1]}"),
        }
        options.append(Option(version, facts, rules.mask("pybind", facts)))
    return tuple(options)
