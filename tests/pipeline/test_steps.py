"""How far a build is said to be, from BuildKit's lines."""

from contextlib import nullcontext
from types import SimpleNamespace

from matrixbuild import build


def test_a_step_that_buildkit_reports_under_two_numbers_counts_once(monkeypatch):
    lines = [
        "#1 [internal] load build definition from Dockerfile",
        "#1 DONE 0.0s",
        "#5 [system 1/1] RUN bash apt.sh",
        "#5 CACHED",
        "#9 [system 1/1] RUN bash apt.sh",
        "#9 DONE 1.0s",
        "#6 [python  1/2] RUN bash conda.sh",
        "#6 DONE 2.0s",
        "#7 exporting to image",
    ]
    monkeypatch.setattr(build, "_buildx", lambda _: lines)
    positions = []
    task = SimpleNamespace(update=lambda *position: positions.append(position))
    progress = SimpleNamespace(log=lambda _: None, task=lambda *_: nullcontext(task))
    build._follow(SimpleNamespace(progress=progress), "Building", 3, [])
    assert positions[-1] == (2, 3, "writing layers")
