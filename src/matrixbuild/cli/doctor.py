"""`matrixbuild doctor`."""

import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Literal

import typer

from matrixbuild.build.builders import buildx_version
from matrixbuild.cli.axes import SourcesOption
from matrixbuild.cli.output import JsonFlag, show_json
from matrixbuild.compile import DISK_NEEDED, GIB
from matrixbuild.errors import EngineError, InputError, MatrixbuildError
from matrixbuild.resolve.spelling import parse_sources
from matrixbuild.secrets import redact
from matrixbuild.settings import Settings
from matrixbuild.sources import http, pypi
from matrixbuild.sources.addresses import address
from matrixbuild.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Finding:
    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str


def command(sources: SourcesOption = None, as_json: JsonFlag = False) -> None:
    """Check this host: the engine, the tools, the disk, and which sources answer."""
    work = Workspace(settings=Settings.from_environment())
    questions: dict[str, Callable[[], str]] = {
        "engine": partial(_engine, work),
        "buildx": buildx_version,
        "store": partial(_store, work),
        "git": partial(_program, "git", "Commits cannot be built."),
        "mmdebstrap": partial(_program, "mmdebstrap", "Debian bases come from a registry instead."),
        "nvidia-smi": partial(_program, "nvidia-smi", "Checks that need a GPU are skipped."),
        **{source: partial(_source, work, source) for source in sorted(parse_sources(sources))},
    }
    with ThreadPoolExecutor(len(questions)) as pool:
        findings = list(pool.map(_ask, questions, questions.values()))
    if as_json:
        show_json({"checks": findings})
    else:
        print(*(f"{each.status:8} {each.name:12} {each.detail}" for each in findings), sep="\n")
    if any(each.status == "failed" for each in findings):
        raise typer.Exit(EngineError.exit_code)


def _ask(name: str, question: Callable[[], str]) -> Finding:
    try:
        return Finding(name=name, status="ok", detail=redact(question()))
    except MatrixbuildError as error:
        detail = f"{error.cause} {error.next_step}".strip()
        return Finding(
            name=name, status="failed" if isinstance(error, EngineError) else "warning", detail=detail
        )


def _engine(work: Workspace) -> str:
    info = work.engine.info
    return f"Docker {info['ServerVersion']}, {info['NCPU']} cores, {info['MemTotal'] / GIB:.0f} GiB of memory"


def _store(work: Workspace) -> str:
    free = shutil.disk_usage(work.store.folder()).free
    detail = f"{work.store.root} has {free / GIB:.0f} GiB free"
    if free < max(DISK_NEEDED.values()):
        raise InputError(f"{detail}, too little for a CUDA cell.", "MATRIXBUILD_HOME moves it.")
    return detail


def _program(name: str, without: str) -> str:
    if not (path := shutil.which(name)):
        raise InputError("It is not installed.", without)
    return path


def _source(work: Workspace, source: str) -> str:
    if source == pypi.SOURCE:
        pypi.solve_everywhere(work, "pip", 13)
        return "answers"
    url = address(work.settings, source)
    http.probe(work, source, url + "/")
    return f"{url} answers"
