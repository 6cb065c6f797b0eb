"""From a log of any size to the clean lines that matter, in one pass and bounded memory."""

import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from matrixbuild.diagnose.patterns import PatternSet
from matrixbuild.errors import UsageError
from matrixbuild.secrets import redact

BLOCK = 8 << 10
LONGEST_LINE = 64 << 10
BLOCKS_PER_PATTERN = 6
"""A pattern's first blocks are kept, and its last. Further repeats say nothing new."""
SHOWN_WIDTH = 400

_ESCAPE_SPELLINGS = ("\\u001b[", "\\x1b[", "^[[", "\ufffd[")
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# What is left of a colour code once a clipboard has dropped the escape character.
_BARE_COLOUR = re.compile(r"\[(?:\d[\d;]{0,14}m(?![sb]?\])|m(?=\[K))(?:\[K)?")
_PREFIX = re.compile(
    r"""\A(?:
        \d{4}-\d\d-\d\dT[\d:.]+Z[ ]     # a CI runner's time
      | \#\d+[ ](?:\d+\.\d+(?:[ ]|$))?  # BuildKit's step and time
      | \d+\.\d{1,3}[ ](?!\d)           # BuildKit's closing summary
      | \[rank\d+\]:[ ]?                # torchrun
      | >[ ]                            # a quoted reply
    )+""",
    re.VERBOSE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True, kw_only=True)
class Line:
    number: int
    text: str
    matches: frozenset[str]

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def shown(self) -> str:
        """Safe to print, and short. A long line keeps both its ends."""
        text = redact(_CONTROL.sub("", self.text.rstrip()))
        half = SHOWN_WIDTH // 2
        return text if len(text) <= SHOWN_WIDTH else f"{text[:half]} ... {text[-half:]}"


def read_text(stream: BinaryIO, origin: str) -> Iterator[str]:
    """The stream as runs of whole lines."""
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")
    piece = text.read(BLOCK)
    if piece.count("\0") + piece.count("\ufffd") > len(piece) // 4:
        raise UsageError(f"{origin} is binary or UTF-16, not UTF-8 text.", "Save the log as UTF-8.")
    while piece:
        yield piece + text.readline(LONGEST_LINE)
        piece = text.read(BLOCK)


def excerpt(lines: Iterable[str], patterns: PatternSet) -> list[Line]:
    """The blocks in which a pattern occurs, each between its neighbours."""
    seen: Counter[str] = Counter()
    kept: dict[int, str] = {}
    latest: dict[str, tuple[tuple[int, str], ...]] = {}
    previous: deque[tuple[int, str]] = deque(maxlen=2)
    number, keep_next = 1, False
    for block in _blocks(lines):
        previous.append((number, block))
        found = patterns.matching(block)
        seen.update(found)
        fresh = any(seen[pattern] <= BLOCKS_PER_PATTERN for pattern in found)
        if fresh or keep_next:
            kept.update(previous)
        latest.update(dict.fromkeys(found, tuple(previous)))
        number, keep_next = number + block.count("\n"), fresh
    for blocks in latest.values():
        kept.update(blocks)
    return [line for start in sorted(kept) for line in _lines(start, kept[start], patterns)]


def _blocks(lines: Iterable[str]) -> Iterator[str]:
    pending: list[str] = []
    size = 0
    for line in lines:
        pending.append(line if line.endswith("\n") else line + "\n")
        size += len(pending[-1])
        if size >= BLOCK:
            yield _without_colour("".join(pending))
            pending, size = [], 0
    if pending:
        yield _without_colour("".join(pending))


def _without_colour(block: str) -> str:
    for spelling in _ESCAPE_SPELLINGS:
        block = block.replace(spelling, "\x1b[")
    return _BARE_COLOUR.sub("", _ESCAPE.sub("", block)).replace("\xa0", " ")


def _lines(start: int, block: str, patterns: PatternSet) -> Iterator[Line]:
    for number, raw in enumerate(block.split("\n"), start):
        # A progress bar redraws its line; what counts is what was drawn last.
        text = _PREFIX.sub("", raw.rstrip().rpartition("\r")[2])
        if text:
            yield Line(number=number, text=text, matches=patterns.matching(text))
