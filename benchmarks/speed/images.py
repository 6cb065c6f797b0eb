"""Cold builds of images: ours, and the same packages from a Dockerfile written by hand."""

import shutil
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import by_hand
from cells import Entry, Run, locked, matrixbuild
from rows import Row, ratio

from matrixbuild.fetch import fetch
from matrixbuild.workspace import Workspace

GB = 10**9
CUDA = [{"torch": "1.10.2", "cuda": "11.3"}]
MATRIX = [
    {"torch": "1.13.1", "cuda": "none", "python": ["3.8", "3.9", "3.10", "3.11"]},
    {"torch": "2.5.1", "cuda": "none", "python": ["3.9", "3.10", "3.11", "3.12"]},
]
RUNTIME = [{"torch": "1.13.1", "cuda": "none", "flavor": "runtime"}]


@dataclass(frozen=True, kw_only=True)
class Cost:
    seconds: float
    """Wall time to images that can run, from an empty cache and no downloads."""
    all_disk: int
    image_disk: int
    """What is left when the caches have been emptied."""
    pushed: int
    unpacked: int


def cuda(work: Workspace, scratch: Path) -> Iterator[Row]:
    ours, other, run = _side_by_side(work, scratch, CUDA)
    yield ratio("One cold CUDA cell", ours.seconds, other.seconds, "s", 2)
    yield Row(
        work=f"Our own process, on that image of {ours.unpacked / GB:.1f} GB",
        result=f"{run.resident_bytes / 1e6:.0f} MB",
        target="300 MB",
        met=run.resident_bytes < 300e6,
    )


def matrix(work: Workspace, scratch: Path) -> Iterator[Row]:
    ours, other, _ = _side_by_side(work, scratch, MATRIX)
    yield ratio("A cold matrix of 8 cells", ours.seconds, other.seconds, "s", 3)
    yield ratio("Its images on disk", ours.image_disk / GB, other.image_disk / GB, "GB", 2)
    yield ratio("The same with all caches", ours.all_disk / GB, other.all_disk / GB, "GB", 2)
    yield ratio("Its bytes pushed", ours.pushed / GB, other.pushed / GB, "GB", 2)


def runtime(work: Workspace, scratch: Path) -> Iterator[Row]:
    ours, other, _ = _side_by_side(work, scratch, RUNTIME)
    yield ratio("One cold `runtime` cell", ours.seconds, other.seconds, "s")
    yield ratio("Its size, unpacked", ours.unpacked / 1e6, other.unpacked / 1e6, "MB", 1)


def _side_by_side(work: Workspace, scratch: Path, entries: Sequence[Entry]) -> tuple[Cost, Cost, Run]:
    if work.engine.client.images.list():
        sys.exit("This empties the engine and its cache, so it needs one that has no images.")
    folders = locked(scratch / "matrix", entries)
    _empty(work)
    store, runs = scratch / "store", []
    for folder in folders:
        tarball = fetch(work, folder.read_lock(), [])
        given = store / tarball.relative_to(work.store.root)
        if not given.exists():
            given.parent.mkdir(parents=True)
            given.hardlink_to(tarball)

    def build_ours() -> float:
        """The second run finds every layer in the cache, so nearly all of its time is the checks'."""
        arguments = ("build", "--all", "--matrix", scratch / "matrix/matrix.yaml")
        for checks in (False, True):
            # A record would ask for the disk of a cold build again.
            for folder in folders:
                folder.record_file.unlink(missing_ok=True)
            runs.append(matrixbuild(*arguments, checks=checks, MATRIXBUILD_HOME=store))
        print(f"Our checks, which are not counted, took {runs[1].seconds:.0f} s.", file=sys.stderr)
        shutil.copytree(store / "logs", work.store.folder("logs"), dirs_exist_ok=True)
        return runs[0].seconds

    tags = [f"{work.settings.repository}:{folder.path.name}" for folder in folders]
    ours = _cost(work, tags, build_ours, store)
    for folder in folders:
        by_hand.write_context(work, folder.read_lock(), scratch / "by-hand" / folder.path.name)

    def build_other() -> float:
        start = time.monotonic()
        for folder, tag in zip(folders, tags, strict=True):
            by_hand.build(scratch / "by-hand" / folder.path.name, tag)
        return time.monotonic() - start

    return ours, _cost(work, tags, build_other, store), runs[0]


def _cost(work: Workspace, tags: Sequence[str], build: Callable[[], float], store: Path) -> Cost:
    def used() -> int:
        places = [path for path in (Path(work.engine.info["DockerRootDir"]), store) if path.exists()]
        return int(subprocess.check_output(["du", "-scxB1", *places]).split()[-2])

    before = used()
    try:
        seconds = build()
        for tag in tags:
            work.engine.client.containers.run(
                tag, ["python", "-c", "import torch"], remove=True, network_mode="none"
            )
        all_disk = used() - before
        _prune_cache()
        shutil.rmtree(store, ignore_errors=True)
        image_disk = used() - before
        unpacked = sum(step["Size"] for tag in tags for step in work.engine.image(tag).history())
        cost = Cost(
            seconds=seconds, all_disk=all_disk, image_disk=image_disk, pushed=_pushed(tags), unpacked=unpacked
        )
        print(cost, file=sys.stderr)
        return cost
    finally:
        _empty(work)


def _pushed(tags: Sequence[str]) -> int:
    """`docker save` writes each compressed layer once, as a push to an empty registry does."""
    with (
        subprocess.Popen(["docker", "save", *tags], stdout=subprocess.PIPE) as save,
        tarfile.open(fileobj=save.stdout, mode="r|", bufsize=1 << 20) as archive,
    ):
        return sum(member.size for member in archive)


def _prune_cache() -> None:
    subprocess.run(["docker", "buildx", "prune", "--all", "--force"], check=True, capture_output=True)


def _empty(work: Workspace) -> None:
    for image in work.engine.client.images.list():
        work.engine.untag(image.id)
    _prune_cache()
