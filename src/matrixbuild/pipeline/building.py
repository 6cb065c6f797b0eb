"""From a locked folder to a checked, tagged image and its record."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from matrixbuild.engine import LOCK_LABEL, is_recorded
from matrixbuild.errors import BuildError, EngineError
from matrixbuild.model.lock import Lock
from matrixbuild.model.record import Record, UserCheck, this_second
from matrixbuild.pipeline.disk import DiskWatch, require_room
from matrixbuild.store.folders import CellFolder, cell_folder
from matrixbuild.verify import verify
from matrixbuild.workspace import Workspace
lazy from matrixbuild.build import StepError, build
lazy from matrixbuild.build.builders import choose_buildkit
lazy from matrixbuild.compile import compile_wheel
lazy from matrixbuild.diagnose import diagnose
lazy from matrixbuild.pipeline.reusing import reuse


@dataclass(frozen=True, kw_only=True)
class Built:
    image: str
    record: Record


def build_locked(
    work: Workspace, folder: CellFolder, checks: Sequence[UserCheck] = (), registry: str | None = None
) -> Built:
    """The cell's own tag only ever names an image whose checks passed. One that failed is kept apart.

    `registry` may hold what would otherwise have to be compiled.
    """
    lock, files = folder.read_locked()
    name, repository = lock.cell.name, work.settings.repository
    image, failed, draft = (f"{repository}{kind}:{name}" for kind in ("", "-failed", "-unchecked"))
    kept = cell_folder(work.store, name)
    with work.store.exclusive(name):
        if record := _current(work, kept, lock, image):
            work.progress.note(f"{image} is up to date.")
            if not checks:
                return Built(image=image, record=record)
            work.engine.client.images.get(image).tag(draft)
        elif registry and lock.cell.origin == "source" and not lock.cell.project:
            record = reuse(work, lock, files, registry, draft.rpartition(":")[0])
        try:
            if record:
                verdict = verify(work.engine, draft, lock.cell, work.progress, checks)
                record = record.rechecked(verdict)
            else:
                require_room(work, lock, folder.read_record())
                record = _build_and_check(work, lock, files, draft, checks)
            passed = record.verdict.status != "failed"
            if passed:
                kept.write(files, lock)
                kept.write_record(record)
            # Merely moving a tag would leave its old image on the disk, with no name.
            for old in (failed, image) if passed else (failed,):
                work.engine.untag(old)
            work.engine.client.images.get(draft).tag(image if passed else failed)
        finally:
            work.engine.untag(draft)
    return Built(image=image if passed else failed, record=record)


def _current(work: Workspace, kept: CellFolder, lock: Lock, reference: str) -> Record | None:
    record, image = kept.read_record(), work.engine.image(reference)
    return record if record and image and record.lock == lock.sha256 and is_recorded(image, record) else None


def _cell_below(work: Workspace, lock: Lock) -> dict[str, str]:
    """A project's cell need not be built again if its image is on the engine."""
    if not (on := lock.cell.project):
        return {}
    reference = f"{work.settings.repository}:{on.cell}"
    image = work.engine.image(reference)
    return {on.stage: reference} if image and image.labels.get(LOCK_LABEL) == on.lock else {}


def _build_and_check(
    work: Workspace, lock: Lock, files: Mapping[str, bytes], tag: str, checks: Sequence[UserCheck]
) -> Record:
    work.require_time(lock.cell.name)
    seconds: dict[str, float] = {}
    wheel: Path | None = None
    buildkit = choose_buildkit(work)
    given = {} if buildkit.in_container else _cell_below(work, lock)
    try:
        with DiskWatch(work, lock) as disk:
            if lock.cell.origin == "source" and not given:
                with _timed(seconds, "compile"):
                    wheel = compile_wheel(work, lock, files)
            with _timed(seconds, "build"):
                build(work, lock, files, tag, wheel=wheel, given=given, buildkit=buildkit)
    except StepError as error:
        raise explained(error, lock) from error
    with _timed(seconds, "verify"):
        verdict = verify(work.engine, tag, lock.cell, work.progress, checks)
    image = work.engine.client.images.get(tag)
    size = sum(step["Size"] for step in image.history())
    if not buildkit.portable:
        work.progress.note(
            "This was built on Docker's classic image store, so layer ids will differ elsewhere."
        )
    return Record(
        cell=lock.cell,
        lock=lock.sha256,
        layers=tuple(image.attrs["RootFS"]["Layers"]),
        portable=buildkit.portable,
        size=size,
        peak_disk=disk.peak(size),
        wheel=wheel.parent.name if wheel else None,
        verdict=verdict,
        date=this_second(),
        seconds=seconds,
    )


@contextmanager
def _timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    start = time.monotonic()
    yield
    seconds[stage] = round(time.monotonic() - start, 1)


def explained(error: StepError, lock: Lock) -> BuildError | EngineError:
    what, output = error.cause, list(error.output)
    if any("no space left on device" in line.lower() for line in output):
        return EngineError(
            f"{what} The engine's disk is full.", "`docker builder prune` frees BuildKit's cache."
        )
    diagnosis = diagnose(output, frozenset(lock.cell.sources))
    first = diagnosis.first_error or "\n".join(output[-10:])
    return BuildError(
        f"{what} The first error:\n{first}", diagnosis.causes[0].advice if diagnosis.causes else ""
    )
