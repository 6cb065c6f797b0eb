"""Running matrixbuild as a user does: a process, with a store and image names of its own."""

import json
import os
import shutil
import subprocess
import sys
import time
import uuid
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from matrixbuild.settings import MIRROR_PREFIX, Settings
from matrixbuild.workspace import Workspace

SOURCES = "debian,conda-forge,pypi"
# Or an engine with the classic image store would ask Docker Hub.
NO_BUILDKIT = "127.0.0.1:9/absent"


def tags_under(engine, prefix):
    """The engine filters, because a list of all images fails if another test removes one meanwhile."""
    tags = (tag for image in engine.client.images.list(f"{prefix}*") for tag in image.tags)
    return sorted(tag for tag in tags if tag.startswith(prefix))


needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def wait_for_line(process, words):
    assert any(words in line for line in process.stderr), f"It ended without saying {words!r}."


@dataclass
class User:
    folder: Path
    """The current folder. The store is beside it."""
    mirrors: dict = field(default_factory=dict)
    environment: dict = field(default_factory=dict)
    repository: str = field(default_factory=lambda: f"matrixbuild-test-{uuid.uuid4().hex[:8]}")

    @property
    def home(self):
        return self.folder.with_name(f"{self.folder.name}-store")

    @property
    def work(self):
        return Workspace(settings=Settings(home=self.home, repository=self.repository, mirrors=self.mirrors))

    def start(self, *arguments, **options):
        mirrors = {MIRROR_PREFIX + name.upper().replace("-", "_"): url for name, url in self.mirrors.items()}
        own = {
            "MATRIXBUILD_HOME": self.home,
            "MATRIXBUILD_REPOSITORY": self.repository,
            "MATRIXBUILD_SOURCES": SOURCES,
            "MATRIXBUILD_MIRROR_BUILDKIT": NO_BUILDKIT,
        }
        return subprocess.Popen(
            [sys.executable, "-m", "matrixbuild", *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | {name: str(value) for name, value in (own | mirrors | self.environment).items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    def run(self, *arguments, status=0, **options):
        with self.start(*arguments, **options) as process:
            out, err = process.communicate()
        assert process.returncode == status, f"{out}\n{err}"
        return subprocess.CompletedProcess(arguments, status, out, err)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def layers(self, cell_folder):
        return json.loads((self.folder / cell_folder / "record.json").read_text())["layers"]

    def wait_for_log(self, process, words):
        """Until a running command has written these words to its log."""
        while not any(words in log.read_text() for log in self.home.glob(f"logs/*-{process.pid}.log")):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)

    def borrow_downloads(self, other):
        """Start with what another user's store holds, which saves time and changes no result."""
        for name in ("blobs", "derived"):
            if (other.home / name).exists():
                shutil.copytree(
                    other.home / name, self.home / name, copy_function=os.link, dirs_exist_ok=True
                )

    def tags(self, engine):
        """The images that this user has, without the bases that locking uses."""
        return [tag for tag in tags_under(engine, self.repository) if "-base:" not in tag]

    def remove_images(self, engine):
        for tag in tags_under(engine, self.repository):
            engine.untag(tag)
