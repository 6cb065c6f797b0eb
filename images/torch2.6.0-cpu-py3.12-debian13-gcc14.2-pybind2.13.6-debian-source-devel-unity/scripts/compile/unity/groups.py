"""Usage: groups.py TREE TARGET

Joins a CMake target's sources into groups that compile as one file, so that their headers are parsed once.
A file's group follows from its path and its neighbours alone, so most groups outlive a commit.
"""

import collections
import functools
import hashlib
import os
import re
import sys

import cpp

FOLDER = "/build/unity"
MOST_FILES = 24
MOST_BYTES = 400000
# What these define at start-up must exist before the files that are linked after them use it, and the
# order of an operator's overloads decides which one is called. An overload takes its place when it is
# first named, which may be by a kernel.
DEFINES_OPERATORS = re.compile(
    r"^\s*TORCH_LIBRARY(_FRAGMENT|_IMPL)?\(|\bRegisterOperators\b|(torch::|selective_)class_<", re.MULTILINE
)


def read(path):
    with open(path, errors="replace") as file:
        return file.read()


def write(path, text):
    """Ninja goes by dates, so a file that is right already is left alone."""
    if not os.path.exists(path) or read(path) != text:
        with open(path, "w") as file:
            file.write(text)


def read_rows(path):
    """Each source, its own flags, and whether it has other settings. CMake keeps a source's first mention."""
    return [line.split("\t") for line in dict.fromkeys(read(path).splitlines())]


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


@functools.lru_cache(maxsize=None)
def names(path):
    return cpp.names(read(path))


def can_join(path, flags):
    """The CPU kernels stay alone. In a group gcc may inline, and so round, otherwise."""
    is_small = path.endswith(".cpp") and os.path.exists(path) and os.path.getsize(path) <= MOST_BYTES // 2
    return is_small and "-DCPU_CAPABILITY=" not in flags and not DEFINES_OPERATORS.search(read(path))


def halves(paths, bit=0):
    if len(paths) == 1 or (len(paths) <= MOST_FILES and sum(map(os.path.getsize, paths)) <= MOST_BYTES):
        return [paths]
    sides = [[path for path in paths if int(digest(path), 16) >> bit & 1 == side] for side in (0, 1)]
    return [group for side in sides if side for group in halves(side, bit + 1)]


def by_folder(paths, depth=0):
    """Large folders keep to themselves. Small ones join their parent's files."""
    folders = collections.defaultdict(list)
    for path in paths:
        folders["/".join(path.split("/")[: depth + 1])].append(path)
    large = [members for members in folders.values() if len(members) >= MOST_FILES // 2]
    rest = [path for members in folders.values() if len(members) < MOST_FILES // 2 for path in members]
    groups = [group for members in large for group in by_folder(members, depth + 1)]
    return groups + (halves(rest) if rest else [])


def without_shared_names(paths):
    """Two files that declare one name would clash, or worse, one would call the other's overload."""
    while paths:
        left = set()
        for group in by_folder(paths):
            taken = set()
            for path in group:
                if names(path) & taken:
                    left.add(path)
                else:
                    taken |= names(path)
            yield [path for path in group if path not in left]
        paths = [path for path in paths if path in left]


def groups(rows, clashes):
    """Each group's compiler flags and members.

    A file that has clashed once joins the others that left its group. After twice it is alone.
    """
    kinds = collections.defaultdict(list)
    for path, flags, special in rows:
        if not special and can_join(path, flags):
            kinds[flags, cpp.switches(read(path))].append(path)
    for (flags, _), paths in kinds.items():
        for group in without_shared_names(paths):
            for lane in (0, 1):
                members = [path for path in group if clashes[path] == lane]
                if len(members) > 1:
                    yield flags, members


def included(source):
    """A member's lines in its group. Its macros end with it."""
    macros = cpp.macros(read(source))
    before, after = (
        "".join('#pragma {}_macro("{}")\n'.format(verb, name) for name in macros) for verb in ("push", "pop")
    )
    return '{}#include "{}"\n{}'.format(before, source, after)


def link_order(rows, joined):
    """A group takes the place of its last member, so no file starts up before a definition that it followed.

    The linker keeps the first copy of an inline function, so code for AVX goes last.
    """
    ordered = [joined.get(row[0], row[0]) for row in sorted(rows, key=lambda row: "-mavx" in row[1])]
    return list(dict.fromkeys(reversed(ordered)))[::-1]


def main(tree, target):
    stem = os.path.join(FOLDER, target)
    rows = read_rows(stem + ".tsv")
    clashes = collections.Counter(os.path.join(tree, path) for path in read(FOLDER + "/clashes.txt").split())
    commands, joined = [], {}
    for flags, members in [] if not os.path.exists(FOLDER + "/wanted") else groups(rows, clashes):
        path = "{}-{}.unity.cpp".format(stem, digest(" ".join(members))[:12])
        write(path, "".join(map(included, members)))
        joined.update(dict.fromkeys(members, path))
        commands.append(
            "set_property(SOURCE {} TARGET_DIRECTORY {} PROPERTY COMPILE_FLAGS [=[{}]=])".format(
                path, target, flags
            )
        )
    sources = ";".join(link_order(rows, joined))
    commands.append("set_property(TARGET {} PROPERTY SOURCES [=[{}]=])".format(target, sources))
    write(stem + ".cmake", "\n".join(commands) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
