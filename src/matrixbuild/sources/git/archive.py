"""A commit's tree as a tar whose bytes depend on nothing but the commit and its place.

`git archive` will not do: attributes, the user's config and git's version all change what it writes.
Locks hold the hashes of these tars, so their layout must never change.
"""

import posixpath
import tarfile
from pathlib import Path
from typing import IO

from matrixbuild.documents import read_json, to_json, write_file
from matrixbuild.errors import InputError
from matrixbuild.model.lock import Input, fingerprint
from matrixbuild.sources.git.listing import Entry, Mode
from matrixbuild.sources.git.objects import TOP, Snapshot, slug
from matrixbuild.store import Store

MTIME = 946684800
_TAR_KINDS = {
    Mode.FOLDER: (tarfile.DIRTYPE, 0o755),
    Mode.SUBMODULE: (tarfile.DIRTYPE, 0o755),
    Mode.FILE: (tarfile.REGTYPE, 0o644),
    Mode.PROGRAM: (tarfile.REGTYPE, 0o755),
    Mode.LINK: (tarfile.SYMTYPE, 0o777),
}


def _add(tar: tarfile.TarFile, prefix: str, entry: Entry, contents: IO[bytes]) -> None:
    """Add one member. `contents` is the output of `git cat-file --batch`, at this entry's turn."""
    member = tarfile.TarInfo(posixpath.join(prefix, entry.path))
    member.type, member.mode = _TAR_KINDS[entry.mode]
    member.mtime = MTIME
    if not entry.has_content:
        tar.addfile(member)
        return
    if contents.readline() != f"{entry.sha} blob {entry.size}\n".encode():
        raise OSError(f"git cannot give {member.name!r}")
    if entry.mode is Mode.LINK:
        member.linkname = contents.read(entry.size).decode(errors="surrogateescape")
        tar.addfile(member)
    else:
        member.size = entry.size
        tar.addfile(member, contents)
    contents.read(1)


def _write(snapshot: Snapshot, entries: list[Entry], path: Path) -> None:
    wanted = "".join(f"{entry.sha}\n" for entry in entries if entry.has_content).encode()
    batch = ("--git-dir=.", "cat-file", "--batch", "--buffer")
    try:
        with (
            snapshot.git.stream(snapshot.folder, *batch, feed=wanted) as contents,
            tarfile.open(path, "w", format=tarfile.GNU_FORMAT, encoding="utf-8") as tar,
        ):
            for entry in entries:
                _add(tar, snapshot.pin.path, entry, contents)
    except OSError as error:
        raise InputError(
            f"Cannot archive {snapshot.pin.title}: {error}.",
            f"Check the free space. If there is enough, delete {snapshot.folder}; it is fetched again.",
        ) from error


def archive(store: Store, snapshot: Snapshot, entries: list[Entry]) -> Input:
    """Put the tar into the store, unless it is there."""
    pin = snapshot.pin
    key = fingerprint(pin.sha, pin.path) if pin.top == TOP else fingerprint(pin.sha, pin.path, pin.top)
    receipt = store.folder("git", "tars") / f"{key}.json"
    if receipt.exists() and store.holds(known := read_json(receipt, Input)):
        return known
    with store.scratch() as scratch:
        draft = scratch / "tree.tar"
        _write(snapshot, entries, draft)
        item = Input(
            source="git",
            name=pin.name,
            version=pin.sha,
            path=f"{slug(pin.name)}-{key[:12]}.tar",
            size=draft.stat().st_size,
            sha256=store.adopt(draft),
        )
    write_file(receipt, to_json(item))
    return item
