"""Several cells at once."""

import threading
import time
from functools import partial
from types import SimpleNamespace

import pytest

from matrixbuild.pipeline import together as module
from matrixbuild.pipeline.disk import GB
from matrixbuild.pipeline.together import cells_at_once, leaders, together
from matrixbuild.settings import Settings
from matrixbuild.workspace import Workspace


@pytest.mark.parametrize(
    ("cores", "memory", "disk", "cuda", "count"),
    [
        (1, 24, 500, None, 2),
        (64, 256, 500, None, 4),
        (8, 7, 500, None, 2),
        (8, 64, 90, "11.3", 1),
        (8, 64, 0, None, 1),
    ],
)
def test_cells_fit_cores_memory_and_disk(monkeypatch, cores, memory, disk, cuda, count):
    monkeypatch.setattr(module, "free_space", lambda _: disk * GB)
    work = SimpleNamespace(engine=SimpleNamespace(info={"NCPU": cores, "MemTotal": memory * GB}))
    assert cells_at_once(work, [SimpleNamespace(cuda=None)] * 7 + [SimpleNamespace(cuda=cuda)]) == count


def test_jobs_overlap_and_their_lines_say_whose_they_are(tmp_path):
    notes, both = [], threading.Barrier(2, timeout=10)
    work = Workspace(settings=Settings(home=tmp_path), progress=SimpleNamespace(note=notes.append))

    def job(own):
        both.wait()
        own.progress.note("here")
        return own.alone

    assert together(work, {"1/2": job, "2/2": job}, 2, {}) == [False, False]
    assert sorted(notes) == ["[1/2] here", "[2/2] here"]


def test_an_interrupt_stops_the_running_jobs(tmp_path):
    started, finished = threading.Event(), []

    def interrupted(_):
        started.wait()
        raise KeyboardInterrupt

    def long(own):
        started.set()
        for _ in range(1000):
            own.progress.log("still building")
            time.sleep(0.01)
        finished.append(True)

    with pytest.raises(KeyboardInterrupt):
        together(Workspace(settings=Settings(home=tmp_path)), {"1": interrupted, "2": long}, 2, {})
    assert not finished


@pytest.mark.parametrize("count", [2, 4])
def test_the_first_cells_of_two_torches_run_at_once_and_before_those_that_share_their_layers(count, tmp_path):
    cells = {
        name: SimpleNamespace(os="debian12", torch=name[0], variant="cpu")
        for name in ("a1", "a2", "b1", "b2")
    }
    both_lead, ended = threading.Barrier(2, timeout=10), set()

    def job(name, _):
        if name.endswith("1"):
            both_lead.wait()
            time.sleep(0.05)
            ended.add(name)
        return name, f"{name[0]}1" in ended

    jobs, work = {name: partial(job, name) for name in cells}, Workspace(settings=Settings(home=tmp_path))
    assert together(work, jobs, count, leaders(cells)) == [(name, True) for name in cells]
