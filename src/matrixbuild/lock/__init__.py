"""Recipe to Lock: every input pinned by its hash."""

import datetime
from collections.abc import Iterator
from fnmatch import fnmatchcase

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from matrixbuild.errors import InputError
from matrixbuild.fetch import fetch_base
from matrixbuild.model.lock import Input, Lock
from matrixbuild.model.recipe import Layer, Recipe
from matrixbuild.sources import apt, base, git, pypi, pytorch_index
from matrixbuild.sources.conda import Conda
from matrixbuild.store.folders import hash_files
from matrixbuild.workspace import Workspace

Groups = dict[str, tuple[Input, ...]]


def lock(work: Workspace, recipe: Recipe) -> Lock:
    """Raises UnsolvableError if the sources do not hold this cell. What is quickest to refuse goes first."""
    cell = recipe.cell
    if work.settings.offline:
        raise InputError(f"{cell.name} has no lock yet, and --offline forbids making one.")
    engine = work.engine
    today = datetime.datetime.now(datetime.UTC).date()
    with work.progress.task("Solving Python packages"):
        inputs = _python_groups(work, recipe)
    image = None
    with work.progress.task("Solving the base"):
        if base.can_bootstrap(work, cell):
            inputs["bootstrap"] = apt.lock_bootstrap(work, recipe)
        else:
            image = base.lock_image(work, cell)
    tarball = fetch_base(work, image, inputs.get("bootstrap", ()), today)
    with work.progress.task("Solving system packages"):
        inputs |= apt.lock_layers(work, recipe, tarball, base.as_image(engine, work.settings, tarball))
    if cell.commit:
        inputs["source"] = git.lock_tree(
            work.store, work.settings, cell.repository, cell.commit, work.progress
        )
    locked = Lock(cell=cell, date=today, files=hash_files(recipe.files), base=image, inputs=inputs)
    work.store.pin(locked)
    return locked


def _python_groups(work: Workspace, recipe: Recipe) -> Groups:
    conda = Conda(work)
    groups: Groups = {}
    for layer in recipe.layers:
        if layer.conda:
            groups[f"conda-{layer.name}"] = conda.lock(recipe, layer.conda)
    groups["installer"] = conda.lock(recipe, [recipe.installer])
    for layer in recipe.layers:
        if layer.wheels:
            groups[f"wheels-{layer.name}"] = _wheels(work, recipe, layer, groups[f"conda-{layer.name}"])
    return groups | _parts(recipe, groups)


def _parts(recipe: Recipe, groups: Groups) -> Groups:
    """The image's packages, by part. A wheel can only replace a conda package once the parts have merged."""
    replaced = [canonicalize_name(item.name) for item in groups["conda-image"]]
    globs = {
        "wheels-image-final": ("pybind11*", *replaced),
        **recipe.parts,
        "conda-image": ("*",),
        "wheels-image": ("*",),
    }
    parts: Groups = dict.fromkeys(globs, ())
    for kind in ("conda", "wheels"):
        for item in groups[f"{kind}-image"]:
            fitting = (it for it in globs if any(fnmatchcase(item.name, glob) for glob in globs[it]))
            parts[next(group for group in fitting if group.startswith(kind))] += (item,)
    return parts


def _wheels(work: Workspace, recipe: Recipe, layer: Layer, installed: tuple[Input, ...]) -> tuple[Input, ...]:
    versions: dict[str, str] = {canonicalize_name(item.name): item.version for item in installed}
    target = pypi.Target(versions["python"], recipe.glibc)
    given = [pytorch_index.lock(work, recipe.cell, target, wheel) for wheel in layer.pytorch_wheels]
    requirements = list(_not_installed(layer.wheels, versions))
    wheels = pypi.lock(work, recipe, target, requirements, given)
    # What conda installed is never replaced as a mere dependency: its packages were solved against it.
    named = {Requirement(requirement).name for requirement in requirements}
    return tuple(item for item in wheels if item.name in named or item.name not in versions)


def _not_installed(requirements: tuple[str, ...], versions: dict[str, str]) -> Iterator[str]:
    for text in requirements:
        requirement = Requirement(text)
        if requirement.name not in versions or versions[requirement.name] not in requirement.specifier:
            yield text
