"""Where a repository is: checking addresses, and repairing those of submodules.

An address is an absolute path, or a URL that `is_network` accepts. Nothing else is ever given to git.
"""

import functools
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from matrixbuild.documents import read_data
from matrixbuild.errors import InputError
from matrixbuild.settings import Settings

GITHUB = "https://github.com"
UPSTREAM = f"{GITHUB}/pytorch/pytorch"

_HOST = r"(?:\w[\w.-]*|\[[0-9a-fA-F:]+\])"
_NETWORK = re.compile(
    rf"(?P<root>(?:https?|ssh|git)://(?:\w[^/@\s]*@)?{_HOST}(?::\d+)?/|(?:\w[\w.-]*@)?{_HOST}:(?!//))"
    r"(?P<path>[\w.~/][\w.~+%@/-]*)",
    re.ASCII,
)
_GITHUB_SPELLINGS = re.compile(
    r"\A(?:(?:https?|git)://(?:www\.)?github\.com/|(?:ssh://)?git@github\.com[:/])", re.IGNORECASE
)


@dataclass(frozen=True, kw_only=True)
class Repair:
    url: str
    use: tuple[str, ...]
    """The addresses to try, in order. With none, the submodule is left out."""
    reason: str
    source: str


def is_local(address: str) -> bool:
    return address.startswith("/")


def is_network(address: str) -> bool:
    """Whether git can only read this as a host and a path below it: no option, helper or `..`."""
    decoded = unquote(address)
    return bool(_NETWORK.fullmatch(address)) and decoded.isprintable() and ".." not in decoded.split("/")


def _without_file_scheme(address: str) -> str:
    return unquote(address.removeprefix("file://")) if address.startswith("file:///") else address


def top_address(repository: str | None) -> str:
    if repository is None:
        return UPSTREAM
    if is_network(repository):
        return repository
    path = Path(posixpath.expanduser(_without_file_scheme(repository)))
    if not (repository and posixpath.isdir(path)):
        raise InputError(
            f"The repository {repository!r} is neither a folder nor an https, http, ssh or git URL.",
            "Give a fork's clone URL, or the path of a checkout.",
        )
    return str(path.resolve())


def submodule_address(parent: str, url: str) -> str | None:
    """What a `.gitmodules` URL stands for, or `None` if this parent may not name it."""
    if not url.startswith(("./", "../")):
        address = _GITHUB_SPELLINGS.sub(f"{GITHUB}/", _without_file_scheme(url))
    elif parts := _NETWORK.fullmatch(parent):
        address = parts["root"] + posixpath.normpath(posixpath.join(parts["path"], url))
    else:
        address = posixpath.normpath(posixpath.join(parent, url))
    allowed = is_network(address) or (is_local(address) and is_local(parent) and address.isprintable())
    return address if allowed else None


def _plain(address: str) -> str:
    return address.rstrip("/").removesuffix(".git")


@functools.cache
def repairs() -> dict[str, Repair]:
    listed = read_data(Path(__file__).with_name("repairs.yaml"), list[Repair])
    return {_plain(repair.url).lower(): repair for repair in listed}


def find_repair(address: str) -> Repair | None:
    return repairs().get(_plain(address).lower())


def mirrored(settings: Settings, address: str) -> str:
    mirror = settings.mirrors.get("github")
    if mirror and address.startswith(f"{GITHUB}/"):
        # Git finds `name.git` when asked for `name`, but not the other way round.
        return mirror + _plain(address).removeprefix(GITHUB)
    return address
