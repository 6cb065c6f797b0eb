"""What PyPI's wheels say about a torch release that is newer than the rules."""

import re
from contextlib import suppress
from typing import Any

from matrixbuild.errors import UnsolvableError
from matrixbuild.model.request import Release
from matrixbuild.sources import pypi
from matrixbuild.workspace import Workspace

# What the oldest Python of such a release may be, as 3.N.
OLDEST_PYTHONS = range(10, 20)


def read_release(work: Workspace, version: str) -> Release | None:
    """`None` if the index does not have it; PyTorch's own index still may."""
    for python in OLDEST_PYTHONS:
        with suppress(UnsolvableError):
            return _release({p["name"]: p for p in pypi.solve_everywhere(work, f"torch=={version}", python)})
    return None


def _release(packages: dict[str, dict[str, Any]]) -> Release | None:
    wheels = [wheel for wheel in packages["torch"]["wheels"] if wheel["url"].endswith("_x86_64.whl")]
    minors = {int(match[1]) for wheel in wheels if (match := re.search(r"-cp3(\d+)-.*linux", wheel["url"]))}
    runtimes = (p["version"] for name, p in packages.items() if name.startswith("nvidia-cuda-runtime"))
    cuda = next((".".join(runtime.split(".")[:2]) for runtime in runtimes), None)
    date = min((wheel["upload-time"].date() for wheel in wheels if "upload-time" in wheel), default=None)
    return (
        Release(pythons=tuple(f"3.{minor}" for minor in sorted(minors)), cuda=cuda, date=date)
        if minors
        else None
    )
