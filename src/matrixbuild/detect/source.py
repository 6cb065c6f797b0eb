"""Floors and ceilings that follow from the code itself. The code is only ever read."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import re2  # type: ignore[import-untyped]

from matrixbuild.detect.claims import Claim, Place, Weight
from matrixbuild.detect.files import File, lines_of
from matrixbuild.detect.history import Sign, signs

PLACES_PER_CEILING = 20
FILES_PER_SIGN = 40
USES_PER_FILE = 20
LOOK_BACK = 200

_PYTHON_GUARD = re.compile(
    r"^\s*(?:try|except|else)\b|(?:if|elif)\b.*(?:(?i:version|torch_|_torch)|hasattr|PY[23])|getattr"
)
_C_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_QUOTED_VERSION = re.compile(r"""["']([0-2])\.(\d\d?)((?:\.\d)?)\.?["']""")
_GATE = Sign(
    match=r"assert .*torch\.__version__|torch\.__version__\.startswith", why="the code tests the version"
)


class SourceReader:
    """Tries every sign on a file in one pass, and looks closer only at the first files that bear each."""

    def __init__(self) -> None:
        self._signs = {
            kind: [each for each in (*signs(), _GATE) if each.kind == kind] for kind in ("python", "native")
        }
        self._sets = {kind: _compile(each) for kind, each in self._signs.items()}
        self._files: Counter[str] = Counter()
        self._found: dict[str, list[Claim]] = {}
        self._defined: set[str] = set()

    @property
    def claims(self) -> list[Claim]:
        """Names that the project defines for itself bind nothing."""
        return [
            claim for claims in self._found.values() for claim in claims if claim.why not in self._defined
        ]

    def read(self, file: File, data: bytes) -> None:
        kind = "native" if file.kind == "native" else "python"
        borne = [self._signs[kind][index] for index in sorted(self._sets[kind].Match(data) or ())]
        if not (wanted := [sign for sign in borne if self._wants(sign)]):
            return
        lines = lines_of(data)
        text = "\n".join(lines)
        if kind == "native":
            text = _C_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
            self._defined.update(re.findall(r"#\s*define\s+(\w+)", text))
        for sign in wanted:
            self._files[sign.match] += 1
            found = self._found.setdefault(sign.match, [])
            found += islice(_claims(sign, file, text, lines), _quota(sign) - len(found))

    def _wants(self, sign: Sign) -> bool:
        return self._files[sign.match] < FILES_PER_SIGN and len(self._found.get(sign.match, ())) < _quota(
            sign
        )


def _quota(sign: Sign) -> int:
    """Each place that needs an edit is listed; one is enough to show a floor."""
    return PLACES_PER_CEILING if sign.edit else 1


def _compile(signs: list[Sign]) -> re2.Set:
    options = re2.Options()
    options.max_mem = 32 << 20
    patterns = re2.Set.SearchSet(options)
    for sign in signs:
        patterns.Add(sign.match)
    patterns.Compile()
    return patterns


def _claims(sign: Sign, file: File, text: str, lines: list[str]) -> Iterator[Claim]:
    for use in islice(re2.finditer(sign.match, text), USES_PER_FILE):
        before = text[: use.end()]
        index = before.count("\n")
        place = Place.quoting(file.name, index + 1, lines[index][:1000])
        above = lines[max(0, index - LOOK_BACK) : index + 1]
        if sign.kind == "native":
            if not _under_condition(above):
                yield sign.claim(place, Weight.FIRM if file.built and not file.aside else Weight.INFERRED)
        elif not _in_comment(before):
            if sign is _GATE:
                yield from _gate(place)
            elif "__version__" in sign.match or not _guarded(sign, text, above):
                yield sign.claim(place, Weight.INFERRED)


def _under_condition(above: list[str]) -> bool:
    """Whether the last line lies in an `#if` about a version, or about a name of torch's."""
    conditions: list[str] = []
    for line in above:
        if re.match(r"\s*#\s*if", line):
            conditions.append(line)
        elif re.match(r"\s*#\s*endif", line):
            del conditions[-1:]
    return any(re.search(r"VERSION|_CHECK\b|__has_include|(OLD|NEW)_|if 0", each) for each in conditions)


def _in_comment(before: str) -> bool:
    line = before.rpartition("\n")[2]
    return (
        "#" in line
        or any(before.count(quotes) % 2 for quotes in ('"""', "'''"))
        or bool(line[:-1].count('"') % 2)
    )


def _guarded(sign: Sign, text: str, above: list[str]) -> bool:
    """Whether the code has another way to go when the name is missing."""
    if re.search(rf"hasattr\([\w.]+, *.{re.escape(sign.why.rpartition('.')[2])}\b", text):
        return True
    depth = None
    for line in filter(str.strip, reversed(above)):
        indent = len(line) - len(line.lstrip())
        if depth is None or indent < depth:
            if _PYTHON_GUARD.search(line[:300]):
                return True
            depth = indent
    return False


def _gate(place: Place) -> Iterator[Claim]:
    """An assertion, or a list of accepted releases. A test for a single release is only a branch."""
    versions = sorted(
        (int(major), int(minor), patch) for major, minor, patch in _QUOTED_VERSION.findall(place.text)
    )
    asserted = place.text.startswith("assert") and " not " not in place.text
    if not versions or not (asserted or len(versions) > 1) or re.search(r"<|!=", place.text):
        return
    span = ">={}.{}{}".format(*versions[0])
    if ">" not in place.text:
        span += f",<{versions[-1][0]}.{versions[-1][1] + 1}"
    yield Sign(torch=span, why=_GATE.why, edit="Let the version test accept this release.").claim(
        place, Weight.INFERRED
    )
