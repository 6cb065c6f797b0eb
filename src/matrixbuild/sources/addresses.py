"""Where each source is. A mirror setting wins, then what the user told the source's own client."""

import re
import tarfile
from functools import cache
from pathlib import Path

lazy from rattler import Channel

from matrixbuild.errors import InputError
from matrixbuild.settings import MIRROR_PREFIX, Settings
from matrixbuild.sources import clients

DEFAULTS = {
    "github": "https://github.com",
    "nvidia": "https://developer.download.nvidia.com/compute",
    "pytorch": "https://download.pytorch.org/whl",
    "ubuntu": "http://archive.ubuntu.com/ubuntu",
    "ubuntu-old-releases": "http://old-releases.ubuntu.com/ubuntu",
    "ubuntu-snapshot": "https://snapshot.ubuntu.com",
    "debian-snapshot": "https://snapshot.debian.org/archive",
}
_DEBIAN = "bullseye|bookworm|trixie|forky|stable|testing|sid"
# The suites by which an apt source is known to be the distribution's own archive.
_APT_SUITES = {
    "debian": f"({_DEBIAN})-updates",
    "debian-security": f"({_DEBIAN})-security",
    "ubuntu": "(xenial|bionic|focal|jammy|noble|resolute)-updates",
}


def address(settings: Settings, source: str, base: Path | None = None) -> str:
    """The URL that a source's paths are relative to. `base` is a root filesystem whose apt may know it."""
    found = settings.mirrors.get(source)
    if not found and source == "conda-forge":
        found = clients.conda().mirror or _conda_default()
    if not found and source in _APT_SUITES:
        found = _apt_address(source, clients.apt_sources())
    found = found or DEFAULTS.get(source)
    if not found and base and source in _APT_SUITES:
        found = _apt_address(source, _base_apt_sources(base))
    if not found:
        variable = MIRROR_PREFIX + source.upper().replace("-", "_")
        raise InputError(f"No address is known for the source {source}.", f"Set {variable}.")
    return found.rstrip("/")


def _apt_address(source: str, pairs: list[tuple[str, str]]) -> str | None:
    suites = re.compile(_APT_SUITES[source])
    return next((uri for uri, suite in pairs if uri.startswith("http") and suites.fullmatch(suite)), None)


@cache
def _base_apt_sources(base: Path) -> list[tuple[str, str]]:
    with tarfile.open(base) as tar:
        files = [tar.extractfile(m) for m in tar if m.isfile() and m.name.startswith("etc/apt/sources.list")]
        text = "\n".join(file.read().decode(errors="replace") for file in files if file)
    one_line = re.findall(r"^deb (?:\[.*\] )?(\S+) (\S+)", text, re.MULTILINE)
    stanzas = re.findall(r"^URIs: (\S+)\nSuites: (.*)", text, re.MULTILINE)
    return one_line + [(uri, suite) for uri, suites in stanzas for suite in suites.split()]


def _conda_default() -> str:
    return Channel("conda-forge").base_url


def python_index(settings: Settings) -> str | None:
    """The index that stands for PyPI. `None` leaves it to uv."""
    return settings.mirrors.get("pypi") or clients.python().mirror
