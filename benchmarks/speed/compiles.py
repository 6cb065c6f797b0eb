"""The compile of Debian's tree: cold, for a nearby commit, for another Python, and for another flavor."""

import random
import re
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cells import locked, matrixbuild
from compiling import Mode, Timing, timed_compile
from rows import Row, ratio

from matrixbuild.compile import compile_wheel
from matrixbuild.store import file_sha256
from matrixbuild.store.folders import CellFolder
from matrixbuild.workspace import Workspace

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

    def built(self) -> Path:
        """The wheel that `matrixbuild build` gives today. The compiler's cache may serve any of it."""
        cell = self.cell()
        matrixbuild("build", "--lock", cell.path)
        return compile_wheel(self.work, *cell.read_locked())

    def ours(self) -> Path:
        return self._once("cold", unity=True)

    def plain(self) -> Path:
        """Upstream's own build. A file that is in no group is taken from our compile, which saves an hour."""
        self.built()
        return self._once("plain", unity=False)

    def _once(self, mode: Mode, unity: bool) -> Path:
        keep = self.kept(mode)
        if not (keep / "timing.json").exists():
            timed_compile(self.work, self.cell(unity=unity), mode, keep)
        return keep

    def cold(self) -> Iterator[Row]:
        """The files that both builds share cost the baseline what they cost us, which is too little."""
        ours, plain = (Timing.read(kept / "timing.json") for kept in (self.ours(), self.plain()))
        grouped = {name for unit in ours.units if " " in unit for name in unit.split()}
        # A file that left its group was compiled alone, as the baseline would compile it.
        if cached := grouped - set(plain.units) - set(ours.units):
            sys.exit(f"{len(cached)} files of the baseline were in the cache. Use a new MATRIXBUILD_HOME.")
        shared = sum(cost for unit, cost in ours.units.items() if " " not in unit and unit not in plain.units)
        work = f"Cold compile of {self.torch}"
        yield ratio(work, ours.cpu_seconds, plain.cpu_seconds + shared, "s of CPU", 2)

    def commit(self, seed: int = 0) -> Iterator[Row]:
        """The files are drawn from the whole tree. Those of a real commit lie together, and share groups."""
        cold = Timing.read(self.ours() / "timing.json")
        names = (name for unit in cold.units for name in unit.split())
        # A CPU kernel is compiled through a file in build/ for each instruction set.
        written = (re.sub(r"^build/(.*/native/.*\.cpp)\..*", r"\1", name) for name in names)
        sources = {name for name in written if re.fullmatch(r"(?!.*generated)(aten|c10|torch)/.*\.cpp", name)}
        changed = shlex.join(random.Random(seed).sample(sorted(sources), CHANGED_FILES))
        script = f"""for file in {changed}; do test -f $file; echo 'static_assert(1, "");' >>$file; done"""
        wheel = self.built()
        timing = timed_compile(self.work, self.cell(), "warm", self.kept("commit"), {"change.sh": script})
        work = f"{CHANGED_FILES} changed files, against our cold compile"
        yield ratio(work, timing.cpu_seconds, cold.cpu_seconds, "s of CPU", 8)
        first, second = map(file_sha256, (wheel, *self.kept("commit").glob("*.whl")))
        again = sum(len(unit.split()) for unit in timing.units if "/CMakeFiles/" not in unit)
        yield Row(
            work=f"Its wheel, with {again} files compiled again from the same code",
            result=f"{second[:16]} against {first[:16]}",
            target="The same sha256",
            met=first == second,
        )

    def python(self) -> Iterator[Row]:
        self.built()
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
