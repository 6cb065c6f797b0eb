"""The folder that BuildKit builds from."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from matrixbuild.model.lock import Lock
from matrixbuild.store import Store


def write_context(
    folder: Path,
    store: Store,
    lock: Lock,
    files: Mapping[str, bytes],
    groups: Iterable[str],
    derived: Mapping[str, Path],
) -> None:
    """`derived` holds the groups that are one file made from inputs: the base and a compiled wheel.

    BuildKit takes a file with the same path, size and date for the one that it has seen. So an input's
    path holds its hash, and scripts carry the present time.
    """
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o644)
    for group in groups:
        blobs = {(i.sha256, i.filename): store.blob(i.sha256) for i in lock.inputs.get(group, ())}
        if made := derived.get(group):
            blobs[made.parent.name, made.name] = made
        (folder / "inputs" / group).mkdir(parents=True)
        for (sha256, filename), blob in blobs.items():
            path = folder / "inputs" / group / sha256[:16] / filename
            path.parent.mkdir(exist_ok=True)
            path.hardlink_to(blob)
    # Modes are part of BuildKit's cache keys, and of what COPY writes.
    for path in folder.rglob("*/"):
        path.chmod(0o755)
