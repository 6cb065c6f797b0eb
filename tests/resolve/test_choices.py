import datetime
from dataclasses import replace

import pytest

from matrixbuild.errors import UsageError
from matrixbuild.model.request import Commit, Release
from matrixbuild.resolve import candidates, git_reference, needs_git, resolve

SHA = "0123456789abcdef0123456789abcdef01234567"


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("torch=1.10.2 cuda=11.3", "torch1.10.2-cuda11.3-py3.9-ubuntu20.04-gcc9.4-pybind2.6.2-cu113-devel"),
        ("torch=fd25a2a", "torchfd25a2a-cuda8.0-py3.6-ubuntu16.04-gcc5.4-pybind2.2.3-upstream-source-devel"),
        ("torch=0.4.1 cuda=9.0", "torch0.4.1-cuda9.0-py3.6-ubuntu16.04-gcc5.4-pybind2.2.3-cu90-devel"),
        ("cuda=11.3", "torch1.12.1-cuda11.3-py3.10-ubuntu20.04-gcc9.4-pybind2.6.2-cu113-devel"),
        (
            "torch=1.10.2 cuda=11.3 mirrored",
            "torch1.10.2-cuda11.3-py3.9-debian11-gcc10.2-pybind2.6.2-conda-cuda112-devel",
        ),
        (
            "torch=1.13 cuda=none mirrored",
            "torch1.13.1-cpu-py3.10-debian11-gcc10.2-pybind2.10.0-conda-cpu-devel",
        ),
        (
            "torch=2.6.0 cuda=none from-source=yes mirrored",
            "torch2.6.0-cpu-py3.12-debian13-gcc14.2-pybind2.13.6-debian-source-devel",
        ),
        (
            "torch=2.6.0 cuda=12.4 from-source=yes mirrored",
            "torch2.6.0-cuda12.4-py3.12-debian13-gcc13.3-pybind2.13.6-debian-source-devel",
        ),
        (
            "torch=1.13.1 from-source=yes mirrored",
            "torch1.13.1-cpu-py3.10-debian12-gcc12.2-pybind2.10.3-debian-source-devel",
        ),
        (
            "torch=1.0 flavor=runtime mirrored",
            "torch1.0.1-cuda9.0-py3.7-debian11-gcc10.2-pybind2.2.4-pypi-cu90-runtime",
        ),
    ],
)
def test_the_best_cell(ask, words, name):
    assert resolve(ask(words)).cell.name == name


@pytest.mark.parametrize(
    ("words", "unity", "ending"),
    [
        ("torch=1.13.1 from-source=yes", True, "devel"),
        ("torch=1.13.1 from-source=yes unity=yes", True, "devel-unity"),
        ("torch=1.13.1 from-source=yes unity=no", False, "devel-plain"),
        ("torch=2.6.0 from-source=yes", True, "devel"),
        ("torch=2.6.0 from-source=yes unity=no", False, "devel-plain"),
        ("torch=2.7.0 from-source=yes", False, "devel"),
        ("torch=2.5.1 from-source=yes", False, "devel"),
        ("torch=2.5.1 from-source=yes unity=no", False, "devel"),
        ("torch=2.5.1 from-source=yes unity=yes", True, "devel-unity"),
        ("torch=1.13.1 unity=yes", False, "devel"),
    ],
)
def test_only_proved_eras_are_unity_builds_by_default(ask, words, unity, ending):
    cell = resolve(ask(f"{words} cuda=none")).cell
    assert (bool(cell.unity), cell.name.endswith(ending)) == (unity, True)


@pytest.mark.parametrize(("unity", "hours"), [("yes", 2), ("no", 4)])
def test_a_unity_build_is_said_to_take_less_time(ask, unity, hours):
    choice = resolve(ask(f"torch=2.6.0 from-source=yes cuda=none unity={unity} mirrored"))
    assert any(f"roughly {hours} CPU hours" in note for note in choice.notes)


def test_a_binary_and_nvcc_of_another_minor_are_named(ask):
    choice = resolve(ask("torch=1.10.2 cuda=11.3 mirrored"))
    cell, notes = choice.cell, "\n".join(choice.notes)
    assert (cell.cuda, cell.built_cuda, cell.nvcc, cell.toolkit) == ("11.3", "11.2", "11.2", "debian")
    assert cell.sources == ("conda-forge", "debian", "pypi")
    assert "built for CUDA 11.2; it runs on the CUDA 11.3 runtime" in notes
    assert "nvcc is 11.2" in notes
    assert "the first choice would be cu113 on Ubuntu 20.04" in notes


