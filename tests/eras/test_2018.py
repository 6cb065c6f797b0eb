"""A stand-in with PyTorch's 2018 build interface, from git to wheel to image, with real period tools."""

import dataclasses
import json
import re
from types import SimpleNamespace

import pytest
from standins.git import make_pytorch_2018, serve
from users import SOURCES

from matrixbuild.render import render
from matrixbuild.store.folders import CellFolder, hash_files

pytestmark = pytest.mark.engine

PATCH = "--- a/answer.yaml\n+++ b/answer.yaml\n@@ -1 +1 @@\n-answer: 42\n+answer: 43\n"
BREAKING_PATCH = """\
--- a/torch/csrc/module.c
+++ b/torch/csrc/module.c
@@ -2,2 +2,3 @@
 #include <pybind11/detail/common.h>
+int broken = no_such_name;
 #include "answer.h"
"""
REPORT = """python -c 'import json, torch; from torch import _C, version as v
print(json.dumps([v.__version__, v.switches, v.tools, _C.answer, _C.pybind_minor]))'"""


@pytest.fixture(scope="module")
def locked(era_user, tmp_path_factory):
    hub = tmp_path_factory.mktemp("hub")
    sha = make_pytorch_2018(hub)
    (era_user.folder / "answer.patch").write_text(PATCH)
    with serve(hub) as github:
        user = dataclasses.replace(era_user, mirrors={"github": github.url})
        axes = ("--torch", sha[:7], "--cuda", "none", "--os", "debian11", "--patch", "answer.patch")
        (result,) = user.json("lock", *axes, "--sources", f"{SOURCES},github")["locks"]
        folder = CellFolder((user.folder / result["lock"]).parent)
        yield SimpleNamespace(user=user, sha=sha, lock=folder.read_lock(), folder=folder)


def build(locked, name, files, status):
    """Build the lock with these files. MKL is left out: the stand-in has no use for its 900 MB."""
    inputs = {
        group: tuple(item for item in items if not item.name.startswith("mkl"))
        for group, items in locked.lock.inputs.items()
    }
    folder = CellFolder(locked.user.folder / name)
    folder.write(files, dataclasses.replace(locked.lock, inputs=inputs, files=hash_files(files)))
    return locked.user.run("build", "--lock", folder.path, "--json", status=status)


@pytest.fixture(scope="module")
def built(locked):
    return build(locked, "patched", locked.folder.read_files(), status=7)


def test_the_lock_has_the_commit_and_the_tools_of_its_period(locked):
    cell, inputs = locked.lock.cell, locked.lock.inputs
    assert (cell.commit, cell.version, cell.python, cell.pybind) == (locked.sha, "0.5.0a0", "3.6", "2.2.3")
    assert {item.name for item in inputs["source"]} == {"pytorch", "third_party/pybind11"}
    tools = {item.name: item.version for item in inputs["conda-toolchain"] + inputs["wheels-toolchain"]}
    wanted = {
        "cmake": "3.12.0",
        "pyyaml": "3.13",
        "numpy": "1.15.2",
        "mkl": "2020.4",
        "mkl-include": "2020.4",
    }
    assert {name: tools[name] for name in wanted} == wanted
    compiled_with, run_with = (
        [item for item in inputs[group] if item.name == "mkl"]
        for group in ("conda-toolchain", "conda-image-blas")
    )
    assert compiled_with == run_with


def test_the_image_holds_the_patched_wheel_compiled_with_the_era_s_switches(locked, built, read_in):
    (result,) = json.loads(built.stdout)["images"]
    assert result["image"] == f"{locked.user.repository}-failed:{locked.lock.cell.name}"
    version, switches, tools, answer, pybind_minor = json.loads(read_in(result["image"], REPORT))
    assert (version, answer, pybind_minor) == (f"0.5.0a0+{locked.sha[:7]}", 43, 2)
    assert tools == {"cmake": "3.12.0", "python": "3.6", "pyyaml": "3.13", "setuptools": "40.4.3"}
    wanted = {"NO_CUDA": "1", "USE_CUDA": "0", "NO_TEST": "1", "CMAKE_LIBRARY_PATH": "/opt/python/lib"}
    assert {name: switches.get(name) for name in wanted} == wanted
    assert int(switches["MAX_JOBS"]) >= 1
    assert not [name for name in switches if "NCCL" in name]


def test_the_compiler_cache_sees_the_compile(built):
    assert "The compiler cache supplied 0 of 1 objects." in built.stderr


def test_a_second_build_compiles_nothing(locked, built):
    again = build(locked, "again", locked.folder.read_files(), status=7)
    assert "Compiling PyTorch" in built.stderr
    assert "Compiling PyTorch" not in again.stderr


def test_a_compile_error_is_shown_by_its_first_real_line(locked):
    files = render(locked.lock.cell, [BREAKING_PATCH.encode()]).files
    cause = json.loads(build(locked, "broken", files, status=6).stdout)["error"]["cause"]
    assert re.search(r"The first error:\ntorch/csrc/module\.c:3:\d+: error: .no_such_name. undeclared", cause)
