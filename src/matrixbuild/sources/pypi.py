"""PyPI: solving with uv, which may build nothing, so that nobody's setup.py runs on the host."""

import datetime
import json
import os
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from packaging.tags import Tag, compatible_tags, cpython_tags
from packaging.utils import parse_wheel_filename
from uv import find_uv_bin

from matrixbuild.errors import InputError, UnreachableError, UnsolvableError
from matrixbuild.model.lock import Input
from matrixbuild.model.recipe import Recipe
from matrixbuild.sources import clients, http, period
from matrixbuild.sources.addresses import python_index
from matrixbuild.workspace import Workspace

SOURCE = "pypi"
_OLD_MANYLINUX = {17: "manylinux2014", 12: "manylinux2010", 5: "manylinux1"}
# The glibc versions that uv has a platform for.
_UV_GLIBC = (17, 28, *range(31, 41))
_WHEELS_ONLY = ("--no-config", "--no-build")
Sdists = Mapping[str, Sequence[Mapping[str, object]]]
"""Packages to take as source, each with uv's `dependency-metadata` for the versions that are known."""


@dataclass(frozen=True)
class Target:
    """The interpreter and C library that wheels must fit."""

    python: str
    glibc: str

    @property
    def glibc_minor(self) -> int:
        return max(minor for minor in _UV_GLIBC if minor <= int(self.glibc.partition(".")[2]))

    def tags(self) -> Iterator[Tag]:
        version = tuple(map(int, self.python.split(".")[:2]))
        names = []
        for minor in range(self.glibc_minor, 4, -1):
            names += [f"manylinux_2_{minor}", _OLD_MANYLINUX.get(minor)]
        platforms = [f"{name}_x86_64" for name in (*names, "linux") if name]
        interpreter = "cp{}{}".format(*version)
        yield from cpython_tags(version, [interpreter + "m" * (version < (3, 8))], platforms)
        yield from compatible_tags(version, interpreter, platforms)

    def best(self, filenames: Sequence[str]) -> str | None:
        parsed = {name: parse_wheel_filename(name) for name in filenames}
        for tag in self.tags():
            if fitting := [name for name in filenames if tag in parsed[name][3]]:
                return max(fitting, key=lambda name: parsed[name][1:3])
        return None


def lock(
    work: Workspace, recipe: Recipe, target: Target, requirements: Sequence[str], given: Sequence[Input] = ()
) -> tuple[Input, ...]:
    """The wheels for the requirements, and for what the `given` wheels, which are in the store, need."""
    with work.store.scratch() as scratch:
        lines = list(requirements)
        for item in given:
            (scratch / item.filename).hardlink_to(work.store.blob(item.sha256))
            lines.append(f"{item.name} @ {(scratch / item.filename).as_uri()}")
        (scratch / "caps.txt").write_text("\n".join(recipe.caps))
        options = ["--constraints", str(scratch / "caps.txt")]
        options += [f"--exclude-newer-package={name}=false" for name in recipe.undated]
        packages = _solve_period(work, target, lines, options, recipe.cell.as_of)
    return (*given, *(locked_input(work, target, package) for package in packages if "wheels" in package))


def _solve_period(
    work: Workspace, target: Target, lines: list[str], options: list[str], as_of: datetime.date
) -> list[dict[str, Any]]:
    # With no date at all, which is what a mirror without upload times comes to, the caps alone serve.
    undated = solve(work, target, lines, options)
    for date in period.dates(as_of):
        try:
            return solve(work, target, lines, [*options, f"--exclude-newer={date}T23:59:59Z"])
        except UnsolvableError:
            continue
    work.progress.note(
        f"The Python index has no solution near {as_of}, so the newest versions that fit serve."
    )
    return undated


def locate(work: Workspace, target: Target, wanted: Sequence[Input]) -> dict[Input, str]:
    """The URLs of locked files, of which no two belong to one project."""
    lines = [f"{item.name}=={item.version}" for item in wanted]
    sdists: Sdists = {item.name: () for item in wanted if not item.filename.endswith(".whl")}
    try:
        packages = solve(work, target, lines, ["--no-deps"], sdists)
    except UnsolvableError as error:
        raise http.NotFoundError(error.cause, "Try another mirror, or lock afresh with --update.") from error
    urls = {_filename(file): file["url"] for package in packages for file in _files(package)}
    if gone := [item.filename for item in wanted if item.filename not in urls]:
        raise http.NotFoundError(
            f"The Python index no longer lists {', '.join(gone)}.", "Try another mirror."
        )
    return {item: _with_login(work, urls[item.filename]) for item in wanted}


