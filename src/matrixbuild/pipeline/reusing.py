"""Sparing a compile: a registry may hold the image of this very lock, or its wheel."""

from collections.abc import Mapping

from matrixbuild.compile import wheel_key
from matrixbuild.errors import RegistryError
from matrixbuild.model.lock import Lock
from matrixbuild.model.record import Record
from matrixbuild.publish import download_wheel, find_lock
from matrixbuild.publish.download import pull_as
from matrixbuild.publish.transport import MissingError
from matrixbuild.workspace import Workspace


def reuse(
    work: Workspace, lock: Lock, files: Mapping[str, bytes], registry: str, local: str
) -> Record | None:
    """The image's record, if it was pulled as `local:<cell>`. A wheel goes into the store, for the build."""
    key = wheel_key(lock, files)
    if work.settings.offline or work.store.find_derived(key):
        return None
    try:
        if found := find_lock(registry, lock):
            work.progress.note(f"Taking {found.reference}, which was built from this lock.")
            pull_as(work.engine, found, local, work.progress)
            return found.record
        work.store.derive(key, lambda scratch: download_wheel(registry, key, scratch, work.progress))
        work.progress.note(f"Taking the wheel that {registry} holds for these compile inputs.")
    except MissingError:
        work.progress.note(f"{registry} holds neither this image nor its wheel.")
    except RegistryError as error:
        work.progress.note(f"Compiling without the registry's help. {error.cause}")
    return None