def test_only_open_axes_are_explained(ask):
    starts = ("CUDA 11.3:", "Ubuntu 20.04:", "gcc 9.4:", "Python 3.9:", "pybind11 2.6.2:")
    opened = resolve(ask("torch=1.10.2")).notes
    pinned = resolve(ask("torch=1.10.2 cuda=11.3 ubuntu=20.04 gcc=9 python=3.9 pybind=2.6.2")).notes
    assert all(any(note.startswith(start) for note in opened) for start in starts)
    assert not any(note.startswith(starts) for note in pinned)


def test_a_release_without_a_fitting_binary_compiles_and_says_so(ask):
    choice = resolve(ask("torch=1.13.1 cuda=10.2"))
    assert (choice.cell.variant, choice.cell.commit[:7]) == ("upstream-source", "49444c3")
    assert "github" in choice.cell.sources
    assert any("No binary fits" in note for note in choice.notes)
    assert any("CPU hours" in note and "GB" in note for note in choice.notes)


def test_python_varies_before_the_variant_does(ask):
    cells = (choice.cell for choice in candidates(ask("torch=1.10.2 mirrored")))
    order = list(dict.fromkeys((cell.variant, cell.cuda, cell.python) for cell in cells))
    assert order[:3] == [("conda-cuda112", "11.2", python) for python in ("3.9", "3.8", "3.7")]


def test_cells_with_warnings_come_last(ask):
    choices = list(candidates(ask("torch=1.1.0 cuda=9.0 variant=cu90")))
    warned = [bool(choice.warnings) for choice in choices]
    assert warned == sorted(warned)
    assert {choice.cell.gcc for choice in choices if not choice.warnings} == {"5.4", "4.9"}
    assert any("AVX-512" in warning for choice in choices for warning in choice.warnings)


def test_no_cuda_never_takes_a_cuda_binary(ask):
    variants = {choice.cell.variant for choice in candidates(ask("torch=1.13.1 cuda=none"))}
    assert variants == {"cpu", "conda-cpu", "upstream-source", "debian-source"}


def test_a_runtime_compile_has_a_toolkit_but_no_nvcc(ask):
    cell = resolve(ask("torch=2.1.2 cuda=11.8 from-source=yes flavor=runtime gpu=A100")).cell
    assert (cell.toolkit, cell.nvcc, cell.archs) == ("nvidia", None, ("8.0",))


@pytest.mark.parametrize(
    ("words", "abi"),
    [("torch=2.6.0 cuda=12.4", 0), ("torch=2.6.0 cuda=12.6", 1), ("torch=1.10.2 mirrored", 1)],
)
def test_the_cxx_abi_follows_the_variant(ask, words, abi):
    assert any(f"_GLIBCXX_USE_CXX11_ABI={abi}" in note for note in resolve(ask(words)).notes)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("torch=1.10.2 cuda=11.3 gpu=3090", ["native code for sm_86"]),
        ("torch=2.1.2 cuda=12.1 gpu=4090", ["sm_86 code by same-major compatibility, with no known gaps"]),
        ("torch=1.13.1 cuda=11.7 gpu=4090", ["CUFFT_INTERNAL_ERROR", "build --torch 1.13.1 --cuda 11.6"]),
        ("torch=2.6.0 driver=470.82", ["CUDA 11.8:", "minor-version compatibility"]),
        ("torch=1.10.2 cuda=11.3 driver=470.82", ["Driver 470.82 runs CUDA 11.3"]),
    ],
)
def test_the_card_and_driver_get_a_verdict(ask, words, expected):
    notes = "\n".join(resolve(ask(words)).notes)
    assert [text for text in expected if text not in notes] == []


def test_companions_have_the_versions_that_their_source_published(ask):
    wheels = resolve(ask("torch=2.1.2 with=torchvision,torchaudio")).cell
    conda = resolve(ask("torch=2.1.2 cuda=none with=torchvision mirrored")).cell
    assert wheels.companions == ("torchaudio-2.1.2", "torchvision-0.16.2")
    assert conda.companions == ("torchvision-0.16.1",)


