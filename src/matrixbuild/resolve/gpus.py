"""How a build fits the user's card and driver."""

from matrixbuild.model.request import NO_CUDA
from matrixbuild.resolve.rules import Facts, Rules
from matrixbuild.resolve.versions import in_words, matches, numbers, range_in_words, same_major


def sm_name(arch: str) -> str:
    return "sm_" + arch.replace(".", "")


def gpu_facts(rules: Rules, gpu: str | None, cuda: str, archs: tuple[str, ...], *, compiled: bool) -> Facts:
    if gpu is None:
        return {}
    facts = {"gpu": gpu, "sm": sm_name(gpu)}
    if cuda == NO_CUDA:
        return facts
    known_to_nvcc = rules.tables.cudas[cuda].sm
    return facts | {
        "gpu_fit": "unknown-to-nvcc"
        if compiled and not matches(gpu, known_to_nvcc)
        else _code_for(gpu, archs),
        "archs": in_words(archs),
        "cuda_archs": range_in_words(known_to_nvcc),
    }


def _code_for(gpu: str, archs: tuple[str, ...]) -> str:
    """Machine code runs on later cards of its own major version; PTX compiles for any later card."""
    usable = [arch for arch in archs if numbers(arch) <= numbers(gpu)]
    if any(numbers(arch) == numbers(gpu) for arch in usable):
        return "native"
    if any(same_major(arch, gpu) for arch in usable):
        return "same-major"
    return "ptx" if any(arch.endswith("+PTX") for arch in usable) else "no-code"


def driver_facts(rules: Rules, driver: str | None, cuda: str) -> Facts:
    if driver is None or cuda == NO_CUDA:
        return {}
    toolkit = rules.tables.cudas[cuda]
    floor = min(toolkit.driver, rules.tables.driver_floors.get(numbers(cuda)[0], toolkit.driver), key=numbers)
    # `470` stands for a branch, so it is compared to as many numbers as it has.
    fit = "inside" if matches(toolkit.driver, f"<={driver}") else "compatible"
    return {
        "driver": driver,
        "driver_fit": fit if matches(floor, f"<={driver}") else "outside",
        "driver_floor": floor,
        "cuda_driver": toolkit.driver,
    }
