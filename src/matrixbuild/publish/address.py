"""Where images are published: a registry's host, and one repository on it."""

import ipaddress
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from matrixbuild.documents import read_data
from matrixbuild.errors import UsageError

MAX_LENGTH = 255
_HOST = r"(?:localhost|\[::1\]|[a-z0-9][a-z0-9-]*(?:(?:\.[a-z0-9-]+)+|(?=:)))(?::[0-9]{1,5})?"
_PART = r"[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*"
_ADDRESS = re.compile(rf"({_HOST})/({_PART}(?:/{_PART})*)")


@dataclass(frozen=True, kw_only=True)
class HostFacts:
    api: str | None = None
    """The host that answers for this name."""
    layer_limit: int | None = None


@cache
def _known_hosts() -> dict[str, HostFacts]:
    return read_data(Path(__file__).with_name("hosts.yaml"), dict[str, HostFacts])


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True, kw_only=True)
class Address:
    host: str
    path: str

    @classmethod
    def parse(cls, text: str) -> Address:
        match = _ADDRESS.fullmatch(text.removesuffix("/")) if len(text) <= MAX_LENGTH else None
        if not match:
            # What comes before an @ may be a password.
            raise UsageError(
                f"{text.rpartition('@')[2][:MAX_LENGTH]!r} is not a repository on a registry.",
                "Write HOST/PATH in lower case, such as ghcr.io/example/pytorch, with no scheme or tag.",
            )
        return cls(host=match[1], path=match[2])

    def __str__(self) -> str:
        return f"{self.host}/{self.path}"

    @property
    def facts(self) -> HostFacts:
        return _known_hosts().get(self.host, HostFacts())

    @property
    def api_host(self) -> str:
        return self.facts.api or self.host

    @property
    def is_loopback(self) -> bool:
        return is_loopback(f"//{self.host}")
