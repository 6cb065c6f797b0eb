"""The ways to get torch itself: each binary, and each compile, best first."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from matrixbuild.model.request import NO_CUDA, Flavor, Request, Source
from matrixbuild.resolve.gpus import driver_facts, gpu_facts
from matrixbuild.resolve.revisions import Revision, newest_tried_cuda, revisions
from matrixbuild.resolve.rules import ABSENT, Facts, Rules
from matrixbuild.resolve.tables import Case
from matrixbuild.resolve.versions import matches, numbers, range_in_words, same_major

UPSTREAM_SOURCE = "upstream-source"
DEBIAN_SOURCE = "debian-source"
ALWAYS_USED: tuple[Source, ...] = ("conda-forge", "pypi")
# conda-forge's builds accept any later runtime of their major version from this CUDA on.
_MINOR_COMPATIBLE = ">=11.2"


class Offer(NamedTuple):
    """One published binary, or one tree to compile, with one CUDA runtime."""

    revision: Revision
    variant: str
    source: Source
    cuda: str
    built_cuda: str
    pythons: str
    pybind: str
    home: str | None = None
    """The only OS that it works on."""

    @property
    def origin(self) -> Literal["binary", "source"]:
        return "source" if self.variant in (UPSTREAM_SOURCE, DEBIAN_SOURCE) else "binary"

    def companion(self, name: str) -> str | None:
        """The version of torchvision or torchaudio that was published for this torch."""
        column = f"conda_{name}" if self.source == "conda-forge" else name
        return getattr(self.revision.row, column) if self.origin == "binary" else None


class Build(NamedTuple):
    offer: Offer
    archs: tuple[str, ...]
    sources: frozenset[Source]
    facts: Facts
    mask: int


class _Use(NamedTuple):
    """What a request says about how torch will be used, apart from which torch it is."""

    flavor: Flavor
    gpu: str | None
    driver: str | None
    companions: tuple[str, ...]
    sources: frozenset[Source]
    forked: bool


def builds(rules: Rules, request: Request) -> Iterator[Build]:
    forked = bool(request.repository)
    chosen = revisions(rules, request.torch, request.commit, request.release, forked)
    use = _Use(request.flavor, request.gpu, request.driver, request.companions, request.sources, forked)
    if not (request.from_source or request.patches):
        for offer in _binaries(rules, chosen, request.cuda):
            if request.variant in (None, offer.variant):
                yield _build(rules, offer, use)
    for offer in _compiles(rules, chosen, request.cuda, request.variant):
        if request.variant in (None, offer.variant):
            yield _build(rules, offer, use)


@cache
def _binaries(rules: Rules, chosen: tuple[Revision, ...], cuda: str | None) -> list[Offer]:
    return _in_order((offer for revision in chosen for offer in binaries(rules, revision)), cuda)


@cache
def _compiles(
    rules: Rules, chosen: tuple[Revision, ...], cuda: str | None, variant: str | None
) -> list[Offer]:
    offers = _in_order(
        (offer for revision in chosen for offer in _trees(rules, revision, cuda, variant)), cuda
    )
    # Where no release supports the pinned CUDA, their offers remain: to be refused with a reason, or forced.
    return [offer for offer in offers if _cuda_fit(rules, offer) != "outside"] or offers


def _in_order(offers: Iterable[Offer], cuda: str | None) -> list[Offer]:
    # The sort is stable, so newer releases and newer CUDA stay ahead within a tier.
    return sorted((offer for offer in offers if cuda in (None, offer.cuda)), key=_tier)


def _tier(offer: Offer) -> tuple[bool, ...]:
    return (
        offer.cuda == NO_CUDA,
        offer.variant == DEBIAN_SOURCE,
        offer.cuda != offer.built_cuda,
        offer.source == "conda-forge",
        offer.source == "pypi",
    )


def _cudas(words: str) -> list[str]:
    return sorted((NO_CUDA if word == "cpu" else word for word in words.split()), key=numbers, reverse=True)


@cache
def binaries(rules: Rules, revision: Revision) -> tuple[Offer, ...]:
    row = revision.row
    channels: tuple[tuple[Source, str, str, str], ...] = (
        ("pytorch", row.index, "cpu", "cu"),
        ("pypi", row.pypi, "pypi-cpu", "pypi-cu"),
        ("conda-forge", row.conda, "conda-cpu", "conda-cuda"),
    )
    offers = []
    for source, published, cpu_name, cuda_prefix in channels:
        conda = source == "conda-forge"
        pythons = (conda and row.conda_python) or row.python
        pybind = (conda and row.conda_pybind) or row.pybind
        for built in _cudas(published):
            variant = cpu_name if built == NO_CUDA else cuda_prefix + built.replace(".", "")
            runtimes = [built, *_later_minors(rules, built)] if conda else [built]
            offers += [Offer(revision, variant, source, cuda, built, pythons, pybind) for cuda in runtimes]
    return tuple(offers)


@cache
def _later_minors(rules: Rules, built: str) -> list[str]:
    if not matches(built, _MINOR_COMPATIBLE):
        return []
    return [cuda for cuda in reversed(rules.cudas) if same_major(cuda, built) and matches(cuda, f">{built}")]


def _trees(rules: Rules, revision: Revision, cuda: str | None, variant: str | None) -> Iterator[Offer]:
    row = revision.row
    if row.commit:
        supported = [each for each in rules.cudas if matches(each, row.cuda)]
        supported.sort(key=lambda each: each != revision.preferred_cuda)
        for each in [cuda] if cuda else [*supported, NO_CUDA]:
            yield Offer(revision, UPSTREAM_SOURCE, "github", each, each, row.python, row.pybind)
    tree = rules.tables.debian_trees.get(".".join(map(str, numbers(revision.version))))
    # A commit is taken for Debian's tree only on the user's word.
    released = revision.label == revision.version and not revision.from_git
    if tree and (released or (variant == DEBIAN_SOURCE and revision.from_git)):
        for each in _cudas(tree.cuda):
            yield Offer(revision, DEBIAN_SOURCE, "debian", each, each, row.python, tree.pybind, tree.os)


@cache
def _build(rules: Rules, offer: Offer, use: _Use) -> Build:
    revision = offer.revision
    sources = {offer.source, *ALWAYS_USED} - ({"github"} if use.forked else set())
    if revision.from_git and not use.forked:
        sources.add("github")
    archs = _archs(rules, offer, use.gpu)
    lacking = (name for name in use.companions if not offer.companion(name))
    facts = {
        "torch": revision.version,
        "variant": offer.variant,
        "origin": offer.origin,
        "flavor": use.flavor,
        "cuda": offer.cuda,
        "built_cuda": offer.built_cuda,
        "bundled_pybind": offer.pybind,
        "cxx11_abi": _first_match(rules.tables.abis, offer),
        "cudnn": ABSENT if offer.cuda == NO_CUDA else rules.tables.cudas[offer.cuda].cudnn,
        "cuda_fit": _cuda_fit(rules, offer),
        "cudas": range_in_words(revision.row.cuda),
        "lacks_source": min(sources - use.sources, default=ABSENT),
        "lacks_companion": next(lacking, ABSENT),
        **gpu_facts(rules, use.gpu, offer.cuda, archs, compiled=offer.origin == "source"),
        **driver_facts(rules, use.driver, offer.cuda),
    }
    return Build(offer, archs, frozenset(sources), facts, rules.mask("build", facts))


def _cuda_fit(rules: Rules, offer: Offer) -> str:
    if offer.origin == "binary" or offer.cuda == NO_CUDA:
        return "inside"
    if not matches(offer.cuda, offer.revision.row.cuda):
        return "outside"
    newer = numbers(offer.cuda) > numbers(newest_tried_cuda(rules, offer.revision.version))
    return "untried" if newer else "inside"


def _archs(rules: Rules, offer: Offer, gpu: str | None) -> tuple[str, ...]:
    if offer.cuda == NO_CUDA:
        return ()
    if gpu and offer.origin == "source":
        return (gpu,)
    return tuple(_first_match(rules.tables.archs, offer).split())


def unity_is_proved(rules: Rules, offer: Offer) -> bool:
    return _first_match(rules.tables.unity, offer) == "1"


def _first_match[T: str](cases: Iterable[Case[T]], offer: Offer) -> str:
    facts = {"variant": offer.variant, "torch": offer.revision.version, "built_cuda": offer.built_cuda}
    return next(case.value for case in cases if all(matches(facts[key], case.when[key]) for key in case.when))
