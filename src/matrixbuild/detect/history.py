"""Which releases hold a name or accept a form of code."""

import re
from dataclasses import dataclass
from functools import cache

from matrixbuild.detect.claims import Claim, Place, Weight
from matrixbuild.detect.files import HERE, Kind
from matrixbuild.documents import read_data

# The history of names is data that `diagnose` reads too.
API = HERE.parent / "diagnose" / "api.yaml"
_USUAL_ALIAS = {
    "torch.nn": "nn",
    "torch.nn.functional": "F",
    "torch.optim": "optim",
    "torchvision.transforms": "transforms",
}


@dataclass(frozen=True, kw_only=True)
class Sign:
    kind: Kind = "python"
    match: str = ""
    names: tuple[str, ...] = ()
    torch: str = ""
    python: str = ""
    why: str = ""
    edit: str = ""

    def claim(self, place: Place, weight: Weight) -> Claim:
        axis = "torch" if self.torch else "python"
        return Claim(
            axis=axis,
            span=self.torch or self.python,
            why=self.why,
            edit=self.edit,
            place=place,
            weight=weight,
        )


@cache
def by_name() -> dict[str, Sign]:
    """Methods and keyword arguments are left out: without running the code, nobody knows whose they are."""
    return {
        name: Sign(kind=kind, match=match, torch=each.torch, python=each.python, why=name, edit=each.edit)
        for each in read_data(API, list[Sign])
        for name in each.names
        if not name.endswith("=") and not name.startswith("Tensor.")
        for kind, match in [_use_of(name)]
    }


@cache
def signs() -> list[Sign]:
    return [*by_name().values(), *read_data(HERE / "signs.yaml", list[Sign])]


def _use_of(name: str) -> tuple[Kind, str]:
    if name.endswith((".h", ".cuh")):
        return "native", rf'#\s*include\s*[<"]{re.escape(name)}'
    if name[0].isupper() or "::" in name:
        return "native", rf"\b{name}\b"
    parent, _, last = name.rpartition(".")
    if not parent:
        return "python", rf"(?m:^[ \t]*(?:import|from) {name}\b)"
    module = re.escape(parent)
    owner = f"(?:{module}|{_USUAL_ALIAS[parent]})" if parent in _USUAL_ALIAS else module
    return "python", rf"(?:^|[^\w.]){owner}\.{last}\b|from {module} import [\w, (]*\b{last}\b"
