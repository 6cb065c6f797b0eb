"""What travels with an image: its cell's folder and an SBOM, as one OCI artifact that names the image.

It lies under an ordinary tag, because GHCR has no referrers API and its clean-ups delete untagged manifests.
"""

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath

import msgspec

from matrixbuild.model.lock import Lock
from matrixbuild.model.record import Record
from matrixbuild.publish.repository import (
    OCI_MANIFEST,
    Descriptor,
    InvalidError,
    Manifest,
    Repository,
    Stored,
    parse,
)
from matrixbuild.publish.tags import PASSES, TAG, attachments_tag

ARTIFACT_TYPE = "application/vnd.matrixbuild.cell.v1"
TITLE = "org.opencontainers.image.title"
LOCK, RECORD, SBOM = "lock.json", "record.json", "sbom.spdx.json"
MEDIA_TYPES = {
    LOCK: "application/vnd.matrixbuild.lock.v1+json",
    RECORD: "application/vnd.matrixbuild.record.v1+json",
    SBOM: "application/spdx+json",
}
RECIPE_FILE = re.compile(r"Dockerfile|scripts(/[\w.+-]{1,200})+", re.ASCII)
MAX_NAME = 128
MAX_FILES = 200
MAX_TOTAL_BYTES = 64 << 20


def standing(record: Record) -> tuple[int, datetime.datetime]:
    """Greater for the better verified, and among equals for the more recently checked."""
    return PASSES.index(record.verdict.status), record.date.astimezone(datetime.UTC)


@dataclass(frozen=True, kw_only=True)
class Prebuilt:
    """A published image that passed its checks."""

    registry: str
    digest: str
    record: Record
    attachments: Stored
    files: Mapping[str, Descriptor]

    @property
    def reference(self) -> str:
        return f"{self.registry}@{self.digest}"


def attach(repository: Repository, image: Stored, files: Mapping[str, bytes]) -> Stored:
    manifest = Manifest(
        artifact_type=ARTIFACT_TYPE,
        config=repository.add_blob(b"{}", "application/vnd.oci.empty.v1+json", {}),
        layers=tuple(
            repository.add_blob(data, MEDIA_TYPES.get(name, "text/plain"), {TITLE: name})
            for name, data in sorted(files.items())
        ),
        subject=image.descriptor,
    )
    stored = Stored(media_type=OCI_MANIFEST, data=msgspec.json.encode(manifest))
    repository.set_tag(attachments_tag(image.digest), stored)
    return stored


def read_attachments(repository: Repository, attachments: Stored) -> Prebuilt:
    origin = f"{repository.address}@{attachments.digest}"
    manifest = attachments.parsed()
    files = {layer.annotations.get(TITLE, ""): layer for layer in manifest.layers}
    if manifest.artifact_type != ARTIFACT_TYPE or not manifest.subject or not files.keys() >= {LOCK, RECORD}:
        raise InvalidError(f"{origin} was not published by matrixbuild.")
    if len(files) > MAX_FILES or sum(file.size for file in files.values()) > MAX_TOTAL_BYTES:
        raise InvalidError(f"{origin} is over the limit of {MAX_FILES} files or {MAX_TOTAL_BYTES >> 20} MiB.")
    record = parse(repository.blob(files[RECORD]), Record, f"The record in {origin}")
    if not passed(record) or not TAG.fullmatch(record.cell.name):
        raise InvalidError(f"The record in {origin} is not that of a cell that passed.")
    shown = (record.verdict.gpu or "", *(check.name for check in record.verdict.checks))
    if not all(name.isprintable() and len(name) <= MAX_NAME for name in shown):
        raise InvalidError(f"The record in {origin} has a malformed name of a check or GPU.")
    return Prebuilt(
        registry=str(repository.address),
        digest=manifest.subject.digest,
        record=record,
        attachments=attachments,
        files=files,
    )


def passed(record: Record) -> bool:
    results = {check.status for check in record.verdict.checks}
    return record.verdict.status in PASSES and "passed" in results and "failed" not in results


def attached_to(repository: Repository, image: Stored) -> Prebuilt | None:
    attachments = repository.manifest(attachments_tag(image.digest))
    found = read_attachments(repository, attachments) if attachments else None
    if found and found.digest != image.digest:
        raise InvalidError(f"What is attached to {repository.address}@{image.digest} names another image.")
    return found


def read_locked(repository: Repository, found: Prebuilt) -> tuple[Lock, dict[str, bytes]]:
    """The lock, and the Dockerfile and scripts that it vouches for."""
    lock = parse(repository.blob(found.files[LOCK]), Lock, f"The lock of {found.reference}")
    if lock.sha256 != found.record.lock or lock.cell != found.record.cell:
        raise InvalidError(f"The lock and the record of {found.reference} do not belong together.")
    files = {}
    for name, sha256 in lock.files.items():
        if not RECIPE_FILE.fullmatch(name) or any(
            str(folder) in lock.files for folder in PurePath(name).parents
        ):
            raise InvalidError(f"The lock of {found.reference} names {name}, which no cell's folder holds.")
        if name not in found.files or found.files[name].digest != f"sha256:{sha256}":
            raise InvalidError(f"{found.reference} lacks the {name} that its lock names.")
        files[name] = repository.blob(found.files[name])
    return lock, files
