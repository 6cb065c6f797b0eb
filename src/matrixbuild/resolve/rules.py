"""The tables and rules, loaded and indexed.

Each rule has one bit. A fact's mask holds the rules that the fact does not rule out, so the rules that a
whole cell fires are the AND of its facts' masks. That makes trying one combination a single AND.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec

from matrixbuild.documents import read_data
from matrixbuild.errors import UsageError
from matrixbuild.model.request import Release
from matrixbuild.resolve.plain_yaml import did_you_mean, read_yaml
from matrixbuild.resolve.tables import Effect, Rule, Tables
from matrixbuild.resolve.versions import matches, newest_first

Part = Literal["build", "toolchain", "python", "pybind"]
Facts = Mapping[str, str]

ABSENT = "none"
FACTS: dict[Part, tuple[str, ...]] = {
    "build": (
        *("torch", "variant", "origin", "flavor", "cuda", "built_cuda", "bundled_pybind", "gpu", "driver"),
        *("cuda_fit", "gpu_fit", "driver_fit", "lacks_source", "lacks_companion", "cudnn", "cxx11_abi"),
    ),
    "toolchain": (
        "os",
        "glibc",
        "gcc",
        "nvcc",
        "toolkit",
        "os_fit",
        "gcc_fit",
        "nvcc_fit",
        "lacks_os_source",
    ),
    "python": ("python", "python_fit"),
    "pybind": ("pybind", "pybind_fit"),
}


class Rules:
    def __init__(self, tables: Tables, *, custom_facts: bool = False) -> None:
        self.tables = tables
        self.custom_facts = custom_facts
        """Whether a user's file changes more than rules, and so may change what a cell holds."""
        self.releases = newest_first(tables.releases)
        self.cudas = newest_first(tables.cudas)
        self.pybinds = {pybind: key for key, group in tables.pybinds.items() for pybind in group.split()}
        """The key under which each pybind11 shares its types."""
        self._rules = [(name, rule) for name, rule in tables.rules.items() if rule.effect != "off"]
        self._masks: dict[tuple[str, str], int] = {}
        self._readers: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for bit, (_, rule) in enumerate(self._rules):
            for fact, condition in rule.when.items():
                self._readers[fact].append((1 << bit, condition))
        self.unavailable = self._with_effect("unavailable")
        self.refusing = self._with_effect("refuse") | self.unavailable
        self.decided = {part: self._reading_only({*FACTS["build"], *FACTS[part]}) for part in FACTS}
        """The rules that a build and one more part settle between them."""

    def mask(self, part: Part, facts: Facts) -> int:
        mask = -1
        for fact in FACTS[part]:
            key = (fact, facts.get(fact, ABSENT))
            if key not in self._masks:
                self._masks[key] = self._allowed_by(*key)
            mask &= self._masks[key]
        return mask

    def named_in(self, mask: int) -> Iterator[tuple[str, Rule]]:
        return (named for bit, named in enumerate(self._rules) if mask >> bit & 1)

    def _allowed_by(self, fact: str, value: str) -> int:
        ruled_out = sum(bit for bit, condition in self._readers[fact] if not matches(value, condition))
        return (1 << len(self._rules)) - 1 - ruled_out

    def _with_effect(self, effect: Effect) -> int:
        return sum(1 << bit for bit, (_, rule) in enumerate(self._rules) if rule.effect == effect)

    def _reading_only(self, facts: set[str]) -> int:
        return sum(1 << bit for bit, (_, rule) in enumerate(self._rules) if facts.issuperset(rule.when))


def load_rules(extra: Path | None = None) -> Rules:
    """The rules that ship with matrixbuild, under those of the user's file."""
    if extra is None:
        return _shipped()
    try:
        added = msgspec.convert(read_yaml(extra) or {}, Tables, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"{extra} is not a valid rules file: {error}.", "See docs/rules.md.") from error
    shipped = _shipped().tables
    rules = Rules(_merge(shipped, added), custom_facts=added != Tables(rules=added.rules))
    for problem in (*_rule_problems(added, shipped), *_dangling_references(rules)):
        raise UsageError(f"{extra}: {problem}", "See docs/rules.md.")
    return rules


@cache
def extended(rules: Rules, release: Release) -> Rules:
    """With rows for a CUDA or Python that only a new release's metadata knows, copied from the newest."""
    tables = rules.tables
    date = release.date or max(tables.pythons.values())
    cudas = {release.cuda: tables.cudas[rules.cudas[0]]} if release.cuda else {}
    guessed = Tables(cudas=cudas, pythons=dict.fromkeys(release.pythons, date))
    return Rules(_merge(guessed, tables), custom_facts=rules.custom_facts)


@cache
def _shipped() -> Rules:
    tables = Tables()
    for path in sorted(Path(__file__).with_name("data").glob("*.yaml")):
        tables = _merge(tables, read_data(path, Tables))
    return Rules(tables)


def _merge(below: Tables, above: Tables) -> Tables:
    """A row replaces the row of the same key. In a table without keys, the rows from above come first."""
    merged: dict[str, Any] = {}
    for name, rows in msgspec.structs.asdict(below).items():
        merged[name] = getattr(above, name) + rows if isinstance(rows, tuple) else rows | getattr(above, name)
    return Tables(**merged)


def _rule_problems(added: Tables, shipped: Tables) -> Iterator[str]:
    known = [fact for facts in FACTS.values() for fact in facts]
    for name, rule in added.rules.items():
        if name in shipped.rules and shipped.rules[name].effect == "unavailable":
            yield f"the rule {name} says which packages exist, and cannot be replaced."
        if rule.effect == "off" and name not in shipped.rules:
            yield f"there is no rule {name} to turn off. {did_you_mean(name, shipped.rules)}"
        if rule.effect != "off" and not (rule.when and rule.reason):
            yield f"the rule {name} needs `when` and `reason`."
        for fact in rule.when.keys() - known:
            yield f"the rule {name} reads the unknown fact {fact}. {did_you_mean(fact, known)}"


def _dangling_references(rules: Rules) -> Iterator[str]:
    tables = rules.tables
    releases, trees = tables.releases.values(), tables.debian_trees.values()
    cudas = " ".join([*(f"{row.pypi} {row.index} {row.conda}" for row in releases), *(t.cuda for t in trees)])
    nvccs = {system.nvcc for system in tables.systems.values()}
    pybinds = {tree.pybind for tree in trees} | {
        name for row in releases for name in (row.pybind, row.conda_pybind)
    }
    for table, used, known in (
        ("cudas", {*cudas.split(), *nvccs} - {"cpu"}, tables.cudas),
        ("pybinds", pybinds, rules.pybinds),
        ("systems", {tree.os for tree in trees}, tables.systems),
    ):
        for name in sorted(name for name in used if name and name not in known):
            yield f"{name} is used, but has no row under `{table}`."
