"""What a stage of a locked Dockerfile depends on, read from the Dockerfile itself."""

import re
from collections.abc import Container
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Needs:
    instructions: tuple[str, ...]
    """Those of the stage and of every stage that it uses, without comments."""
    groups: tuple[str, ...]
    scripts: tuple[str, ...]
    """Folders, such as `scripts/packages`."""

    @property
    def steps(self) -> int:
        return sum(line.startswith(("RUN ", "ADD ", "COPY ")) for line in self.instructions)


def needs(dockerfile: bytes, target: str | None = None, given: Container[str] = ()) -> Needs:
    """`None` is the last stage, which is the image. The `given` stages exist already."""
    lines = [line for line in dockerfile.decode().splitlines() if line.strip() and not line.startswith("#")]
    stages: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines:
        if line.startswith("FROM "):
            current = stages.setdefault(line.partition(" AS ")[2], [])
        current.append(line)
    stages = {name: body for name, body in stages.items() if name not in given}
    wanted = {target or list(stages)[-1]}
    for name, body in reversed(stages.items()):
        if name in wanted:
            wanted |= set(re.findall(r"(?:^FROM |from=)([\w-]+)", "\n".join(body), re.MULTILINE))
    instructions = tuple(line for name, body in stages.items() if name in wanted for line in body)
    text = "\n".join(instructions)
    return Needs(
        instructions=instructions,
        groups=tuple(sorted(set(re.findall(r"[ =]inputs/([\w-]+)", text)))),
        scripts=tuple(sorted(set(re.findall(r"[ =](scripts/[\w-]+)", text)))),
    )
