"""A user's local repository. Every command here only reads."""

from collections.abc import Iterator
from pathlib import Path

from matrixbuild.errors import InputError
from matrixbuild.sources.git.addresses import is_local, is_network
from matrixbuild.sources.git.command import Git, GitError

_CHANGES_SHOWN = 5


def is_checkout(folder: Path) -> bool:
    return (folder / ".git").exists()


def _changes(git: Git, folder: Path) -> Iterator[Path]:
    # We descend ourselves: git would obey the `ignore = dirty` that PyTorch sets on its submodules.
    status = git.run(
        folder, "status", "--porcelain", "-z", "--no-renames", "-unormal", "--ignore-submodules=dirty"
    )
    yield from (folder / line[3:] for line in status.split("\0")[:-1])
    for line in git.run(folder, "ls-files", "--stage", "-z").split("\0"):
        if line.startswith("160000 "):
            submodule = folder / line.partition("\t")[2]
            if is_checkout(submodule) and not submodule.is_symlink():
                yield from _changes(git, submodule)


def require_clean(git: Git, address: str) -> None:
    """Refuse a local repository that holds work which no commit has."""
    if not is_local(address):
        return
    folder = Path(address)
    try:
        git.run(folder, "rev-parse", "--git-dir")
        changes = list(_changes(git, folder)) if is_checkout(folder) else []
    except GitError as error:
        raise InputError(
            f"Cannot read {folder} as a git repository: {error.cause}.", "Give the top folder of a checkout."
        ) from error
    if changes:
        shown = ", ".join(repr(str(path.relative_to(folder))) for path in changes[:_CHANGES_SHOWN])
        more = f" and {len(changes) - _CHANGES_SHOWN} more" if len(changes) > _CHANGES_SHOWN else ""
        raise InputError(
            f"The checkout {folder} has uncommitted changes: {shown}{more}.",
            "Only commits are built. Commit or stash the changes, or pass them with --patch.",
        )


def cloned_from(git: Git, folder: Path) -> str:
    """The address from which a relative submodule URL starts, by git's rule."""
    origin = git.run(folder, "config", "--default", ".", "--get", "remote.origin.url").strip()
    return origin if is_network(origin) else str((folder / origin.removeprefix("file://")).resolve())
