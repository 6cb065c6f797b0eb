"""The baseline for images: a multi-stage Dockerfile for each cell, which downloads as it builds."""

import shutil
import ssl
import subprocess
import tarfile
from pathlib import Path

import jinja2
from uv import find_uv_bin

from matrixbuild.fetch import fetch
from matrixbuild.model.lock import Input, Lock
from matrixbuild.render import TEMPLATES, render
from matrixbuild.sources import base
from matrixbuild.sources.addresses import address
from matrixbuild.workspace import Workspace

TEMPLATE = Path(__file__).with_name("by-hand.Dockerfile.j2")


def write_context(work: Workspace, lock: Lock, folder: Path) -> None:
    """Also puts the base on the engine. A user pulls that and the installers, so none of this is timed."""

    def packages(prefix: str) -> list[Input]:
        return [item for group, items in lock.inputs.items() if group.startswith(prefix) for item in items]

    cell, tarball = lock.cell, fetch(work, lock, ["installer"])
    stages = ("system", "compiler", "cuda", "image") if cell.flavor == "devel" else ("system", "image")
    apt = {f"apt-{stage}": [item.name for item in packages(f"apt-{stage}")] for stage in stages}
    channel = address(work.settings, "conda-forge")
    files = {
        "Dockerfile": jinja2.Template(TEMPLATE.read_text(), trim_blocks=True).render(
            base=base.as_image(work.engine, work.settings, tarball),
            apt={group: names for group, names in apt.items() if names},
            os=cell.os,
            pybind=cell.pybind,
        ),
        "conda.txt": "\n".join(["@EXPLICIT", *(f"{channel}/{it.path}" for it in packages("conda-image"))]),
        "wheels.txt": "\n".join(
            f"{it.name}=={it.version}" for it in packages("wheels-image") if it.name != "pybind11"
        ),
        "sources.list": "\n".join(
            f"deb {address(work.settings, it.source, tarball)} {it.suite} {' '.join(it.components)}"
            for it in render(cell).archives
        ),
    }
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text + "\n")
    shutil.copy(find_uv_bin(), folder)
    shutil.copy(TEMPLATES / "scripts/packages/host-driver.control", folder)
    with tarfile.open(work.store.blob(lock.inputs["installer"][0].sha256)) as installer:
        installer.extract(
            installer.getmember("bin/micromamba").replace(name="micromamba"), folder, filter="data"
        )


def build(context: Path, tag: str) -> None:
    secret = f"id=ca,src={ssl.get_default_verify_paths().cafile}"
    command = ["docker", "buildx", "build", "--progress=plain", "--network=host", f"--secret={secret}"]
    with (context.parent / f"{context.name}.log").open("w") as log:
        subprocess.run([*command, "--tag", tag, context], check=True, stdout=log, stderr=log)
