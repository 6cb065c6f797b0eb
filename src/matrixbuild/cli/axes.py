"""The options that pin axes, written once for every command that takes them."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any
lazy import subprocess

import typer

from matrixbuild.errors import UsageError
from matrixbuild.model.request import Request
from matrixbuild.resolve import Rules, load_rules
from matrixbuild.resolve.spelling import parse_request, parse_sources, patch_hashes

SourcesOption = Annotated[
    str | None,
    typer.Option(
        "--sources",
        envvar="MATRIXBUILD_SOURCES",
        metavar="LIST",
        help="Where inputs may come from: ubuntu, nvidia, pytorch, github, debian, conda-forge, pypi.",
    ),
]
RulesOption = Annotated[
    Path | None,
    typer.Option("--rules", envvar="MATRIXBUILD_RULES", metavar="FILE", help="Rules to add or override."),
]

_TEXT_AXES = {
    "torch": ("VERSION", "A release (1.10.2, 1.10), or a git sha, tag or branch."),
    "cuda": ("VERSION", "The CUDA runtime that torch loads (11.3, cu113), or none."),
    "python": ("VERSION", "Such as 3.7."),
    "ubuntu": ("RELEASE", "Such as 20.04 or focal."),
    "os": ("NAME", "Such as ubuntu20.04 or debian11."),
    "gcc": ("VERSION", "Such as 9 or 5.4."),
    "pybind": ("VERSION", "The pybind11 that CMake projects compile against."),
    "flavor": ("NAME", "devel (the default) has compilers; runtime does not."),
    "variant": ("NAME", "Which build of torch, such as cu113, conda-cpu or debian-source."),
    "gpu": ("CARD", "The card to run on: RTX 4090, sm_89, or auto for this machine's."),
    "driver": ("VERSION", "The NVIDIA driver to run on, such as 470.82."),
    "as-of": ("DATE", "The date that chooses Python libraries and build tools."),
    "repo": ("URL|DIR", "Compile torch from this fork or checkout."),
}


@dataclass(frozen=True, kw_only=True)
class Axes:
    request: Request
    rules: Rules
    patch_files: tuple[Path, ...]
    pinned: bool
    """Whether any axis was given. `--sources`, `--rules` and `--force` are not axes."""


def with_axes(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces the parameter `axes` of a typer command with the axis options."""
    options = _options()

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {option.name: arguments.pop(option.name) for option in options}
        command(axes=_read(**given), **arguments)

    own = inspect.signature(command, eval_str=True).parameters.values()
    kept = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in own if each.name != "axes"]
    wrapper.__signature__ = inspect.Signature([*options, *kept])  # type: ignore[attr-defined]
    wrapper.__annotations__ = {each.name: each.annotation for each in (*options, *kept)}
    return wrapper


def _options() -> list[inspect.Parameter]:
    def option(flag: str, kind: object, text: str, metavar: str | None = None) -> object:
        return Annotated[kind, typer.Option(f"--{flag}", help=text, metavar=metavar, rich_help_panel="Axes")]

    texts = {
        flag.replace("-", "_"): option(flag, str | None, text, metavar)
        for flag, (metavar, text) in _TEXT_AXES.items()
    }
    flags = {
        "from_source": option("from-source", bool, "Compile torch even where a binary fits."),
        "force": option("force", bool, "Take a cell that the rules refuse."),
    }
    others = {
        "unity": option(
            "unity/--no-unity", bool | None, "Compile neighbouring files as one, which is faster."
        ),
        "patch": option("patch", list[Path] | None, "Patch torch's source. Repeatable.", "FILE"),
        "companions": option("with", list[str] | None, "torchvision or torchaudio. Repeatable.", "NAME"),
        "sources": SourcesOption,
        "rules": RulesOption,
    }
    return [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=False if name in flags else None, annotation=kind
        )
        for name, kind in (texts | flags | others).items()
    ]


def _read(
    *,
    from_source: bool,
    unity: bool | None,
    force: bool,
    patch: list[Path] | None,
    companions: list[str] | None,
    sources: str | None,
    rules: Path | None,
    **axes: str | None,
) -> Axes:
    texts = {name.replace("_", "-"): text for name, text in axes.items() if text is not None}
    if companions:
        texts["with"] = ",".join(companions)
    if texts.get("gpu", "").lower() == "auto":
        texts["gpu"], driver = _this_machine()
        texts.setdefault("driver", driver)
    loaded, patch_files = load_rules(rules), tuple(patch or ())
    request = parse_request(
        texts,
        loaded,
        from_source=from_source,
        unity=unity,
        force=force,
        sources=parse_sources(sources),
        patches=patch_hashes(patch_files),
    )
    return Axes(
        request=request, rules=loaded, patch_files=patch_files, pinned=bool(texts or from_source or patch)
    )


def _this_machine() -> tuple[str, str]:
    """The cards' architecture, or their name where the driver is too old to say; and the driver."""
    cards = _ask_nvidia_smi("compute_cap") or _ask_nvidia_smi("name")
    advice = 'Name the card instead, as in --gpu "RTX 4090" or --gpu sm_89.'
    if not cards:
        raise UsageError("--gpu auto found no GPU: nvidia-smi is missing, or lists none.", advice)
    if len(cards) > 1:
        raise UsageError(f"--gpu auto found cards of different kinds: {', '.join(sorted(cards))}.", advice)
    return cards.popitem()


def _ask_nvidia_smi(field: str) -> dict[str, str]:
    query = ["nvidia-smi", f"--query-gpu={field},driver_version", "--format=csv,noheader"]
    try:
        answer = subprocess.run(query, capture_output=True, text=True, check=True, timeout=30).stdout
    except OSError, subprocess.SubprocessError:
        return {}
    rows = (line.rpartition(", ") for line in answer.splitlines())
    return {card: driver for card, _, driver in rows if card}
