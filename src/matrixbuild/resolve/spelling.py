"""Axes as people type them, on the command line or in a matrix file, made into a request."""

import datetime
import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, cast, get_args

from matrixbuild.errors import UsageError
from matrixbuild.model.request import ALL_SOURCES, NO_CUDA, Flavor, Request, Source
from matrixbuild.resolve.plain_yaml import did_you_mean
from matrixbuild.resolve.rules import Rules

COMPANIONS = ("torchvision", "torchaudio")
MAX_TEXT = 500
MAX_PATCH_BYTES = 16 << 20

Fields = dict[str, Any]
"""Fields of a `Request`, in their normal spelling."""


def parse_request(texts: Mapping[str, str], rules: Rules, **fields: Any) -> Request:
    """`texts` is keyed as the options are, without dashes in front. `fields` are passed on as they are."""
    return combine((spell(key, text, rules) for key, text in texts.items()), **fields)


def combine(spelt: Iterable[Fields], **fields: Any) -> Request:
    return Request(**(fields | joined(spelt)))


def joined(spelt: Iterable[Fields]) -> Fields:
    pinned: Fields = {}
    for part in spelt:
        for name, value in part.items():
            if pinned.setdefault(name, value) != value:
                raise UsageError(f"{name} is given twice, as {pinned[name]} and as {value}.", "Keep one.")
    return pinned


def spell(key: str, text: str, rules: Rules) -> Fields:
    """One axis. It may set two fields: `1.10.2+cu113` pins CUDA too."""
    text = text.strip()
    if not text or len(text) > MAX_TEXT or not text.isprintable():
        raise UsageError(f"{key} needs a value: one line of at most {MAX_TEXT} characters.")
    return SPELLERS[key](text, rules)


def _match(pattern: str, text: str, what: str, examples: str) -> re.Match[str]:
    found = re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII)
    if not found:
        raise UsageError(f"{text!r} is not {what}.", f"Write it like {examples}.")
    return found


def _one_of(text: str, known: Iterable[str], what: str) -> str:
    if text.lower() not in known:
        raise UsageError(f"There is no {what} {text!r}.", did_you_mean(text, known))
    return text.lower()


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _os(text: str, rules: Rules, distribution: str = "") -> Fields:
    systems = rules.tables.systems
    plain = re.sub(r"[\s:_-]|lts$", "", text.lower())
    for name, system in systems.items():
        family = name.rstrip("0123456789.")
        release = name.removeprefix(family)
        spellings = (release, release.replace(".", ""), release.partition(".")[0], system.codename)
        given = plain.removeprefix(family)
        if name.startswith(distribution) and (given in spellings or re.fullmatch(rf"{release}\.\d+", given)):
            return {"os": name}
    known = ", ".join(name for name in systems if name.startswith(distribution))
    raise UsageError(f"The rules know no {distribution.title() or 'OS'} {text!r}.", f"Choose from {known}.")


def _cuda(text: str, rules: Rules) -> Fields:
    if text.lower() in ("none", "cpu", "cpuonly"):
        return {"cuda": NO_CUDA}
    pattern = r"(?:cuda|cu|v)?[ -]?(?:(\d{1,2})\.(\d{1,2})(?:\.\d+)*|(1\d|[89])(\d)?)"
    found = _match(pattern, text, "a CUDA version", "11.3, cu113 or none")
    major, minor = found[1] or found[3], found[2] or found[4]
    if minor is None:
        fitting = [cuda for cuda in rules.tables.cudas if cuda.startswith(f"{major}.")]
        if len(fitting) != 1:
            raise UsageError(
                f"CUDA {text} needs its minor version.",
                f"Choose from {', '.join(fitting or rules.tables.cudas)}.",
            )
        return {"cuda": fitting[0]}
    return {"cuda": f"{int(major)}.{int(minor)}"}


def _gcc(text: str, rules: Rules) -> Fields:
    return {
        "gcc": _match(r"(?:gcc|g\+\+|v)?[ -]?(\d{1,2}(?:\.\d)?)(?:\.\d)?", text, "a gcc version", "9 or 5.4")[
            1
        ]
    }


def _python(text: str, rules: Rules) -> Fields:
    pattern = r"(?:python|py|cp|v)? ?([23])\.?(\d{1,2})(?:\.\d+|m)?"
    found = _match(pattern, text, "a Python version", "3.7 or py310")
    return {"python": f"{found[1]}.{found[2]}"}


def _pybind(text: str, rules: Rules) -> Fields:
    return {"pybind": _match(r"v?(\d(?:\.\d{1,2}){0,2})", text, "a pybind11 version", "2.6.2 or 2.9")[1]}


