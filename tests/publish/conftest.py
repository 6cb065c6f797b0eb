import dataclasses
import os
import secrets

import pytest
from publish import fakes
from users import tags_under

from matrixbuild.engine import Engine
from matrixbuild.progress import SILENT
from matrixbuild.publish import publish, pull
from matrixbuild.settings import Settings
from matrixbuild.store import Store


@dataclasses.dataclass
class Machine:
    """A store and a local image name of its own, on the shared engine."""

    engine: Engine
    settings: Settings
    store: Store

    def build(self, cell, **options):
        return fakes.build(self.engine, self.store, self.settings, cell, **options)

    def publish(self, cell, registry, progress=SILENT, **options):
        return publish(self.engine, *self.build(cell, **options), registry, progress)

    def pull(self, registry, request):
        return pull(self.engine, self.store, self.settings, registry, request, SILENT)

    def images(self):
        return tags_under(self.engine, self.settings.repository)

    def remove_images(self):
        for image in self.images():
            self.engine.untag(image)


@pytest.fixture
def new_machine(engine, tmp_path, docker_config):
    machines = []

    def make():
        name = f"matrixbuild-test-{os.getpid()}-{secrets.token_hex(4)}"
        settings = Settings(home=tmp_path / name, repository=name)
        machines.append(Machine(engine, settings, Store(settings.home)))
        return machines[-1]

    yield make
    for machine in machines:
        machine.remove_images()


@pytest.fixture
def machine(new_machine):
    return new_machine()


@pytest.fixture
def path():
    return f"tests/{secrets.token_hex(4)}"


@pytest.fixture
def place(registry, path, docker_config):
    """An empty repository on the open registry."""
    return f"{registry}/{path}"
