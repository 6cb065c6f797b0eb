"""The time that a task is said to have left."""

from types import SimpleNamespace

import pytest

from matrixbuild.cli import display


@pytest.mark.parametrize(
    ("seconds", "text"),
    [
        ([80], "1 of 400"),
        ([6] * 100, "100 of 400, about 30 min left"),
        ([0] * 200 + [6] * 100, "300 of 400, about 10 min left"),
    ],
    ids=["one slow step", "a steady pace", "cache hits first"],
)
def test_the_estimate_waits_for_a_pace_and_forgets_a_quick_start(seconds, text, monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(display, "time", SimpleNamespace(monotonic=lambda: clock.now))
    meter = display._Meter(400, "steps", lambda _: None)
    for step in seconds:
        clock.now += step
        meter.advance(1)
    assert str(meter) == text
