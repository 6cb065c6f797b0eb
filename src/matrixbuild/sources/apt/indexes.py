"""Copies of apt repositories' indexes, laid out for apt to read as local folders and to verify."""

import base64
import binascii
import re
from contextlib import suppress
from pathlib import Path

from debian.deb822 import Release

from matrixbuild.errors import InputError
from matrixbuild.model.recipe import Archive
from matrixbuild.sources import http
from matrixbuild.sources.addresses import address
from matrixbuild.workspace import Workspace

SOURCE_COMPONENT = "main/source"


def copy_index(work: Workspace, archive: Archive, base: Path | None, into: Path) -> None:
    """Copy one suite's index to `into/<source>/`."""
    relative = f"dists/{archive.suite}" if archive.components else archive.suite
    url = f"{address(work.settings, archive.source, base)}/{relative}"
    folder = into / archive.source / relative
    folder.mkdir(parents=True, exist_ok=True)

    def copy(name: str) -> bytes:
        page = http.read_page(work, archive.source, f"{url}/{name}")
        (folder / name).write_bytes(page)
        return page

    release = Release(copy("Release" if archive.keys else "InRelease"))
    if archive.keys:
        copy("Release.gpg")
        (folder / "keys.gpg").write_bytes(_public_keys(work, archive, url))
        (folder / "pinned-keys").write_text("\n".join(archive.keys))

    listed = {entry["name"]: entry for entry in release.get("SHA256", ())}
    for stem in [_list_name(component) for component in archive.components] or ["Packages"]:
        name = next((stem + suffix for suffix in (".xz", ".gz", "") if stem + suffix in listed), None)
        if name is None:
            raise InputError(f"{url} lists no {stem} with a sha256.", "Try another mirror.")
        sha256, size = listed[name]["sha256"], int(listed[name]["size"])
        if not re.fullmatch("[0-9a-f]{64}", sha256):
            raise InputError(f"{url} gives {name} a malformed sha256.", "Try another mirror.")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).hardlink_to(http.download(work, archive.source, f"{url}/{name}", sha256, size))


def _list_name(component: str) -> str:
    return f"{component}/Sources" if component == SOURCE_COMPONENT else f"{component}/binary-amd64/Packages"


def _public_keys(work: Workspace, archive: Archive, url: str) -> bytes:
    """The keys lie beside the index, named by their last eight digits. A repository has only its own."""
    # NVIDIA's older keys are named in lower case, and its newer ones in upper case.
    names = [
        f"{case(fingerprint[-8:])}.pub" for fingerprint in archive.keys for case in (str.lower, str.upper)
    ]
    keys = b""
    for name in names:
        with suppress(http.NotFoundError, binascii.Error):
            armoured = http.read_page(work, archive.source, f"{url}/{name}")
            keys += base64.b64decode(b"".join(re.findall(rb"^([\w+/]+=*)\r?$", armoured, re.MULTILINE)))
    if not keys:
        raise InputError(f"{url} has none of its pinned keys: {', '.join(names)}.", "Try another mirror.")
    return keys


def sources_list(archives: list[Archive], root: str, keyring: Path | None) -> str:
    lines = []
    for archive in archives:
        place = f"copy:{root}/{archive.source}"
        options = f"[signed-by={keyring}] " if keyring else ""
        if archive.keys:
            # solve.sh has checked the signature.
            lines.append(f"deb [trusted=yes] {place}/{archive.suite} ./")
        for component in archive.components:
            kind = "deb-src" if component == SOURCE_COMPONENT else "deb"
            lines.append(f"{kind} {options}{place} {archive.suite} {component.partition('/')[0]}")
    return "\n".join(lines) + "\n"
