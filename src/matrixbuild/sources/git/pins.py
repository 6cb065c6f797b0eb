"""The pins of a tree: PyTorch's own, and its submodules' from `.gitmodules` and the repairs."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from matrixbuild.errors import InputError
from matrixbuild.sources.git.addresses import find_repair, is_local, submodule_address
from matrixbuild.sources.git.checkout import cloned_from, is_checkout
from matrixbuild.sources.git.command import GitError
from matrixbuild.sources.git.listing import Entry, Mode
from matrixbuild.sources.git.names import FULL_SHA
from matrixbuild.sources.git.objects import Pin, Session, Snapshot

MAX_DEPTH = 10


def top_pin(session: Session, address: str, sha: str) -> Pin:
    if not FULL_SHA.fullmatch(sha):
        raise InputError(f"{sha!r} is not a full commit sha.")
    checkout = Path(address) if is_local(address) else None
    origin = cloned_from(session.git, checkout) if checkout else address
    return Pin(path="", sha=sha.lower(), addresses=(address,), origin=origin, checkout=checkout)


def _declarations(parent: Snapshot) -> dict[str, dict[str, str]]:
    """The sections of `.gitmodules` by path. A section's name is often not its path."""
    text = (parent.text(".gitmodules") or "").encode(errors="surrogateescape")
    try:
        listing = parent.git.run(parent.folder, "config", "--no-includes", "--file=-", "-z", "-l", feed=text)
    except GitError as error:
        raise InputError(f"Cannot read .gitmodules in {parent.pin.title}: {error.cause}.") from error
    sections: dict[str, dict[str, str]] = defaultdict(dict)
    for item in listing.split("\0"):
        key, _, value = item.partition("\n")
        section, _, variable = key.rpartition(".")
        if section.startswith("submodule."):
            sections[section][variable] = value
    return {section["path"].rstrip("/"): section for section in sections.values() if "path" in section}


def _submodule_pin(session: Session, parent: Pin, entry: Entry, declared: dict[str, str]) -> Pin | None:
    path = posixpath.join(parent.path, entry.path)
    if parent.depth >= MAX_DEPTH:
        raise InputError(f"The submodule {path} is nested deeper than the limit of {MAX_DEPTH}.")
    url = declared.get("url")
    address = submodule_address(parent.origin, url) if url else None
    repair = find_repair(address) if address else None
    if repair and not repair.use:
        session.progress.note(f"Leaving out the submodule {path}: {repair.reason}.")
        return None
    if declared.get("update") == "none":
        session.progress.note(f"Leaving out the submodule {path}, as git does: it has `update = none`.")
        return None
    checkout = parent.checkout / entry.path if parent.checkout else None
    if checkout and not is_checkout(checkout):
        checkout = None
    if url and not address and not checkout:
        raise InputError(
            f"The submodule {path} has the URL {url[:200]!r}, which is not allowed.",
            "A submodule needs an https, http, ssh or git URL. Only a local repository may name a folder.",
        )
    places = (checkout, *(repair.use if repair else [address]))
    return Pin(
        path=path,
        sha=entry.sha,
        addresses=tuple(str(place) for place in places if place),
        origin=address or parent.origin,
        checkout=checkout,
        depth=parent.depth + 1,
    )


def submodule_pins(session: Session, parent: Snapshot, entries: list[Entry]) -> Iterator[Pin]:
    """A pin for each submodule among the entries, except those that are left out."""
    links = [entry for entry in entries if entry.mode is Mode.SUBMODULE]
    declarations = _declarations(parent) if links else {}
    for entry in links:
        if pin := _submodule_pin(session, parent.pin, entry, declarations.get(entry.path, {})):
            yield pin
