"""What the stages with side effects work in."""

import math
import time
from dataclasses import dataclass
from functools import cached_property

from matrixbuild.engine import Engine
from matrixbuild.errors import EngineError
from matrixbuild.progress import SILENT, Progress
from matrixbuild.settings import Settings
from matrixbuild.store import Store


@dataclass(frozen=True, kw_only=True)
class Workspace:
    settings: Settings
    progress: Progress = SILENT
    deadline: float = math.inf
    """On the monotonic clock. After it a compile stops, and no build starts."""
    alone: bool = True
    """False while other cells are being built beside this one."""

    @property
    def store(self) -> Store:
        return Store(self.settings.home)

    @cached_property
    def engine(self) -> Engine:
        return Engine.connect()

    def close(self) -> None:
        if "engine" in vars(self):
            self.engine.client.close()

    def require_time(self, what: str) -> None:
        if time.monotonic() >= self.deadline:
            raise EngineError(
                f"The time that --stop-after allows ran out before {what} was done.",
                "Run the command again with the same store: what has been compiled is kept.",
            )
