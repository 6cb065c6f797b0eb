"""Recipes for cells that cannot be locked without Ubuntu, NVIDIA or GitHub."""

import random
import re
from itertools import product

import pytest

from matrixbuild.model.request import Request
from matrixbuild.render import render
from matrixbuild.resolve import Choice, candidates, load_rules, resolve
from matrixbuild.resolve.choice import resolve_or_explain

DRIVER = re.compile(
    r"cuda(-runtime|-compat)?(-[\d-]+)?|cuda-drivers.*|libcuda1.*|(lib)?nvidia-(?!cuda-toolkit).*|.*-dkms"
)
NVCC = {"nvidia": "cuda-minimal-build-{}", "debian": "nvidia-cuda-toolkit", "conda-forge": "cuda-nvcc-impl"}


@pytest.fixture(scope="module")
def recipes():
    """Every torch minor with every CUDA, and every CUDA on every system. The other axes are drawn."""
    rules, draw = load_rules(), random.Random(3)
    minors = sorted({version.rpartition(".")[0] for version in rules.releases})
    cudas, systems = [*rules.cudas, "none"], list(rules.tables.systems)
    pins = [{"torch": torch, "cuda": cuda} for torch, cuda in product([*minors, "fd25a2a"], cudas)]
    pins += [{"os": os, "cuda": cuda} for os, cuda in product(systems, cudas)] * 2
    requests = (
        Request(**axes, flavor=draw.choice(["devel", "runtime"]), from_source=draw.random() < 0.6)
        for axes in pins
    )
    choices = (resolve_or_explain(request, rules) for request in requests)
    found = [render(choice.cell) for choice in choices if isinstance(choice, Choice)]
    cells = [recipe.cell for recipe in found]
    assert {cell.cuda or "none" for cell in cells} == set(cudas)
    assert {cell.os for cell in cells} == set(systems)
    assert {cell.version.rpartition(".")[0] for cell in cells} >= set(minors)
    assert {cell.toolkit for cell in cells} == {None, *NVCC}
    return found


def recipe_of(**axes):
    return render(resolve(Request(**axes)).cell)


def packages(recipe, name):
    """What a stage holds, with the stages that it builds on."""
    layer = next((layer for layer in recipe.layers if layer.name == name), None)
    return {*layer.apt, *layer.conda, *layer.wheels, *packages(recipe, layer.after)} if layer else set()


def compile_switches(recipe):
    stage = recipe.files["Dockerfile"].decode().partition(" AS toolchain")[2].partition("\nCMD")[0]
    return {name: value.strip('"') for name, value in re.findall(r'(?:ENV|   ) (\w+)=("[^"]*"|\S*)', stage)}


def prepared_with(recipe):
    return [name.partition("-")[2] for name in recipe.files if "/prepare/" in name]


def test_no_field_is_left_unfilled(recipes):
    for recipe in recipes:
        text = recipe.files["Dockerfile"].decode() + " ".join(each.suite for each in recipe.archives)
        assert not re.search(r"[{}]|\bNone\b", text), recipe.cell.name


def test_nvcc_is_wherever_it_is_needed_and_a_driver_is_nowhere(recipes):
    for recipe in recipes:
        cell, image = recipe.cell, packages(recipe, "image")
        nvcc = NVCC[cell.toolkit].format(cell.cuda.replace(".", "-")) if cell.toolkit else None
        assert (nvcc in image) == bool(cell.cuda and cell.flavor == "devel"), cell.name
        if cell.cuda and cell.origin == "source":
            assert nvcc in packages(recipe, "toolchain"), cell.name
        for layer in recipe.layers:
            assert not [name for name in layer.apt if DRIVER.fullmatch(name)], cell.name


def test_a_compiled_torch_finds_its_libraries_in_the_image(recipes):
    for recipe in (each for each in recipes if each.cell.variant == "upstream-source"):
        needed = ["mkl ", "cudnn", "nccl", "cublas|cudatoolkit"] if recipe.cell.cuda else ["mkl "]
        for pattern in needed:
            running = {name for name in packages(recipe, "image") if re.search(pattern, name)}
            assert running, (recipe.cell.name, pattern)
            assert running <= packages(recipe, "toolchain"), recipe.cell.name


