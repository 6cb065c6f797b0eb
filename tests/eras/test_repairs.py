"""The scripts that mend upstream's trees, on the few lines that each is about."""

import subprocess
import sys

import pytest

from matrixbuild.render import TEMPLATES

SETTINGS = (
    "{kind} {{\n    struct ethtool_link_settings req;\n    __u32 link_mode_data[{room}words];\n  }} ecmd;\n"
)
MENDED_UPSTREAM = "struct {\n  __u32 link_mode_data[words];\n  struct ethtool_link_settings req;\n} ecmd;\n"
NNPACK = "cmake/External/nnpack.cmake"


def prepare(script, tree, files):
    """The tree's files after the script has run."""
    for name, text in files.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(text)
    subprocess.run(["bash", "-euo", "pipefail", TEMPLATES / "prepare" / script], cwd=tree, check=True)
    return {str(path.relative_to(tree)): path.read_text() for path in tree.rglob("*") if path.is_file()}


@pytest.mark.parametrize("gloo", ["third_party/gloo/gloo", "torch/lib/gloo/gloo"])
def test_gloo_is_mended_in_either_place(gloo, tmp_path):
    linux, device = f"{gloo}/common/linux.cc", f"{gloo}/transport/tcp/device.cc"
    assert prepare(
        "gloo.sh", tmp_path, {linux: SETTINGS.format(kind="struct", room=""), device: "rest\n"}
    ) == {
        linux: SETTINGS.format(kind="union", room="sizeof(ethtool_link_settings) / 4 + "),
        device: "#include <array>\nrest\n",
    }


def test_nnpack_is_kept_from_downloading_six(tmp_path):
    first, rest = prepare("nnpack-six.sh", tmp_path, {NNPACK: "rest\n"})[NNPACK].splitlines()
    assert (first.split()[0], rest) == ("set(PYTHON_SIX_SOURCE_DIR", "rest")


def test_the_generators_write_the_same_under_any_hash(tmp_path):
    generators = {
        "tools/autograd/gen_variable_type.py": "print([key for key in used_keys])",
        "tools/autograd/gen_autograd_functions.py": "print([name for name in info.used_named_gradients])",
        "torchgen/gen.py": "print([tag for tag in f.tags])",
    }
    sets = "class f: tags = used_named_gradients = set('abcdefgh')\ninfo, used_keys = f, f.tags\n"

    def outputs(code):
        command = [sys.executable, "-c", sets + code]
        return {subprocess.check_output(command, env={"PYTHONHASHSEED": seed}) for seed in "12"}

    for name, mended in prepare("sorted-sets.sh", tmp_path, generators).items():
        assert (len(outputs(generators[name])), len(outputs(mended))) == (2, 1)


@pytest.mark.parametrize(
    ("script", "files"),
    [
        ("gloo.sh", {}),
        ("gloo.sh", {"third_party/gloo/gloo/common/linux.cc": MENDED_UPSTREAM}),
        ("nnpack-six.sh", {}),
        ("nnpack-six.sh", {NNPACK: "set(PYTHON_SIX_SOURCE_DIR third_party/python-six)\n"}),
        ("sorted-sets.sh", {"torchgen/gen.py": "for tag in sorted(f.tags): pass\n"}),
        ("no-nccl-clone.sh", {"third_party/nccl/nccl/Makefile": "all:\n"}),
    ],
)
def test_a_tree_without_the_fault_is_left_alone(script, files, tmp_path):
    assert prepare(script, tmp_path, files) == files


def test_the_folder_that_stops_the_clone_of_nccl_is_made(tmp_path):
    prepare("no-nccl-clone.sh", tmp_path, {})
    assert (tmp_path / "third_party/nccl").is_dir()
