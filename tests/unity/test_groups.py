"""Which files compile together, and in what order they link."""

from collections import Counter

import groups
import pytest


@pytest.fixture
def rows(tmp_path):
    def write(name, text="", flags=""):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return [str(path), flags, ""]

    return write


def grouped(rows, clashes=()):
    return {frozenset(members) for _, members in groups.groups(rows, Counter(clashes))}


def test_a_new_file_changes_one_group(rows):
    many = [rows(f"{folder}/{number}.cpp") for folder in "abc" for number in range(70)]
    before, after = grouped(many), grouped([*many, rows("b/new.cpp")])
    assert len(before - after) == 1
    assert max(map(len, after)) <= groups.MOST_FILES
    assert len(after) < 20


def test_files_that_would_change_each_other_are_kept_apart(rows):
    one, plain = rows("one.cpp", "static void step(long) {}"), rows("plain.cpp")
    apart = [
        rows("overload.cpp", "static void step(int) {}"),
        rows("switch.cpp", "#define WIDE\n#include <a.h>"),
        rows("avx.cpp", flags="-mavx2"),
        *(rows(f"kernel{number}.cpp", flags="-O3 -DCPU_CAPABILITY=DEFAULT") for number in range(2)),
        rows("library.cpp", "TORCH_LIBRARY(quantized, m) {}"),
        rows("kernels.cpp", "TORCH_LIBRARY_IMPL(aten, Batched, m) {}"),
        rows("large.cpp", " " * groups.MOST_BYTES),
    ]
    assert grouped([one, plain, *apart]) == {frozenset([one[0], plain[0]])}


def test_files_that_clashed_once_form_a_group_and_are_then_alone(rows):
    table = [rows(f"{name}.cpp") for name in "abcde"]
    a, b, c, d, e = (row[0] for row in table)
    assert grouped(table, [c, d, e, e]) == {frozenset([a, b]), frozenset([c, d])}


def test_nothing_starts_up_earlier_than_it_did_and_avx_code_is_last():
    table = [["early", ""], ["avx2", "-mavx2"], ["avx512", "-mavx512f"], ["library", ""], ["late", ""]]
    order = groups.link_order(table, {"early": "group", "late": "group"})
    assert order == ["library", "group", "avx2", "avx512"]