@pytest.mark.parametrize(
    ("os", "cuda", "suites"),
    [
        ("ubuntu16.04", "8.0", ["cuda/repos/ubuntu1604", "machine-learning/repos/ubuntu1604"]),
        ("ubuntu18.04", "9.0", ["cuda/repos/ubuntu1604", "machine-learning/repos/ubuntu1604"]),
        ("ubuntu18.04", "10.2", ["cuda/repos/ubuntu1804", "machine-learning/repos/ubuntu1804"]),
        ("ubuntu22.04", "11.3", ["cuda/repos/ubuntu2004"]),
        ("ubuntu22.04", "12.8", ["cuda/repos/ubuntu2204"]),
        ("ubuntu26.04", "13.2", ["cuda/repos/ubuntu2404"]),
        ("ubuntu26.04", "13.3", ["cuda/repos/ubuntu2604"]),
    ],
)
def test_the_repository_is_the_nearest_that_has_this_cuda(os, cuda, suites):
    cell = next(each.cell for each in candidates(Request(os=os, cuda=cuda)) if each.cell.toolkit == "nvidia")
    archives = [each for each in render(cell).archives if each.source == "nvidia"]
    assert [archive.suite.removesuffix("/x86_64") for archive in archives] == suites
    assert all(re.fullmatch("[0-9A-F]{40}", key) for archive in archives for key in archive.keys)
    assert all(archive.keys for archive in archives)


@pytest.mark.parametrize(
    ("cuda", "names"),
    [
        ("9.0", "cuda-cublas-dev-9-0 cuda-command-line-tools-9-0 libcudnn7-dev=*+cuda9.0"),
        ("10.2", "libcublas-dev=10.2.2.89-1 cuda-cusparse-dev-10-2 cuda-nvtx-10-2"),
        ("11.3", "libcublas-dev-11-3 libcusparse-dev-11-3 libcudnn8=*+cuda11.3 libnccl-dev=*+cuda11.3"),
        ("12.4", "libcudnn9-cuda-12=9.1.* libcudnn9-dev-cuda-12=9.1.* libnvjitlink-12-4"),
        ("12.8", "libcudnn9-dev-cuda-12=9.10.* libcudnn9-headers-cuda-12=9.10.* libcufile-dev-12-8"),
        ("13.0", "libcudnn9-dev-cuda-13 libnccl2=*+cuda13.0 cuda-cupti-dev-13-0"),
    ],
)
def test_packages_have_the_names_of_their_era(cuda, names):
    assert set(names.split()) <= packages(recipe_of(cuda=cuda, from_source=True), "toolchain")


@pytest.mark.parametrize(("torch", "needed"), [("1.13.1", True), ("2.0.1", False)])
def test_a_wheel_gets_cudnn_only_while_its_cmake_package_asks_for_it(torch, needed):
    image = packages(recipe_of(torch=torch, cuda="11.7", os="ubuntu22.04"), "image")
    assert ("libcudnn8-dev=*+cuda11.7" in image) == needed
    assert not [name for name in image if "nccl" in name]


def test_fd25a2a_follows_its_users_recipe():
    recipe = recipe_of(torch="fd25a2a", cuda="8.0")
    assert (recipe.cell.os, recipe.cell.gcc, recipe.cell.python) == ("ubuntu16.04", "5.4", "3.6")
    wanted = {"libcudnn7-dev=*+cuda8.0", "libnccl-dev=*+cuda8.0", "mkl-devel", "numpy", "pyyaml", "cffi"}
    assert wanted <= packages(recipe, "toolchain")
    switches = compile_switches(recipe)
    assert switches.items() >= {
        ("CUDA_HOME", "/usr/local/cuda"),
        ("USE_SYSTEM_NCCL", "1"),
        ("NCCL_INCLUDE_DIR", "/usr/include"),
        ("NCCL_LIB_DIR", "/usr/lib/x86_64-linux-gnu"),
        ("CMAKE_PREFIX_PATH", "/opt/python"),
        ("PYTORCH_BUILD_VERSION", "0.5.0a0+fd25a2a"),
    }
    assert "NO_CUDA" not in switches


@pytest.mark.parametrize(
    ("torch", "steps", "no_cuda"),
    [
        ("0.3.0", ["cached-compilers.sh", "gloo.sh"], "1"),
        ("1.10.2", ["gloo.sh"], None),
        ("2.0.1", ["sorted-sets.sh", "gloo.sh", "nnpack-six.sh"], None),
        ("2.6.0", ["nnpack-six.sh", "unity.sh"], None),
        ("2.14.0", ["nnpack-six.sh", "no-nccl-clone.sh"], None),
    ],
)
def test_each_era_has_its_repairs_and_its_way_to_turn_cuda_off(torch, steps, no_cuda):
    recipe = recipe_of(torch=torch, cuda="none", variant="upstream-source")
    switches = compile_switches(recipe)
    assert (prepared_with(recipe), switches.get("NO_CUDA"), switches["USE_CUDA"]) == (steps, no_cuda, "0")


def test_the_newest_trees_get_their_backend_and_no_semicolon():
    recipe = recipe_of(torch="2.14.0", cuda="13.0", from_source=True)
    assert {"build", "scikit-build-core>=1"} <= packages(recipe, "toolchain")
    switches = compile_switches(recipe)
    assert switches["TORCH_CUDA_ARCH_LIST"].split() == list(recipe.cell.archs)
    assert ";" not in "".join(switches.values())
