"""Tags that wait for a GPU's verdict, and wheels that spare a compile. Images are stand-ins."""

import dataclasses
import os

import pytest
from publish.fakes import Notes, make_cell, make_lock, make_record
from typer.testing import CliRunner

from matrixbuild.cli import test_results as on_gpu
from matrixbuild.cli.main import make_app
from matrixbuild.compile import wheel_key
from matrixbuild.errors import CheckError, RegistryError
from matrixbuild.model.request import Request
from matrixbuild.pipeline.publishing import publish_cell
from matrixbuild.pipeline.reusing import reuse
from matrixbuild.progress import SILENT
from matrixbuild.publish import find, promote, wheels
from matrixbuild.publish.repository import connect
from matrixbuild.report.outcomes import Outcome, Plan, begin_results, now, read_results, write_outcome
from matrixbuild.store.folders import cell_folder
from matrixbuild.workspace import Workspace

pytestmark = pytest.mark.engine


def work_of(machine):
    return Workspace(settings=machine.settings, progress=Notes())


def held(machine, place, cell):
    image, folder = machine.build(cell)
    return publish_cell(work_of(machine), image, cell, place, hold_tags=True), folder


def test_a_held_image_is_found_only_once_it_is_promoted(machine, place):
    pushed, _ = held(machine, place, make_cell())
    with pytest.raises(RegistryError, match="holds no image"):
        find(place, Request())
    lock, layers = make_lock(make_cell()), pushed.record.layers
    with pytest.raises(CheckError):
        promote(place, pushed.reference, make_record(lock, layers, "failed"), SILENT)
    with pytest.raises(RegistryError, match="not the image checked"):
        promote(place, pushed.reference, make_record(lock, [f"sha256:{'0' * 64}"]), SILENT)
    promoted = promote(place, pushed.reference, make_record(lock, layers, "verified", day=2), SILENT)
    assert (len(pushed.tags), promoted.tags[-1]) == (1, "1.10.2-cuda11.3")
    found = find(place, Request())
    assert (found.reference, found.record.verdict.status) == (pushed.reference, "verified")


@pytest.mark.parametrize(
    ("status", "health", "tagged"),
    [("verified", "green", True), ("failed", "broken", False), ("verified without a GPU", "unknown", False)],
)
def test_only_a_pass_on_the_gpu_runner_is_tagged(
    new_machine, place, tmp_path, monkeypatch, status, health, tagged
):
    cell, runner = make_cell(), new_machine()
    pushed, folder = held(new_machine(), place, cell)
    results = tmp_path / "results"
    begin_results(results, Plan(date=now(), cells={cell.name: cell}), ())
    outcome = Outcome(name=cell.name, cell=cell, date=now(), record=pushed.record, reference=pushed.reference)
    write_outcome(results, outcome, folder.read_locked())
    # A stand-in for the checks on a GPU.
    monkeypatch.setattr(on_gpu, "verify", lambda *_: make_record(make_lock(cell), status=status).verdict)
    monkeypatch.setenv("MATRIXBUILD_HOME", str(runner.settings.home))
    monkeypatch.setenv("MATRIXBUILD_REPOSITORY", runner.settings.repository)
    commands = CliRunner()
    tested = commands.invoke(make_app(["test"]), ["test", "--results", str(results)])
    assert (tested.exit_code == 0, read_results([results]).outcomes[cell.name].health) == (tagged, health)
    assert (
        commands.invoke(make_app(["promote"]), ["promote", str(results), "--registry", place]).exit_code == 0
    )
    with connect(place) as repository:
        assert (cell.name in repository.tags()) == tagged
    assert runner.images() == []


def test_another_machine_takes_the_image_of_the_same_lock_and_the_wheel_for_any_other(
    new_machine, place, monkeypatch
):
    monkeypatch.setattr(wheels, "PART_BYTES", 1000)
    cell, content = make_cell(origin="source"), os.urandom(2500)
    first, second = new_machine(), new_machine()
    image, folder = first.build(cell)
    lock, files = folder.read_locked()
    other = dataclasses.replace(lock, cell=make_cell(origin="source", suffix="-pybind"))
    key, draft = wheel_key(lock, files), f"{second.settings.repository}-unchecked"
    assert (reuse(work_of(second), lock, files, place, draft), second.store.find_derived(key)) == (None, None)

    def compiled(scratch):
        (scratch / "torch-1.10.2-py3-none-any.whl").write_bytes(content)
        return scratch / "torch-1.10.2-py3-none-any.whl"

    first.store.derive(key, compiled)
    publish_cell(work_of(first), image, cell, place)
    assert reuse(work_of(second), lock, files, place, draft) == folder.read_record()
    # The cell's own name and record wait for the checks on this machine.
    assert second.images() == [f"{draft}:{cell.name}"]
    assert cell_folder(second.store, cell.name).read_record() is None
    assert reuse(work_of(second), other, files, place, draft) is None
    assert second.store.find_derived(key).read_bytes() == content


def test_a_registry_that_does_not_answer_stops_no_compile(machine):
    work, lock = work_of(machine), make_lock(make_cell(origin="source"))
    assert (
        reuse(work, lock, {"Dockerfile": b"FROM scratch AS toolchain\n"}, "127.0.0.1:9/absent", "unused")
        is None
    )
    assert work.progress.notes[0].startswith("Compiling without the registry's help.")
