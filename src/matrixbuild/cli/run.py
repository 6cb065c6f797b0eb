"""`matrixbuild run`: `docker run`, with what PyTorch work needs already set up."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from docker.types import DeviceRequest

from matrixbuild.cli.results import ImageArgument, find_image
from matrixbuild.engine import INSTALL_HINT, PLATFORM, Engine
from matrixbuild.errors import EngineError
from matrixbuild.model.cell import Cell
from matrixbuild.progress import Progress
from matrixbuild.settings import Settings
from matrixbuild.verify.gpus import find_gpus

WORKSPACE = "/workspace"
HOME = "/home/user"


class Notes(Progress):
    def note(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)


def command(
    image: ImageArgument,
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[-- COMMAND...]", help="A shell, if left out.")
    ] = None,
    volume: Annotated[
        list[str] | None,
        typer.Option("--volume", "-v", help="Another folder, as for docker: HOST:INSIDE[:ro]."),
    ] = None,
    env: Annotated[list[str] | None, typer.Option("--env", "-e", help="A variable: NAME[=VALUE].")] = None,
) -> None:
    """Run a command in an image: as you, in the current folder, with the GPU and enough shared memory."""
    engine = Engine.connect()
    settings = Settings.from_environment()
    require_local(engine)
    reference, cell = find_image(engine, settings, image)
    options = [
        *docker_run(engine, settings, reference, cell),
        "--interactive",
        *(["--tty"] if sys.stdin.isatty() and sys.stdout.isatty() else []),
        *(f"--volume={text}" for text in volume or ()),
        *(f"--env={text}" for text in env or ()),
    ]
    try:
        # The client takes this process's place, so signals and the exit status need no forwarding.
        os.execvp("docker", [*options, reference, *(arguments or ["bash"])])
    except OSError as error:
        raise EngineError(f"Cannot start the docker client: {error.strerror}.", INSTALL_HINT) from error


def require_local(engine: Engine) -> None:
    if not engine.is_local:
        raise EngineError(
            "The engine is not on this machine's socket, so the current folder could mount empty.",
            "Run this command on the engine's machine, or unset DOCKER_HOST.",
        )


def docker_run(engine: Engine, settings: Settings, reference: str, cell: Cell) -> list[str]:
    """The command, up to the image's name."""
    # One for each cell, since an extension compiled for one torch does not load in another.
    home = settings.home / "homes" / cell.name
    home.mkdir(parents=True, exist_ok=True)
    return [
        *("docker", "run", "--rm", f"--platform={PLATFORM}", "--pull=never"),
        *engine_options(engine),
        *gpu_options(find_gpus(engine, reference, Notes()) if cell.cuda else None),
        *user_options(engine, home),
    ]


def engine_options(engine: Engine) -> list[str]:
    # DataLoader's workers pass batches through /dev/shm, which is 64 MB by default. This is a limit only.
    options = [f"--shm-size={engine.info['MemTotal'] // 2}"]
    if engine.info["InitCommit"]["ID"] not in ("", "N/A"):
        options.append("--init")
    bridges = [net for net in engine.client.api.networks(names=["bridge"]) if net["Name"] == "bridge"]
    if not any(
        net["Options"].get("com.docker.network.bridge.enable_ip_masquerade") == "true" for net in bridges
    ):
        options.append("--network=host")
    return options


def gpu_options(gpus: DeviceRequest | None) -> list[str]:
    if gpus is None:
        return []
    return [f'--gpus="device={",".join(gpus.device_ids)}"' if gpus.device_ids else "--gpus=all"]


def user_options(engine: Engine, home: Path) -> list[str]:
    groups = [] if engine.user == "0:0" else os.getgroups()
    return [
        f"--user={engine.user}",
        *(f"--group-add={group}" for group in groups),
        bind(Path.cwd(), WORKSPACE),
        f"--workdir={WORKSPACE}",
        bind(home, HOME),
        f"--env=HOME={HOME}",
        f"--env=XDG_CACHE_HOME={HOME}/.cache",
        f"--env=TORCH_EXTENSIONS_DIR={HOME}/.cache/torch_extensions",
        f"--env=TORCHINDUCTOR_CACHE_DIR={HOME}/.cache/torchinductor",
        # The image does not know the uid, and `getpass.getuser` asks this first.
        "--env=USER=user",
    ]


def bind(source: Path, target: str) -> str:
    """The client reads the option as a CSV record, so any folder name fits once it is quoted."""
    quoted = str(source).replace('"', '""')
    return f'--mount=type=bind,"source={quoted}",target={target}'
