"""Which BuildKit builds. Only one that keeps layers as containerd does gives portable layer ids."""

import shutil
import subprocess
from dataclasses import dataclass

import docker.errors

from matrixbuild.engine import INSTALL_HINT
from matrixbuild.errors import EngineError
from matrixbuild.model.lock import fingerprint
from matrixbuild.workspace import Workspace

BUILDKIT = "moby/buildkit"
# v0.23.2. A mirror setting for `buildkit` replaces the repository, and never the digest.
BUILDKIT_DIGEST = "sha256:ddd1ca44b21eda906e81ab14a3d467fa6c39cd73b9a39df1196210edcb8db59e"


@dataclass(frozen=True, kw_only=True)
class BuildKit:
    name: str
    portable: bool
    in_container: bool = False
    """It then cannot see the engine's images, and hands its own over as an archive."""

    @property
    def options(self) -> list[str]:
        kind = "docker" if self.in_container else "image"
        output = f"type={kind},oci-mediatypes=true,compression=zstd,compression-level=1"
        return [f"--builder={self.name}", f"--output={output}"]


def buildx_version() -> str:
    if not shutil.which("docker"):
        raise EngineError("The docker command is not on PATH.", INSTALL_HINT)
    result = subprocess.run(["docker", "buildx", "version"], capture_output=True, text=True, check=False)
    if result.returncode:
        raise EngineError("The docker command has no buildx plugin.", INSTALL_HINT)
    return result.stdout.split()[1]


def choose_buildkit(work: Workspace) -> BuildKit:
    buildx_version()
    portable = work.engine.has_containerd_store
    if not portable and (name := _start_container(work)):
        return BuildKit(name=name, portable=True, in_container=True)
    # The builder that is named after the context is the engine's own, whichever the user has selected.
    own = subprocess.check_output(["docker", "context", "show"], text=True).strip()
    return BuildKit(name=own, portable=portable)


def _start_container(work: Workspace) -> str | None:
    def buildx(*arguments: str) -> bool:
        result = subprocess.run(["docker", "buildx", *arguments], capture_output=True, text=True, check=False)
        work.progress.log(result.stderr)
        return result.returncode == 0

    image = f"{work.settings.mirrors.get('buildkit', BUILDKIT)}@{BUILDKIT_DIGEST}"
    try:
        if not work.engine.image(image):
            if work.settings.offline:
                return None
            work.engine.client.images.pull(image)
    except docker.errors.APIError as error:
        work.progress.log(f"Cannot get {image}: {error.explanation}")
        return None
    name = f"matrixbuild-{fingerprint(work.engine.info['ID'], BUILDKIT_DIGEST)[:12]}"
    driver = ["--driver=docker-container", f"--driver-opt=image={image}", "--driver-opt=network=none"]
    with work.store.exclusive(name):
        ready = buildx("inspect", "--bootstrap", name) or buildx(
            "create", "--bootstrap", f"--name={name}", *driver
        )
    return name if ready else None
