"""Cell to Recipe. Pure: any cell renders offline."""

import json
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import jinja2
import msgspec

from matrixbuild.model.cell import Cell
from matrixbuild.model.recipe import EPOCH, Layer, Recipe
from matrixbuild.render.ingredients import Ingredient, LayerName, all_ingredients, systems
from matrixbuild.render.nvidia import nvidia_fields
from matrixbuild.resolve import load_rules
from matrixbuild.resolve.versions import matches

TEMPLATES = (Path(__file__).parent / "templates").resolve()
INSTALLER = "micromamba ==2.9.0 0"


def render(cell: Cell, patches: Sequence[bytes] = ()) -> Recipe:
    """`patches` holds the text of each of the cell's patches."""
    used = _ingredients(cell)
    layers = {name: _layer(cell, name, after, used) for name, after in _layer_order(cell).items()}
    env = {name: {k: v for i in used if name in i.into for k, v in i.env.items()} for name in layers}
    parts = {group: globs for entry in used for group, globs in entry.parts.items()}
    stages = _part_stages(cell, layers["image"], parts)
    any_python = _joined(entry.any_python for entry in used)
    template = templates().get_template("Dockerfile.j2")
    dockerfile = template.render(cell=cell, layers=layers, env=env, parts=stages, any_python=any_python)
    system = systems()[cell.os]
    return Recipe(
        cell=cell,
        files={"Dockerfile": dockerfile.encode(), **_scripts(cell, used, patches)},
        codename=system.codename,
        glibc=system.glibc,
        archives=tuple(archive for entry in used for archive in entry.archives),
        layers=tuple(layers.values()),
        parts=parts,
        installer=INSTALLER,
        caps=_joined(entry.caps for entry in used),
        undated=_joined(entry.undated for entry in used),
        source_packages=() if cell.commit else tuple(p for entry in used for p in entry.source_packages),
    )


def fields(cell: Cell) -> dict[str, object]:
    """What the data files may write in braces."""
    companions = dict(companion.split("-", 1) for companion in cell.companions)
    toolkit = cell.nvcc or cell.built_cuda or ""
    local = cell.commit[:7] if cell.commit else cell.variant.removesuffix("-source")
    is_release = cell.torch == cell.version and cell.variant == "upstream-source"
    return {
        **vars(cell),
        **companions,
        **nvidia_fields(cell),
        "codename": systems()[cell.os].codename,
        "epoch": EPOCH,
        # Up to gcc 4, packages are named by major and minor version.
        "gcc_suffix": cell.gcc if cell.gcc.startswith("4.") else cell.gcc.partition(".")[0],
        "toolkit_version": toolkit,
        "toolkit_suffix": toolkit.replace(".", "-"),
        "cuda_major": (cell.cuda or "").partition(".")[0],
        "conda_build": cell.variant.removeprefix("conda-"),
        "arch_list": ";".join(cell.archs),
        "nvcc_arch_list": ";".join(_nvcc_archs(cell)),
        "arch_words": " ".join(cell.archs),
        "wheel_version": cell.version if is_release else f"{cell.version}+{local}",
    }


def _nvcc_archs(cell: Cell) -> list[str]:
    """Those of torch's architectures that the image's nvcc knows. PTX stands in for any newer ones."""
    toolkit = load_rules().tables.cudas.get(cell.nvcc or "")
    known = [arch for arch in cell.archs if not toolkit or matches(arch.removesuffix("+PTX"), toolkit.sm)]
    if known and known[-1] != cell.archs[-1]:
        known[-1] = known[-1].removesuffix("+PTX") + "+PTX"
    return known


def _ingredients(cell: Cell) -> list[Ingredient]:
    values = fields(cell)

    def fill(value: object) -> object:
        if isinstance(value, dict):
            return {key: fill(item) for key, item in value.items()}
        if isinstance(value, tuple):
            return [fill(item) for item in value]
        return str(value).format_map(values)

    fitting = (entry for entry in all_ingredients() if entry.fits(cell))
    return [msgspec.convert(fill(msgspec.to_builtins(entry)), Ingredient) for entry in fitting]


