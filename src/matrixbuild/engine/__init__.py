"""The Docker engine: finding it, and running containers on it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import docker
import docker.errors
import docker.types
import requests
from docker.models.containers import Container
from docker.models.images import Image

from matrixbuild.errors import EngineError
from matrixbuild.model.record import Record

MINIMUM_VERSION = (26, 1)
PLATFORM = "linux/amd64"
OWN_LABEL = "io.matrixbuild.own"
CELL_LABEL = "io.matrixbuild.cell"
"""The whole cell, as JSON."""
LOCK_LABEL = "io.matrixbuild.lock"
INSTALL_HINT = "Start Docker 26.1 or later with its buildx plugin, or run scripts/setup in a checkout."


def mount(source: Path, target: str, *, writable: bool = False) -> docker.types.Mount:
    return docker.types.Mount(target, str(source), type="bind", read_only=not writable)


def is_recorded(image: Image, record: Record) -> bool:
    layers = tuple(image.attrs["RootFS"].get("Layers") or ())
    return (layers, image.labels.get(LOCK_LABEL)) == (record.layers, record.lock)


def output_lines(container: Container) -> Iterator[str]:
    """What the container prints, as it prints it, until it ends."""
    pending = b""
    for chunk in container.logs(stream=True, follow=True):
        *lines, pending = (pending + chunk).split(b"\n")
        yield from (line.decode(errors="replace") for line in lines)
    if pending:
        yield pending.decode(errors="replace")


@dataclass(frozen=True)
class Engine:
    client: docker.DockerClient
    info: Mapping[str, Any]

    @classmethod
    def connect(cls) -> Engine:
        try:
            client = docker.from_env(timeout=1800)
            info = client.info()
        except (docker.errors.DockerException, requests.RequestException) as error:
            place = os.environ.get("DOCKER_HOST", "its default socket")
            problem = "refuses this user" if "Permission denied" in str(error) else "does not answer"
            raise EngineError(f"The Docker engine at {place} {problem}.", INSTALL_HINT) from error
        version = info["ServerVersion"]
        if tuple(map(int, version.split(".")[:2])) < MINIMUM_VERSION:
            raise EngineError(f"The Docker engine is version {version}, which is too old.", INSTALL_HINT)
        return cls(client, info)

    @property
    def is_local(self) -> bool:
        return self.client.api.base_url == "http+docker://localhost"

    @property
    def has_containerd_store(self) -> bool:
        return ["driver-type", "io.containerd.snapshotter.v1"] in (self.info["DriverStatus"] or ())

    @property
    def user(self) -> str:
        """The container user whose files belong to the caller. A rootless engine maps root to the caller."""
        return "0:0" if "name=rootless" in self.info["SecurityOptions"] else f"{os.getuid()}:{os.getgid()}"

    def image(self, reference: str) -> Image | None:
        try:
            return self.client.images.get(reference)
        except docker.errors.NotFound:
            return None

    def untag(self, reference: str) -> None:
        with suppress(docker.errors.NotFound):
            self.client.images.remove(reference, force=True)

    @contextmanager
    def container(self, image: str, command: Sequence[str], **options: Any) -> Iterator[Container]:
        """A running container with no network, removed when the block ends, Ctrl-C included."""
        container = self.client.containers.create(
            image,
            list(command),
            network_mode="none",
            platform=PLATFORM,
            use_config_proxy=False,
            labels={OWN_LABEL: "1"},
            **options,
        )
        try:
            container.start()
            yield container
        finally:
            with suppress(docker.errors.DockerException, requests.RequestException):
                container.remove(force=True, v=True)

    def run(self, image: str, command: Sequence[str], **options: Any) -> tuple[int, str]:
        """Run a command to its end; its exit status and output."""
        with self.container(image, command, **options) as container:
            status = container.wait()["StatusCode"]
            return status, container.logs().decode(errors="replace")
