"""An image as a SIF file, made by the host's Apptainer from the engine or straight from a registry."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from matrixbuild.documents import replacing
from matrixbuild.errors import BuildError, UsageError
from matrixbuild.publish import Prebuilt
from matrixbuild.publish.address import Address
from matrixbuild.publish.transport import stored_login
from matrixbuild.workspace import Workspace


def find_apptainer() -> str:
    if not (program := shutil.which("apptainer")):
        raise UsageError(
            "A SIF file is made by apptainer, which is not on PATH.",
            "Install it (conda-forge and Debian 13 have it), or load its module on a cluster.",
        )
    return program


def sif_from_engine(work: Workspace, image: str, target: Path) -> None:
    with work.store.scratch() as scratch:
        with work.progress.task(f"Saving {image}"), (scratch / "image.tar").open("wb") as file:
            file.writelines(work.engine.client.api.get_image(image))
        _build(work, scratch, ["docker-archive:image.tar"], {}, target)


def sif_from_registry(work: Workspace, found: Prebuilt, target: Path) -> None:
    address = Address.parse(found.registry)
    login = stored_login(address.host)
    secrets = {
        f"APPTAINER_DOCKER_{key.upper()}": login[key] for key in ("username", "password") if key in login
    }
    with work.store.scratch() as scratch:
        source = [*["--no-https"] * address.is_loopback, f"docker://{found.reference}"]
        _build(work, scratch, source, secrets, target)


def _build(
    work: Workspace, scratch: Path, source: Sequence[str], secrets: Mapping[str, str], target: Path
) -> None:
    # Left alone, Apptainer unpacks into /tmp and caches under the home folder, and clusters keep both small.
    folders = {"APPTAINER_TMPDIR": str(scratch), "APPTAINER_CACHEDIR": str(scratch / "cache")}
    with work.progress.task(f"Writing {target}"), replacing(target.absolute()) as draft:
        result = subprocess.run(
            [find_apptainer(), "build", *source[:-1], str(draft), source[-1]],
            cwd=scratch,
            env=folders | dict(os.environ) | dict(secrets),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            check=False,
        )
        work.progress.log(result.stdout)
        if result.returncode:
            raise BuildError(f"Apptainer failed: {result.stdout.strip().rpartition(chr(10))[2]}")
