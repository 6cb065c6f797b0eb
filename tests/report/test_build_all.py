"""The matrix loop, with stand-ins for locking, building and publishing."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from report.nights import FILES, NO_NUMPY, make_lock, make_record

from matrixbuild.cli import build_all, builder, selection
from matrixbuild.errors import BuildError, InputError, RegistryError
from matrixbuild.pipeline.building import Built
from matrixbuild.resolve import resolve
from matrixbuild.store.folders import CellFolder, locked_folder

MATRIX = "matrix: [{torch: 2.1.2, cuda: none, python: [3.9, 3.10, 3.11]}]"


@pytest.fixture
def world(run, monkeypatch):
    """By Python version: the numpy that the sources offer, and errors of locking and of building."""
    world = SimpleNamespace(numpy={}, unlockable={}, unbuildable={})
    Path("matrix.yaml").write_text(MATRIX)

    def lock_order(work, order, *, update, may_drop_sources):
        cell = resolve(order.request, order.rules).cell
        if cell.python in world.unlockable:
            raise world.unlockable[cell.python]
        folder = locked_folder(work.store, cell.name)
        if update or not folder.lock_file.exists():
            folder.write(FILES, make_lock(cell, numpy=world.numpy.get(cell.python, "1.26.4")))
        return folder

    def build_locked(work, folder, checks, registry):
        lock = folder.read_lock()
        if lock.cell.python in world.unbuildable:
            raise world.unbuildable[lock.cell.python]
        failure = NO_NUMPY if lock.inputs["wheels-image"][0].version == "2.0.0" else None
        return Built(
            image=f"example:{lock.cell.name}", record=make_record(lock, failure, seconds={"build": 5})
        )

    monkeypatch.setattr(selection, "lock_order", lock_order)
    monkeypatch.setattr(builder, "build_locked", build_locked)
    monkeypatch.setattr(build_all, "cells_at_once", lambda *_: 2)
    return world


def outcomes(folder):
    found = (json.loads(path.read_text()) for path in Path(folder).glob("*/outcome.json"))
    return {each["cell"]["python"]: each for each in found}


def groups(report):
    return {each["cell"]["python"]: each["group"] for each in report["cells"]}


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_two_shards_for_two_nights_name_the_cell_and_the_package(run, world):
    for shard in (1, 2):
        run("build", "--all", "--fresh", "--shard", f"{shard}/2", "--results", f"first/{shard}")
    assert len(run("report", "first", "--update-images", "--json")["updated"]) == 3
    committed = snapshot("images")

    world.numpy["3.11"] = "2.0.0"
    run("build", "--all", "--shard", "1/1", "--results", "locked")
    for shard, status in ((1, 7), (2, 0)):
        run(
            "build",
            "--all",
            "--fresh",
            "--shard",
            f"{shard}/2",
            "--results",
            f"second/{shard}",
            status=status,
        )
    report = run("report", "second", "--previous", "report", "--update-images", "--json", status=7)
    assert groups(report) == {"3.9": "passing", "3.10": "passing", "3.11": "newly broken"}
    broken = report["cells"][0]
    assert broken["changes"] == [{"name": "numpy (wheels-image)", "before": "1.26.4", "after": "2.0.0"}]
    assert snapshot("images") == committed
    for kept, numpy in (("green", "1.26.4"), ("broken", "2.0.0")):
        lock, _ = CellFolder(Path("report", kept, broken["name"])).read_locked()
        assert lock.inputs["wheels-image"][0].version == numpy


def test_a_shard_writes_no_record_that_would_change_the_split(run, world):
    run("build", "--all", "--results", "results")
    run("report", "results", "--update-images")
    for record in Path("images").glob("*/record.json"):
        record.unlink()
    for options, records in ((["--shard", "1/1"], 0), (["--fresh"], 0), ([], 3)):
        run("build", "--all", *options)
        assert len(list(Path("images").glob("*/record.json"))) == records


def test_errors_are_data(run, world):
    world.unlockable["3.10"] = InputError("The mirror answered 503.", "Try again.")
    world.unbuildable["3.11"] = BuildError("nvcc refuses gcc.")
    answer = run("build", "--all", "--results", "results", "--json", status=4)
    assert [image["cell"]["python"] for image in answer["images"]] == ["3.9"]
    assert [each["error"]["exit_code"] for each in answer["failed"]] == [4, 6]
    found = outcomes("results")
    assert found["3.9"]["record"]["verdict"]["status"] == "verified"
    assert found["3.10"]["error"] == {
        "kind": "input",
        "exit_code": 4,
        "cause": "The mirror answered 503.",
        "next_step": "Try again.",
    }
    assert found["3.11"]["error"]["kind"] == "build"
    locked = {python for python, each in found.items() if Path("results", each["name"], "lock.json").exists()}
    assert locked == {"3.9", "3.11"}


def test_a_failed_check_exits_with_7_under_json_too(run, world):
    world.numpy["3.9"] = "2.0.0"
    assert run("build", "--all", "--json", status=7)["failed"] == []


def test_a_shard_that_is_stopped_leaves_no_result_of_an_earlier_run(run, world, monkeypatch):
    monkeypatch.setattr(build_all, "cells_at_once", lambda *_: 1)
    run("build", "--all", "--results", "results")
    world.unbuildable["3.10"] = KeyboardInterrupt()
    run("build", "--all", "--results", "results", status=130)
    lost = "infrastructure failure"
    assert groups(run("report", "results", "--json", status=5)) == {
        "3.9": "passing",
        "3.10": lost,
        "3.11": lost,
    }


def test_a_cell_that_must_fail_is_green_only_while_it_does(run, world):
    Path("matrix.yaml").write_text(MATRIX.replace("}", ", expect: fail}"))
    world.numpy["3.9"], world.unbuildable["3.10"] = "2.0.0", BuildError("nvcc refuses gcc.")
    assert "expected to fail, and passed" in run("build", "--all", "--results", "results", status=7)
    report = run("report", "results", "--update-images", "--json", status=7)
    assert groups(report) == {"3.9": "passing", "3.10": "passing", "3.11": "newly broken"}
    assert report["updated"] == []


def test_only_a_pass_is_pushed_and_a_failed_push_keeps_its_record(run, world, monkeypatch):
    def publish(work, image, cell, registry, hold_tags):
        if "py3.10" in image:
            raise RegistryError("The registry answered 502.")
        return SimpleNamespace(reference=f"{registry}@sha256:0")

    monkeypatch.setattr(builder, "publish_cell", publish)
    world.numpy["3.11"] = "2.0.0"
    run("build", "--all", "--push", "--registry", "example.org/torch", "--results", "results", status=8)
    found = outcomes("results")
    references = {python: each["reference"] for python, each in found.items()}
    assert references == {"3.9": "example.org/torch@sha256:0", "3.10": None, "3.11": None}
    assert (found["3.10"]["error"]["kind"], found["3.10"]["record"]["size"]) == ("registry", 1_900_000_000)


def test_an_empty_shard_succeeds(run, world):
    assert "Shard 9/9 has 0 of 3 cells." in run("build", "--all", "--shard", "9/9", "--results", "results")
    assert outcomes("results") == {}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--all", "--shard", "0/2"], "is not I/N"),
        (["--all", "--shard", "3/2"], "is not I/N"),
        (["--all", "--shard", ""], "is not I/N"),
        (["--all", "--shard", "1/99999"], "at most 10,000"),
        (["--torch", "2.1.2", "--fresh"], "go with --all"),
        (["--all", "--fresh", "--offline"], "--offline forbids"),
        (["--all", "--results", "matrix.yaml"], "matrix.yaml: File exists"),
    ],
)
def test_wrong_options(run, world, options, message):
    assert message in run("build", *options, status=2)


def test_plan_gives_each_job_one_runner_and_says_what_cannot_finish(run):
    Path("matrix.yaml").write_text(
        "matrix:\n- {torch: 2.1.2, cuda: none, python: [3.9, 3.10]}\n"
        "- {torch: 1.13.1, cuda: none, runner: large}\n"
        "- {torch: fd25a2a, cuda: [8.0, 9.0], sources: [ubuntu, nvidia, github, conda-forge, pypi]}"
    )
    jobs = run("plan", "--json")["jobs"]
    assert [job["shard"] for job in jobs] == [f"{index}/5" for index in range(1, 6)]
    assert [(job["runner"], job["minutes"]) for job in jobs] == [(None, 320)] * 4 + [("large", 1380)]
    assert "Shard 1/2 may take 8 h" in run("plan", "--jobs", "2")
    assert "2 kinds of runner" in run("plan", "--jobs", "1", status=2)
