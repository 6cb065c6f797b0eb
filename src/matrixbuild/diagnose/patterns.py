"""Many regular expressions tried in one pass, in time linear in the text whatever they say."""

from collections.abc import Iterable

import re2  # type: ignore[import-untyped]

_MEMORY = 48 << 20


class PatternSet:
    """Patterns in RE2 syntax. Letter case is ignored, and `^` and `$` stand at each line."""

    def __init__(self, patterns: Iterable[str]) -> None:
        options = re2.Options()
        options.max_mem = _MEMORY
        options.never_nl = True
        self._patterns = list(dict.fromkeys(patterns))
        self._set = re2.Set.SearchSet(options)
        for pattern in self._patterns:
            self._set.Add(f"(?im){pattern}")
        self._set.Compile()

    def matching(self, text: str) -> frozenset[str]:
        return frozenset(self._patterns[index] for index in self._set.Match(text) or ())


def capture(pattern: str, text: str) -> tuple[str, ...]:
    """The groups of the first match, or nothing."""
    found = re2.search(f"(?im){pattern}", text)
    return tuple(found.groups("")) if found else ()
