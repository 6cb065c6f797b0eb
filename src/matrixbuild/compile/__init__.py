"""Source to wheel, in a container of the Dockerfile's toolchain stage. The store keeps the wheel."""

import re
import shutil
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from matrixbuild.build import KEPT_LINES, StepError, build
from matrixbuild.build.stages import needs
from matrixbuild.engine import Engine, mount, output_lines
from matrixbuild.errors import EngineError
from matrixbuild.fetch import fetch
from matrixbuild.model.cell import Cell
from matrixbuild.model.lock import Lock, fingerprint
from matrixbuild.workspace import Workspace

STAGE = "toolchain"
GIB = 1 << 30
# The largest compiler process takes 2.2 GB for the CPU; nvcc takes up to 5 GB.
MEMORY_PER_JOB = {False: 2.5 * GIB, True: 5 * GIB}
DISK_NEEDED = {False: 4 * GIB, True: 15 * GIB}
_NINJA = re.compile(r"\[(\d+)/(\d+)\] ")
_MAKE = re.compile(r"\[ *(\d+)%\] ")
# CMake's trial programs, which are no part of the wheel.
_TRIAL = re.compile(r"/CMakeFiles/|/Modules/|/cmake/|^/build/pytorch/build/[^/\n]*\n")
_OUT_OF_MEMORY = re.compile(r"Killed signal terminated program|compiler error: Killed|^Killed$|out of memory")


def wheel_key(lock: Lock, files: Mapping[str, bytes]) -> str:
    """What the compile depends on and no more, so that flavors and pybind11 versions share one wheel."""
    needed = needs(files["Dockerfile"], STAGE)
    scripts = {name: sha256 for name, sha256 in lock.files.items() if name.startswith(needed.scripts)}
    groups = (*needed.groups, "bootstrap", "source")
    inputs = {group: [item.sha256 for item in lock.inputs.get(group, ())] for group in groups}
    return fingerprint("wheel", needed.instructions, scripts, lock.base, inputs)


def job_count(engine: Engine, cell: Cell) -> int:
    by_memory = int(engine.info["MemTotal"] // MEMORY_PER_JOB[bool(cell.cuda)])
    return min(int(engine.info["NCPU"]), by_memory)


def compile_wheel(work: Workspace, lock: Lock, files: Mapping[str, bytes]) -> Path:
    def make(scratch: Path) -> Path:
        _check_room(work.engine, scratch, lock.cell)
        jobs = job_count(work.engine, lock.cell)
        with toolchain(work, lock, files, scratch) as image:
            while True:
                try:
                    return run_compile(work, image, scratch, jobs)
                except StepError as error:
                    if jobs == 1 or not any(map(_OUT_OF_MEMORY.search, error.output)):
                        raise
                jobs //= 2
                work.progress.note(f"A compiler ran out of memory. Going on with {jobs} at a time.")

    return work.store.derive(wheel_key(lock, files), make)


@contextmanager
def toolchain(work: Workspace, lock: Lock, files: Mapping[str, bytes], scratch: Path) -> Iterator[str]:
    """The toolchain's image, with the source made ready for it in `scratch`."""
    fetch(work, lock, ["source"])
    (scratch / "source").mkdir()
    for item in lock.inputs["source"]:
        (scratch / "source" / item.filename).hardlink_to(work.store.blob(item.sha256))
    image = f"{work.settings.repository}-toolchain:{wheel_key(lock, files)[:16]}"
    build(work, lock, files, image, target=STAGE)
    try:
        yield image
    finally:
        work.engine.untag(image)


def _check_room(engine: Engine, folder: Path, cell: Cell) -> None:
    if job_count(engine, cell) == 0:
        raise EngineError(
            f"The engine has {engine.info['MemTotal'] / GIB:.1f} GiB of memory, and one compiler "
            f"takes up to {MEMORY_PER_JOB[bool(cell.cuda)] / GIB:.1f} GiB.",
            "Give the engine more memory, or use a binary.",
        )
    free, needed = shutil.disk_usage(folder).free, DISK_NEEDED[bool(cell.cuda)]
    if free < needed:
        raise EngineError(
            f"The compile needs {needed // GIB} GiB of disk, and {free / GIB:.1f} GiB are free.",
            "Free some space, or move the store with MATRIXBUILD_HOME.",
        )


def run_compile(work: Workspace, image: str, scratch: Path, jobs: int, command: Sequence[str] = ()) -> Path:
    """The wheel that the toolchain's own command, or this one, leaves."""
    out = scratch / f"out-{jobs}"
    out.mkdir()
    mounts = [
        mount(scratch / "source", "/mnt/source"),
        mount(work.store.folder("ccache"), "/ccache", writable=True),
        mount(out, "/out", writable=True),
    ]
    environment = {"MAX_JOBS": str(jobs), "CCACHE_STATSLOG": "/out/ccache.log"}
    output: deque[str] = deque(maxlen=KEPT_LINES)
    engine = work.engine
    options = {"mounts": mounts, "environment": environment, "user": engine.user, "hostname": "matrixbuild"}
    with (
        work.progress.task(f"Compiling PyTorch, {jobs} at a time") as task,
        engine.container(image, command, **options) as container,
    ):
        for line in output_lines(container):
            work.progress.log(line)
            output.append(line[:2000])
            work.require_time("the compile")
            if match := _NINJA.match(line):
                task.update(int(match[1]), int(match[2]))
            elif match := _MAKE.match(line):
                task.update(int(match[1]), 100)
        status = container.wait()["StatusCode"]
    wheels = list(out.glob("*.whl"))
    if status or len(wheels) != 1:
        raise StepError("Compiling PyTorch", output)
    _report_cache(work, out / "ccache.log")
    return wheels[0]


def _report_cache(work: Workspace, log: Path) -> None:
    """A cache that has stopped hitting goes unnoticed unless it is counted."""
    if log.exists():
        runs = log.read_text(errors="replace").split("# ")
        events = Counter(line for run in runs if not _TRIAL.search(run) for line in run.splitlines())
        hits = events["direct_cache_hit"] + events["preprocessed_cache_hit"]
        work.progress.note(f"The compiler cache supplied {hits} of {hits + events['cache_miss']} objects.")
