"""The main job, on real PyTorch."""

import json
import time

import pytest
import requests
from users import wait_for_line

from matrixbuild.engine import mount
from matrixbuild.render import TEMPLATES

pytestmark = pytest.mark.engine


def statuses(result):
    return {check["name"]: check["status"] for check in result["checks"]}


def test_the_image_is_the_cell_and_passes_its_checks(real_image):
    cell, passed = real_image.result["cell"], statuses(real_image.result)
    assert (cell["torch"], cell["python"], cell["cuda"], cell["origin"]) == ("1.10.2", "3.7", None, "binary")
    assert {passed[name] for name in ("versions", "autograd", "linalg", "jit-cast")} == {"passed"}
    assert real_image.result["status"] == "verified"
    assert list(real_image.user.folder.iterdir()) == []


def test_a_cpu_cell_installs_nothing_of_cuda_and_libraries_of_its_period(real_image):
    lock = json.loads((real_image.user.home / "cells" / real_image.cell.name / "lock.json").read_text())
    items = {
        item["name"]: item for group, held in lock["inputs"].items() if "-image" in group for item in held
    }
    assert "cpu" in items["pytorch"]["path"]
    assert not [name for name in items if "cuda" in name]
    assert items["cmake"]["version"].startswith("3.22.")
    assert items["setuptools"]["version"] == "59.5.0"
    assert "://" not in json.dumps(lock)


def test_building_again_does_nothing_and_needs_no_network(real_image):
    result = real_image.user.run("build", *real_image.axes, "--offline")
    assert f"{real_image.reference} is up to date" in result.stderr
    assert "Building" not in result.stderr


def test_a_killed_publish_then_a_whole_one_then_pull_give_the_same_digest(
    engine, real_image, registry, new_user
):
    place = f"{registry}/real/pytorch"
    with real_image.user.start("publish", real_image.reference, "--registry", place) as killed:
        wait_for_line(killed, "Pushing")
        time.sleep(0.5)
        killed.kill()
    assert not requests.get(f"http://{registry}/v2/real/pytorch/tags/list").json().get("tags")
    (published,) = real_image.user.json("publish", real_image.reference, "--registry", place)["images"]
    other = new_user()
    (pulled,) = other.json("pull", "--cuda", "none", "--torch", "1.10.2", "--registry", place)["images"]
    assert pulled["reference"] == published["reference"]
    assert engine.image(pulled["image"]).attrs["RootFS"] == engine.image(real_image.reference).attrs["RootFS"]
    (tested,) = other.json("test", pulled["image"])["images"]
    assert statuses(tested) == statuses(real_image.result)


def test_lock_writes_the_built_lock_and_its_record_to_images(real_image, tmp_path):
    matrix = tmp_path / "matrix.yaml"
    matrix.write_text("matrix:\n  - {torch: 1.10.2, python: 3.7, cuda: none}\n")
    real_image.user.run("lock", "--matrix", matrix)
    real_image.user.run("render", "--check", "--matrix", matrix)
    (cell,) = real_image.user.json("list", "--matrix", matrix)["cells"]
    assert (cell["name"], cell["status"]) == (real_image.cell.name, "verified")


def test_fixed_dates_leave_the_bytecode_valid(engine, real_image):
    status, output = engine.run(real_image.reference, ["python", "-v", "-c", "import torch"], read_only=True)
    assert status == 0
    assert "bytecode is stale" not in output
    assert output.count(".pyc matches ") > 50 * output.count("# code object from /")


def test_bytecode_is_the_same_on_one_core_and_on_all(engine, real_image):
    script = """set -e; cp -r /opt/python/lib/python3.7/site-packages/pip/_internal /tmp/code
    for prefix in 'taskset -c 0' env; do
        find /tmp/code -name '*.pyc' -delete
        find /tmp/code -name '*.py' -print0 | PYTHONHASHSEED=0 $prefix python -BS /packages/bytecode.py 1000
        find /tmp/code -name '*.pyc' | sort | xargs cat | cksum
    done"""
    mounts = [mount(TEMPLATES / "scripts/packages", "/packages")]
    status, output = engine.run(real_image.reference, ["bash", "-c", script], mounts=mounts)
    one, every = output.splitlines()
    assert (status, one) == (0, every)
    assert int(one.split()[1]) > 500_000


def test_another_pybind11_shares_every_layer_but_the_last_two(engine, real_image):
    (other,) = real_image.user.json("build", *real_image.axes, "--pybind", "2.9.1")["images"]
    ours, theirs = (
        engine.image(it).attrs["RootFS"]["Layers"] for it in (real_image.reference, other["image"])
    )
    assert ours[:-2] == theirs[:-2]
    assert ours[-2] != theirs[-2]
