"""`matrixbuild prune`."""

from typing import Annotated

import typer

from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.settings import Settings
from matrixbuild.store import Store
from matrixbuild.store.pruning import prune

GB = 10**9


def command(
    max_gb: Annotated[
        float | None, typer.Option(min=0, help="Also drop git objects and compiler cache, down to this size.")
    ] = None,
    include_locked: Annotated[
        bool, typer.Option("--include-locked", help="To reach --max-gb, drop locked inputs and wheels too.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Remove from the store what no lock needs. Locked inputs and compiled wheels stay."""
    store = Store(Settings.from_environment().home)
    limit = None if max_gb is None else int(max_gb * GB)
    pruned = prune(store, limit, include_locked=include_locked)
    if as_json:
        show_json(pruned)
        return
    print(f"Freed {pruned.freed / GB:.2f} GB. {store.root} holds {pruned.size / GB:.2f} GB.")
    if limit is not None and pruned.size > limit and not include_locked:
        print("The rest is locked inputs and compiled wheels; --include-locked drops those too.")
