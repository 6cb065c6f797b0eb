"""Requirements that name a URL: a git repository, an archive or a wheel."""

import dataclasses
import datetime
import posixpath
import re
from urllib.parse import parse_qs, unquote, urlsplit

from matrixbuild.errors import UsageError
from matrixbuild.model.lock import PROJECT_SOURCE, Input
from matrixbuild.project.metadata import Tree
from matrixbuild.sources import git, http
from matrixbuild.workspace import Workspace

_FILE = re.compile(r"\w[\w.+-]{0,200}\.(?:whl|zip|tar\.gz|tgz|tar\.bz2|tar\.xz)", re.ASCII)


def obtain(work: Workspace, url: str, date: datetime.date) -> Tree:
    parts = urlsplit(re.sub(r"^git\+git@([^:/]+):", r"git+ssh://git@\1/", url))
    options = {name: values[0] for name, values in parse_qs(parts.fragment).items()}
    folder = posixpath.normpath(options.get("subdirectory", "."))
    if folder.startswith(("/", "..")):
        raise UsageError(f"The requirement {url} names a folder outside its own tree.")
    if parts.scheme.startswith("git"):
        path, _, ref = parts.path.partition("@")
        address = f"{parts.scheme.removeprefix('git+')}://{parts.netloc}{path}"
        name = re.sub(r"\W+", "-", posixpath.basename(path.rstrip("/")).removesuffix(".git"), flags=re.ASCII)
        tars = git.lock_dependency(work.store, work.settings, address, name, ref, date, work.progress)
        archives = tuple(dataclasses.replace(item, source=PROJECT_SOURCE) for item in tars)
        return Tree(name=name, archives=archives, folder=folder)
    filename = unquote(posixpath.basename(parts.path))
    if parts.scheme not in ("http", "https") or not _FILE.fullmatch(filename):
        raise UsageError(f"The requirement {url} is not a git repository, a wheel or an archive.")
    blob = http.download(work, PROJECT_SOURCE, parts._replace(fragment="").geturl(), options.get("sha256"))
    # Many archives are called master.zip. A wheel's name must stay.
    path = filename if filename.endswith(".whl") else f"{blob.name[:12]}-{filename}"
    item = Input(
        source=PROJECT_SOURCE,
        name=filename.partition("-")[0],
        version=blob.name[:12],
        path=path,
        size=blob.stat().st_size,
        sha256=blob.name,
    )
    return Tree(name=filename, archives=(item,), folder=folder)
