"""Readable names for the C++ symbols that the loader could not find."""

import re

_MANGLED = re.compile(r"\b_Z(?:T[VIS])?(N[KO]?)?(St)?(\d\w+)")
_LENGTH = re.compile(r"\d{1,4}")
_SPECIAL = {"C": "{}", "D": "~{}"}


def decode(text: str) -> str | None:
    """The qualified name of the first mangled symbol in `text`, without its arguments."""
    symbol = _MANGLED.search(text)
    if not symbol:
        return None
    nested, standard, rest = symbol.groups()
    parts = ["std"] if standard else []
    while length := _LENGTH.match(rest):
        end = length.end() + int(length[0])
        parts.append(rest[length.end() : end])
        rest = rest[end:] if nested else ""
    if rest[:1] in _SPECIAL:
        parts.append(_SPECIAL[rest[0]].format(parts[-1]))
    return "::".join(parts)
