"""Which of a project's files go into the image, packed as one tar that depends on nothing else."""

import datetime
import os
import re
import stat
import tarfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from matrixbuild.errors import UsageError
from matrixbuild.model.lock import PROJECT_SOURCE, Input
from matrixbuild.model.recipe import EPOCH
from matrixbuild.project.facts import facts
from matrixbuild.sources.git.command import Git, GitError
from matrixbuild.store import Store

MIB = 1 << 20
LARGEST_FILE, LARGEST_DATA = 50 * MIB, MIB
MOST_FILES, MOST_BYTES = 200_000, 2048 * MIB
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\\n|\s)+[\w+/:-]{9}")
_LOGIN_IN_URL = re.compile(rb"https?://(?!\$)[^/\s@$]+@")
_SETTINGS = (".txt", ".in", ".cfg", ".toml", ".yml", ".yaml", ".ini", ".lock", ".gitmodules", "Pipfile")


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    root: Path
    names: tuple[str, ...]
    """What goes in, relative to the root."""
    left_out: Mapping[str, list[str]]
    """By reason."""
    date: datetime.date | None
    """Of the last commit."""


def take_snapshot(root: Path) -> Snapshot:
    if not root.is_dir():
        raise UsageError(f"The project {root} is not a folder.", "Give its top folder.")
    root = root.resolve()
    left_out: dict[str, list[str]] = defaultdict(list)
    tracked, date = _ask_git(root, left_out)
    names, total = [], 0
    for count, name in enumerate(tracked or _walk(root, left_out)):
        if reason := _reason_to_leave(root, name):
            left_out[reason].append(name)
        else:
            names.append(name)
            total += (root / name).lstat().st_size
        if count >= MOST_FILES or total > MOST_BYTES:
            raise UsageError(
                f"{root} is over the limit of {MOST_FILES:,} files or {MOST_BYTES >> 30} GiB.",
                "Keep data outside the project, or out of git, and mount it with `matrixbuild run`.",
            )
    return Snapshot(root=root, names=tuple(sorted(names)), left_out=dict(left_out), date=date)


def _ask_git(root: Path, left_out: dict[str, list[str]]) -> tuple[list[str], datetime.date | None]:
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)
    if not top:
        return [], None
    git, prefix = Git(transports=False), f"{root.relative_to(top)}/".removeprefix("./")

    def ask(*arguments: str) -> list[str]:
        answer = git.run(top, "--literal-pathspecs", *arguments, "--", prefix or ".")
        return [name.removeprefix(prefix) for name in answer.split("\0") if name]

    try:
        # With nothing tracked, the folder merely lies inside a repository.
        if not (tracked := ask("ls-files", "-z", "--recurse-submodules")):
            return [], None
        if untracked := ask("ls-files", "-z", "--others", "--directory", "--no-empty-directory"):
            left_out["untracked"] = untracked
        stamps = ask("rev-list", "-1", "--timestamp", "--ignore-missing", "HEAD")
    except GitError as error:
        raise UsageError(f"git cannot list the files of {root}: {error.cause}.") from error
    if top == root:
        left_out["not source"].append(".git/")
    dates = (datetime.datetime.fromtimestamp(int(each.split()[0]), datetime.UTC).date() for each in stamps)
    return list(dict.fromkeys(tracked)), next(dates, None)


def _walk(root: Path, left_out: dict[str, list[str]]) -> Iterator[str]:
    for folder, folders, files in os.walk(root):
        prefix = f"{Path(folder).relative_to(root)}/".removeprefix("./")
        for name in sorted(folders):
            path = Path(folder, name)
            is_environment = (path / "pyvenv.cfg").exists() or (path / "conda-meta").exists()
            if path.is_symlink():
                files.append(name)
            elif is_environment or re.fullmatch(facts().skipped_folders, name):
                folders.remove(name)
                left_out["not source"].append(f"{prefix}{name}/")
        yield from (prefix + name for name in sorted(files))


def _reason_to_leave(root: Path, name: str) -> str | None:
    path = root / name
    try:
        status = path.lstat()
        # git may still list a file in a folder that has since become a link.
        if not Path(os.path.realpath(path)).is_relative_to(root) or path.parent != path.parent.resolve():
            return "link that leaves the project"
        if re.fullmatch(facts().keys, name, re.IGNORECASE):
            return "key-like"
        if stat.S_ISLNK(status.st_mode):
            return None
        if not stat.S_ISREG(status.st_mode):
            return "not a file, or a submodule that is not checked out"
        is_data = re.fullmatch(facts().data, name, re.IGNORECASE)
        if status.st_size > (LARGEST_DATA if is_data else LARGEST_FILE):
            return "data"
        content = path.read_bytes()
    except FileNotFoundError, NotADirectoryError:
        return "deleted"
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    # UTF-16 text is searched too.
    content = content.replace(b"\0", b"") if name.endswith(_SETTINGS) else content
    if _PRIVATE_KEY.search(content) or (name.endswith(_SETTINGS) and _LOGIN_IN_URL.search(content)):
        return "key-like"
    return None


def pack(store: Store, snapshot: Snapshot) -> Input:
    with store.scratch() as scratch:
        draft = scratch / "project.tar"
        with tarfile.open(draft, "w", format=tarfile.GNU_FORMAT, encoding="utf-8") as tar:
            for name in snapshot.names:
                _add(tar, snapshot.root / name, name)
        size = draft.stat().st_size
        sha256 = store.adopt(draft)
    return Input(
        source=PROJECT_SOURCE, name="project", version=sha256[:12], path=draft.name, size=size, sha256=sha256
    )


def _add(tar: tarfile.TarFile, path: Path, name: str) -> None:
    member, status = tarfile.TarInfo(name), path.lstat()
    member.mtime = EPOCH
    if stat.S_ISLNK(status.st_mode):
        member.type, member.linkname = tarfile.SYMTYPE, os.path.relpath(os.path.realpath(path), path.parent)
        tar.addfile(member)
        return
    member.size, member.mode = status.st_size, 0o755 if status.st_mode & stat.S_IXUSR else 0o644
    with path.open("rb") as file:
        tar.addfile(member, file)
