"""Publishing one image: its layers, then what is attached to it, and last the tags that people use."""

from collections.abc import Iterator
from dataclasses import dataclass

from docker.models.images import Image

from matrixbuild.documents import to_json
from matrixbuild.engine import Engine, is_recorded
from matrixbuild.errors import CheckError, RegistryError, UsageError
from matrixbuild.model.lock import Lock
from matrixbuild.model.record import Record
from matrixbuild.progress import Progress
from matrixbuild.publish.address import Address
from matrixbuild.publish.attachments import (
    LOCK,
    RECORD,
    SBOM,
    Prebuilt,
    attach,
    attached_to,
    passed,
    read_attachments,
    read_locked,
    standing,
)
from matrixbuild.publish.repository import InvalidError, Repository, Stored, connect
from matrixbuild.publish.sbom import make_sbom
from matrixbuild.publish.search import find_reference
from matrixbuild.publish.tags import Entry, aliases, lineage, lock_tag
from matrixbuild.publish.transfer import is_recorded_in, push_image
from matrixbuild.store.folders import CellFolder

NVCC_NOTICE = (
    "This image holds nvcc, which NVIDIA's licence does not list as redistributable. "
    "Read that licence before you make it public; a `runtime` image has no nvcc."
)


@dataclass(frozen=True, kw_only=True)
class Published:
    reference: str
    """By digest."""
    record: Record
    tags: tuple[str, ...]
    """Every tag that names the image now, the immutable one first."""
    moved: tuple[str, ...]
    """Those of them that this run made or moved."""


def publish(
    engine: Engine,
    image: str,
    folder: CellFolder,
    registry: str,
    progress: Progress,
    *,
    hold_tags: bool = False,
) -> Published:
    """With `hold_tags`, only the name that never moves is written, and `promote` does the rest."""
    local, record = _tested(engine, image, folder)
    lock, files = folder.read_locked()
    immutable = lock_tag(lock)
    with connect(registry, push=True) as repository:
        earlier = repository.manifest(immutable)
        if not earlier:
            _warn(local, record, repository.address, progress)
            push_image(engine, local, repository, immutable, progress)
        return _finish(repository, (lock, files), record, progress, new=not earlier, hold_tags=hold_tags)


def promote(registry: str, reference: str, record: Record, progress: Progress) -> Published:
    """Give an image that is in the registry this record, if it is a better one, and its tags."""
    if not passed(record):
        raise CheckError(f"{reference} did not pass its checks, so it gets no tag.")
    if reference.partition("@")[0] != registry:
        raise UsageError(f"{reference} is not in {registry}.", "Name its registry with --registry.")
    found = find_reference(reference)
    if (record.cell, record.lock) != (found.record.cell, found.record.lock):
        raise CheckError(f"The record of {record.cell.name} is not one of {reference}.")
    with connect(registry, push=True) as repository:
        return _finish(
            repository, read_locked(repository, found), record, progress, new=False, hold_tags=False
        )


def _finish(
    repository: Repository,
    locked: tuple[Lock, dict[str, bytes]],
    record: Record,
    progress: Progress,
    *,
    new: bool,
    hold_tags: bool,
) -> Published:
    lock, files = locked
    claims = {lock_tag(lock): new}
    manifest = _read_back(repository, lock_tag(lock), record)
    prebuilt = attached_to(repository, manifest)
    if not prebuilt or standing(record) > standing(prebuilt.record):
        files = files | {LOCK: to_json(lock), RECORD: to_json(record), SBOM: make_sbom(lock, record)}
        prebuilt = read_attachments(repository, attach(repository, manifest, files))
    if not hold_tags:
        if not record.cell.customised:
            _list_in_index(repository, prebuilt)
        claims |= _move_tags(repository, manifest, prebuilt.record, progress)
    return Published(
        reference=prebuilt.reference,
        record=prebuilt.record,
        tags=tuple(claims),
        moved=tuple(tag for tag, moved in claims.items() if moved),
    )


def _tested(engine: Engine, image: str, folder: CellFolder) -> tuple[Image, Record]:
    local = engine.image(image)
    if not local:
        raise UsageError(f"The engine has no image {image}.", "Make it with `matrixbuild build`.")
    record = folder.read_record()
    if not record:
        raise CheckError(f"{image} has no record of its checks.", "Run `matrixbuild build` for its cell.")
    if not passed(record):
        raise CheckError(
            f"{image} did not pass its checks, so it is not published.",
            f"`matrixbuild test {image}` shows what fails.",
        )
    lock = folder.read_lock()
    if (record.lock, record.cell) != (lock.sha256, lock.cell) or not is_recorded(local, record):
        raise CheckError(
            f"{image} is not the image that was checked: its layers or its lock differ from the record's.",
            "Run `matrixbuild build` for its cell again.",
        )
    return local, record


def _warn(image: Image, record: Record, address: Address, progress: Progress) -> None:
    if record.cell.nvcc and not address.is_loopback:
        progress.note(NVCC_NOTICE)
    limit = address.facts.layer_limit
    if limit and (largest := max((step["Size"] for step in image.history()), default=0)) > limit:
        progress.note(
            f"One layer unpacks to {largest / 1e9:.1f} GB. {address.host} refuses it unless it "
            f"compresses to {limit / 1e9:.0f} GB; `--flavor runtime` is smaller."
        )


def _read_back(repository: Repository, tag: str, record: Record) -> Stored:
    manifest = repository.manifest(tag)
    if not manifest:
        raise RegistryError(f"{repository.address}:{tag} is missing after its push.", "Try again.")
    if not is_recorded_in(repository, manifest, record):
        raise RegistryError(
            f"{repository.address}:{tag} is not the image checked here, and that tag never moves.",
            "Use the published image with `matrixbuild pull`, or delete the tag in the registry.",
        )
    return manifest


def _list_in_index(repository: Repository, prebuilt: Prebuilt) -> None:
    tag = Entry.of(prebuilt.record).tag
    listed = repository.manifest(tag)
    try:
        holder = read_attachments(repository, listed) if listed else None
    except InvalidError:
        holder = None
    if (
        not holder
        or standing(prebuilt.record) > standing(holder.record)
        or not repository.manifest(holder.digest)
    ):
        repository.set_tag(tag, prebuilt.attachments)


def _move_tags(
    repository: Repository, image: Stored, record: Record, progress: Progress
) -> Iterator[tuple[str, bool]]:
    """Each tag that names the image in the end, and whether it had to move."""
    for tag in (record.cell.name, *aliases(record.cell)):
        current = repository.manifest(tag)
        if current and current.digest == image.digest:
            yield tag, False
        elif current and (reason := _reason_to_stay(repository, current, record)):
            progress.note(f"The tag {tag} stays on {reason}.")
        else:
            repository.set_tag(tag, image)
            yield tag, True


def _reason_to_stay(repository: Repository, current: Stored, record: Record) -> str | None:
    try:
        holder = attached_to(repository, current)
    except InvalidError:
        holder = None
    if not holder:
        return "an image that has no record"
    if lineage(holder.record.cell) != lineage(record.cell):
        return holder.record.cell.name
    if standing(holder.record) >= standing(record):
        return f"an image that was {holder.record.verdict.status} on {holder.record.date:%Y-%m-%d}"
    return None
