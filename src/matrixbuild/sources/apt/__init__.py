"""Debian, Ubuntu and NVIDIA packages. The host downloads the indexes; apt itself verifies and solves."""

import dataclasses
import posixpath
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote

from matrixbuild.engine import mount
from matrixbuild.errors import InputError, UnsolvableError
from matrixbuild.model.lock import Input
from matrixbuild.model.recipe import Archive, Recipe
from matrixbuild.sources.apt.indexes import SOURCE_COMPONENT, copy_index, sources_list
from matrixbuild.workspace import Workspace

HOST_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_SCRIPT = Path(__file__).with_name("solve.sh")
_UNSOLVABLE = 3
_URI = re.compile(r"^'copy:\S*?/indexes/([\w-]+)/(\S+)' (\S+) (\d+) (?:SHA256:([0-9a-f]{64}))?", re.MULTILINE)
Requests = Mapping[str, Sequence[str]]
"""apt-get's arguments, by the name of the answer."""


class AptUnsolvableError(UnsolvableError):
    """It is the system packages that cannot be had, so another Python would not help."""


def lock_layers(work: Workspace, recipe: Recipe, base: Path, image: str) -> dict[str, tuple[Input, ...]]:
    """The `apt-<layer>` and `source` groups, as the base's own apt solves them."""
    layers = {layer.name: layer for layer in recipe.layers}

    def wanted(name: str | None) -> list[str]:
        return [*wanted(layers[name].after), *layers[name].apt] if name else []

    requests = {name: ["install", *wanted(name)] for name in layers if wanted(name)}
    archives = list(recipe.archives)
    for number, package in enumerate(recipe.source_packages):
        archives.append(Archive(source="debian", suite=package.suite, components=(SOURCE_COMPONENT,)))
        requests[f"source{number}"] = ["source", "--only-source", f"{package.name}/{package.suite}"]

    def in_container(folder: Path) -> tuple[int, str]:
        driver = recipe.files["scripts/packages/host-driver.control"]
        (folder / "installed").write_bytes(b"\n" + driver + b"Status: install ok installed\n")
        command = ["bash", "/solve/solve.sh", "/solve", "/var/lib/dpkg/status"]
        mounts = [mount(folder, "/solve", writable=True)]
        return work.engine.run(image, command, mounts=mounts, user=work.engine.user)

    with work.store.scratch() as folder:
        answers = _solve(work, archives, requests, folder, "/solve", base, None, in_container)
    groups = {
        f"apt-{name}": tuple(item for item in answers[name] if item not in answers.get(layer.after or "", ()))
        for name, layer in layers.items()
        if layer.apt
    }
    for number, package in enumerate(recipe.source_packages):
        files = tuple(
            item for item in answers[f"source{number}"] if fnmatchcase(item.filename, package.files)
        )
        if not files:
            raise AptUnsolvableError(
                f"Debian {package.suite} no longer has the source files {package.files}."
            )
        groups["source"] = groups.get("source", ()) + files
    return groups


def lock_bootstrap(work: Workspace, recipe: Recipe) -> tuple[Input, ...]:
    """The packages of the smallest system that has apt, as the host's apt solves them."""
    archives = [archive for archive in recipe.archives if archive.components == ("main",)]
    # mawk is named because `awk` is only a virtual package.
    requests = {"base": ["install", "?essential", "apt", "mawk"]}

    def on_host(folder: Path) -> tuple[int, str]:
        (folder / "installed").touch()
        command = ["bash", str(_SCRIPT), str(folder), "/dev/null"]
        result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        return result.returncode, result.stdout.decode(errors="replace")

    # apt cannot take every folder name that the store may have, so it sees the folder through a link.
    with work.store.scratch() as folder, tempfile.TemporaryDirectory() as plain:
        link = Path(plain, "solve")
        link.symlink_to(folder)
        return _solve(work, archives, requests, link, str(link), None, HOST_KEYRING, on_host)["base"]


def _solve(
    work: Workspace,
    archives: list[Archive],
    requests: Requests,
    folder: Path,
    seen_as: str,
    base: Path | None,
    keyring: Path | None,
    run: Callable[[Path], tuple[int, str]],
) -> dict[str, tuple[Input, ...]]:
    archives = _by_suite(archives)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda archive: copy_index(work, archive, base, folder / "indexes"), archives))
    (folder / "sources.list").write_text(sources_list(archives, f"{seen_as}/indexes", keyring))
    (folder / "requests").mkdir()
    for name, arguments in requests.items():
        (folder / "requests" / name).write_text("\n".join(arguments) + "\n")
    shutil.copy(_SCRIPT, folder)
    status, output = run(folder)
    work.progress.log(output)
    if status:
        complaints = re.findall(r"^(?:[EW]: .*| .*Depends: .*)", output, re.MULTILINE) or [output.strip()]
        message = "\n".join(complaints[:8]).replace(f"copy:{seen_as}/indexes/", "")
        if status == _UNSOLVABLE:
            raise AptUnsolvableError(f"apt has no packages that fit:\n{message}")
        raise InputError(f"apt does not accept the package index:\n{message}", "Try another mirror.")
    return {name: _inputs((folder / "requests" / f"{name}.out").read_text()) for name in requests}


def _by_suite(archives: list[Archive]) -> list[Archive]:
    """One archive for each suite, with all the components that are wanted of it."""
    merged: dict[tuple[str, str], Archive] = {}
    for archive in archives:
        earlier = merged.get((archive.source, archive.suite), archive)
        components = tuple(dict.fromkeys(earlier.components + archive.components))
        merged[archive.source, archive.suite] = dataclasses.replace(archive, components=components)
    return list(merged.values())


def _inputs(listing: str) -> tuple[Input, ...]:
    items = []
    for source, path, saved_as, size, sha256 in _URI.findall(listing):
        if not sha256:
            raise InputError(f"The index of {source} has no sha256 for {path}.", "Try another mirror.")
        name, version = unquote(saved_as).split("_")[:2]
        version = re.sub(r"\.(dsc|orig\.tar\.\w+|debian\.tar\.\w+)$", "", version)
        path = posixpath.normpath(unquote(path))
        items.append(
            Input(source=source, name=name, version=version, path=path, size=int(size), sha256=sha256)
        )
    return tuple(sorted(items, key=lambda item: item.path))
