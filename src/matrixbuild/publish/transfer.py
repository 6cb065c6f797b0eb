"""Moving layers, which the engine does, and telling whether an image is the one that a record describes."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import docker.errors
import msgspec
import requests
import urllib3
from docker.models.images import Image

from matrixbuild.engine import LOCK_LABEL, PLATFORM, Engine, is_recorded
from matrixbuild.errors import EngineError, RegistryError
from matrixbuild.model.record import Record
from matrixbuild.progress import Progress
from matrixbuild.publish.repository import Repository, Stored, parse
from matrixbuild.publish.transport import quote

MOVING = ("Pushing", "Downloading")
MOVED = ("Pushed", "Download complete")


class _RootFilesystem(msgspec.Struct, frozen=True):
    diff_ids: tuple[str, ...]


class _Defaults(msgspec.Struct, frozen=True, rename="pascal"):
    labels: dict[str, str] | None = None


class ImageConfig(msgspec.Struct, frozen=True):
    rootfs: _RootFilesystem
    config: _Defaults


def is_recorded_in(repository: Repository, image: Stored, record: Record) -> bool:
    """Whether an image in a registry is the one that a record describes, answered without its layers."""
    config = parse(repository.blob(image.parsed().config), ImageConfig, f"The config of {image.digest}")
    lock = (config.config.labels or {}).get(LOCK_LABEL)
    return (config.rootfs.diff_ids, lock) == (record.layers, record.lock)


def push_image(engine: Engine, image: Image, repository: Repository, tag: str, progress: Progress) -> None:
    name, api = str(repository.address), engine.client.api
    with _passing_name(engine, f"{name}:{tag}"):
        api.tag(image.id, name, tag)
        lines = api.push(name, tag, stream=True, decode=True, auth_config=repository.login)
        _follow(lines, f"Pushing {tag}", progress)


def pull_image(
    engine: Engine, repository: Repository, digest: str, record: Record, local: str, progress: Progress
) -> None:
    """Pull by digest, and name the image `local:<cell>` if it is the recorded one."""
    name, api = str(repository.address), engine.client.api
    with _passing_name(engine, f"{name}@{digest}"):
        lines = api.pull(
            name, digest, stream=True, decode=True, auth_config=repository.login, platform=PLATFORM
        )
        _follow(lines, f"Pulling {record.cell.name}", progress)
        image = engine.image(f"{name}@{digest}")
        if not image or not is_recorded(image, record):
            raise RegistryError(f"The engine did not get the recorded image from {name}@{digest}.")
        api.tag(image.id, local, record.cell.name)


@contextmanager
def _passing_name(engine: Engine, reference: str) -> Iterator[None]:
    """The engine needs a name with the registry in it. Left behind, that would keep the layers on disk."""
    known = engine.image(reference)
    try:
        yield
    except docker.errors.APIError as error:
        raise _failure(f"Moving {reference}", str(error.explanation)) from error
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise EngineError(f"The Docker engine stopped answering about {reference}.", "Try again.") from error
    finally:
        if not known:
            engine.untag(reference)


def _follow(lines: Iterable[Mapping[str, Any]], title: str, progress: Progress) -> None:
    """The engine reports a failure as one more line of a successful answer."""
    done: dict[str, int] = {}
    sizes: dict[str, int] = {}
    with progress.task(title, unit="bytes") as task:
        for line in lines:
            if problem := line.get("error") or line.get("errorDetail"):
                raise _failure(title, str(problem))
            layer, status, detail = (
                line.get("id", ""),
                line.get("status", ""),
                line.get("progressDetail") or {},
            )
            if status in MOVING and detail.get("total"):
                done[layer], sizes[layer] = detail.get("current", 0), detail["total"]
            elif status in MOVED and layer in sizes:
                done[layer] = sizes[layer]
            else:
                continue
            task.update(sum(done.values()), sum(sizes.values()))


def _failure(action: str, problem: str) -> RegistryError:
    return RegistryError(
        f"{action} failed: {quote(problem)}.",
        "Check that the engine can reach the registry, and try again: finished layers are kept.",
    )
