"""The entry point. A command's module is imported only when it runs, which keeps start-up short."""

import importlib
import signal
import sys

import typer

from matrixbuild.cli.faults import machine_faults
from matrixbuild.cli.output import show_error
from matrixbuild.errors import MatrixbuildError

# Each is the function `command` of the module of that name.
COMMANDS = (
    "resolve",
    "list",
    "lock",
    "render",
    "build",
    "test",
    "run",
    "publish",
    "promote",
    "pull",
    "plan",
    "report",
    "detect",
    "diagnose",
    "bisect",
    "export",
    "doctor",
    "prune",
)


def make_app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

    @app.callback()
    def overview() -> None:
        """Reproducible, checked container images for any PyTorch release or commit."""

    chosen = [name for name in arguments[:1] if name in COMMANDS]
    for name in chosen or COMMANDS:
        app.command(name)(importlib.import_module(f"matrixbuild.cli.{name}").command)
    return app


def main() -> None:
    # A scheduler's SIGTERM cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with machine_faults():
            make_app(sys.argv[1:])()
    except MatrixbuildError as error:
        show_error(error, as_json="--json" in sys.argv[1:])
        sys.exit(error.exit_code)
