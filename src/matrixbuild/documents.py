"""Reading and writing the typed JSON and YAML files: locks, records, rules and matrices."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import yaml

from matrixbuild.errors import UsageError

MAX_JSON_BYTES = 16 << 20


def to_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value, order="deterministic"), indent=2) + b"\n"


def from_json[T](data: bytes, kind: type[T], origin: str) -> T:
    if len(data) > MAX_JSON_BYTES:
        raise UsageError(f"{origin} is larger than the limit of {MAX_JSON_BYTES >> 20} MiB.")
    try:
        return msgspec.json.decode(data.decode("utf-8-sig"), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{origin} is not a valid {kind.__name__.lower()}: {error}.") from error


def read_json[T](path: Path, kind: type[T]) -> T:
    try:
        with path.open("rb") as file:
            return from_json(file.read(MAX_JSON_BYTES + 1), kind, str(path))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error


def read_data[T](path: Path, kind: type[T]) -> T:
    """One of the YAML files that ship with matrixbuild. Scalars are text, so `3.10` is not 3.1."""
    return msgspec.convert(yaml.load(path.read_bytes(), yaml.CBaseLoader), kind, strict=False)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A name to write a file or folder to, which becomes `path` in one step if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{secrets.token_hex(4)}-{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink(missing_ok=True)


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)
