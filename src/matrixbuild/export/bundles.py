"""A bundle is one uncompressed tar: `cell/lock.json` first, the files beside it, `rootfs.tar`, `blobs/`."""

import io
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from matrixbuild.documents import MAX_JSON_BYTES, from_json, replacing, to_json
from matrixbuild.errors import InputError, UsageError
from matrixbuild.fetch import bundled_base_key, fetch
from matrixbuild.model.lock import Input, Lock
from matrixbuild.store.folders import CellFolder
from matrixbuild.workspace import Workspace

LOCK = "cell/lock.json"
BASE = "rootfs.tar"
MAX_BASE_BYTES = 4 << 30
COPY_BUFFER = 4 << 20


def write_bundle(work: Workspace, folder: CellFolder, target: Path) -> None:
    lock, files = folder.read_locked()
    base = fetch(work, lock, lock.inputs)
    texts = {LOCK: to_json(lock)} | {f"cell/{name}": content for name, content in sorted(files.items())}
    blobs = {BASE: base} | {f"blobs/{sha256}": work.store.blob(sha256) for sha256 in sorted(_inputs(lock))}
    with replacing(target) as draft, tarfile.TarFile(draft, "w", copybufsize=COPY_BUFFER) as tar:
        for name, content in texts.items():
            tar.addfile(_header(name, len(content)), io.BytesIO(content))
        for name, path in blobs.items():
            with path.open("rb") as file:
                tar.addfile(_header(name, path.stat().st_size), file)


@contextmanager
def opened_bundle(work: Workspace, path: Path) -> Iterator[CellFolder]:
    """Put a bundle's inputs in the store, and give its cell's folder.

    Only what its lock names is read, so no name in the archive decides where anything is written.
    """
    with work.store.scratch() as scratch:
        try:
            with tarfile.open(path, "r:") as tar:
                lock = from_json(_member(tar, LOCK, MAX_JSON_BYTES).read(), Lock, f"The lock in {path}")
                files = {name: _member(tar, f"cell/{name}", MAX_JSON_BYTES).read() for name in lock.files}
                folder = CellFolder(scratch / "cell")
                folder.write(files, lock)
                folder.read_locked()
                work.store.pin(lock)
                _take_inputs(work, tar, lock, scratch)
        except tarfile.TarError as error:
            raise UsageError(f"{path} is not a whole bundle: {error}.", "Copy or export it again.") from error
        yield folder


def _take_inputs(work: Workspace, tar: tarfile.TarFile, lock: Lock, scratch: Path) -> None:
    inputs = _inputs(lock)
    with work.progress.task(
        "Reading the bundle", sum(item.size for item in inputs.values()), "bytes"
    ) as task:
        for sha256, item in inputs.items():
            if not work.store.holds(item):
                copy = _copy(_member(tar, f"blobs/{sha256}", item.size), scratch / "blob")
                if work.store.adopt(copy) != sha256:
                    raise InputError(f"{item.filename} in the bundle is not what its lock says.")
            task.advance(item.size)
    # The lock cannot vouch for the tarball, so it is kept where it serves no other lock.
    base = _member(tar, BASE, MAX_BASE_BYTES)
    work.store.derive(bundled_base_key(lock), lambda folder: _copy(base, folder / BASE))


def _inputs(lock: Lock) -> dict[str, Input]:
    return {item.sha256: item for items in lock.inputs.values() for item in items}


def _header(name: str, size: int) -> tarfile.TarInfo:
    header = tarfile.TarInfo(name)
    header.size = size
    return header


def _member(tar: tarfile.TarFile, name: str, limit: int) -> IO[bytes]:
    try:
        member = tar.getmember(name)
    except KeyError:
        raise tarfile.ReadError(f"it lacks {name}") from None
    file = tar.extractfile(member) if member.isfile() and not member.issparse() else None
    if file is None or member.size > limit:
        raise tarfile.ReadError(f"{name} is not a plain file of at most {limit} bytes")
    return file


def _copy(source: IO[bytes], target: Path) -> Path:
    with target.open("wb") as file:
        shutil.copyfileobj(source, file, COPY_BUFFER)
    return target