def _torch(text: str, rules: Rules) -> Fields:
    if text.lower() == "latest":
        return {"torch": rules.releases[0]}
    release = r"(?:torch)?(?:==)?v?(\d{1,2}(?:\.\d{1,3}){0,2})(?:\.post\d|\.[x*])?(?:\+(cpu|cu\d+))?"
    if found := re.fullmatch(release, text, re.IGNORECASE | re.ASCII):
        return {"torch": found[1], **(_cuda(found[2], rules) if found[2] else {})}
    # A compiled torch reports its commit as in 0.5.0a0+fd25a2a or 2.1.0a0+git7bcf7da.
    if found := re.fullmatch(r"(?:[\d.]+a0\+(?:git)?)?([0-9a-f]{7,40})", text, re.IGNORECASE | re.ASCII):
        return {"torch": found[1].lower()}
    reference = r"(?!\d+\.)(?!.*\.\.)\w[\w./-]*"
    return {
        "torch": _match(reference, text, "a torch release or git reference", "1.10.2, fd25a2a or main")[0]
    }


def _gpu(text: str, rules: Rules) -> Fields:
    found = re.fullmatch(r"(?:sm|compute)?[_-]?(1[0-2]|[3-9])\.?(\d)a?", text, re.IGNORECASE | re.ASCII)
    if found:
        return {"gpu": f"{found[1]}.{found[2]}"}
    cards = {card: arch for arch, names in rules.tables.gpus.items() for card in names.upper().split()}
    words = re.findall(r"[A-Z0-9]+", re.sub(r"(?<=[RG]TX)(?=\w)|(?<=\d)(?=TI|SUPER|D\b)", " ", text.upper()))
    pairs = [first + second for first, second in pairwise(words)]
    for name in (*pairs, *words):
        if name in cards:
            return {"gpu": cards[name]}
    raise UsageError(
        f"The rules know no GPU {text!r}.",
        "Give its architecture, like sm_89, or use --gpu auto. "
        "`nvidia-smi --query-gpu=compute_cap --format=csv` prints it.",
    )


def _driver(text: str, rules: Rules) -> Fields:
    return {"driver": _match(r"r?(\d{3}(?:\.\d{1,3}){0,2})", text, "a driver version", "470.82")[1]}


def _as_of(text: str, rules: Rules) -> Fields:
    try:
        return {"as_of": datetime.date.fromisoformat(text)}
    except ValueError as error:
        raise UsageError(f"{text!r} is not a date.", "Write it like 2022-04-27.") from error


def _repository(text: str, rules: Rules) -> Fields:
    if re.match(r"https?://[^/]*@|\w+://[^/@]*:[^/@]*@|\w+://.*\?", text):
        raise UsageError(
            "The repository's address holds credentials, and the address is written to the lock.",
            "Leave them out, and use a git credential helper.",
        )
    remote = re.match(r"\w+://|\w[\w.-]*@[\w.-]+:", text)
    return {"repository": text if remote else str(Path(text).expanduser().resolve())}


def parse_flag(text: str) -> bool:
    return _one_of(text, ("true", "false", "yes", "no", "on", "off"), "truth value") in ("true", "yes", "on")


def parse_sources(text: str | None) -> frozenset[Source]:
    """No text means every source."""
    names = {_one_of(word, get_args(Source), "source") for word in _words(text or "")}
    return cast(frozenset[Source], frozenset(names)) or ALL_SOURCES


def patch_hashes(files: Iterable[Path]) -> tuple[str, ...]:
    hashes = []
    for file in files:
        try:
            with file.open("rb") as stream:
                data = stream.read(MAX_PATCH_BYTES + 1)
        except OSError as error:
            raise UsageError(f"Cannot read the patch {file}: {error.strerror}.") from error
        if len(data) > MAX_PATCH_BYTES:
            raise UsageError(f"The patch {file} is larger than the limit of {MAX_PATCH_BYTES >> 20} MiB.")
        hashes.append(hashlib.sha256(data).hexdigest())
    return tuple(hashes)


SPELLERS: dict[str, Callable[[str, Rules], Fields]] = {
    "os": _os,
    "ubuntu": lambda text, rules: _os(text, rules, "ubuntu"),
    "cuda": _cuda,
    "gcc": _gcc,
    "python": _python,
    "torch": _torch,
    "pybind": _pybind,
    "flavor": lambda text, _: {"flavor": _one_of(text, get_args(Flavor), "flavor")},
    "variant": lambda text, _: {"variant": text.lower()},
    "from-source": lambda text, _: {"from_source": parse_flag(text)},
    "unity": lambda text, _: {"unity": parse_flag(text)},
    "gpu": _gpu,
    "driver": _driver,
    "as-of": _as_of,
    "repo": _repository,
    "sources": lambda text, _: {"sources": parse_sources(text)},
    "with": lambda text, _: {
        "companions": tuple(sorted({_one_of(w, COMPANIONS, "companion") for w in _words(text)}))
    },
}
