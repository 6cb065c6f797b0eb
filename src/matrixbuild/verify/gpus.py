"""Whether the engine can give a container a GPU."""

import os
from pathlib import Path

import docker.errors
from docker.types import DeviceRequest

from matrixbuild.engine import Engine
from matrixbuild.progress import Progress


def find_gpus(engine: Engine, image: str, progress: Progress) -> DeviceRequest | None:
    """A request for the GPUs that CUDA_VISIBLE_DEVICES allows, if a container of the image starts with them.

    The engine's own description is no guide: `--gpus` works without a registered runtime, and a registered
    runtime says nothing about a card or its driver.
    """
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if visible in ("", "-1"):
        return None
    if visible:
        request = DeviceRequest(device_ids=visible.split(","), capabilities=[["gpu"]])
    else:
        request = DeviceRequest(count=-1, capabilities=[["gpu"]])
    try:
        engine.run(image, [], entrypoint=["true"], device_requests=[request])
    except docker.errors.APIError as error:
        expected = "nvidia" in engine.info["Runtimes"] or (
            engine.is_local and Path("/dev/nvidiactl").exists()
        )
        tell = progress.note if expected else progress.log
        tell(f"Going on without a GPU, as the engine cannot give this image one: {error.explanation}")
        return None
    return request
