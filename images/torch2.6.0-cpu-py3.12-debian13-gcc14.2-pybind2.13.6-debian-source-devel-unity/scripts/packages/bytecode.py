"""Usage: bytecode.py EPOCH

Gives the Python files named on standard input that date, and compiles them to the same bytes every time.

A .pyc depends on which strings its compiler has met before. So each batch of files is compiled in a
fresh copy of this one process, and the batches do not depend on the number of cores.
"""

import contextlib
import gc
import importlib.util
import marshal
import os
import py_compile
import struct
import sys
import types

BATCH = 40
# Where a part is installed, which is not where it will run.
STAGING = "/out"
# A .pyc starts with this, its source's date and its source's size.
MAGIC = importlib.util.MAGIC_NUMBER + bytes(0 if sys.version_info < (3, 7) else 4)


def holds_address(value, in_set=False):
    """Whether a set of constants is ordered by the address of None, which changes from run to run."""
    if isinstance(value, types.CodeType):
        value = value.co_consts
    if isinstance(value, (tuple, frozenset)):
        return any(holds_address(item, in_set or isinstance(value, frozenset)) for item in value)
    return in_set and (value is None or value is Ellipsis)


def came_compiled(path):
    """Whether the file's package holds a .pyc that Python takes as it is."""
    source = os.stat(path)
    header = MAGIC + struct.pack("<II", int(source.st_mtime) % 2**32, source.st_size)
    with contextlib.suppress(FileNotFoundError), open(importlib.util.cache_from_source(path), "rb") as file:
        return file.read(len(header)) == header
    return False


def compile_file(path):
    final = path[len(STAGING) :] if path.startswith(STAGING + "/") else path
    # Some packages ship files for another Python.
    with contextlib.suppress(py_compile.PyCompileError):
        written = py_compile.compile(path, dfile=final, doraise=True)
        # From 3.11, sets are written in sorted order.
        if sys.version_info < (3, 11):
            with open(written, "rb") as file:
                code = marshal.loads(file.read()[len(MAGIC) + 8 :])
            if holds_address(code):
                os.remove(written)


def start(function, argument):
    """Call the function in a child process, whose id is returned."""
    child = os.fork()
    if child == 0:
        function(argument)
        os._exit(0)
    return child


def finish(child):
    if os.waitpid(child, 0)[1]:
        os._exit(1)


def compile_batch(paths):
    for path in paths:
        compile_file(path)


def compile_batches(batches):
    for batch in batches:
        finish(start(compile_batch, batch))


def main():
    # When a collection runs depends on the number of cores, and it would free strings.
    gc.disable()
    paths = [os.fsdecode(path) for path in sorted(sys.stdin.buffer.read().split(b"\0")) if path]
    paths = [path for path in paths if not came_compiled(path)]
    for path in paths:
        os.utime(path, (int(sys.argv[1]),) * 2)
    batches = [paths[first : first + BATCH] for first in range(0, len(paths), BATCH)]
    count = len(os.sched_getaffinity(0))
    for child in [start(compile_batches, batches[first::count]) for first in range(count)]:
        finish(child)


main()
