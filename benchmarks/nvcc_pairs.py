"""Compares the resolver's verdict on pairs of nvcc and gcc with what compiling shows.

Needs micromamba and about 6 GB of temporary disk. Prints a Markdown table, and exits with 1 on a mismatch.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from matrixbuild.model.request import Request
from matrixbuild.resolve import Conflict, Rules, load_rules, resolve

NVCCS = ("12.0", "12.2", "12.4", "12.6", "12.8", "13.0")
GCCS = ("10.3", "10.4", "12.4", "13.3", "14.3", "15.2", "16.1")
GLIBC = "2.17"

# The headers are those in which the known bad pairs fail.
KERNEL = """\
#include <chrono>
#include <functional>
#include <tuple>
__global__ void twice(float* x) { x[threadIdx.x] *= 2; }
void run(float* x) {
  std::function<void(float*)> launch = [](float* p) { twice<<<1, 32>>>(p); };
  launch(std::get<0>(std::make_tuple(x, std::chrono::steady_clock::now())));
}
"""


def install(root: Path, name: str, *packages: str) -> Path:
    create = ["micromamba", "create", "--yes", "--quiet", "--root-prefix", str(root), "--name", name]
    subprocess.run([*create, "--override-channels", "--channel", "conda-forge", *packages], check=True)
    return root / "envs" / name / "bin"


def first_error(nvcc: Path, gxx: Path, source: Path) -> str | None:
    command = [nvcc, "-ccbin", gxx, "-std=c++17", "-c", source, "-o", source.with_suffix(".o")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return None
    return "unsupported" if "unsupported GNU version" in done.stderr else done.stderr.strip().splitlines()[0]


def rules_with_every_gcc(root: Path) -> Rules:
    """The shipped rules, and an OS that packages these compilers."""
    system = f"{{codename: bench, date: 2020-01-01, glibc: {GLIBC}, gcc: {' '.join(GCCS)}}}"
    (root / "rules.yaml").write_text(f"systems: {{debian99: {system}}}")
    return load_rules(root / "rules.yaml")


def allowed(rules: Rules, nvcc: str, gcc: str) -> bool:
    try:
        return resolve(Request(os="debian99", cuda=nvcc, gcc=gcc), rules).cell.nvcc == nvcc
    except Conflict:
        return False


def main(root: Path) -> int:
    source = root / "kernel.cu"
    source.write_text(KERNEL)
    rules = rules_with_every_gcc(root)
    nvccs = {v: install(root, f"nvcc{v}", "cuda-nvcc-impl", f"cuda-version={v}") / "nvcc" for v in NVCCS}
    gxxs = {v: install(root, f"gcc{v}", f"gxx_impl_linux-64={v}", f"sysroot_linux-64={GLIBC}") for v in GCCS}
    print("| nvcc |", " | ".join(f"gcc {gcc}" for gcc in GCCS), "|\n" + "|---" * (len(GCCS) + 1) + "|")
    mismatches = 0
    for nvcc in NVCCS:
        row = []
        for gcc in GCCS:
            error = first_error(nvccs[nvcc], gxxs[gcc] / "x86_64-conda-linux-gnu-g++", source)
            verdict = allowed(rules, nvcc, gcc)
            mismatches += verdict != (error is None)
            row.append(f"{'allows' if verdict else 'refuses'} / {error or 'works'}")
        print(f"| {nvcc} |", " | ".join(row), "|")
    print(f"\n{mismatches} mismatches in {len(NVCCS) * len(GCCS)} pairs.")
    return 1 if mismatches else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
