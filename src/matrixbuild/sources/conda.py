"""conda-forge: solving with py-rattler, for the cell's platform and never the host's."""

import asyncio
import datetime
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Final

import rattler
from rattler.exceptions import GatewayError, SolverError
from rattler.networking import AuthenticationMiddleware, RetryMiddleware

from matrixbuild.errors import InputError, UnsolvableError
from matrixbuild.model.lock import Input
from matrixbuild.model.recipe import Recipe
from matrixbuild.sources import clients, http, period
from matrixbuild.sources.addresses import address
from matrixbuild.workspace import Workspace

SOURCE = "conda-forge"
PLATFORMS: Final = ("linux-64", "noarch")


class Conda:
    def __init__(self, work: Workspace) -> None:
        self._work = work
        self._url = address(work.settings, SOURCE)
        self._channels = [rattler.Channel(self._url)]
        with _variables(clients.conda().environment()):
            client = rattler.Client([AuthenticationMiddleware(), RetryMiddleware(http.ATTEMPTS)])
        self._gateway = rattler.Gateway(cache_dir=work.store.folder("indexes", SOURCE), client=client)

    def lock(self, recipe: Recipe, specs: Sequence[str]) -> tuple[Input, ...]:
        try:
            records = asyncio.run(self._solve_period(recipe, specs))
        except SolverError as error:
            self._work.progress.log(str(error))
            raise UnsolvableError(f"conda-forge has no packages that fit {', '.join(specs)}.") from error
        except GatewayError as error:
            http.probe(self._work, SOURCE, self._url)
            raise InputError(f"Cannot read conda-forge's index: {error}", http.TRY_LATER) from error
        return tuple(sorted(map(_input, records), key=lambda item: item.name))

    async def _solve(
        self, recipe: Recipe, specs: Sequence[str], ceilings: Sequence[str] = ()
    ) -> list[rattler.RepoDataRecord]:
        virtual = {"__unix": "0", "__linux": "4.18", "__glibc": recipe.glibc}
        if recipe.cell.cuda:
            # The newest CUDA that the driver takes: a driver runs its whole major version.
            virtual["__cuda"] = recipe.cell.cuda.partition(".")[0] + ".99"
        return await rattler.solve(
            self._channels,
            specs,
            gateway=self._gateway,
            platforms=PLATFORMS,
            constraints=[*recipe.caps, *ceilings],
            virtual_packages=[
                rattler.GenericVirtualPackage(
                    rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
                )
                for name, version in virtual.items()
            ],
        )

    async def _solve_period(self, recipe: Recipe, specs: Sequence[str]) -> list[rattler.RepoDataRecord]:
        """Hold each Python library to the versions of the cell's date, where the others allow it.

        A timestamp is the date of a build, so it only says that the version existed by then.
        """
        records = await self._solve(recipe, specs)
        libraries = sorted(
            record.name.normalized
            for record in records
            if record.name.normalized not in recipe.undated
            and any(dependency.split()[0] == "python" for dependency in record.depends)
        )
        found = await self._gateway.query(self._channels, PLATFORMS, libraries, recursive=False)
        builds = [record for records in found for record in records]
        ceilings: list[str] = []
        for name in libraries:
            own = [record for record in builds if record.name.normalized == name]
            for ceiling in dict.fromkeys(_newest(own, date) for date in period.dates(recipe.cell.as_of)):
                if ceiling is None:
                    continue
                try:
                    records = await self._solve(recipe, specs, [*ceilings, f"{name} <={ceiling}"])
                except SolverError:
                    continue
                ceilings.append(f"{name} <={ceiling}")
                break
        return records


@contextmanager
def _variables(values: dict[str, str]) -> Iterator[None]:
    """py-rattler reads its proxy and CA from the environment, when its client is made."""
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)


def _newest(builds: list[rattler.RepoDataRecord], date: datetime.date) -> str | None:
    versions = [b.version for b in builds if b.timestamp is None or b.timestamp.date() <= date]
    return str(max(versions)) if versions else None


def _input(record: rattler.RepoDataRecord) -> Input:
    if record.sha256 is None or record.size is None:
        raise InputError(f"conda-forge's index has no sha256 for {record.file_name}.", "Try another mirror.")
    return Input(
        source=SOURCE,
        name=record.name.normalized,
        version=str(record.version),
        path=f"{record.subdir}/{record.file_name}",
        size=record.size,
        sha256=record.sha256.hex(),
    )