def solve_everywhere(work: Workspace, requirement: str, python: int) -> list[dict[str, Any]]:
    """The entries of a pylock.toml that serves Python 3.`python` and every later one."""
    supported = f"{requirement}; sys_platform == 'linux' and platform_machine == 'x86_64'"
    return _uv(work, [supported], ["--universal", f"--python-version=3.{python}", *_WHEELS_ONLY])


def solve(
    work: Workspace, target: Target, lines: list[str], options: list[str], sdists: Sdists | None = None
) -> list[dict[str, Any]]:
    platform = f"--python-platform=x86_64-manylinux_2_{target.glibc_minor}"
    options = [f"--python-version={target.python}", platform, *options]
    if not sdists:
        return _uv(work, lines, [*options, *_WHEELS_ONLY])
    # An entry with no version answers for all the others, so uv never has to ask a setup.py.
    entries = [{"name": name, **entry} for name, known in sdists.items() for entry in (*known, {})]
    tables = ("".join(f"{key} = {json.dumps(value)}\n" for key, value in entry.items()) for entry in entries)
    with work.store.scratch() as scratch:
        (scratch / "uv.toml").write_text("".join(f"[[dependency-metadata]]\n{table}" for table in tables))
        options += [f"--config-file={scratch / 'uv.toml'}", "--only-binary=:all:"]
        return _uv(work, lines, [*options, *(f"--no-binary={name}" for name in sdists)])


def _uv(work: Workspace, lines: list[str], options: list[str]) -> list[dict[str, Any]]:
    environment = {k: v for k, v in os.environ.items() if not k.startswith("UV_") or "HTTP" in k}
    environment |= clients.python().environment()
    if index := python_index(work.settings):
        environment["UV_DEFAULT_INDEX"] = index
    command = [find_uv_bin(), "pip", "compile", "-", "--format=pylock.toml", "--no-header"]
    command += ["--system-certs", "--color=never", f"--python={sys.executable}"]
    command += [f"--cache-dir={work.store.folder('indexes', SOURCE)}", *["--offline"] * work.settings.offline]
    command += options
    result = subprocess.run(
        command, input="\n".join(lines), env=environment, capture_output=True, text=True, check=False
    )
    if result.returncode == 0:
        return list(tomllib.loads(result.stdout).get("packages", ()))
    work.progress.log(result.stderr)
    message = " ".join(line.strip() for line in result.stderr.splitlines() if not line.startswith("warning"))
    if "dns error" in message or "Connection refused" in message:
        raise UnreachableError(SOURCE, "no such host, or connection refused")
    if "No solution found" in message:
        raise UnsolvableError(f"The Python index has no wheels that fit: {message}")
    raise InputError(f"Cannot read the Python index: {message}", http.TRY_LATER)


def _files(package: dict[str, Any]) -> list[dict[str, Any]]:
    return list(package.get("wheels") or [package["sdist"]])


def _filename(wheel: dict[str, Any]) -> str:
    return unquote(urlsplit(wheel["url"]).path.rpartition("/")[2])


def _with_login(work: Workspace, url: str) -> str:
    """uv leaves the index's credentials out of the URLs that it reports."""
    index, parts = urlsplit(python_index(work.settings) or ""), urlsplit(url)
    same_server = (index.scheme, index.hostname, index.port) == (parts.scheme, parts.hostname, parts.port)
    return parts._replace(netloc=index.netloc).geturl() if same_server else url


def locked_input(work: Workspace, target: Target, package: dict[str, Any]) -> Input:
    wheels = {_filename(wheel): wheel for wheel in _files(package)}
    filename = target.best(list(wheels)) if package.get("wheels") else next(iter(wheels))
    if filename is None:
        raise UnsolvableError(
            f"No wheel of {package['name']} {package['version']} fits Python {target.python}."
        )
    wheel = wheels[filename]
    sha256, size = wheel.get("hashes", {}).get("sha256"), wheel.get("size")
    if not (sha256 and size):
        blob = http.download(work, SOURCE, _with_login(work, wheel["url"]), sha256)
        sha256, size = blob.name, blob.stat().st_size
    name, version = package["name"], package["version"]
    return Input(
        source=SOURCE, name=name, version=version, path=f"{name}/{filename}", size=size, sha256=sha256
    )
