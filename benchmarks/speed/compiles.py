"""The compile of Debian's tree: cold, for a nearby commit, for another Python, and for another flavor."""

import random
import re
import shlex
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cells import locked, matrixbuild
from compiling import Timing, timed_compile
from rows import Row, ratio

from matrixbuild.documents import to_json
from matrixbuild.store.folders import CellFolder
from matrixbuild.workspace import Workspace

BASELINES = Path(__file__).with_name("baselines")
CHANGED_FILES = 20


@dataclass(frozen=True)
class Compiles:
    """A cold compile takes hours, so its wheel and timing are kept in the store until they are deleted."""

    work: Workspace
    scratch: Path
    torch: str

    def cell(self, **axes: object) -> CellFolder:
        entry = {"torch": self.torch, "cuda": "none", "variant": "debian-source", "unity": True, **axes}
        folder = self.scratch / "-".join(map(str, entry.values()))
        if not folder.exists():
            locked(folder, [entry])
        return CellFolder(next(folder.glob("images/*")))

    def kept(self, name: str) -> Path:
        return self.work.store.folder("benchmarks") / f"{self.torch}-{name}"

    def upstream(self) -> Path:
        keep = self.kept("upstream")
        if not (keep / "timing.json").exists():
            timing = timed_compile(self.work, self.cell(unity=False), "upstream", keep)
            (BASELINES / f"{self.torch}.json").write_bytes(to_json(timing))
        return keep

    def ours(self) -> Path:
        keep = self.kept("cold")
        if not (keep / "timing.json").exists():
            timed_compile(self.work, self.cell(), "cold", keep)
        return keep

    def _baseline(self) -> Timing:
        committed = BASELINES / f"{self.torch}.json"
        return Timing.read(committed if committed.exists() else self.upstream() / "timing.json")

    def cold(self) -> Iterator[Row]:
        ours, other = Timing.read(self.ours() / "timing.json"), self._baseline()
        if ours.processor != other.processor:
            other = Timing.read(self.upstream() / "timing.json")
        yield ratio(f"Cold compile of {self.torch}", ours.cpu_seconds, other.cpu_seconds, "s of CPU", 2)

    def commit(self, seed: int = 0) -> Iterator[Row]:
        """The files are drawn from the whole tree. Those of a real commit lie together, and share groups."""
        cold = Timing.read(self.ours() / "timing.json")
        names = (name for unit in cold.units for name in unit.split())
        # A CPU kernel is compiled through a file in build/ for each instruction set.
        written = (re.sub(r"^build/(.*/native/.*\.cpp)\..*", r"\1", name) for name in names)
        sources = {name for name in written if re.fullmatch(r"(?!.*generated)(aten|c10|torch)/.*\.cpp", name)}
        changed = shlex.join(random.Random(seed).sample(sorted(sources), CHANGED_FILES))
        # A new value each time, so that an earlier run has left nothing in the cache.
        line = f'static_assert({time.time_ns()} > 0, "");'
        script = f"for file in {changed}; do test -f $file; echo '{line}' >>$file; done"
        timing = timed_compile(self.work, self.cell(), "warm", self.kept("commit"), {"change.sh": script})
        work = f"{CHANGED_FILES} changed files, against our cold compile"
        yield ratio(work, timing.cpu_seconds, cold.cpu_seconds, "s of CPU", 8)

    def python(self) -> Iterator[Row]:
        self.ours()
        keep = self.kept("python")
        timing = timed_compile(self.work, self.cell(python="3.11"), "warm", keep)
        libraries = "".join((keep / f"unity/{target}.tsv").read_text() for target in ("c10", "torch_cpu"))
        compiled = [name for unit in timing.units for name in unit.split()]
        others = [name for name in compiled if f"/build/pytorch/{name}\t" in libraries]
        yield Row(
            work="The same commit for another Python",
            result=f"{timing.cpu_seconds:,.0f} s of CPU; {len(others)} files of libtorch compile",
            target="Only the bindings",
            met=not others,
        )

    def flavor(self) -> Iterator[Row]:
        first, other = self.cell(), self.cell(flavor="runtime", pybind="2.13.5")
        matrixbuild("build", "--lock", first.path)
        wheels = set(self.work.store.root.glob("derived/*/*/*.whl"))
        matrixbuild("build", "--lock", other.path)
        made = set(self.work.store.root.glob("derived/*/*/*.whl")) - wheels
        yield Row(
            work="Another pybind11 and flavor",
            result=f"{len(made)} wheels compiled",
            target="Nothing compiles",
            met=not made and first.read_record().wheel == other.read_record().wheel,
        )
