"""Versions as people write them in one line: prose, requirements, commands, badges and addresses."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

_NAMES = {
    "torchvision": r"torchvision",
    "torchaudio": r"torchaudio",
    "cuda": (
        r"(?:pytorch-|nvidia[-/])?cuda(?:[ _-]?toolkit)?"
        r"(?:-(?:nvcc|dev|runtime|cudart)(?:-cu\d\d)?)?(?:/cudnn)?|nvcc"
    ),
    "torch": r"(?:py|lib)?torch(?:-(?:nightly|gpu|cpu))?",
    "python": r"(?:requires-)?python(?:[23](?![.\d]))?(?:_requires)?",
}
_VALID = {
    "torch": r"0\.[1-4]|1\.(?:1[0-3]|\d)|2\.\d\d?",
    "torchvision": r"0\.\d\d?",
    "torchaudio": r"[02]\.\d\d?",
    "cuda": r"(?:[7-9]|1[0-4])(?:\.\d)?",
    "python": r"2\.[67]|3\.\d\d?",
}
_NAME = "|".join(f"(?P<{axis}>{name})" for axis, name in _NAMES.items())
_FILLER = (
    r"""[\s:|(\[{='"@/_-]"""
    r"|(?:version|ver|release|nightly|stable|build|at|of|is|be|must|should|needs to|required?|only)\b\.?"
)
_OPERATOR = (
    r"[<>]=?|[=~!]=|=>|\^|at least|at most|since|above|below"
    r"|(?:newer|higher|greater|later) than(?: or equal to)?"
)
_STATEMENT = re.compile(
    rf"(?<![\w.-])(?:{_NAME})(?:{_FILLER}){{0,10}}?(?P<operator>{_OPERATOR})? {{0,3}}(?:version |v\.?)?"
    r"(?P<number>\d{1,2}(?:\.\d{1,3}){0,2}(?![\dx%]))"
)

# What may follow the number.
_SUFFIX = r"(?:\.[x*]|\.?(?:post|dev|a|rc)\d*|\+(?:cu\d+|cpu)){0,3}"
_UPWARDS = re.compile(
    rf"{_SUFFIX}(?: ?\+(?!\w| \w)|\+ | onwards?| ?[及或]?以上"
    r"|[ ,(]*(?:or|and|&) (?:any |a )?(?:higher|later|newer|above|greater|up|more recent))"
)
_DOWNWARDS = re.compile(rf"{_SUFFIX}[ ,(]*(?:or|and) (?:lower|earlier|older|below)")
_RANGE = re.compile(rf"{_SUFFIX} ?(?:-|~|to|through|up to) ?v?(\d+\.\d+)(?![\d-])")
_ANOTHER = re.compile(
    rf"{_SUFFIX}(?:[ ,/|&]|or\b|and\b){{1,6}}"
    r"(?P<operator>[<>]=?|!=)? ?v?(?P<number>\d+\.\d+(?:\.\d+)?|(?<=<)\d)"
)
# What may come before the name.
_LOWER_END = re.compile(r"(\d+\.\d+(?:\.\d+)?) ?<=? ?$")
_AT_LEAST = re.compile(r"(?:at least|minimum(?: of| version)?:?) $")

# "version 1.6 of PyTorch", and "PyTorch >= 1.1 (tested with 1.4)".
_NAME_LAST = re.compile(r"\bv(?:ersion )?(\d[\d.]{2,7}\+?) of ((?:py)?torch|cuda|python)\b")
_NAME_IMPLIED = re.compile(
    r"(?<![\w-])((?:py)?torch|cuda|python)"
    r"(?:[^a-z]|\b(?:v|or|and|higher|later|newer|above|only|we|i|have|has|been|is|was|but|it)\b){1,30}?"
    r"(?:tested|verified|used?|using|e\.g\.,?|preferably|recommend(?:ed)?)(?: on| with| in| under|:)?"
    r"(?= (?:version |v)?\d+\.\d)"
)
_PACKED = {
    "cuda": re.compile(r"(?<![a-z])cu(?:da)?(1[0-4]|[7-9])(\d)(?![\d.]\d|\d)"),
    "python": re.compile(r"-cp([23])(\d\d?)-"),
}
_COMMIT = re.compile(
    r"(?:pytorch/pytorch(?:\.git)?(?:/tree/|/commits?/|@)"
    r"|(?<![\w-])(?:py)?torch(?![\w-])[^.;/]{0,40}?(?:commit|revision|sha|hash|@)(?: id| hash)?[ :#\[(]{0,3})"
    r"(?=[a-f]*\d)(?=\d*[a-f])([0-9a-f]{7,40})\b"
)
_SIGNS = str.maketrans({"≥": ">=", "⩾": ">=", "≧": ">=", "≤": "<=", "\N{EN DASH}": "-", "`": "", "\\": ""})


@dataclass(frozen=True, kw_only=True)
class Mention:
    axis: str
    version: str | None = None
    span: str = ""


def plain(line: str) -> str:
    """Lower case, with markup, link targets and escapes out of the way. Addresses move to the end."""
    text = unicodedata.normalize("NFKC", unquote(html.unescape(line))).lower().translate(_SIGNS)
    text = re.sub(r"(?<!\.)\*+|</?(?:b|i|code|strong|em|td|li)>", "", text)
    targets = re.findall(r"\]\(([^)\s]*)|<(http[^>\s]*)>", text)
    text = re.sub(r"\]\([^)\s]*\)?|<http[^>\s]*>_*", " ", text)
    text = re.sub(r"(?<=\d)[-_](?=cuda)", " ", text)
    text = _NAME_LAST.sub(r"\2 \1", _NAME_IMPLIED.sub(r"\g<0> \1 ", text))
    return " ; ".join([text, *("".join(target) for target in targets if _names_a_build("".join(target)))])


def _names_a_build(address: str) -> bool:
    return bool(re.search(r"shields\.io|badge|\.whl|/whl/|pytorch/pytorch/(tree|commit)", address))


def commit_in(text: str) -> str | None:
    return max(_COMMIT.findall(text), key=len, default=None)


def mentions(text: str) -> Iterator[Mention]:
    for match in _STATEMENT.finditer(text):
        axis = next(axis for axis in _NAMES if match[axis])
        before, after = text[max(0, match.start() - 30) : match.start()], text[match.end() : match.end() + 80]
        yield from _statement(axis, match["operator"] or "", match["number"], before, after)
    for axis, pattern in _PACKED.items():
        yield from (Mention(axis=axis, version=".".join(parts)) for parts in pattern.findall(text))


def _statement(axis: str, operator: str, number: str, before: str, after: str) -> Iterator[Mention]:
    if not _valid(axis, number):
        if after.startswith(".x") and axis == "torch" and number in ("1", "2"):
            yield Mention(axis=axis, span=f"=={number}.*")
        return
    if lower := _LOWER_END.search(before):
        yield Mention(axis=axis, span=f">={lower[1]}")
    if not operator and (upper := _RANGE.match(after)) and _valid(axis, upper[1]):
        yield Mention(axis=axis, span=f">={number},<={upper[1]}.99")
        return
    if _UPWARDS.match(after) or _AT_LEAST.search(before):
        operator = ">="
    elif _DOWNWARDS.match(after):
        operator = "<="
    yield _mention(axis, operator, number)
    while (more := _ANOTHER.match(after)) and (more["operator"] or _valid(axis, more["number"])):
        after = after[more.end() :]
        if more["operator"] or not _UPWARDS.match(after):
            yield _mention(axis, more["operator"] or "", more["number"])


def _valid(axis: str, number: str) -> bool:
    return bool(re.fullmatch(rf"(?:{_VALID[axis]})(?:\.\d+)?", number))


def _mention(axis: str, operator: str, number: str) -> Mention:
    """CUDA and Python are chosen by minor version, so their patch numbers go."""
    if axis in ("cuda", "python"):
        if operator in ("<", ">", "!=") and number.count(".") == 2:
            operator = {"<": "<=", ">": ">=", "!=": ">="}[operator]
        number = ".".join(number.split(".")[:2])
    if operator in ("", "==") or (operator == "~=" and number.count(".") == 2):
        return (
            Mention(axis=axis, version=number) if "." in number else Mention(axis=axis, span=f"=={number}.*")
        )
    if operator == "^":
        return Mention(axis=axis, span=f">={number},=={number.partition('.')[0]}.*")
    if operator in ("<=", "at most"):
        return Mention(axis=axis, span=f"<={number}" + ".99" * (number.count(".") < 2))
    return Mention(
        axis=axis, span={"<": "<", "below": "<", "!=": "!=", ">": ">"}.get(operator, ">=") + number
    )
