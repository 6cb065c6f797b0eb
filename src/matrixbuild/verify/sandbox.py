"""Runs checks in one container of the image, under the hardest conditions in which it must work."""

import base64
import io
import tarfile
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import docker.errors
import msgspec
from docker.types import DeviceRequest

from matrixbuild.engine import Engine, output_lines
from matrixbuild.errors import EngineError
from matrixbuild.model.cell import Cell
from matrixbuild.model.record import CheckResult
from matrixbuild.progress import Progress
from matrixbuild.render import TEMPLATES
from matrixbuild.verify.catalog import Check

PROBES = Path(__file__).with_name("probes")
STRANGER = "54321:54321"
IMPORT_SECONDS = 300
ENDED_BY_ALARM = 142
REPORT_PREFIX = "@report "
# The probes travel as an argument, which needs neither a local engine nor a writable root.
START = (
    'printf %s "$1" | base64 -d | tar -xzmC /tmp && exec timeout -s KILL "$2" python /tmp/checks/runner.py'
)


@dataclass(frozen=True, kw_only=True)
class Report:
    result: CheckResult
    gpu: str | None = None
    """The cards that the check ran on."""
    output: str = ""


def run_checks(
    engine: Engine,
    image: str,
    cell: Cell,
    checks: Sequence[Check],
    gpus: DeviceRequest | None,
    progress: Progress,
) -> Iterator[Report]:
    """Exactly one report for each check, as they finish."""
    waiting = [check.name for check in checks]
    plan = {
        "cell": msgspec.to_builtins(cell),
        "checks": [asdict(check) for check in checks],
        "gpu": gpus is not None,
        "import_timeout": IMPORT_SECONDS,
    }
    last_lines: deque[str] = deque(maxlen=8)
    try:
        with engine.container(
            image,
            ["-c", START, "sh", _bundle(plan), str(IMPORT_SECONDS + sum(check.timeout for check in checks))],
            entrypoint=["sh"],
            user=STRANGER,
            read_only=True,
            tmpfs={"/tmp": "exec,mode=1777,size=4g"},
            shm_size="1g",
            # With no network, no other name resolves, and gloo looks its own host up.
            hostname="localhost",
            log_config={"type": "json-file"},
            device_requests=[gpus] if gpus else None,
            # Where NVIDIA's runtime is the default one, the image would get every GPU unasked.
            environment={} if gpus else {"NVIDIA_VISIBLE_DEVICES": "void"},
        ) as container:
            for line in output_lines(container):
                report = _parse(line)
                if report and report.result.name in waiting:
                    waiting.remove(report.result.name)
                    yield report
                elif line.strip():
                    progress.log(line)
                    last_lines.append(line)
            status = container.wait()["StatusCode"]
    except docker.errors.APIError as error:
        raise EngineError(
            f"The engine cannot run the checks in {image}: {error.explanation}", "Run `matrixbuild doctor`."
        ) from error
    if status == ENDED_BY_ALARM:
        cause = f"torch does not import within the time limit of {IMPORT_SECONDS} s"
    else:
        cause = f"the checks' process ended early, with status {status}"
    detail = "\n".join([cause, *last_lines])
    for name in waiting:
        yield Report(result=CheckResult(name=name, status="failed", detail=detail))


def _parse(line: str) -> Report | None:
    if not line.startswith(REPORT_PREFIX):
        return None
    try:
        return msgspec.json.decode(line.removeprefix(REPORT_PREFIX), type=Report)
    except msgspec.DecodeError:
        return None


def _bundle(plan: object) -> str:
    def without_caches(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        return None if member.name.endswith("__pycache__") else member

    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", dereference=True) as archive:
        archive.add(PROBES, "checks", filter=without_caches)
        archive.add(TEMPLATES / "scripts" / "probe", "checks/jit_cast_project", filter=without_caches)
        data = msgspec.json.encode(plan)
        member = tarfile.TarInfo("checks/plan.json")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return base64.b64encode(buffer.getvalue()).decode()
