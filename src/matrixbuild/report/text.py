"""A report in words: what every format says of a cell, and the Markdown and JUnit formats."""

import re
import shlex
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from matrixbuild.publish.tags import lock_tag
from matrixbuild.report.comparison import BROKEN, GREEN, GROUPS, Row

MOST_CHANGES = 30
MOST_CHARACTERS = 2000
# GitHub drops a job summary of more than 1 MiB.
MARKDOWN_BYTES = 900_000
# These steer terminals, and XML cannot hold them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def tally(rows: Sequence[Row]) -> dict[str, int]:
    counts = Counter(row.group for row in rows)
    return {group: counts[group] for group in GROUPS if counts[group]}


def headline(rows: Sequence[Row]) -> str:
    return ", ".join(f"{count} {group}" for group, count in tally(rows).items()) or "No cells"


def problem(row: Row) -> str:
    """What went wrong, or nothing."""
    outcome = row.outcome
    checks = outcome.record.verdict.checks if outcome.record else ()
    parts = [f"{check.name}: {check.detail}" for check in checks if check.status == "failed"]
    if outcome.error:
        parts += [outcome.error.cause, outcome.error.next_step]
    elif outcome.expect_fail and outcome.health == "broken":
        parts.append("It was expected to fail, and passed.")
    return "\n".join(printable(part[:MOST_CHARACTERS]) for part in parts if part)


def standing(row: Row) -> str:
    """How far the cell is proved, or when it last was."""
    outcome, history = row.outcome, row.history
    if outcome.health == "green":
        if outcome.expect_fail or not outcome.record:
            return "Failed, as expected."
        verdict = outcome.record.verdict
        return f"{verdict.status[0].upper()}{verdict.status[1:]}."
    green = (
        f"Last green on {history.last_green:%Y-%m-%d}." if history.last_green else "No green run is known."
    )
    broken = f"Broken since {history.broken_since:%Y-%m-%d}. " if history.broken_since else ""
    return broken + green + (" No locked input has changed since." if row.changes == () else "")


def commands(row: Row, registry: str | None) -> dict[str, str]:
    """By what each does. Paths start in the report's folder."""
    outcome, found = row.outcome, {}
    green = outcome.health == "green"
    if outcome.reference:
        found["Pull"] = ["docker", "pull", outcome.reference]
    elif registry and row.folder and green and not (outcome.expect_fail or outcome.cell.customised):
        found["Pull, if it is published"] = [
            "docker",
            "pull",
            f"{registry}:{lock_tag(row.folder.read_lock())}",
        ]
    build = ["matrixbuild", "build", "--lock"]
    if row.folder and outcome.health == "broken":
        found["Build the broken image"] = [*build, f"{BROKEN}/{outcome.name}"]
    if row.green:
        found["Build" if green else "Build the last green image"] = [*build, f"{GREEN}/{outcome.name}"]
    return {label: shlex.join(words) for label, words in found.items()}


def details(row: Row) -> str:
    lines, changes = [problem(row), standing(row)], row.changes or ()
    if changes:
        lines += ["Changed since then:", *(f"  {n}: {a} -> {b}" for n, a, b in changes[:MOST_CHANGES])]
    if len(changes) > MOST_CHANGES:
        lines.append(f"  and {len(changes) - MOST_CHANGES} more, which the page lists")
    return printable("\n".join(filter(None, lines)))


def markdown(rows: Sequence[Row]) -> str:
    blocks, size = [], 0
    for block in _blocks(rows):
        size += len(block.encode()) + 2
        if size > MARKDOWN_BYTES:
            blocks.append("The page lists the rest.")
            break
        blocks.append(block)
    return "\n\n".join(blocks) + "\n"


def _blocks(rows: Sequence[Row]) -> Iterator[str]:
    yield f"## {headline(rows)}"
    for group in GROUPS[: GROUPS.index("passing")]:
        if members := [row for row in rows if row.group == group]:
            yield f"### {group.capitalize()}"
        for row in members:
            yield f"`{row.outcome.name}`"
            # Nothing in an indented block is markup, and nothing in it can end the block.
            yield textwrap.indent(details(row), "    ")


def junit(rows: Sequence[Row]) -> bytes:
    """A suite for each cell: a case for the cell as a whole, and one for each check that did not fail."""
    root = ElementTree.Element("testsuites", name="matrixbuild")
    for row in rows:
        outcome, name = row.outcome, row.outcome.name
        tag = {"green": None, "broken": "failure", "unknown": "error", "not built": "skipped"}[outcome.health]
        cases = [("cell", tag, str(row.group), details(row), 0.0)]
        checks = outcome.record.verdict.checks if outcome.record and not outcome.expect_fail else ()
        for check in checks:
            if check.status != "failed":
                tag = "skipped" if check.status == "skipped" else None
                cases.append((check.name, tag, check.detail, "", check.seconds))
        suite = ElementTree.SubElement(root, "testsuite", name=name, tests=str(len(cases)))
        for title, tag, message, text, seconds in cases:
            attributes = {"classname": name, "name": printable(title), "time": str(seconds)}
            case = ElementTree.SubElement(suite, "testcase", attributes)
            if tag:
                ElementTree.SubElement(case, tag, message=printable(message)).text = text
        for total, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            suite.set(total, str(len(suite.findall(f"*/{tag}"))))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
