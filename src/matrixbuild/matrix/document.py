"""Reading a matrix file into products of spelt axes, with every mistake named by its place."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from matrixbuild.errors import UsageError
from matrixbuild.model.record import UserCheck
from matrixbuild.resolve import Rules
from matrixbuild.resolve.plain_yaml import did_you_mean, read_yaml
from matrixbuild.resolve.spelling import SPELLERS, Fields, joined, spell

MAX_COMBINATIONS = 50_000
MAX_EXCLUDED = 5_000

_TOP_KEYS = ("registry", "matrix", "exclude", "checks", "project")
_SETTINGS = ("expect", "checks", "patch", "runner", "project")
# A list under these keys is one value, not a dimension of the product.
_SETS = ("sources", "with")

Dimensions = tuple[tuple[Fields, ...], ...]


@dataclass(frozen=True, kw_only=True)
class Product:
    """One item of `matrix:`."""

    place: str
    dimensions: Dimensions
    expect_fail: bool
    checks: tuple[UserCheck, ...]
    patch_files: tuple[Path, ...]
    runner: str | None
    project: str | None


@dataclass(frozen=True, kw_only=True)
class Document:
    registry: str | None
    products: tuple[Product, ...]
    excludes: tuple[Fields, ...]


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{place}: {error.cause}", error.next_step) from error


def read_document(path: Path, rules: Rules) -> Document:
    content = read_yaml(path)
    with located(str(path)):
        top = _mapping(content, _TOP_KEYS)
        if not top.get("matrix"):
            raise UsageError("The key `matrix` is missing or empty.", "List at least one entry under it.")
        registry = _patterned(top, "registry", r"[\w.:/-]+", "ghcr.io/example/pytorch")
        checks, project = _checks(top), _project(top, path.parent)
    products = tuple(
        _product(item, f"{path}, matrix entry {number}", path.parent, checks, project, rules)
        for number, item in enumerate(_items(top, "matrix"), 1)
    )
    _limit((product.dimensions for product in products), MAX_COMBINATIONS, f"{path}: `matrix`")
    return Document(registry=registry, products=products, excludes=_excludes(top, path, rules))


def _limit(products: Iterable[Dimensions], limit: int, what: str) -> None:
    total = sum(math.prod(map(len, dimensions)) for dimensions in products)
    if total > limit:
        raise UsageError(
            f"{what} has {total:,} combinations, and the limit is {limit:,}.",
            "Name fewer axes, or split the file.",
        )


def _excludes(top: dict[str, object], path: Path, rules: Rules) -> tuple[Fields, ...]:
    products = []
    for number, item in enumerate(_items(top, "exclude"), 1):
        with located(f"{path}, exclude entry {number}"):
            if not item:
                raise UsageError("It is empty, and would exclude everything.")
            products.append(_dimensions(_mapping(item, SPELLERS), path.parent, rules))
    _limit(products, MAX_EXCLUDED, f"{path}: `exclude`")
    with located(f"{path}, exclude"):
        return tuple(joined(parts) for dimensions in products for parts in itertools.product(*dimensions))


def _product(
    item: object, place: str, folder: Path, checks: tuple[UserCheck, ...], project: str | None, rules: Rules
) -> Product:
    with located(place):
        entry = _mapping(item, (*SPELLERS, *_SETTINGS))
        checks += _checks(entry)
        if len({check.name for check in checks}) < len(checks):
            raise UsageError("Two checks have the same name.")
        return Product(
            place=place,
            dimensions=_dimensions(entry, folder, rules),
            expect_fail=_patterned(entry, "expect", "fail|pass", "fail") == "fail",
            checks=checks,
            patch_files=tuple(folder / name for name in _texts(entry, "patch")),
            runner=_patterned(entry, "runner", r"\w[\w.-]*", "gpu-large"),
            project=_project(entry, folder) or project,
        )


def _project(mapping: dict[str, object], folder: Path) -> str | None:
    """A matrix file may be a stranger's, so it cannot put a folder from elsewhere into an image."""
    if not (name := _patterned(mapping, "project", r".+", ".")):
        return None
    path, top = (folder / name).resolve(), folder.resolve()
    if not (path.is_dir() and path.is_relative_to(top)):
        raise UsageError(f"The project {name!r} is not a folder at or below that of the matrix file.")
    return path.relative_to(top).as_posix()


def _dimensions(entry: dict[str, object], folder: Path, rules: Rules) -> Dimensions:
    dimensions = []
    for key in (key for key in entry if key in SPELLERS):
        texts = _texts(entry, key)
        if not texts:
            raise UsageError(
                f"`{key}` has no value.", "Give it one, or leave the key out to keep the axis open."
            )
        if key in _SETS:
            texts = [",".join(texts)]
        if key == "repo":
            texts = [text if ":" in text or text.startswith("~") else str(folder / text) for text in texts]
        dimensions.append(tuple(spell(key, text, rules) for text in texts))
    return tuple(dimensions)


def _mapping(value: object, known: Iterable[str]) -> dict[str, object]:
    if not isinstance(value, dict):
        raise UsageError("Expected keys with values.", f"The keys are: {', '.join(known)}.")
    mapping: dict[str, object] = {}
    for written, item in value.items():
        key = written.replace("_", "-")
        if key not in known:
            raise UsageError(f"Unknown key {written[:100]!r}.", did_you_mean(written, known))
        if key in mapping:
            raise UsageError(f"The key {key!r} is repeated.")
        mapping[key] = item
    return mapping


def _items(mapping: dict[str, object], key: str) -> list[object]:
    value = mapping.get(key, "")
    return value if isinstance(value, list) else [] if value == "" else [value]


def _texts(mapping: dict[str, object], key: str) -> list[str]:
    items = _items(mapping, key)
    texts = [item for item in items if isinstance(item, str) and item.isprintable()]
    if len(texts) < len(items):
        raise UsageError(f"`{key}` takes a value on one line, or a list of them.")
    return texts


def _patterned(mapping: dict[str, object], key: str, pattern: str, example: str) -> str | None:
    texts = _texts(mapping, key)
    if len(texts) > 1 or not all(re.fullmatch(pattern, text, re.ASCII) for text in texts):
        raise UsageError(f"`{key}` takes one value, such as {example}.")
    return texts[0] if texts else None


def _checks(mapping: dict[str, object]) -> tuple[UserCheck, ...]:
    items = [_mapping(item, ("name", "run", "timeout")) for item in _items(mapping, "checks")]
    try:
        checks = msgspec.convert(items, tuple[UserCheck, ...], strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(
            f"A check is not valid: {error}.", "Write it like {name: smoke, run: python a.py}."
        ) from error
    if any(check.timeout <= 0 or not check.run for check in checks):
        raise UsageError("A check needs a command to run, and a timeout of at least one second.")
    return checks