def test_the_period_starts_at_the_release(ask):
    plain = resolve(ask("torch=2.6.0")).cell
    assert plain.as_of == datetime.date(2025, 4, 29)
    assert resolve(ask("torch=2.6.0 as-of=2025-04-29")).cell == plain
    assert resolve(ask("torch=2.6.0 as-of=2025-06-01")).cell.name.startswith(plain.name + "-")


@pytest.mark.parametrize(
    ("words", "needed"),
    [
        ("torch=1.10", False),
        ("torch=fd25a2a86c", False),
        ("torch=71f889c", False),
        ("torch=0.3.1", False),
        ("torch=0.3.1 from-source=yes", True),
        ("torch=fd25a2a0", True),
        ("torch=0123456", True),
        ("torch=release/2.6", True),
        ("torch=2.6.0 repo=https://example.org/fork.git", True),
    ],
)
def test_what_needs_git(ask, words, needed):
    assert needs_git(ask(words)) is needed


def test_a_release_stands_for_its_tag(ask):
    references = [git_reference(ask(words)) for words in ("torch=v2.6.0", "torch=1.10", "torch=main", "")]
    assert references == ["v2.6.0", "v1.10.2", "main", "HEAD"]


def test_a_commit_is_resolved_from_what_it_says(ask):
    request = ask("torch=main")
    with pytest.raises(UsageError, match="read from git first"):
        resolve(request)
    commit = Commit(sha=SHA, version="1.11.0a0", date=datetime.date(2021, 12, 1), pybind="2.7.1")
    cell = resolve(replace(request, commit=commit)).cell
    assert (cell.torch, cell.version, cell.commit, cell.pybind) == ("0123456", "1.11.0a0", SHA, "2.7.1")
    assert (cell.os, cell.python, cell.as_of) == ("ubuntu20.04", "3.9", datetime.date(2022, 3, 1))
    twin = resolve(replace(request, commit=replace(commit, sha=SHA[:7] + "f" * 33))).cell
    assert twin.name != cell.name


def test_a_tag_keeps_its_release_whatever_the_tree_declares(ask):
    commit = Commit(sha=SHA, version="0.3.1b0", date=datetime.date(2018, 2, 9))
    cell = resolve(ask("torch=0.3.1 from-source=yes", commit=commit)).cell
    assert (cell.torch, cell.version, cell.commit) == ("0.3.1", "0.3.1", SHA)


@pytest.mark.parametrize("variant", ["debian-source", "upstream-source"])
def test_a_local_tree_needs_no_github(ask, variant):
    commit = Commit(sha=SHA, version="2.6.0a0", date=datetime.date(2025, 1, 29))
    cell = resolve(
        ask(f"torch=0123456 cuda=none repo=/src/torch variant={variant} mirrored", commit=commit)
    ).cell
    assert (cell.variant, cell.commit, cell.repository) == (variant, SHA, "/src/torch")
    assert "github" not in cell.sources


def test_a_patch_means_a_compile_with_its_own_name(ask):
    one, other = (resolve(ask("torch=1.10.2", patches=(digit * 64,))).cell for digit in "ab")
    assert one.origin == "source"
    assert one.name != other.name


def test_a_newer_release_is_extrapolated(ask):
    guessed = resolve(ask("torch=2.25"))
    assert (guessed.cell.torch, guessed.cell.extrapolated, guessed.cell.origin) == ("2.25.0", True, "binary")
    assert any("extrapolated" in note for note in guessed.notes)
    metadata = Release(pythons=("3.15", "3.16"), cuda="14.1", date=datetime.date(2028, 1, 1))
    cell = resolve(ask("torch=2.25.0 python=3.16", release=metadata)).cell
    assert (cell.cuda, cell.variant, cell.python, cell.as_of.isoformat()) == (
        "14.1",
        "cu141",
        "3.16",
        "2028-03-31",
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("torch=1.10.5", "no torch release 1.10.5"),
        ("torch=9.9.9", "no torch release 9.9.9"),
        ("cuda=12.7", "no CUDA 12.7"),
        ("python=2.7", "no Python 2.7"),
        ("gcc=99", "no gcc 99"),
        ("pybind=2.6.9", "no pybind11 2.6.9"),
        ("variant=wheel", "no variant"),
    ],
)
def test_an_unknown_version_is_a_usage_error(ask, words, message):
    with pytest.raises(UsageError, match=message):
        candidates(ask(words))
