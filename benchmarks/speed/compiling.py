"""One timed compile of PyTorch: ours, or upstream's own wheel build in the same toolchain."""

import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from matrixbuild.compile import job_count, run_compile, toolchain
from matrixbuild.documents import to_json
from matrixbuild.store.folders import CellFolder
from matrixbuild.workspace import Workspace

SCRIPTS = Path(__file__).with_name("scripts")
Mode = Literal["plain", "cold", "warm"]


@dataclass(frozen=True, kw_only=True)
class Timing:
    processor: str
    jobs: int
    cpu_seconds: float
    """User and system time of the container's whole command, from unpacking the source to the wheel."""
    units: dict[str, float]
    """CPU seconds of each run of the compiler, by the files that it compiled. Cache hits are absent."""

    @classmethod
    def read(cls, path: Path) -> Timing:
        return msgspec.json.decode(path.read_bytes(), type=cls)


def timed_compile(
    work: Workspace, folder: CellFolder, mode: Mode, keep: Path, steps: Mapping[str, str] = {}
) -> Timing:
    """Leaves the wheel and timing.json in `keep`. `steps` are scripts that change the tree first."""
    lock, files = folder.read_locked()
    files |= {f"scripts/compile/benchmark/{path.name}": path.read_bytes() for path in SCRIPTS.glob("*.sh")}
    files |= {f"scripts/compile/prepare/000-{name}": text.encode() for name, text in steps.items()}
    jobs = job_count(work.engine, lock.cell)
    with work.store.scratch() as scratch, toolchain(work, lock, files, scratch) as image:
        wheel = run_compile(work, image, scratch, jobs, ["bash", "/opt/compile/benchmark/compile.sh", mode])
        shutil.rmtree(keep, ignore_errors=True)
        wheel.parent.rename(keep)
    timing = read_timing(keep, jobs)
    (keep / "timing.json").write_bytes(to_json(timing))
    return timing


def read_timing(out: Path, jobs: int) -> Timing:
    units: dict[str, float] = {}
    for line in (out / "objects.txt").read_text().splitlines():
        user, system, source = line.split(" ", 2)
        group = out / "unity" / Path(source).name
        members = re.findall(r'#include "(.*)"', group.read_text()) if group.is_file() else [source]
        name = " ".join(member.removeprefix("/build/pytorch/") for member in members)
        units[name] = round(units.get(name, 0) + float(user) + float(system), 1)
    clocks = re.findall(r"(\d+)m([\d.]+)s", (out / "times").read_text())
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    total = sum(60 * int(minutes) + float(seconds) for minutes, seconds in clocks)
    return Timing(processor=processor, jobs=jobs, cpu_seconds=round(total), units=units)
