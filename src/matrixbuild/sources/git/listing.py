"""What a commit's tree holds, checked so that unpacking it stays inside its folder."""

from dataclasses import dataclass
from enum import StrEnum

from matrixbuild.errors import InputError
from matrixbuild.sources.git.objects import Snapshot

MAX_TREE_BYTES = 8 << 30
MAX_LINK_BYTES = 4095


class Mode(StrEnum):
    FOLDER = "040000"
    FILE = "100644"
    PROGRAM = "100755"
    LINK = "120000"
    SUBMODULE = "160000"


@dataclass(frozen=True, kw_only=True, slots=True)
class Entry:
    mode: Mode
    sha: str
    size: int
    path: str

    @property
    def has_content(self) -> bool:
        return self.mode not in (Mode.FOLDER, Mode.SUBMODULE)


def _parse(line: str) -> Entry:
    fields, _, path = line.partition("\t")
    mode, _, sha, size = fields.split()
    return Entry(mode=Mode(mode), sha=sha, size=int(size) if size.isdigit() else 0, path=path)


def list_tree(snapshot: Snapshot, *paths: str) -> list[Entry]:
    """The entries at and below `paths`, or all of them, in git's order: a folder, then what it holds."""
    listing = snapshot.run("ls-tree", "-r", "-t", "-z", "--long", snapshot.pin.sha, "--", *paths)
    entries = [_parse(line) for line in listing.split("\0")[:-1]]
    # Git's own commands never make such trees, but its format can hold them.
    seen = {"": Mode.FOLDER}
    for entry in entries:
        parent, _, name = entry.path.rpartition("/")
        if (
            entry.path in seen
            or entry.path.startswith("/")
            or seen.get(parent) is not Mode.FOLDER
            or name.lower() in ("", ".", "..", ".git")
            or (entry.mode is Mode.LINK and entry.size > MAX_LINK_BYTES)
            or (entry.mode is Mode.SUBMODULE and not entry.path.isprintable())
        ):
            raise InputError(f"The path {entry.path!r} in {snapshot.pin.title} cannot be unpacked safely.")
        seen[entry.path] = entry.mode
    if sum(entry.size for entry in entries) > MAX_TREE_BYTES:
        raise InputError(f"The files of {snapshot.pin.title} pass the limit of {MAX_TREE_BYTES >> 30} GiB.")
    return entries
