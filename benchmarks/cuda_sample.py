"""Configures a CUDA source cell, compiles a few of its .cu files, and reads back their architectures.

    python benchmarks/cuda_sample.py images/<cell> [FILES]

It tries a CUDA recipe in minutes, where the whole compile takes half a day of CPU time. The files are
the shortest that launch a kernel.
"""

import re
import sys
from pathlib import Path

from matrixbuild.cli.selection import workspace
from matrixbuild.compile import job_count, run_compile, toolchain
from matrixbuild.store.folders import CellFolder

IN_CONTAINER = r"""
set -euo pipefail
sed 's/bdist_wheel .*/build --cmake-only/' /opt/compile/compile.sh | bash
cd /build/pytorch/build
grep -x 'USE_CUDA:BOOL=\(1\|ON\)' CMakeCache.txt
ninja -t targets all | grep -o '^[^:]*\.cu\.o' >/tmp/objects
grep -l '<<<\|gpu_kernel(' ../aten/src/ATen/native/cuda/*.cu | xargs ls -Sr | sed 's|^\.\.||; s|$|.o|' |
    xargs -I{} sh -c 'grep -F {} /tmp/objects || true' | sed -n "1,$0p" >/tmp/sample
xargs ninja -j "$MAX_JOBS" </tmp/sample
for object in $(cat /tmp/sample); do
    echo "${object##*/}" $(cuobjdump --list-elf --list-ptx "$object")
done >/out/listing.whl # run_compile hands back the one file with this ending.
"""


def main(folder: str, count: str = "20") -> int:
    lock, files = CellFolder(Path(folder)).read_locked()
    # That step would compile the whole tree.
    files = {name: content for name, content in files.items() if not name.endswith("-unity.sh")}
    wanted = {(arch.removesuffix("+PTX").replace(".", ""), "cubin") for arch in lock.cell.archs}
    wanted |= {(arch[:-4].replace(".", ""), "ptx") for arch in lock.cell.archs if arch.endswith("+PTX")}
    with workspace() as work, work.store.scratch() as scratch, toolchain(work, lock, files, scratch) as image:
        command = ["bash", "-c", IN_CONTAINER, count]
        lines = (
            run_compile(work, image, scratch, job_count(work.engine, lock.cell), command)
            .read_text()
            .splitlines()
        )
    right = 0
    for line in lines:
        found = set(re.findall(r"sm_(\w+)\.(cubin|ptx)", line))
        right += found == wanted
        print(line.split()[0], *(f"sm_{arch}.{kind}" for arch, kind in sorted(found)))
    print(f"{right} of {len(lines)} objects hold code for exactly {' '.join(lock.cell.archs)}")
    return int(right != int(count))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
