"""Git objects in the store: one shallow bare repository per project, shared by its commits and forks."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from matrixbuild.errors import InputError, UnreachableError
from matrixbuild.progress import Progress
from matrixbuild.secrets import redact
from matrixbuild.settings import Settings
from matrixbuild.sources.git.addresses import is_local, mirrored
from matrixbuild.sources.git.command import REMOTE, Git, GitError
from matrixbuild.store import Store

TOP = "pytorch"
MAX_FILE_BYTES = 1 << 20
"""For the files that are parsed here, such as `.gitmodules` and `setup.py`."""

_FETCH = ("fetch", "--quiet", "--no-tags")
_SERVES_ONLY_REFS = re.compile(r"unadvertised object|does not support shallow")
_NO_SUCH_OBJECT = re.compile(r"not our ref|want \w+ not valid")


@dataclass(frozen=True)
class Session:
    """What one call of this package works with."""

    store: Store
    settings: Settings
    progress: Progress
    git: Git = field(default_factory=Git)


@dataclass(frozen=True, kw_only=True)
class Pin:
    """One commit of one repository, and its place in PyTorch's tree."""

    path: str
    """Empty for PyTorch itself."""
    sha: str
    addresses: tuple[str, ...]
    """Where to look for it, in order."""
    origin: str
    """The address that decides what its own submodules' URLs mean."""
    checkout: Path | None = None
    depth: int = 0
    top: str = TOP
    """What the whole tree is called."""

    @property
    def name(self) -> str:
        return self.path or self.top

    @property
    def title(self) -> str:
        whole = "PyTorch" if self.top == TOP else self.top
        return f"commit {self.sha} of " + (f"the submodule {self.path}" if self.path else whole)


def slug(text: str) -> str:
    return re.sub(r"\W+", "-", text, flags=re.ASCII)[-100:].strip("-") or "_"


def failure(what: str, attempts: Sequence[tuple[str, GitError]], next_step: str) -> InputError:
    """The error for `what`, after each address gave its own."""
    detail = "; ".join(
        f"{address}: {'no such commit' if _NO_SUCH_OBJECT.search(error.cause) else error.cause.rstrip('.')}"
        for address, error in attempts
    )
    remote = [error for address, error in attempts if not is_local(address)]
    if remote and all(error.unreachable for error in remote):
        return UnreachableError("github", f"cannot get {what} ({detail})")
    return InputError(f"Cannot get {what} ({detail or '.gitmodules gives no URL for it'}).", next_step)


@dataclass(frozen=True)
class Snapshot:
    """A commit whose whole tree is in the store."""

    git: Git
    folder: Path
    pin: Pin

    def run(self, *arguments: str) -> str:
        try:
            return self.git.bare(self.folder, *arguments)
        except GitError as error:
            raise InputError(f"Cannot read {self.pin.title} in {self.folder}: {error.cause}.") from error

    def text(self, path: str) -> str | None:
        """A file of the commit, if it has one of that name."""
        fields = self.run("ls-tree", "--long", self.pin.sha, "--", path).split()
        if not fields or not fields[0].startswith("100"):
            return None
        if int(fields[3]) > MAX_FILE_BYTES:
            raise InputError(f"{path} in {self.pin.title} is over the limit of {MAX_FILE_BYTES >> 20} MiB.")
        return self.run("cat-file", "blob", fields[2]).removeprefix("\ufeff")


def _ref(sha: str) -> str:
    """Git writes it only once every object of the commit has arrived."""
    return f"refs/commits/{sha}"


def _holds(git: Git, folder: Path, sha: str) -> bool:
    with suppress(GitError):
        return git.bare(folder, "rev-parse", "--verify", f"{_ref(sha)}^{{commit}}").strip() == sha
    return False


def _download(session: Session, folder: Path, address: str, sha: str) -> None:
    git = session.git
    one_commit = (*_FETCH, "--depth=1", REMOTE, f"+{sha}:{_ref(sha)}")
    session.progress.log(redact(f"git: fetching {sha} from {address}"))
    try:
        git.ask(folder, address, *one_commit)
    except GitError as error:
        if not _SERVES_ONLY_REFS.search(error.cause):
            raise
        session.progress.note(redact(f"{address} cannot send one commit, so its whole history is fetched."))
        with session.store.scratch() as whole:
            git.create(whole)
            git.ask(whole, address, *_FETCH, REMOTE, "+refs/*:refs/all/*")
            git.ask(folder, str(whole), *one_commit)
    if not _holds(git, folder, sha):
        raise GitError("that object is not a commit")


def _download_from_any(session: Session, folder: Path, pin: Pin) -> None:
    attempts = []
    for listed in pin.addresses:
        if session.settings.offline and not is_local(listed):
            raise InputError(f"The store does not hold {pin.title}.", "Run once without --offline.")
        address = mirrored(session.settings, listed)
        try:
            return _download(session, folder, address, pin.sha)
        except GitError as error:
            attempts.append((address, error))
    raise failure(
        pin.title,
        attempts,
        "If it lives elsewhere, run `git config --global url.NEW.insteadOf OLD`, "
        "or build from a local checkout that has it."
        if pin.path
        else "Check the sha, and the repository that it belongs to.",
    )


def obtain(session: Session, pin: Pin) -> Snapshot:
    """The commit, fetched unless it is here already."""
    # By the last part of the path, which outlives moves on GitHub and within PyTorch's tree.
    project = slug(pin.name.rpartition("/")[2])
    folder = session.store.folder("git", "commits", f"{project}.git")
    if not _holds(session.git, folder, pin.sha):
        with session.store.exclusive(f"git-commits-{project}"):
            session.git.create(folder)
            if not _holds(session.git, folder, pin.sha):
                _download_from_any(session, folder, pin)
    return Snapshot(session.git, folder, pin)
