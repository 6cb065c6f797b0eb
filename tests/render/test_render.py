import dataclasses
import datetime
from pathlib import Path

from users import SOURCES, User

from matrixbuild.build.stages import needs
from matrixbuild.compile import wheel_key
from matrixbuild.model.lock import Input, Lock
from matrixbuild.model.request import Request
from matrixbuild.render import render
from matrixbuild.resolve import resolve
from matrixbuild.store.folders import hash_files

ROOT = Path(__file__).parents[2]
COMPILED = {"torch": "2.6.0", "cuda": "none", "from_source": True}


def recipe(patches=(), **axes):
    return render(resolve(Request(sources=frozenset(SOURCES.split(",")), **axes)).cell, patches)


def key(made, **inputs):
    lock = Lock(
        cell=made.cell, date=datetime.date.min, files=hash_files(made.files), base=None, inputs=inputs
    )
    return wheel_key(lock, made.files)


def test_the_committed_dockerfiles_are_exactly_what_the_templates_give(tmp_path):
    written = User(tmp_path).json("render", "--check", "--matrix", ROOT / "matrix.yaml")
    assert {Path(folder) for folder in written["folders"]} == set(ROOT.glob("images/*"))


def test_render_check_names_a_stale_file_and_writes_nothing(tmp_path):
    user, axes = User(tmp_path), ("--torch", "1.13.1", "--cuda", "none")
    dockerfile = tmp_path / user.run("render", *axes).stdout.strip()
    dockerfile.write_text("FROM scratch\n")
    assert "Dockerfile" in user.run("render", "--check", *axes, status=2).stderr
    assert dockerfile.read_text() == "FROM scratch\n"


def test_the_image_does_not_need_the_toolchains_inputs():
    dockerfile = recipe(**COMPILED).files["Dockerfile"]
    image, toolchain = set(needs(dockerfile).groups), set(needs(dockerfile, "toolchain").groups)
    assert {group.partition("-image")[0] for group in image - toolchain} == {
        "apt",
        "conda",
        "wheels",
        "torch",
    }
    assert toolchain - image == {"apt-toolchain", "conda-toolchain", "wheels-toolchain"}


def test_flavors_and_pybind_versions_share_a_wheel():
    others = [recipe(**COMPILED, flavor="runtime"), recipe(**COMPILED, pybind="2.13.5")]
    assert {key(other) for other in others} == {key(recipe(**COMPILED))}


def test_a_patch_a_switch_or_a_toolchain_package_makes_another_wheel():
    plain = recipe(**COMPILED)
    package = Input(source="debian", name="g++", version="1", path="g.deb", size=1, sha256="0" * 64)
    dockerfile = plain.files["Dockerfile"].replace(b"USE_NUMA=0", b"USE_NUMA=1")
    keys = [
        key(plain),
        key(recipe([b"a patch"], **COMPILED)),
        key(dataclasses.replace(plain, files=plain.files | {"Dockerfile": dockerfile})),
        key(plain, **{"apt-compiler": (package,)}),
        key(plain, source=(package,)),
    ]
    assert len(set(keys)) == len(keys)
    assert key(plain, **{"wheels-image": (package,)}) == key(plain)


def test_extensions_target_only_what_the_images_nvcc_knows():
    cell = dataclasses.replace(recipe(torch="1.10.2", cuda="11.3").cell, archs=("7.5", "8.6", "9.0"))
    assert b'TORCH_CUDA_ARCH_LIST="7.5;8.6+PTX"' in render(cell).files["Dockerfile"]
