"""Why a request has no cell: the fewest pins that clash, and the rules that they run into."""

from dataclasses import replace
from functools import cache, reduce
from itertools import combinations
from operator import and_

from matrixbuild.model.request import ALL_SOURCES, NO_CUDA, Request
from matrixbuild.resolve.builds import DEBIAN_SOURCE, binaries
from matrixbuild.resolve.pins import Pin, as_option, pins_of, without
from matrixbuild.resolve.revisions import revisions
from matrixbuild.resolve.rules import Rules
from matrixbuild.resolve.search import Refusal, merged_facts, ranked, sentence, solutions
from matrixbuild.resolve.toolchains import gccs_of, os_title
from matrixbuild.resolve.versions import in_words, numbers

_MAX_RULES_SHOWN = 3


def is_possible(rules: Rules, request: Request) -> bool:
    return any(solutions(rules, request, _blocking(rules, request)))


def explain(rules: Rules, request: Request) -> tuple[str, ...]:
    pins = pins_of(request)
    base = without(request, pins)
    possible = _verdicts(rules, base)
    for size in range(len(pins) + 1):
        for subset in combinations(pins, size):
            if subset not in possible:
                possible[subset] = is_possible(rules, replace(base, **dict(subset)))
            if not possible[subset]:
                return _reasons(rules, base, subset, request.torch, cpu=request.cuda == NO_CUDA)
    raise AssertionError("the request has a cell")


@cache
def _verdicts(rules: Rules, base: Request) -> dict[tuple[Pin, ...], bool]:
    """Whether each set of pins has a cell. The combinations of a matrix share most of these."""
    return {}


def _blocking(rules: Rules, request: Request) -> int:
    return rules.unavailable if request.force else rules.refusing


@cache
def _reasons(
    rules: Rules, base: Request, clash: tuple[Pin, ...], torch: str | None, *, cpu: bool
) -> tuple[str, ...]:
    request = replace(base, **dict(clash))
    # Even where CUDA is not part of the clash, nvcc's troubles mean nothing to a user who wants none.
    request = replace(request, cuda=NO_CUDA) if cpu else request
    culprits = _culprits(rules, request)
    # Where the clash holds for any torch, the user's own is still the best example.
    examples = _culprits(rules, replace(request, torch=torch)) if torch else culprits
    sentences = [examples.get(name, text) for name, text in culprits.items()][:_MAX_RULES_SHOWN]
    conditions = {fact for name in culprits for fact in rules.tables.rules[name].when}
    if request.os and not request.gcc and conditions & {"gcc", "gcc_fit"}:
        sentences.append(f"{os_title(request.os)} has gcc {gccs_of(rules, request.os)}.")
    lacking = _lacking(rules, replace(request, torch=torch))
    return (_headline(clash), *sentences, *_published(rules, request, clash), *lacking)


@cache
def _culprits(rules: Rules, request: Request) -> dict[str, str]:
    """A sentence for each of a few rules that together stop the attempts."""
    sentences: dict[str, str] = {}
    covered = 0
    for refusal in _closest_refusals(rules, request):
        if not refusal.fired & covered:
            telling = refusal.fired & ~rules.unavailable or refusal.fired
            first = telling & -telling
            covered |= first
            name, rule = next(rules.named_in(first))
            sentences[name] = sentence(rule, merged_facts(refusal.parts))
    return sentences


def _closest_refusals(rules: Rules, request: Request) -> list[Refusal]:
    def distance(refusal: Refusal) -> tuple[int, bool]:
        return -refusal.depth, not refusal.fired & ~rules.unavailable

    refusals: list[Refusal] = []
    any(solutions(rules, request, _blocking(rules, request), refusals))
    if request.cuda is None:
        refusals = [each for each in refusals if each.parts[0].facts["cuda"] != NO_CUDA] or refusals
    refusals.sort(key=lambda refusal: (distance(refusal), refusal.fired.bit_count()))
    deepest = [each for each in refusals if each.depth == refusals[0].depth]
    if deepest and (common := reduce(and_, (each.fired for each in deepest))):
        return [deepest[0]._replace(fired=common)]
    # With torch open, the other attempts are releases that have nothing to do with the request.
    return refusals if request.torch else [each for each in deepest if distance(each) == distance(deepest[0])]


def _headline(clash: tuple[Pin, ...]) -> str:
    options = [as_option(pin) for pin in reversed(clash)]
    if not options:
        return "No cell can be made from this torch and these sources."
    if len(options) == 1:
        return f"No cell can have {options[0]}."
    return f"{in_words(options)} do not go together."


@cache
def _lacking(rules: Rules, request: Request) -> list[str]:
    if request.sources == ALL_SOURCES:
        return []
    if best := next(ranked(rules, replace(request, sources=ALL_SOURCES)), None):
        more = sorted(best.sources - request.sources)
        return [f"With {in_words(more)} among the sources, there is such a cell."]
    return []


def _published(rules: Rules, request: Request, clash: tuple[Pin, ...]) -> list[str]:
    """What exists, where the pins ask for a binary or a tree that does not."""
    axes = dict(clash)
    if request.variant == DEBIAN_SOURCE:
        trees = (
            f"{version} ({tree.cuda.replace(' ', ' or CUDA ')})"
            for version, tree in rules.tables.debian_trees.items()
        )
        return [f"Debian has the source of torch {in_words(trees)}."]
    if request.variant and "torch" not in axes:
        return [f"The variant {request.variant} fixes where torch comes from, and its CUDA."]
    if "torch" not in axes or not axes.keys() & {"cuda", "variant"} or request.from_source:
        return []
    revision = revisions(rules, request.torch, request.commit, request.release, bool(request.repository))[0]
    offers = binaries(rules, revision)
    if request.variant:
        variants = dict.fromkeys(offer.variant for offer in offers)
        return [f"The binaries of torch {revision.label} are: {', '.join(variants) or 'none'}."]
    cudas = sorted(
        {offer.cuda for offer in offers if offer.source in request.sources} - {NO_CUDA}, key=numbers
    )
    if not offers or request.cuda in (*cudas, NO_CUDA):
        return []
    if not cudas:
        return [f"The sources in use have no CUDA binary of torch {revision.label}."]
    return [f"The sources in use have binaries of torch {revision.label} for CUDA {in_words(cudas)}."]
