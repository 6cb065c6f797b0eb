"""A locked cell as something that stands alone: a bundle, a build context, or its wheel."""

import shutil
from pathlib import Path

from matrixbuild.build.context import write_context
from matrixbuild.build.stages import needs
from matrixbuild.compile import compile_wheel
from matrixbuild.documents import replacing
from matrixbuild.engine import mount
from matrixbuild.errors import UsageError
from matrixbuild.fetch import fetch
from matrixbuild.store.folders import CellFolder
from matrixbuild.workspace import Workspace


def export_context(work: Workspace, folder: CellFolder, target: Path) -> None:
    """A folder that plain `docker buildx build` builds. A source cell's wheel is compiled first."""
    if target.exists() and any(target.iterdir()):
        raise UsageError(f"{target} is not empty.", "Name a new folder.")
    lock, files = folder.read_locked()
    groups = needs(files["Dockerfile"]).groups
    derived = {"base": fetch(work, lock, groups)}
    if lock.cell.origin == "source":
        derived["torch"] = compile_wheel(work, lock, files)
    with work.store.scratch() as scratch, replacing(target) as draft:
        write_context(scratch, work.store, lock, files, groups, derived)
        # Copies, not links: an edit in the exported folder must not reach the store.
        shutil.copytree(scratch, draft, copy_function=shutil.copyfile)


def export_wheel(work: Workspace, folder: CellFolder, target: Path) -> Path:
    lock, files = folder.read_locked()
    if lock.cell.origin == "source":
        wheel = compile_wheel(work, lock, files)
        name = wheel.name
    else:
        groups = (group for group in lock.inputs if group.startswith("wheels-image"))
        torches = [(group, item) for group in groups for item in lock.inputs[group] if item.name == "torch"]
        if not torches:
            raise UsageError(f"{lock.cell.name} takes torch as a conda package, so it has no wheel.")
        ((group, item),) = torches
        fetch(work, lock, [group])
        wheel, name = work.store.blob(item.sha256), item.filename
    with replacing(target / name) as draft:
        shutil.copyfile(wheel, draft)
    return target / name


def export_project_wheels(work: Workspace, image: str, target: Path) -> None:
    with work.store.scratch() as scratch:
        mounts = [mount(scratch, "/out", writable=True)]
        command = ["cp", "-R", "/opt/matrixbuild/project/wheels/.", "/out"]
        work.engine.run(image, command, mounts=mounts, user=work.engine.user)
        wheels = [path for path in scratch.glob("*.whl") if not path.is_symlink()]
        if not wheels:
            raise UsageError("The project has no setup.py or [build-system], so it has no wheel.")
        for wheel in wheels:
            with replacing(target / wheel.name) as draft:
                shutil.copyfile(wheel, draft)