def _layer_order(cell: Cell) -> dict[LayerName, LayerName | None]:
    """Each layer of this cell's Dockerfile, and the one that it builds on."""
    order: dict[LayerName, LayerName | None] = {"tools": None, "system": None, "compiler": "system"}
    compilers: LayerName = "compiler"
    if cell.toolkit in ("nvidia", "debian"):
        order["cuda"], compilers = "compiler", "cuda"
    if cell.origin == "source":
        order["toolchain"] = compilers
    if cell.flavor == "devel":
        return order | {"image": compilers}
    return order | {"image": "system", "probe": "compiler"}


def _layer(cell: Cell, name: LayerName, after: LayerName | None, used: list[Ingredient]) -> Layer:
    mine = [entry for entry in used if entry.goes_into(name, cell)]
    return Layer(
        name=name,
        after=after,
        apt=_joined(entry.apt for entry in mine),
        conda=_joined(entry.conda for entry in mine),
        wheels=_joined(entry.wheels for entry in mine),
        pytorch_wheels=_joined(entry.pytorch_wheels for entry in mine),
    )


def _part_stages(cell: Cell, image: Layer, parts: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Each part's group and what it holds. Those that most cells share come first."""
    stages: dict[str, tuple[str, ...]] = {}
    for kind, wanted in (("conda", image.conda), ("wheels", image.pytorch_wheels + image.wheels)):
        stages |= {group: globs for group, globs in parts.items() if group.startswith(kind)}
        stages[f"{kind}-image"] = (f"The rest of: {wanted[0]}", *wanted[1:])
    return stages | ({"torch": ("The compiled wheel",)} if cell.origin == "source" else {})


def _joined(lists: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for items in lists for item in items))


def _scripts(cell: Cell, used: list[Ingredient], patches: Sequence[bytes]) -> dict[str, bytes]:
    optional = {"cuda": cell.toolkit, "probe": cell.flavor == "runtime", "compile": cell.origin == "source"}
    folders = ["packages", "install", *(folder for folder, needed in optional.items() if needed)]
    files = {
        path.relative_to(TEMPLATES).as_posix(): path.read_bytes()
        for folder in folders
        for path in sorted(TEMPLATES.glob(f"scripts/{folder}/*.*"))
    }
    names = _joined(entry.prepare for entry in used)
    steps = [(name, (TEMPLATES / "prepare" / name).read_bytes()) for name in names]
    steps += [("user.patch", patch) for patch in patches]
    if cell.unity:
        files |= _unity_files(cell)
        steps.append(("unity.sh", (TEMPLATES / "prepare/unity.sh").read_bytes()))
    for number, (name, content) in enumerate(steps, 1):
        files[f"scripts/compile/prepare/{number:03}-{name}"] = content
    return files


def _unity_files(cell: Cell) -> dict[str, bytes]:
    files = {path.name: path.read_bytes() for path in sorted(TEMPLATES.glob("unity/*.*"))}
    known = TEMPLATES / "unity/clashes" / f"{'.'.join(cell.version.split('.')[:2])}.txt"
    files["clashes.txt"] = known.read_bytes() if known.exists() else b""
    return {f"scripts/compile/unity/{name}": content for name, content in files.items()}


def _comment(words: Iterable[str]) -> str:
    # A space within one requirement must not become a line break.
    text = ", ".join(word.replace(" ", "\0") for word in words)
    lines = textwrap.wrap(text, 100, break_on_hyphens=False, break_long_words=False)
    return "\n".join(f"# {line}" for line in lines).replace("\0", " ")


def _env_value(text: str) -> str:
    return text if text and not set(text) & set(" \"'\\;") else json.dumps(text)


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(comment=_comment, env_value=_env_value)
    return environment
