"""Proving that a lock gives the same layers again, or naming the files that keep it from doing so."""

from matrixbuild.build import build
from matrixbuild.compile import compile_wheel
from matrixbuild.errors import CheckError
from matrixbuild.pipeline.building import Built
from matrixbuild.store.folders import CellFolder, differing
from matrixbuild.workspace import Workspace

MOST_FILES_SHOWN = 30
_LISTING = r"""
walk() { find / -xdev -mindepth 1 \( -path /proc -o -path /sys -o -path /dev -o -path /etc/host\* \
    -o -path /etc/resolv.conf -o -path /etc/mtab -o -path /.dockerenv \) -prune -o "$@"; }
walk -not -path /etc -printf '%y,%m,%U:%G,%T@,%l  %p\n'
walk -type f -exec sha256sum {} +
"""


def check_reproducible(work: Workspace, folder: CellFolder, built: Built) -> None:
    """Assemble the image again without BuildKit's cache. A compiled wheel is taken from the store."""
    lock, files = folder.read_locked()
    again = f"{work.settings.repository}-again:{lock.cell.name}"
    wheel = compile_wheel(work, lock, files) if lock.cell.origin == "source" else None
    try:
        build(work, lock, files, again, wheel=wheel, cached=False)
        layers = tuple(work.engine.client.images.get(again).attrs["RootFS"]["Layers"])
        if layers == built.record.layers:
            work.progress.note(f"Built again without cache: all {len(layers)} layers are identical.")
            return
        names = differing(_files(work, built.image), _files(work, again))
    finally:
        work.engine.untag(again)
    shown = "".join(f"\n  {name}" for name in names[:MOST_FILES_SHOWN])
    if len(names) > MOST_FILES_SHOWN:
        shown += f"\n  and {len(names) - MOST_FILES_SHOWN} more"
    raise CheckError(f"Built again without cache, the layers differ. These files do:{shown}")


def _files(work: Workspace, image: str) -> dict[str, str]:
    facts: dict[str, str] = {}
    for line in work.engine.run(image, ["bash", "-c", _LISTING])[1].splitlines():
        fact, _, path = line.partition("  ")
        facts[path] = facts.get(path, "") + fact
    return facts
