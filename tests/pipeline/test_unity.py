"""The unity build's scripts, with real CMake, ninja and gcc, on a stand-in with PyTorch's target names."""

import pytest

from matrixbuild.engine import mount
from matrixbuild.render import TEMPLATES

pytestmark = pytest.mark.engine

TREE = {
    "setup.py": "import subprocess\nsubprocess.check_call('cmake -GNinja -S . -B build'.split())",
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.18)
project(standin CXX)
file(GLOB sources *.cpp)
add_custom_command(OUTPUT made.cpp COMMAND echo "int made = 6;" > made.cpp VERBATIM)
add_executable(torch_cpu ${sources} ${CMAKE_BINARY_DIR}/made.cpp)""",
    "a.cpp": "#define SCALE 2\nstatic int pick(int) { return 1; }\nint a() { return pick(0) * SCALE; }",
    "b.cpp": "static int pick(long) { return 3; }\nint b() { return pick(0); }",
    "c.cpp": "#ifndef SCALE\n#define SCALE 4\n#endif\nusing Number = int;\nNumber c() { return SCALE; }",
    "d.cpp": "using Number = long;\nint d() { return Number(5); }",
    "main.cpp": """#include <cstdio>
int a(); int b(); int c(); int d();
int main() { extern int made; std::printf("%d %d %d %d %d\\n", a(), b(), c(), d(), made); }""",
}
SCRIPT = """set -e
mkdir -p /build /opt/compile
cp -r /templates/unity /opt/compile/; cp /tree/clashes.txt /opt/compile/unity/
cp -r /tree /build/pytorch; cd /build/pytorch
bash -eu /templates/prepare/unity.sh
build/torch_cpu; sha256sum build/torch_cpu; ninja -C build -t commands | grep -c ' -c '"""


@pytest.fixture
def compile_tree(engine, tiny, tiny_layers, tmp_path):
    def run(**changes):
        for name, text in (TREE | {"clashes.txt": ""} | changes).items():
            (tmp_path / name).write_text(text + "\n")
        return engine.run(
            f"{tiny.locker.repository}-failed:{tiny.folder.name}",
            ["bash", "-c", SCRIPT],
            mounts=[mount(tmp_path, "/tree"), mount(TEMPLATES, "/templates")],
            environment={"MAX_JOBS": "2", "CMAKE_CXX_COMPILER_LAUNCHER": "env"},
        )

    return run


def test_a_new_clash_is_settled_and_gives_the_program_that_a_known_one_gives(compile_tree):
    status, output = compile_tree()
    assert status == 0, output
    assert "Clashes with its group: d.cpp" in output
    answers, _, units = output.splitlines()[-3:]
    assert (answers, units) == ("2 3 4 5 6", "3")

    _, known = compile_tree(**{"clashes.txt": "d.cpp"})
    assert "Clashes" not in known
    assert known.splitlines()[-3:] == output.splitlines()[-3:]


def test_a_real_error_ends_the_build_with_its_message(compile_tree):
    status, output = compile_tree(**{"d.cpp": "int d() { return no_such_name; }"})
    assert status == 1
    assert "no_such_name" in output.rpartition("FAILED: ")[2]
