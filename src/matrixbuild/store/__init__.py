"""The host-side store. Every write is atomic, and safe between processes.

blobs/<sha256>     locked inputs; pins/ says which of them locks still name
derived/<key>/     what is made from inputs alone: bases and compiled wheels
locks/<name>/      the Dockerfile and lock of cells asked for by their axes; requests/ says which
cells/<name>/      the Dockerfile, lock and record of the image that has the cell's tag
indexes/, git/     package lists and git objects
homes/<name>/      the home folder that `run` gives each cell; never pruned
ccache/, logs/, partial/, tmp/
"""

import fcntl
import hashlib
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from matrixbuild.documents import write_file
from matrixbuild.errors import UsageError
from matrixbuild.model.lock import Input, Lock


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Store:
    root: Path

    def folder(self, *parts: str) -> Path:
        path = self.root.joinpath(*parts)
        path.mkdir(parents=True, exist_ok=True)
        return path

    def exclusive(self, key: str) -> AbstractContextManager[object]:
        """Held by one thread of one process at a time; the kernel releases it if that process dies."""
        return FileLock(self.folder("mutexes") / key)

    @contextmanager
    def in_use(self, *, alone: bool = False) -> Iterator[None]:
        """Any number of commands share the store. `prune` needs it alone, and does not wait."""
        with (self.folder() / "in-use").open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
            except BlockingIOError:
                raise UsageError(
                    f"Another command is using {self.root}.", "Try again when it has ended."
                ) from None
            yield

    def pin(self, lock: Lock) -> None:
        """Note that a lock needs its inputs, wherever the lock itself is kept."""
        hashes = (item.sha256 for items in lock.inputs.values() for item in items)
        write_file(self.root / "pins" / lock.sha256, "\n".join(hashes).encode())

    def pinned(self) -> set[str]:
        return {sha256 for path in self.root.glob("pins/*") for sha256 in path.read_text().split()}

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder on the store's file system, so that moves and hard links work."""
        with tempfile.TemporaryDirectory(dir=self.folder("tmp"), ignore_cleanup_errors=True) as name:
            yield Path(name)

    def blob(self, sha256: str) -> Path:
        return self.folder("blobs") / sha256

    def holds(self, item: Input) -> bool:
        """Whether the input is here and intact."""
        path = self.blob(item.sha256)
        return path.is_file() and path.stat().st_size == item.size and file_sha256(path) == item.sha256

    def adopt(self, path: Path) -> str:
        """Move a file from a scratch folder into the store, and return its sha256."""
        sha256 = file_sha256(path)
        path.chmod(0o444)
        path.replace(self.blob(sha256))
        return sha256

    def find_derived(self, key: str) -> Path | None:
        """The one file made under this key, as `derived/<key>/<its sha256>/<name>`, if it is intact."""
        for path in self.root.glob(f"derived/{key}/*/*"):
            if file_sha256(path) == path.parent.name:
                return path
            path.unlink()
        return None

    def derive(self, key: str, make: Callable[[Path], Path]) -> Path:
        """The file for this key. Unless it is here, `make` writes it into the folder that it is given."""
        with self.exclusive(key):
            if found := self.find_derived(key):
                return found
            with self.scratch() as scratch:
                made = make(scratch)
                made.chmod(0o444)
                return made.replace(self.folder("derived", key, file_sha256(made)) / made.name)
