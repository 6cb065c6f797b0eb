"""What one line of a project says about one version."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from packaging.specifiers import SpecifierSet

from matrixbuild.secrets import redact

Axis = Literal["torch", "cuda", "python"]
QUOTE_WIDTH = 200


class Weight(IntEnum):
    """How far a claim is believed when another contradicts it."""

    INFERRED = 0
    """From a name in Python code, which may never run."""
    ASIDE = 1
    BADGE = 3
    IMAGE = 4
    PROSE = 5
    COMMAND = 6
    MANIFEST = 7
    FIRM = 8
    """From code that is compiled, or from a checkpoint."""
    TESTED = 9
    COMMIT = 12


@dataclass(frozen=True, kw_only=True)
class Place:
    file: str
    line: int
    text: str

    @classmethod
    def quoting(cls, file: str, line: int, text: str) -> Place:
        return cls(file=printable(file), line=line, text=printable(redact(text.strip())[:QUOTE_WIDTH]))

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, kw_only=True)
class Claim:
    axis: str
    """An `Axis`, or a companion of torch."""
    weight: Weight
    place: Place
    version: str | None = None
    """One version or commit, for a claim that names one."""
    span: str = ""
    """Otherwise a range, such as `>=1.4`."""
    why: str = ""
    """What the range follows from, when the project does not state it."""
    edit: str = ""
    """How to change the line so that the range no longer binds."""

    @property
    def says(self) -> str:
        return f"{self.axis} {self.version or self.span}" + (f" ({self.why})" if self.why else "")

    def allows(self, version: str) -> bool:
        if self.version:
            shared = min(version.count("."), self.version.count(".")) + 1
            return version.split(".")[:shared] == self.version.split(".")[:shared]
        # `1.5` stands for its newest patch as well as its first.
        return any(
            each in SpecifierSet(self.span)
            for each in (version, *[f"{version}.99"][: 2 - version.count(".")])
        )


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
