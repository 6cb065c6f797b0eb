"""Makes /opt/matrixbuild: fixed paths and values for the image's environment to name, whatever the torch."""

import glob
import os
import re
import sys
import sysconfig

import torch

ROOT = "/opt/matrixbuild"
SITE = sysconfig.get_path("purelib")
PINNED = ("torch", "torchvision", "torchaudio")


def link(target, name):
    path = os.path.join(ROOT, name)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    os.symlink(target, path)


def write(name, lines):
    with open(os.path.join(ROOT, name), "w") as file:
        file.writelines(line + "\n" for line in lines)


def link_pybind11():
    """From 2.5 the headers are in the Python package. Before, installers put them below the prefix."""
    package = os.path.join(SITE, "pybind11")
    if os.path.isdir(os.path.join(package, "include")):
        link(package, "pybind11")
        return
    found = sorted(glob.glob(os.path.join(sys.prefix, "include", "**", "pybind11.h"), recursive=True))
    if not found:
        sys.exit(f"error: pybind11's headers are neither in {package} nor below {sys.prefix}/include")
    link(os.path.dirname(found[0]), "pybind11/include/pybind11")


def abi_values():
    """What torch was compiled with. pybind11 shares types only between modules that agree on all of it."""
    if hasattr(torch._C, "_GLIBCXX_USE_CXX11_ABI"):
        yield "_GLIBCXX_USE_CXX11_ABI", int(torch._C._GLIBCXX_USE_CXX11_ABI)
    else:
        with open(torch._C.__file__, "rb") as file:
            yield "_GLIBCXX_USE_CXX11_ABI", int(b"__cxx11" in file.read())
    for name in ("PYBIND11_COMPILER_TYPE", "PYBIND11_STDLIB", "PYBIND11_BUILD_ABI"):
        value = getattr(torch._C, "_" + name, None)
        if value is not None:
            yield name, f'"{value}"'


def abi_header():
    yield "/* The ABI of the installed torch. CXXFLAGS and CUDAFLAGS include this file. */"
    for name, value in abi_values():
        yield f"#ifndef {name}\n#define {name} {value}\n#endif"


def constraints():
    """The versions that pip sees, which are not always those that the modules report."""
    for name in PINNED:
        for folder in sorted(glob.glob(os.path.join(SITE, name + "-*-info"))):
            for path in glob.glob(folder + "/METADATA") + glob.glob(folder + "/PKG-INFO"):
                with open(path, encoding="utf-8") as file:
                    yield "{}=={}".format(name, re.search(r"^Version: (\S+)", file.read(), re.M).group(1))


def add_shared_packages():
    """See --any-python in wheels.sh."""
    shared = os.path.join(sys.prefix, "lib/python3/site-packages")
    if os.path.isdir(shared):
        write(os.path.join(SITE, "matrixbuild.pth"), [shared])


def main():
    add_shared_packages()
    link(os.path.dirname(torch.__file__), "torch")
    link_pybind11()
    write("torch-abi.h", abi_header())
    write("constraints.txt", constraints())


if __name__ == "__main__":
    main()
