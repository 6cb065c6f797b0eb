"""Reading a YAML file that a user wrote: scalars stay text, and size, nesting and aliases are limited."""

from collections.abc import Iterable
from pathlib import Path
lazy from difflib import get_close_matches

import yaml

from matrixbuild.errors import UsageError

MAX_BYTES = 1 << 20
MAX_DEPTH = 16
MAX_ALIASES = 1_000
MAX_VALUES = 200_000
"""Counted with aliases expanded."""

_INVISIBLE = {
    "\t": "YAML forbids tabs here: indent with spaces.",
    "\N{NO-BREAK SPACE}": "This line or the one above holds a no-break space: replace it with a plain one.",
}


def did_you_mean(word: str, known: Iterable[str]) -> str:
    known = list(known)
    close = get_close_matches(word[:100].lower(), known, n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(known)}."


def read_yaml(path: Path) -> object:
    """Nested dicts, lists and strings. An empty file gives `None`."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise UsageError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MiB.", "Split it.")
    try:
        _check_limits(data)
        root = yaml.compose(data, yaml.CBaseLoader)
        return None if root is None else _plain(root)
    except yaml.reader.ReaderError as error:
        raise UsageError(f"{path} is not UTF-8 text: {error.reason}.", "Save it as UTF-8.") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        text = b"".join(data.splitlines()[max(0, line - 1) : line + 1])
        hints = (hint for character, hint in _INVISIBLE.items() if character.encode() in text)
        problem = ", ".join(filter(None, (error.context, error.problem)))
        raise UsageError(f"{path}, line {line + 1}: {problem}.", next(hints, "")) from error


def _check_limits(data: bytes) -> None:
    """Measures the document from its events, before anything is built or expanded."""
    sizes: dict[str | None, tuple[int, int]] = {}
    open_collections: list[tuple[str | None, int]] = []
    values = aliases = deepest = 0
    for event in yaml.parse(data, yaml.CBaseLoader):
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in sizes:
                raise _problem(f"the alias *{event.anchor} names no finished value above it", event)
            aliases += 1
            values += sizes[event.anchor][0]
            deepest = max(deepest, len(open_collections) + sizes[event.anchor][1])
        elif isinstance(event, yaml.ScalarEvent):
            values += 1
            sizes[event.anchor] = (1, 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            values += 1
            deepest = max(deepest, len(open_collections))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_collections.pop()
            sizes[anchor] = (values - before, deepest - len(open_collections))
        for count, limit, what in (
            (aliases, MAX_ALIASES, "aliases"),
            (values, MAX_VALUES, "values, with aliases expanded"),
            (deepest, MAX_DEPTH, "levels of nesting"),
        ):
            if count > limit:
                raise _problem(f"more than the limit of {limit:,} {what}", event)


def _plain(node: yaml.Node) -> object:
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item) for item in node.value]
    if not isinstance(node, yaml.MappingNode):
        return node.value
    mapping: dict[str, object] = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _problem("a key must be plain text", key)
        if key.value in mapping:
            raise _problem(f"the key {key.value!r} is repeated; give it once, with a list of values", key)
        mapping[key.value] = _plain(value)
    merged = mapping.pop("<<", [])
    for defaults in merged if isinstance(merged, list) else [merged]:
        if not isinstance(defaults, dict):
            raise _problem("<< merges mappings only", node)
        mapping = defaults | mapping
    return mapping


def _problem(text: str, place: yaml.Node | yaml.Event) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=text, problem_mark=place.start_mark)  # type: ignore[arg-type]
