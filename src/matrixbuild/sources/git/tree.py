"""Locking a commit with all its submodules, and getting what was locked again."""

import dataclasses
import datetime
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

from matrixbuild.errors import InputError
from matrixbuild.model.lock import Input
from matrixbuild.progress import Progress
from matrixbuild.settings import Settings
from matrixbuild.sources.git.addresses import is_network, top_address
from matrixbuild.sources.git.archive import archive
from matrixbuild.sources.git.checkout import require_clean
from matrixbuild.sources.git.listing import list_tree
from matrixbuild.sources.git.names import sha_on
from matrixbuild.sources.git.objects import Pin, Session, obtain
from matrixbuild.sources.git.pins import submodule_pins, top_pin
from matrixbuild.store import Store

PARALLEL_FETCHES = 8
MAX_REPOSITORIES = 500


def _walk(session: Session, top: Pin, needed: Callable[[Pin], bool]) -> list[Input]:
    """Fetch and archive the top, and every needed submodule as soon as its parent has arrived."""
    inputs: list[Input] = []

    def fetch(pin: Pin) -> list[Pin]:
        snapshot = obtain(session, pin)
        entries = list_tree(snapshot)
        inputs.append(archive(session.store, snapshot, entries))
        return list(filter(needed, submodule_pins(session, snapshot, entries)))

    with (
        session.progress.task(f"Fetching {top.name} {top.sha[:7]} and its submodules") as task,
        ThreadPoolExecutor(PARALLEL_FETCHES) as pool,
    ):
        try:
            pending, total = {pool.submit(fetch, top)}, 1
            while pending:
                done, pending = wait(pending, return_when=FIRST_COMPLETED)
                found = [pin for future in done for pin in future.result()]
                total += len(found)
                if total > MAX_REPOSITORIES:
                    raise InputError(f"{top.sha} has more submodules than the limit of {MAX_REPOSITORIES}.")
                pending |= {pool.submit(fetch, pin) for pin in found}
                task.update(total - len(pending), total)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            session.git.stop()
    return sorted(inputs, key=lambda item: (item.name != top.name, item.name, item.path))


def lock_tree(
    store: Store, settings: Settings, repository: str | None, sha: str, progress: Progress
) -> tuple[Input, ...]:
    """A stored tar for the commit and for each submodule. Unpacked into one folder they give the tree."""
    session = Session(store, settings, progress)
    address = top_address(repository)
    require_clean(session.git, address)
    return tuple(_walk(session, top_pin(session, address, sha), lambda _: True))


def lock_dependency(
    store: Store, settings: Settings, url: str, name: str, ref: str, date: datetime.date, progress: Progress
) -> tuple[Input, ...]:
    """The same for a repository that a project requires. A branch is taken as it stood on the date."""
    if not is_network(url):
        raise InputError(f"The requirement {url!r} is not an https, http, ssh or git URL.")
    session = Session(store, settings, progress)
    top = top_pin(session, url, sha_on(session, url, ref or "HEAD", date))
    return tuple(_walk(session, dataclasses.replace(top, top=name), lambda _: True))


def restore(
    store: Store,
    settings: Settings,
    repository: str | None,
    sha: str,
    wanted: Sequence[Input],
    progress: Progress,
) -> None:
    """Make again those of a lock's tars that the store lacks."""
    missing = [item for item in wanted if not store.holds(item)]
    if not missing:
        return

    def leads_to_missing(pin: Pin) -> bool:
        return any(f"{item.name}/".startswith(f"{pin.path}/") for item in missing)

    session = Session(store, settings, progress)
    made = _walk(session, top_pin(session, top_address(repository), sha), leads_to_missing)
    by_commit = {(item.name, item.version): item for item in made}
    for item in missing:
        found = by_commit.get((item.name, item.version))
        if found is None:
            problem = f"PyTorch {sha} does not hold it"
        elif (found.sha256, found.size) != (item.sha256, item.size):
            problem = f"git gives sha256 {found.sha256} and {found.size} bytes"
        else:
            continue
        raise InputError(
            f"The lock has {item.name} at {item.version}, with sha256 {item.sha256} and {item.size} bytes, "
            f"but {problem}.",
            "The lock was edited or damaged. Get it again, or lock the cell again.",
        )
