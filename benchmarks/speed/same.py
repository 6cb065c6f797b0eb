"""Whether the unity build's wheel is the plain one in all but speed. Both run in the cell's own image."""

import statistics
import subprocess
import sys
import tarfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from compiles import Compiles
from compiling import SCRIPTS
from rows import Row
from uv import find_uv_bin

from matrixbuild.engine import mount

SIDES = ("plain", "unity")
TEST_NEEDS = ("expecttest", "hypothesis", "psutil", "pytest", "pyyaml")
LEAST_PASSED = 2000
TRAINING_ROUNDS = 15
# Weak symbols are copies of inline functions, which a compiler may leave out.
STRONG = "find . -name '*.so' | xargs nm -AD --defined-only | sed 's/:[0-9a-f]*//' | grep -v ' [WVwvu] '"


def same(compiles: Compiles) -> Iterator[Row]:
    work, cell, folder = compiles.work, compiles.cell(), compiles.scratch / "same"
    lock = cell.read_lock()
    wheels = [*compiles.plain().glob("*.whl"), compiles.built()]
    for side, wheel in zip(SIDES, wheels, strict=True):
        zipfile.ZipFile(wheel).extractall(folder / side)
        for program in (folder / side).glob("torch/bin/*"):
            program.chmod(0o755)
    (source,) = (item for item in lock.inputs["source"] if ".orig." in item.filename)
    with tarfile.open(work.store.blob(source.sha256)) as tar:
        tar.extractall(
            folder / "source", (it for it in tar if it.name.split("/")[1:2] == ["test"]), filter="data"
        )
    install = [find_uv_bin(), "pip", "install", "--system-certs", f"--python={sys.executable}", "--no-build"]
    subprocess.run(
        [*install, f"--python-version={lock.cell.python}", f"--target={folder}/needs", *TEST_NEEDS],
        check=True,
    )

    def run(side: str, command: str) -> list[str]:
        status, output = work.engine.run(
            f"{work.settings.repository}:{lock.cell.name}",
            ["bash", "-eo", "pipefail", "-c", command],
            mounts=[mount(folder / side, "/wheel"), mount(folder, "/same"), mount(SCRIPTS, "/scripts")],
            environment={"PYTHONPATH": "/wheel:/same/needs", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"},
            working_dir="/wheel",
        )
        if status:
            sys.exit(output[-5000:])
        return output.splitlines()

    def both(command: str) -> list[list[str]]:
        with ThreadPoolExecutor() as pool:
            return list(pool.map(run, SIDES, [command] * 2))

    yield _equal("Strong symbols", both(STRONG))
    yield _equal(
        "Operators, with their kernels and overloads in order", both("python /scripts/registrations.py")
    )
    tests = both(
        "cp -r /same/source/*/test /tmp; cd /tmp/test\n"
        "python /scripts/outcomes.py /tmp/outcomes >/tmp/log 2>&1 || { tail -n 40 /tmp/log; false; }\n"
        "cat /tmp/outcomes"
    )
    counts = Counter(line.split()[-1] for line in tests[0])
    yield _equal("Test outcomes", tests)
    yield Row(
        work="Those outcomes",
        result=", ".join(f"{count:,} {kind}" for kind, count in counts.most_common()),
        target=f"{LEAST_PASSED:,} passed",
        met=counts["passed"] >= LEAST_PASSED,
    )
    # A core's speed drifts by 10% within seconds. Sharing one, the two sides drift together.
    yield _training([both("taskset -c 0 python /scripts/training.py") for _ in range(TRAINING_ROUNDS)])


def _training(rounds: list[list[list[str]]]) -> Row:
    reports = [[output[-1].split() for output in sides] for sides in rounds]
    ratios = [float(unity[0]) / float(plain[0]) for plain, unity in reports]
    losses = {loss for sides in reports for _, loss in sides}
    low, median, high = statistics.quantiles(ratios)
    return Row(
        work="A training step",
        result=f"{median:.3f} times as long (quartiles {low:.3f} and {high:.3f}); loss {', '.join(losses)}",
        target="Within 3%, with one loss",
        met=median <= 1.03 and len(losses) == 1,
    )


def _equal(work: str, outputs: list[list[str]]) -> Row:
    plain, unity = map(set, outputs)
    for side, lines in zip(SIDES, (plain - unity, unity - plain), strict=True):
        for line in sorted(lines)[:40]:
            print(f"Only {side}: {line[:600]}", file=sys.stderr)
    result = f"{len(plain & unity):,} of {len(plain | unity):,} equal"
    return Row(work=work, result=result, target="All", met=plain == unity)
