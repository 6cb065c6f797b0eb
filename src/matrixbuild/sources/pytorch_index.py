"""PyTorch's own wheel index. It has no upload times, and its older pages have no hashes."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

from packaging.utils import parse_wheel_filename

from matrixbuild.errors import UnsolvableError
from matrixbuild.model.cell import Cell
from matrixbuild.model.lock import Input
from matrixbuild.sources import http
from matrixbuild.sources.addresses import address
from matrixbuild.sources.pypi import Target
from matrixbuild.workspace import Workspace

SOURCE = "pytorch"
# Only the first can have hashes. Up to torch 1.10 only the flat pages are documented.
PAGES = ("{variant}/{name}/", "{variant}/torch_stable.html", "torch_stable.html")


def lock(work: Workspace, cell: Cell, target: Target, requirement: str) -> Input:
    """Download `name==version` for the cell's variant, since its hash and its needs are in the file."""
    name, _, version = requirement.partition("==")
    root = address(work.settings, SOURCE) + "/"
    for url, page in _pages(work, root, cell.variant, name):
        links = _links(page, url, cell.variant, name, version)
        if filename := target.best(list(links)):
            break
    else:
        raise UnsolvableError(
            f"PyTorch's index has no {cell.variant} wheel of {name} {version} for {target.python}."
        )
    path, fragment = links[filename]
    sha256 = match[1] if (match := re.fullmatch("sha256=([0-9a-f]{64})", fragment)) else None
    with work.progress.task(f"Downloading {filename}", unit="bytes") as task:
        url_of_file = root + path.replace("+", "%2B")
        blob = http.download(work, SOURCE, url_of_file, sha256, position=lambda done: task.update(done, 0))
    exact = str(parse_wheel_filename(filename)[1])
    return Input(
        source=SOURCE, name=name, version=exact, path=path, size=blob.stat().st_size, sha256=blob.name
    )


def _pages(work: Workspace, root: str, variant: str, name: str) -> Iterator[tuple[str, str]]:
    """The URL and text of each page that the index has. An index with none says nothing about the cell."""
    urls = [root + page.format(variant=variant, name=name) for page in PAGES]
    found = False
    for url in urls:
        with suppress(http.NotFoundError):
            yield url, http.read_page(work, SOURCE, url).decode(errors="replace")
            found = True
    if not found:
        raise http.NotFoundError(
            f"The source {SOURCE} has neither {urls[0]} nor a flat page.", http.TRY_LATER
        )


def _links(page: str, page_url: str, variant: str, name: str, version: str) -> dict[str, tuple[str, str]]:
    """The path within the index and the URL's fragment, by file name.

    Up to 1.1, and for each release's default CUDA up to 1.8, only the folder tells the variants apart.
    The companions' releases that are the same for every variant lie at the top.
    """
    wanted = re.compile(rf"{name}-{re.escape(version)}(\.post\d+)?(\+{variant})?(-\d\w*)?(-[\w.]+){{3}}\.whl")
    links = {}
    for href in re.findall(r"""href=["']([^"']+)""", page):
        url = urlsplit(urljoin(page_url, html.unescape(href)))
        path = PurePosixPath(unquote(url.path))
        if not wanted.fullmatch(path.name):
            continue
        if path.parent.name == variant:
            links[path.name] = (f"{variant}/{path.name}", url.fragment)
        elif name != "torch" and not re.match(r"cu\d|cpu|rocm|xpu", path.parent.name):
            links.setdefault(path.name, (path.name, url.fragment))
    return links
