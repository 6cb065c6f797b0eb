"""Comparing versions, and the small language of conditions in the rules."""

import operator
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache

_NUMBERS = r"\d+(?:\.\d+)*"
_COMPARISON = re.compile(rf"(<=|>=|<|>|)({_NUMBERS})")
_OPERATORS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "": operator.eq}
_CLAUSE = rf"(?:(?:[<>]=?)?{_NUMBERS}|{_NUMBERS}\.\.{_NUMBERS}|[a-z*][\w.*-]*)"

VERSION = rf"\A{_NUMBERS}\Z"
RANGE = rf"\A{_NUMBERS}\.\.{_NUMBERS}\Z"
CONDITION = rf"\A!?{_CLAUSE}(?:\|{_CLAUSE})*\Z"


@cache
def numbers(version: str) -> tuple[int, ...]:
    """The leading numbers of a version: `0.5.0a0` gives (0, 5, 0), and a word gives ()."""
    found = re.match(_NUMBERS, version)
    return tuple(map(int, found[0].split("."))) if found else ()


@cache
def matches(value: str, condition: str) -> bool:
    """A bound covers its own patch releases: 5.5 matches `5`, `<=5` and `4..5`, and does not match `>5`."""
    if condition.startswith("!"):
        return not matches(value, condition[1:])
    if "|" in condition:
        return any(matches(value, clause) for clause in condition.split("|"))
    if ".." in condition:
        low, _, high = condition.partition("..")
        return matches(value, f">={low}") and matches(value, f"<={high}")
    if comparison := _COMPARISON.fullmatch(condition):
        bound = numbers(comparison[2])
        return bool(numbers(value)) and _OPERATORS[comparison[1]](numbers(value)[: len(bound)], bound)
    return fnmatchcase(value, condition) if "*" in condition else value == condition


def newest_first(versions: Iterable[str]) -> list[str]:
    return sorted(versions, key=numbers, reverse=True)


def same_major(one: str, other: str) -> bool:
    return numbers(one)[:1] == numbers(other)[:1]


def range_in_words(span: str) -> str:
    low, _, high = span.partition("..")
    return low if low == high else f"{low} to {high}"


def in_words(items: Iterable[str], conjunction: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last
