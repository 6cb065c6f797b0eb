"""`matrixbuild plan`."""

from typing import Annotated

import typer

from matrixbuild.cli.axes import Axes, RulesOption, SourcesOption
from matrixbuild.cli.display import duration
from matrixbuild.cli.options import MATRIX_FILE, MatrixOption
from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.cli.selection import whole_matrix, workspace
from matrixbuild.errors import UsageError
from matrixbuild.matrix.shards import MAX_SHARDS, lasting_name, split
from matrixbuild.model.lock import fingerprint
from matrixbuild.model.request import Request
from matrixbuild.resolve import load_rules
from matrixbuild.resolve.spelling import parse_sources

# GitHub's limits: 256 jobs in a matrix, 6 hours on its own runners, 24 hours for a job's token.
# The minutes leave time to finish an image, save the compiler cache and hand in the results.
MOST_JOBS = 256
DEFAULT_MINUTES, LABELLED_MINUTES = 320, 1380

JobsOption = Annotated[int, typer.Option("--jobs", min=1, max=MAX_SHARDS, help="The most jobs to use.")]


def command(
    most: JobsOption = MOST_JOBS,
    matrix_file: MatrixOption = MATRIX_FILE,
    sources: SourcesOption = None,
    rules: RulesOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Split the matrix into jobs for `build --all --shard`, each with its runner and expected time."""
    request = Request(sources=parse_sources(sources))
    axes = Axes(request=request, rules=load_rules(rules), patch_files=(), pinned=False)
    with workspace() as work:
        entries = whole_matrix(work, axes, matrix_file).entries
        if not entries:
            raise UsageError(f"{matrix_file} has no cell that can be built.", "`matrixbuild list` says why.")
        if (labels := len({entry.runner for entry in entries})) > most:
            raise UsageError(f"The matrix needs {labels} kinds of runner.", f"Give --jobs {labels} or more.")
        images = matrix_file.parent / "images"
        count = sum(bool(shard.entries) for shard in split(entries, most, images))
        jobs, lines = [], []
        for index, shard in enumerate(split(entries, count, images), 1):
            position, runner = f"{index}/{count}", shard.entries[0].runner
            names = list(map(lasting_name, shard.entries))
            compiled = [lasting_name(it) for it in shard.entries if it.choice.cell.origin == "source"]
            minutes = LABELLED_MINUTES if runner else DEFAULT_MINUTES
            if shard.seconds > 60 * minutes:
                work.progress.note(
                    f"Shard {position} may take {duration(shard.seconds)}, and the nightly stops it after "
                    f"{duration(60 * minutes)}. A compile then goes on the next night."
                )
            jobs.append(
                {
                    "shard": position,
                    "runner": runner,
                    "seconds": shard.seconds,
                    "minutes": minutes,
                    "cells": names,
                    "cache": fingerprint(compiled)[:16] if compiled else None,
                }
            )
            lines.append(f"{position}: about {duration(shard.seconds)}{f' on {runner}' if runner else ''}")
            lines += (f"  {name}" for name in names)
    if as_json:
        show_json({"jobs": jobs})
    else:
        print("\n".join(lines))
