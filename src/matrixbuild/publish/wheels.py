"""Compiled wheels in a registry, under the hash of their compile inputs, so that each is compiled once."""

import re
from pathlib import Path

import msgspec

from matrixbuild.documents import MAX_JSON_BYTES
from matrixbuild.progress import Progress
from matrixbuild.publish.attachments import TITLE
from matrixbuild.publish.repository import OCI_MANIFEST, InvalidError, Manifest, Stored, connect
from matrixbuild.publish.transport import MissingError

ARTIFACT_TYPE = "application/vnd.matrixbuild.wheel.v1"
# A wheel travels in parts, each within the limit for one answer.
PART_BYTES = MAX_JSON_BYTES
MOST_PARTS = 512
_NAME = re.compile(r"torch-[\w.+!-]{1,200}\.whl", re.ASCII)


def _tag(key: str) -> str:
    return f"wheel-{key}"


def upload_wheel(registry: str, key: str, wheel: Path, progress: Progress) -> None:
    with connect(registry, push=True) as repository:
        if repository.manifest(_tag(key)):
            return
        parts = []
        with (
            progress.task(f"Pushing {wheel.name}", wheel.stat().st_size, "bytes") as task,
            wheel.open("rb") as file,
        ):
            while data := file.read(PART_BYTES):
                parts.append(repository.add_blob(data, "application/octet-stream", {}))
                task.advance(len(data))
        config = repository.add_blob(b"{}", "application/vnd.oci.empty.v1+json", {TITLE: wheel.name})
        manifest = Manifest(artifact_type=ARTIFACT_TYPE, config=config, layers=tuple(parts))
        repository.set_tag(_tag(key), Stored(media_type=OCI_MANIFEST, data=msgspec.json.encode(manifest)))


def download_wheel(registry: str, key: str, folder: Path, progress: Progress) -> Path:
    with connect(registry) as repository:
        if not (stored := repository.manifest(_tag(key))):
            raise MissingError(f"{registry} has no {_tag(key)}.")
        manifest = stored.parsed()
        name = manifest.config.annotations.get(TITLE, "")
        if (
            manifest.artifact_type != ARTIFACT_TYPE
            or not _NAME.fullmatch(name)
            or manifest.layers[MOST_PARTS:]
        ):
            raise InvalidError(f"{registry}:{_tag(key)} is not a wheel that matrixbuild published.")
        size = sum(part.size for part in manifest.layers)
        with progress.task(f"Pulling {name}", size, "bytes") as task, (folder / name).open("wb") as file:
            for part in manifest.layers:
                task.advance(file.write(repository.blob(part)))
    return folder / name
