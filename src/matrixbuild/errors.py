"""One class per kind of failure, each with its exit code. `cli.main` catches them once."""

from typing import ClassVar

from matrixbuild.secrets import redact


class MatrixbuildError(Exception):
    """A failure that is not a bug of ours: its cause, and what the user can do next."""

    exit_code: ClassVar[int]

    def __init__(self, cause: str, next_step: str = "") -> None:
        self.cause = redact(cause)
        self.next_step = redact(next_step)
        super().__init__(self.cause)

    def as_json(self) -> dict[str, object]:
        return {"error": {"cause": self.cause, "next_step": self.next_step, "exit_code": self.exit_code}}


class UsageError(MatrixbuildError):
    """A wrong option, setting or file."""

    exit_code = 2


class ConflictError(MatrixbuildError):
    """No cell satisfies the request."""

    exit_code = 3


class InputError(MatrixbuildError):
    """An input cannot be had, or is not what the lock says."""

    exit_code = 4


class UnreachableError(InputError):
    """A source is definitely out of reach: no such host, or the connection is refused."""

    def __init__(self, source: str, detail: str) -> None:
        super().__init__(
            f"The source {source} cannot be reached: {detail}.",
            "Set a mirror for it, or leave it out of --sources.",
        )
        self.source = source


class UnsolvableError(InputError):
    """The sources answered, and do not hold a set of packages that fits the cell."""


class EngineError(MatrixbuildError):
    """No usable Docker engine."""

    exit_code = 5


class BuildError(MatrixbuildError):
    """A compile or an image build failed."""

    exit_code = 6


class CheckError(MatrixbuildError):
    """The image was built, and a check failed."""

    exit_code = 7


class RegistryError(MatrixbuildError):
    """A registry refused, failed, or does not hold the image."""

    exit_code = 8
