"""Lock to Store: everything that a lock names, downloaded in parallel and checked."""

import datetime
import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from matrixbuild.errors import InputError
from matrixbuild.model.lock import PROJECT_SOURCE, ImageBase, Input, Lock, fingerprint
from matrixbuild.sources import base, git, http, pypi
from matrixbuild.sources.addresses import address
from matrixbuild.workspace import Workspace

PARALLEL_DOWNLOADS = 8


def fetch_base(
    work: Workspace, image: ImageBase | None, packages: Sequence[Input], date: datetime.date
) -> Path:
    if image:
        return base.from_image(work, image)
    _download(work, {item: _places(work, item, date, None) for item in _missing(work, packages)})
    return base.from_packages(work, packages)


def bundled_base_key(lock: Lock) -> str:
    return fingerprint("bundled base", lock.sha256)


def fetch(work: Workspace, lock: Lock, groups: Iterable[str]) -> Path:
    """Fill the store with these groups of a lock's inputs, and return its base's tarball."""
    work.store.pin(lock)
    bundled = work.store.find_derived(bundled_base_key(lock))
    tarball = bundled or fetch_base(work, lock.base, lock.inputs.get("bootstrap", ()), lock.date)
    places: dict[Input, list[str]] = {}
    for solved in _solved_together(lock, groups):
        missing = _missing(work, [item for item in solved if item not in places])
        if lost := [item for item in missing if item.source == PROJECT_SOURCE]:
            raise InputError(
                f"{lost[0].filename} came from a project, and is not in the store.",
                "Run `matrixbuild build --project DIR`, or build from a bundle.",
            )
        if missing and work.settings.offline:
            raise InputError(
                f"{missing[0].filename} is not in the store, and --offline forbids downloading it."
            )
        if trees := [item for item in missing if item.source == "git"]:
            cell = lock.cell
            git.restore(work.store, work.settings, cell.repository, cell.commit or "", trees, work.progress)
        if wheels := [item for item in missing if item.source == pypi.SOURCE]:
            target = pypi.Target(f"{lock.cell.python}.99", "2.40")
            places |= {item: [url] for item, url in pypi.locate(work, target, wheels).items()}
        others = (item for item in missing if item.source not in ("git", pypi.SOURCE))
        places |= {item: _places(work, item, lock.date, tarball) for item in others}
    _download(work, places)
    return tarball


def _solved_together(lock: Lock, groups: Iterable[str]) -> Iterable[list[Input]]:
    """The index is asked for one version of a project at a time. The image's parts come from one solution."""
    solutions: dict[str, list[Input]] = defaultdict(list)
    for group in groups:
        solutions["wheels-image" if group.startswith("wheels-image") else group] += lock.inputs.get(group, ())
    return solutions.values()


def fetch_inputs(work: Workspace, items: Sequence[Input], target: pypi.Target) -> None:
    """Files of the Python index that no lock holds yet."""
    if missing := _missing(work, items):
        _download(work, {item: [url] for item, url in pypi.locate(work, target, missing).items()})


def _missing(work: Workspace, items: Sequence[Input]) -> list[Input]:
    with ThreadPoolExecutor() as pool:
        return [item for item, held in zip(items, pool.map(work.store.holds, items), strict=True) if not held]


def _places(work: Workspace, item: Input, date: datetime.date, tarball: Path | None) -> list[str]:
    """The file's URL, then where it is kept once it has left its archive."""
    roots = [address(work.settings, item.source, tarball)]
    distribution = item.source.partition("-")[0]
    if distribution == "ubuntu":
        roots.append(address(work.settings, "ubuntu-old-releases"))
    if distribution in ("ubuntu", "debian"):
        snapshots = address(work.settings, f"{distribution}-snapshot")
        midnights = (date + datetime.timedelta(days=1), date)
        roots += [f"{snapshots}/{item.source}/{day:%Y%m%d}T000000Z" for day in midnights]
    return [f"{root}/{quote(item.path)}" for root in roots]


def _download(work: Workspace, places: Mapping[Input, Sequence[str]]) -> None:
    if not places:
        return
    stopping = threading.Event()
    total = sum(item.size for item in places)
    with work.progress.task(
        f"Downloading {len(places)} file{'s' * (len(places) > 1)}", total, "bytes"
    ) as task:

        def get(item: Input) -> None:
            done = 0

            def position(now: int) -> None:
                nonlocal done
                if stopping.is_set():
                    raise CancelledError
                task.advance(now - done)
                done = now

            first, *fallbacks = places[item]
            try:
                http.download(work, item.source, first, item.sha256, item.size, position)
            except http.NotFoundError:
                for url in fallbacks:
                    with suppress(InputError):
                        http.download(work, item.source, url, item.sha256, item.size, position)
                        return
                raise

        pool = ThreadPoolExecutor(PARALLEL_DOWNLOADS)
        try:
            futures = [pool.submit(get, item) for item in sorted(places, key=lambda item: -item.size)]
            for future in wait(futures, return_when=FIRST_EXCEPTION).done:
                future.result()
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)
