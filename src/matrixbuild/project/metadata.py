"""Asking a source tree what it is and what it needs. Its code runs only in a container of the cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from email.message import Message
from email.parser import HeaderParser
from pathlib import Path

from packaging.utils import canonicalize_name

from matrixbuild.build import StepError
from matrixbuild.documents import from_json, read_json, to_json
from matrixbuild.engine import mount
from matrixbuild.model.lock import Input, fingerprint
from matrixbuild.render import TEMPLATES
from matrixbuild.workspace import Workspace

SCRIPTS = TEMPLATES / "project/scripts"
SECONDS = 600
_ANSWER = "@answer "


@dataclass(frozen=True, kw_only=True)
class Tree:
    """Archives that unpack into one folder, and where in it a package is built."""

    name: str
    archives: tuple[Input, ...]
    folder: str = "."

    @property
    def plan(self) -> dict[str, object]:
        return {"archives": [item.filename for item in self.archives], "folder": self.folder}


@dataclass(frozen=True, kw_only=True)
class Answer:
    build_requires: tuple[str, ...] = ()
    missing_module: str | None = None
    metadata: str | None = None
    output: tuple[str, ...] = ()

    @property
    def headers(self) -> Message:
        return HeaderParser().parsestr(self.metadata or "")


@dataclass(frozen=True)
class Inspector:
    work: Workspace
    image: str
    lock_sha256: str

    def installed(self) -> dict[str, str]:
        """The cell's Python packages and their versions."""
        listed = from_json(self._ask({}, ()).read_bytes(), dict[str, str], "The cell's list of packages")
        return {canonicalize_name(name): version for name, version in listed.items()}

    def describe(self, tree: Tree, tools: Sequence[Input]) -> Answer:
        """`tools` are wheels to have installed meanwhile."""
        with self.work.progress.task(f"Reading the metadata of {tree.name}"):
            return read_json(self._ask(tree.plan, (*tree.archives, *tools)), Answer)

    def _ask(self, plan: Mapping[str, object], inputs: Sequence[Input]) -> Path:
        def make(scratch: Path) -> Path:
            scratch.chmod(0o755)
            (scratch / "all").mkdir()
            (scratch / "all").chmod(0o755)
            for item in inputs:
                (scratch / "all" / item.filename).hardlink_to(self.work.store.blob(item.sha256))
            command = ["timeout", str(SECONDS), "python", "-B", "/mnt/project/describe.py"]
            mounts = [mount(scratch, "/mnt/inputs"), mount(SCRIPTS, "/mnt/project")]
            _, output = self.work.engine.run(self.image, [*command, to_json(plan).decode()], mounts=mounts)
            self.work.progress.log(output)
            _, found, answer = output.rpartition(_ANSWER)
            if not found:
                raise StepError("Reading a package's metadata", output.splitlines())
            (scratch / "answer.json").write_text(answer.partition("\n")[0])
            return scratch / "answer.json"

        scripts = [path.read_text() for path in sorted(SCRIPTS.glob("*.py"))]
        return self.work.store.derive(fingerprint("metadata", self.lock_sha256, scripts, plan, inputs), make)
