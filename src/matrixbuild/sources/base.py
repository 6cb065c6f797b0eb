"""Bases. Each becomes a root filesystem tarball in the store, and nothing after that knows its origin."""

import os
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Sequence
from pathlib import Path

import docker.errors
from debian.debfile import DebFile

from matrixbuild.engine import OWN_LABEL, PLATFORM, Engine
from matrixbuild.errors import BuildError, InputError, UnreachableError
from matrixbuild.model.cell import Cell
from matrixbuild.model.lock import ImageBase, Input, fingerprint
from matrixbuild.model.recipe import EPOCH
from matrixbuild.settings import Settings
from matrixbuild.sources.addresses import address
from matrixbuild.sources.apt import HOST_KEYRING
from matrixbuild.workspace import Workspace

IMAGES = "images"
"""The mirror setting for Docker Hub's official images, such as `registry.example.org/library`."""
# The host's and the engine's traces. The engine supplies the first three to every container.
_LEFT_OUT = {"etc/hostname", "etc/hosts", "etc/resolv.conf", ".dockerenv", "."}
# The sources that apt ships as its example, and so the default ones, replace the folder of locked packages.
_DEFAULT_SOURCES = """
rm -f "$1/etc/apt/sources.list" "$1/etc/apt/apt.conf.d/99mmdebstrap"
examples="$1/usr/share/doc/apt/examples"
if [ -f "$examples/debian.sources" ]; then cp "$examples/debian.sources" "$1/etc/apt/sources.list.d/"
else cp "$examples/sources.list" "$1/etc/apt/"; fi
"""


def can_bootstrap(work: Workspace, cell: Cell) -> bool:
    """Debian is bootstrapped where the host can do it, unless the user named a mirror for images."""
    if cell.distribution != "debian" or IMAGES in work.settings.mirrors:
        return False
    try:
        address(work.settings, "debian")
    except InputError:
        return False
    return bool(shutil.which("mmdebstrap")) and HOST_KEYRING.exists() and os.uname().machine == "x86_64"


def lock_image(work: Workspace, cell: Cell) -> ImageBase:
    reference = f"{_repository(work, cell.distribution)}:{cell.os_release}"
    try:
        digest = work.engine.client.images.get_registry_data(reference).id
    except docker.errors.APIError as error:
        raise _registry_error(cell.distribution, reference, error) from error
    return ImageBase(repository=cell.distribution, digest=digest)


def from_image(work: Workspace, base: ImageBase) -> Path:
    def make(scratch: Path) -> Path:
        reference = f"{_repository(work, base.repository)}@{base.digest}"
        if work.settings.offline:
            raise InputError(f"The base {reference} is not in the store, and --offline forbids pulling it.")
        client = work.engine.client
        try:
            container = client.containers.create(
                client.images.pull(reference, platform=PLATFORM), ["true"], labels={OWN_LABEL: "1"}
            )
        except docker.errors.APIError as error:
            raise _registry_error(base.repository, reference, error) from error
        try:
            with (scratch / "raw.tar").open("wb") as file:
                file.writelines(container.export())  # type: ignore[arg-type]  # The stubs say str.
        finally:
            container.remove(v=True)
        return _normalise(scratch / "raw.tar")

    with work.progress.task(f"Getting the {base.repository} base"):
        return work.store.derive(fingerprint("base", base), make)


def from_packages(work: Workspace, packages: Sequence[Input]) -> Path:
    """Bootstrap from locked packages, which are in the store."""

    def make(scratch: Path) -> Path:
        if not shutil.which("mmdebstrap"):
            raise InputError(
                "This lock's base is bootstrapped, which needs mmdebstrap.", "Install mmdebstrap."
            )
        # Without root, mmdebstrap works as another user, who must be able to read the packages.
        with tempfile.TemporaryDirectory() as name, work.progress.task("Bootstrapping the base"):
            _write_repository(work, packages, Path(name))
            command = ["mmdebstrap", "--variant=apt", "--architectures=amd64", "--include=mawk"]
            command += [f"--customize-hook={_DEFAULT_SOURCES}", "--dpkgopt=force-unsafe-io"]
            command += ["", str(scratch / "raw.tar"), f"deb [trusted=yes] copy://{name} ./"]
            environment = {"PATH": os.environ["PATH"], "SOURCE_DATE_EPOCH": str(EPOCH), "TZ": "UTC"}
            result = subprocess.run(
                command,
                env=environment,
                umask=0o022,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=False,
            )
        output = result.stderr.decode(errors="replace")
        work.progress.log(output)
        if result.returncode:
            raise BuildError("mmdebstrap failed:\n" + "\n".join(output.splitlines()[-8:]))
        return _normalise(scratch / "raw.tar")

    return work.store.derive(fingerprint("bootstrap", packages), make)


def as_image(engine: Engine, settings: Settings, tarball: Path) -> str:
    """The base as an image on the engine, for its apt to run in."""
    repository, tag = f"{settings.repository}-base", tarball.parent.name[:16]
    if not engine.image(f"{repository}:{tag}"):
        engine.client.api.import_image_from_file(str(tarball), repository, tag)
    return f"{repository}:{tag}"


def _repository(work: Workspace, name: str) -> str:
    return f"{work.settings.mirrors.get(IMAGES, 'docker.io/library')}/{name}"


def _registry_error(source: str, reference: str, error: docker.errors.APIError) -> InputError:
    detail = str(error.explanation)
    if "no such host" in detail or "connection refused" in detail:
        return UnreachableError(source, f"the registry of its base image {reference} does not answer")
    return InputError(
        f"Cannot get the base {reference}: {detail}", "Set MATRIXBUILD_MIRROR_IMAGES, or log in."
    )


def _write_repository(work: Workspace, packages: Sequence[Input], folder: Path) -> None:
    folder.chmod(0o755)
    stanzas = []
    for item in packages:
        path = shutil.copy(work.store.blob(item.sha256), folder / item.filename)
        with DebFile(path) as deb:
            control = deb.debcontrol()
        control.update({"Filename": f"./{item.filename}", "Size": str(item.size), "SHA256": item.sha256})
        stanzas.append(control.dump())
    (folder / "Packages").write_text("\n".join(stanzas))
    (folder / "Packages").chmod(0o644)


def _normalise(raw: Path) -> Path:
    """The same files in name order, with one date, and with nothing of the machine that made them."""
    clean = raw.with_name("rootfs.tar")
    with tarfile.open(raw) as source, tarfile.open(clean, "w", format=tarfile.PAX_FORMAT) as target:
        # Hard links go last, after the files that they name.
        for member in sorted(source, key=lambda member: (member.islnk(), member.name)):
            name = member.name.removeprefix("./")
            if name in _LEFT_OUT or name.startswith(("dev/", "etc/dpkg/dpkg.cfg.d/99mmdebstrap")):
                continue
            content = source.extractfile(member) if member.isfile() else None
            member.name, member.mtime = name, EPOCH
            member.linkname = member.linkname.removeprefix("./") if member.islnk() else member.linkname
            member.pax_headers = {k: v for k, v in member.pax_headers.items() if "xattr" in k}
            target.addfile(member, content)
    return clean
