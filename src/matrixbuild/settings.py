"""What the environment configures: where things are kept, and which mirrors stand for which source."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

MIRROR_PREFIX = "MATRIXBUILD_MIRROR_"


@dataclass(frozen=True, kw_only=True)
class Settings:
    home: Path
    repository: str = "matrixbuild"
    """The local image name; cells are its tags."""
    mirrors: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Addresses by source, such as `debian-security`. They may hold credentials."""
    offline: bool = False

    @classmethod
    def from_environment(cls, *, offline: bool = False) -> Settings:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
        return cls(
            home=Path(os.environ.get("MATRIXBUILD_HOME") or cache / "matrixbuild").expanduser().resolve(),
            repository=os.environ.get("MATRIXBUILD_REPOSITORY") or cls.repository,
            mirrors={
                key.removeprefix(MIRROR_PREFIX).lower().replace("_", "-"): value.rstrip("/")
                for key, value in os.environ.items()
                if key.startswith(MIRROR_PREFIX) and value
            },
            offline=offline,
        )
