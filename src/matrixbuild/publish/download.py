"""Pulling a published image, and leaving this machine as if it had built it."""

from dataclasses import dataclass

from matrixbuild.engine import Engine
from matrixbuild.errors import RegistryError
from matrixbuild.model.lock import Lock
from matrixbuild.model.record import Record
from matrixbuild.model.request import Request
from matrixbuild.progress import Progress
from matrixbuild.publish.attachments import Prebuilt, read_locked
from matrixbuild.publish.repository import connect
from matrixbuild.publish.search import find
from matrixbuild.publish.transfer import is_recorded_in, pull_image
from matrixbuild.resolve import Rules
from matrixbuild.settings import Settings
from matrixbuild.store import Store
from matrixbuild.store.folders import cell_folder


@dataclass(frozen=True, kw_only=True)
class Pulled:
    image: str
    """The local name."""
    reference: str
    """In the registry, by digest."""
    record: Record


def pull(
    engine: Engine,
    store: Store,
    settings: Settings,
    registry: str,
    request: Request,
    progress: Progress,
    rules: Rules | None = None,
) -> Pulled:
    found = find(registry, request, progress, rules)
    with store.exclusive(found.record.cell.name):
        return restore(engine, store, settings, found, progress)


def restore(engine: Engine, store: Store, settings: Settings, found: Prebuilt, progress: Progress) -> Pulled:
    """The caller holds the store's mutex for the cell."""
    record = found.record
    lock, files = pull_as(engine, found, settings.repository, progress)
    folder = cell_folder(store, record.cell.name)
    folder.write(files, lock)
    folder.write_record(record)
    return Pulled(image=f"{settings.repository}:{record.cell.name}", reference=found.reference, record=record)


def pull_as(engine: Engine, found: Prebuilt, local: str, progress: Progress) -> tuple[Lock, dict[str, bytes]]:
    """Leaves the image as `local:<cell>`, and returns its lock and files.

    Everything small is read and checked first, so a bad image costs no download and leaves nothing.
    """
    record = found.record
    with connect(found.registry) as repository:
        lock, files = read_locked(repository, found)
        manifest = repository.manifest(found.digest)
        if not manifest or not is_recorded_in(repository, manifest, record):
            raise RegistryError(
                f"{found.reference} is not the image that its record describes.",
                "Tell its publisher, and use `matrixbuild build`.",
            )
        pull_image(engine, repository, found.digest, record, local, progress)
    return lock, files
