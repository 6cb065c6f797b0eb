"""What the user has already told apt, conda, and uv or pip: the mirror, the proxy and the private CA."""

import configparser
import os
import re
import shutil
import subprocess
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml


@dataclass(frozen=True, kw_only=True)
class Client:
    mirror: str | None = None
    http_proxy: str | None = None
    https_proxy: str | None = None
    ca_bundle: str | None = None

    def environment(self) -> dict[str, str]:
        """The same, as the variables that uv and py-rattler read."""
        values = {
            "HTTP_PROXY": self.http_proxy,
            "HTTPS_PROXY": self.https_proxy,
            "SSL_CERT_FILE": self.ca_bundle,
        }
        return {name: value for name, value in values.items() if value}


def client_of(source: str) -> Client:
    """PyTorch's index goes by pip's settings, and NVIDIA's repositories by apt's."""
    if source == "conda-forge":
        return conda()
    if source in ("pypi", "pytorch"):
        return python()
    return apt() if source.startswith(("debian", "ubuntu", "nvidia")) else Client()


@cache
def apt() -> Client:
    output = _ask("apt-config", "dump", "--format", "%f %v%n", "Acquire")
    config = dict(re.findall(r"^Acquire::(\S+) (?!DIRECT|false)(.+)", output, re.MULTILINE))
    config = {name.lower(): value for name, value in config.items()}
    return Client(
        http_proxy=config.get("http::proxy"),
        https_proxy=config.get("https::proxy") or config.get("http::proxy"),
        ca_bundle=config.get("https::cainfo"),
    )


@cache
def apt_sources() -> list[tuple[str, str]]:
    """The address and suite of each of the host's apt sources."""
    output = _ask("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE)")
    return re.findall(r"^(\S+) (\S+)", output, re.MULTILINE)


@cache
def conda() -> Client:
    config: dict[str, Any] = {}
    for path in _existing("/etc/conda/.condarc", "~/.condarc", "~/.mambarc", os.environ.get("CONDARC")):
        config |= yaml.safe_load(path.read_bytes()) or {}
    custom, proxies = config.get("custom_channels") or {}, config.get("proxy_servers") or {}
    alias = custom.get("conda-forge") or os.environ.get("CONDA_CHANNEL_ALIAS") or config.get("channel_alias")
    bundles = _existing(os.environ.get("CONDA_SSL_VERIFY"), str(config.get("ssl_verify")))
    return Client(
        mirror=alias and f"{alias.rstrip('/')}/conda-forge",
        http_proxy=proxies.get("http"),
        https_proxy=proxies.get("https"),
        ca_bundle=str(bundles[0]) if bundles else None,
    )


@cache
def python() -> Client:
    home = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    uv: dict[str, Any] = {}
    for path in _existing("/etc/uv/uv.toml", f"{home}/uv/uv.toml", os.environ.get("UV_CONFIG_FILE")):
        uv |= tomllib.loads(path.read_text("utf-8-sig"))
    files = configparser.RawConfigParser()
    names = ("/etc/xdg/pip/pip.conf", "/etc/pip.conf", "~/.pip/pip.conf", f"{home}/pip/pip.conf")
    files.read(_existing(*names, os.environ.get("PIP_CONFIG_FILE")), encoding="utf-8-sig")
    sections = (files[name] for name in ("global", "install") if name in files)
    pip = {key.replace("_", "-"): value for section in sections for key, value in section.items()}
    indexes = [
        *map(os.environ.get, ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL")),
        *(index["url"] for index in uv.get("index", ()) if index.get("default")),
        *(config.get("index-url") for config in (uv, uv.get("pip", {}), pip)),
    ]
    proxy = os.environ.get("PIP_PROXY") or pip.get("proxy")
    return Client(
        mirror=next(filter(None, indexes), None),
        http_proxy=uv.get("http-proxy") or proxy,
        https_proxy=uv.get("https-proxy") or proxy,
        ca_bundle=os.environ.get("PIP_CERT") or pip.get("cert"),
    )


def _ask(*command: str) -> str:
    if not shutil.which(command[0]):
        return ""
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def _existing(*names: str | None) -> list[Path]:
    return [path for name in names if name and (path := Path(name).expanduser()).is_file()]
