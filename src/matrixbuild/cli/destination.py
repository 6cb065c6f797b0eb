"""Which registry a command pushes to or pulls from."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from matrixbuild.errors import UsageError
from matrixbuild.model.cell import Cell
from matrixbuild.resolve import Rules
lazy from matrixbuild.matrix.document import read_document
lazy from matrixbuild.publish.address import Address

REGISTRY_VARIABLE = "MATRIXBUILD_REGISTRY"
PRIVATE = "a project, a patch or a fork"
RegistryOption = Annotated[
    str | None,
    typer.Option(
        "--registry",
        metavar="HOST/PATH",
        help=f"Such as ghcr.io/example/pytorch. Without it, {REGISTRY_VARIABLE}, then the matrix file's.",
    ),
]


@dataclass(frozen=True, kw_only=True)
class Destination:
    registry: str
    explicit: bool
    """Whether it was named on the command line."""

    @classmethod
    def choose(cls, option: str | None, matrix_file: Path, rules: Rules) -> Destination:
        if not (found := cls.find(option, matrix_file, rules)):
            raise UsageError(
                "No registry is set.",
                f"Give --registry HOST/PATH, set {REGISTRY_VARIABLE}, or add `registry:` to {matrix_file}.",
            )
        return found

    @classmethod
    def find(cls, option: str | None, matrix_file: Path, rules: Rules) -> Destination | None:
        registry = option if option is not None else os.environ.get(REGISTRY_VARIABLE) or None
        if registry is None and matrix_file.exists():
            registry = read_document(matrix_file, rules).registry
        if registry is None:
            return None
        return cls(registry=str(Address.parse(registry)), explicit=option is not None)

    def takes(self, cell: Cell) -> bool:
        """What may be private never goes to a registry that is merely configured."""
        return self.explicit or not cell.customised

    def require(self, cell: Cell) -> None:
        if not self.takes(cell):
            raise UsageError(
                f"{cell.name} holds {PRIVATE}, so it does not go to {self.registry} by default.",
                "Name its registry with --registry.",
            )
