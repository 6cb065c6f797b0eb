"""The versions that a project states, each weighed by where and how it is said."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from matrixbuild.detect.claims import Claim, Place, Weight
from matrixbuild.detect.files import HERE, File
from matrixbuild.detect.wording import Mention, commit_in, mentions, plain
from matrixbuild.documents import read_data

LONGEST_LINE = 2000
_TOPIC = re.compile(r"torch|cu(da|\d)|python|nvcc", re.IGNORECASE)
_VARIABLE = re.compile(r"\s*(?:ARG|ENV|export)?\s*(\w+)[= ]\s*[\"']?([\w.+:/-]{1,80})[\"']?\s*$")
_REFERENCE = re.compile(r"\$\{?(\w+)(?::-([\w.]+))?\}?")
_CHECKOUT = re.compile(
    r"git (?:checkout|reset --hard|clone.* (?:-b|--branch)) (?:tags/)?(v\d[\d.]+|[0-9a-f]{7,40})\b"
)
_CLAUSE_END = re.compile(
    r"(?<=[.!;])\s+(?=[a-z(])|,? but |, (?:and )?(?=not |though|although)|\((?=not |no )"
)


@dataclass(frozen=True, kw_only=True)
class Phrases:
    tested: str
    denied: str
    aside: str
    command: str
    containers: dict[str, dict[str, str]]


@cache
def _phrases() -> Phrases:
    return read_data(HERE / "phrases.yaml", Phrases)


def stated_in(file: File, lines: list[str]) -> Iterator[Claim]:
    read = {"document": _document, "manifest": _manifest, "yaml": _manifest}.get(file.kind, _script)
    ceiling = Weight.ASIDE if file.aside else Weight.COMMIT
    for number, text, weight in read(file, _with_context(lines)):
        found = [(each, weight) for each in mentions(text)]
        found += [(each, min(weight, Weight.BADGE)) for each in _container(text)]
        if commit := commit_in(text):
            found.append(
                (Mention(axis="torch", version=commit), Weight.COMMIT if weight > Weight.ASIDE else weight)
            )
        for mention, strength in found:
            yield Claim(
                axis=mention.axis,
                version=mention.version,
                span=mention.span,
                weight=min(strength, ceiling),
                place=Place.quoting(file.name, number, lines[number - 1][:LONGEST_LINE]),
            )


def _with_context(lines: list[str]) -> list[str]:
    """A checkout in PyTorch's clone is made to name it, and a wrapped version rejoins its name."""
    whole = [line[:LONGEST_LINE] for line in lines]
    in_pytorch = False
    for index, line in enumerate(whole):
        if "git clone" in line:
            in_pytorch = bool(re.search(r"/pytorch/pytorch(\.git)?(\s|$)", line))
        if in_pytorch and (revision := _CHECKOUT.search(line)):
            whole[index] = f"pip install pytorch@{revision[1]}"
            in_pytorch = False
        elif (
            index
            and re.match(r"\s*v?\d+\.\d", line)
            and re.search(r"(?i)(torch|cuda|python)\W{0,3}$", whole[index - 1][-12:])
        ):
            whole[index - 1] += f" {line.split()[0]}"
    return whole


def _container(text: str) -> Iterator[Mention]:
    """NVIDIA numbers its PyTorch containers by month."""
    if month := re.search(r"nvidia/pytorch:(\d\d\.\d\d)", text):
        known = _phrases().containers
        since = max((each for each in known if each <= month[1]), default=None)
        yield from (
            Mention(axis=axis, version=version) for axis, version in known.get(since or "", {}).items()
        )


def _document(file: File, lines: list[str]) -> Iterator[tuple[int, str, Weight]]:
    phrases = _phrases()
    introduced = Weight.PROSE
    header: list[str] = []
    for number, line in enumerate(lines, 1):
        cells = line.strip().strip("|").split("|")
        if len(cells) < 2:
            header = []
        elif not header:
            header = cells
        elif not _TOPIC.search(line):
            line = " ; ".join(f"{name} {cell}" for name, cell in zip(header, cells, strict=False))
        # "We tested with:" and a heading speak for the list below them.
        if line.startswith("#") or line.rstrip(" *").endswith(":"):
            introduced = _tone(line.lower(), Weight.PROSE)
        if not _TOPIC.search(line):
            continue
        text = plain(line)
        if re.search(phrases.command, text):
            yield number, text, Weight.ASIDE if text.lstrip().startswith("#") else Weight.COMMAND
        elif "shields.io" in text:
            yield number, text.replace("--", " to ").replace("_", " "), Weight.BADGE
        else:
            listed = introduced if re.match(r"\s*(?:[-*+|]|\d\.|\w+\W{0,4}\d)", line) else Weight.PROSE
            clauses = (each for each in _CLAUSE_END.split(text) if not re.search(phrases.denied, each))
            yield from ((number, clause, _tone(clause, listed)) for clause in clauses)


def _tone(text: str, otherwise: Weight) -> Weight:
    if re.search(_phrases().aside, text):
        return Weight.ASIDE
    return Weight.TESTED if re.search(_phrases().tested, text) else otherwise


def _manifest(file: File, lines: list[str]) -> Iterator[tuple[int, str, Weight]]:
    for number, line in enumerate(lines, 1):
        if file.name.endswith(".python-version"):
            line = f"python {line}"
        elif line.startswith("version = ") and (name := re.match(r'name = "(.*)"', lines[number - 2])):
            line = f"{name[1]} {line}"
        if not _TOPIC.search(line) or re.search(
            r"description|url ?=|python_version ?[<>!]", line.partition(";")[0]
        ):
            continue
        code, _, comment = line.partition("#")
        weight = Weight.BADGE if "::" in code and "Python" in code else Weight.MANIFEST
        # An environment marker is a condition, not a requirement.
        yield number, plain(re.sub(r";.*", "", code)), weight
        if comment and not re.search(_phrases().denied, comment.lower()):
            yield number, plain(comment), Weight.ASIDE


def _script(file: File, lines: list[str]) -> Iterator[tuple[int, str, Weight]]:
    """A Dockerfile with its variables filled in; of other scripts, only what they install."""
    values: dict[str, str] = {}
    installing = False
    for number, raw in enumerate(lines, 1):
        line = _REFERENCE.sub(lambda name: values.get(name[1]) or name[2] or "", raw)
        if setting := _VARIABLE.match(line):
            values[setting[1]] = setting[2]
        installing = installing or bool(re.search(_phrases().command, line))
        if _TOPIC.search(line) and not line.lstrip(' "').startswith("#"):
            if file.kind == "dockerfile":
                yield number, plain(line), Weight.PROSE if installing else Weight.IMAGE
            elif installing:
                yield number, plain(line), Weight.BADGE if file.name.endswith(".ipynb") else Weight.COMMAND
        installing = installing and line.rstrip().endswith("\\")
