"""Runs matrixbuild and its baselines side by side, and prints a table. docs/speed.md has the method."""

import argparse
import sys

from compiles import Compiles
from same import same
from unchanged import unchanged

import images
from matrixbuild.cli.selection import workspace

# These come first, because they need an engine without images.
OF_IMAGES = {"cuda": images.cuda, "matrix": images.matrix, "runtime": images.runtime, "unchanged": unchanged}
OF_COMPILES = {
    "cold": Compiles.cold,
    "commit": Compiles.commit,
    "python": Compiles.python,
    "flavor": Compiles.flavor,
    "same": same,
}


def main() -> int:
    names = [*OF_IMAGES, *OF_COMPILES]
    parser = argparse.ArgumentParser(prog="python benchmarks/speed", description=__doc__)
    parser.add_argument("work", nargs="*", choices=[*names, "all"], default="all")
    parser.add_argument("--torch", default="2.6.0", choices=["2.6.0", "1.13.1"], help="The tree to compile.")
    arguments = parser.parse_args()
    missed = False
    with workspace() as work, work.store.scratch() as scratch:
        compiles = Compiles(work, scratch, arguments.torch)
        for name in (name for name in names if name in arguments.work or "all" in arguments.work):
            rows = OF_IMAGES[name](work, scratch / name) if name in OF_IMAGES else OF_COMPILES[name](compiles)
            for row in rows:
                print(row, flush=True)
                missed |= row.met is False
    return int(missed)


sys.exit(main())
