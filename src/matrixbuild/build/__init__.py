"""Store to Image: BuildKit assembles a stage of the locked Dockerfile, with no network."""

import re
import subprocess
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec
import tenacity

from matrixbuild.build.builders import BuildKit, choose_buildkit
from matrixbuild.build.context import write_context
from matrixbuild.build.stages import needs
from matrixbuild.engine import CELL_LABEL, LOCK_LABEL, PLATFORM
from matrixbuild.errors import BuildError
from matrixbuild.fetch import fetch
from matrixbuild.model.lock import Lock
from matrixbuild.model.recipe import EPOCH
from matrixbuild.workspace import Workspace

AXES = ("os", "cuda", "gcc", "python", "torch", "pybind", "variant", "flavor", "nvcc", "built_cuda", "commit")
KEPT_LINES = 20_000
# BuildKit can lose track of a step that two builds share: moby/buildkit#2303.
_SOLVER_RACE = re.compile(r"inconsistent graph state|failed to get state for index")
_STEP = re.compile(r"#(\d+) \[([\w-]+) +(\d+)/\d+\] (?:RUN|ADD|COPY)")
_FINISHED = re.compile(r"#(\d+) (?:DONE|CACHED)")


class StepError(BuildError):
    """A build or compile that failed, with the end of its output for the pipeline to diagnose."""

    def __init__(self, what: str, output: Sequence[str]) -> None:
        super().__init__(f"{what} failed.")
        self.output = output


def labels(lock: Lock) -> dict[str, str]:
    cell = lock.cell
    return {
        **{f"io.matrixbuild.{axis.replace('_', '-')}": getattr(cell, axis) or "none" for axis in AXES},
        CELL_LABEL: msgspec.json.encode(cell).decode(),
        LOCK_LABEL: lock.sha256,
        "org.opencontainers.image.title": cell.name,
        "org.opencontainers.image.version": cell.version,
    }


def build(
    work: Workspace,
    lock: Lock,
    files: Mapping[str, bytes],
    tag: str,
    *,
    target: str | None = None,
    wheel: Path | None = None,
    cached: bool = True,
    given: Mapping[str, str] = {},
    buildkit: BuildKit | None = None,
) -> None:
    """Fetch what the stage needs, and leave it on the engine under `tag`.

    `given` holds stages that need no building, each with the local image that stands for it.
    """
    needed = needs(files["Dockerfile"], target, given)
    derived = {"base": fetch(work, lock, needed.groups)} | ({"torch": wheel} if wheel else {})
    options = ["--target", target] if target else [f"--label={k}={v}" for k, v in labels(lock).items()]
    options += [] if cached else ["--no-cache"]
    options += [f"--build-context={stage}=docker-image://{image}" for stage, image in given.items()]
    options += (buildkit or choose_buildkit(work)).options
    with work.store.scratch() as scratch:
        # BuildKit knows a context by its folder's name, and is then only sent the files that are new.
        context = scratch / "matrixbuild"
        write_context(context, work.store, lock, files, needed.groups, derived)
        arguments = [*options, "--tag", tag, str(context)]
        _follow(work, f"Building the {target or 'image'}", needed.steps, arguments)


def _lost_race(error: BaseException) -> bool:
    return isinstance(error, StepError) and bool(_SOLVER_RACE.search(error.output[-1]))


@tenacity.retry(
    retry=tenacity.retry_if_exception(_lost_race), stop=tenacity.stop_after_attempt(3), reraise=True
)
def _follow(work: Workspace, title: str, steps: int, arguments: list[str]) -> None:
    output: deque[str] = deque([""], maxlen=KEPT_LINES)
    # BuildKit may report one step under several numbers.
    stages: dict[str, tuple[str, str]] = {}
    finished: set[tuple[str, str]] = set()
    with work.progress.task(title, steps) as task:
        try:
            for line in _buildx(arguments):
                work.progress.log(line)
                output.append(line)
                if match := _STEP.match(line):
                    stages[match[1]] = match[2], match[3]
                    task.update(len(finished), steps, match[2])
                elif (match := _FINISHED.match(line)) and match[1] in stages:
                    finished.add(stages[match[1]])
                elif line.endswith(" exporting to image"):
                    task.update(len(finished), steps, "writing layers")
        except subprocess.CalledProcessError as error:
            # Raises EngineError if it was the engine that went away.
            work.engine.connect()
            raise StepError(title, output) from error


def _buildx(arguments: list[str]) -> Iterator[str]:
    command = ["docker", "buildx", "build", "--progress=plain", "--network=none", f"--platform={PLATFORM}"]
    command += ["--provenance=false", f"--build-arg=SOURCE_DATE_EPOCH={EPOCH}", *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    ) as process:
        try:
            yield from (line.rstrip("\n") for line in process.stdout or ())
        except BaseException:
            process.terminate()
            raise
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
